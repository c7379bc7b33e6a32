"""Fits a fixture's back to its door."""

from dataclasses import replace

import numpy as np

from ..mesh.data import Mesh
from ..mesh.vectors import following
from .model import Seat

SAMPLES = 8  # of the door, along each edge of the rim


def seated(fixture: Mesh, seat: Seat | None, gap: float) -> Mesh:
    """Moves the round rim at X = 0 along X until it lies `gap` short of the door. Its charts stay as they are."""
    points = fixture.points.copy()
    rim = np.flatnonzero(points[:, 0] > -1e-9)
    rim = rim[np.argsort(np.arctan2(points[rim, 2], points[rim, 1]))]
    points[rim, 0] = -gap
    if seat:
        shares, flat = np.arange(SAMPLES)[:, None] / SAMPLES, points[rim, 1:]
        along = flat + shares[..., None] * (following(flat) - flat)
        door = seat(along.reshape(-1, 2)).reshape(SAMPLES, -1)
        # Where the door bulges between two points of the rim, both stand back.
        bulge = (door[0] + shares * (following(door[0]) - door[0]) - door).max(0)
        points[rim, 0] += np.maximum(door[0] - np.maximum(bulge, following(bulge, -1)), 0)
    return replace(fixture, points=points)
