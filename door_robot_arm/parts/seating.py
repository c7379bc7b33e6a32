"""The base that both fixtures stand on, and how its back is fitted to a door."""

from dataclasses import replace

import numpy as np

from ..kinematics.frames import Array
from ..mesh.data import GUNMETAL, Mesh
from ..mesh.detail import Detail
from ..mesh.faces import Cut
from ..mesh.solids import lathe
from ..mesh.vectors import following
from .model import Seat

BASE_HEIGHT = 0.036
SAMPLES = 8  # of the door, along each edge of the rim


def fixture_base(detail: Detail, radius: float, screws: Cut) -> Mesh:
    """From the door up. Its back is hollow, so that only the rim has to follow the door."""
    back = ((0, 0.024), (radius - 0.012, 0.024), (radius, 0))
    return lathe(detail, GUNMETAL, *back, (radius, BASE_HEIGHT, 0.007), screws, (0, BASE_HEIGHT)).named("fixture base")


def seated(fixture: Mesh, seat: Seat | None, gap: float) -> Mesh:
    """Moves the round rim at X = 0 along X until it lies `gap` short of the door. Its charts stay as they are."""
    points = fixture.points.copy()
    rim = np.flatnonzero(points[:, 0] > -1e-9)
    rim = rim[np.argsort(np.arctan2(points[rim, 2], points[rim, 1]))]
    points[rim, 0] = -gap
    if seat:
        shares, flat = np.arange(SAMPLES)[:, None] / SAMPLES, points[rim, 1:]
        along = flat + shares[..., None] * (following(flat) - flat)
        door = np.maximum(seat(along.reshape(-1, 2)), 0).reshape(SAMPLES, -1)

        def chords(depths: Array) -> Array:
            return depths + shares * (following(depths) - depths)

        # Where the door bulges between two points of the rim, both stand back. Then all come up to touch it.
        room = ((door + 1e-9) / (chords(door[0]) + 1e-9)).min(0)
        depths = door[0] * np.minimum(room, following(room, -1))
        points[rim, 0] += depths + (door - chords(depths)).min()
    return replace(fixture, points=points)
