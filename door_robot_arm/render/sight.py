"""Finds where a camera has a clear line of sight."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ..kinematics.frames import Array
from ..surfaces.workshop import Workshop
from .camera import Shot, direction

LENSES = {40: 1.0, 28: 0.95, 20: 0.85, 14: 0.7}  # millimetres, and how well each flatters
AZIMUTHS, ELEVATIONS = range(0, 360, 15), (-26, -12, 2, 14, 30)
SIGHT_LINES = 24  # from each place


@dataclass(frozen=True, eq=False)
class Viewpoint:
    shot: Shot
    seen: float  # the share of the subject in sight


def _spread(points: Array, shot: Shot) -> float:
    """How much of the picture the points spread over: little when an arm is seen end on."""
    return _extent((points - shot.place) @ shot.axes[:, :2] / shot.depths(points)[:, None] * shot.lens)


def _extent(flat: Array) -> float:
    return float(abs(np.linalg.det(np.cov(flat.T))) ** 0.25)


def _shot(framed: Array, back: Array, lens: float, aspects: tuple[float, ...], cut_away: bool) -> Shot:
    """In the widest format that costs the subject little of its size."""
    shots = [Shot.framing(framed, back, lens, aspect, 0.9 if cut_away else 0.8) for aspect in aspects]
    nearest = shots[0].depths(framed).min()
    shot = [shot for shot in shots if shot.depths(framed).min() < 1.2 * nearest][-1]
    return replace(shot, near=0.98 * float(shot.depths(framed).min())) if cut_away else shot


def viewpoints(
    shop: Workshop, subject: Mapping[int, Array], hand: Array, framed: Array, aspects: tuple[float, ...], cut_away: bool
) -> list[Viewpoint]:
    """Places all round, best first. The workshop holds the scenery alone.

    `subject` has the points to see, by frame, and `hand` some that should not be seen end on.
    """
    shots = [
        _shot(framed, direction(azimuth, elevation), lens, aspects, cut_away)
        for azimuth, elevation, lens in product(AZIMUTHS, ELEVATIONS, [max(LENSES)] if cut_away else LENSES)
    ]
    blocked: list[list[bool]] = [[] for _ in shots]
    random = np.random.default_rng(0)
    for frame, points in subject.items():
        graph = shop.evaluated(frame)
        targets = random.choice(points, -(-SIGHT_LINES // len(subject)))
        for shot, hits in zip(shots, blocked, strict=True):
            starts = shot.place + (targets - shot.place) * (shot.near / shot.depths(targets))[:, None]
            for start, line in zip(starts, targets - starts, strict=True):
                hits.append(shop.scene.ray_cast(graph, start, line, distance=0.98 * np.linalg.norm(line))[0])

    def merit(place: Viewpoint) -> float:
        shot = place.shot
        level = 1 - shot.back[2] ** 2
        spread = sum(_spread(points, shot) for points in subject.values()) * _extent(hand @ shot.axes[:, :2])
        return place.seen**4 * LENSES[int(shot.lens)] * level * spread

    places = (Viewpoint(shot, 1 - sum(hits) / len(hits)) for shot, hits in zip(shots, blocked, strict=True))
    return sorted(places, key=merit, reverse=True)
