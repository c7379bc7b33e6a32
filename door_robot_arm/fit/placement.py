"""Placements of an arm: many at once while searching, and the one that is built."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np

from ..design import Dimensions
from ..kinematics.arm import Gearing, Target, solve
from ..kinematics.frames import Array, Pose, inverse
from ..kinematics.skeleton import Track
from .door import Bed


class Motion(NamedTuple):
    """Arrays (N, K, ...) for N placements at K times, in each one's root space."""

    pose: Pose  # with no limits applied
    grip: Array
    wrist: Array


@dataclass(frozen=True, eq=False)
class Placements:
    """One row a placement. Matrices are in the site's space."""

    mount: Array  # an index into the search's mounts
    size: Array
    root: Array
    grip: Array  # at the first time
    offset: Array  # with `gain`, the carriage's gearing
    gain: Array
    branch: Array  # the sign of the wrist's pitch
    length: Array  # of the track
    lift: Array  # of the root above its mount: the height of a rail of ours
    flaw: Array  # how far grip and track are from possible; 0 where they are
    cost: Array  # of grip and track, to the eye

    def __len__(self) -> int:
        return len(self.size)

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))

    def follow(self, motions: Array, dimensions: Dimensions) -> Motion:
        grip = inverse(self.root)[:, None] @ (motions @ self.grip[:, None])
        size = self.size[:, None]
        wrist = grip[..., :3, 3] - grip[..., :3, 0] * (dimensions.tool * size[..., None])
        target = Target(*(tuple(np.moveaxis(each, -1, 0)) for each in (wrist, grip[..., :3, 0], grip[..., :3, 2])))
        gearing = Gearing(self.offset[:, None], tuple(self.gain.T[..., None]), np.inf)
        pose = solve(target, gearing, dimensions, size, self.branch[:, None], hold=lambda _joint, value, *_: value)
        return Motion(pose, grip, wrist)


@dataclass(frozen=True, eq=False)
class Plan:
    """All that is needed to build an arm and bind it to its door."""

    placement: Placements  # one row
    track: Track
    bed: Bed
    rail: str | None  # the user's rail
    support: str | None  # or what our own rail stands on, unless that is the ground plane
    cost: float

    @property
    def size(self) -> float:
        return float(self.placement.size[0])

    @property
    def root(self) -> Array:
        return self.placement.root[0]

    @property
    def grip(self) -> Array:
        return self.placement.grip[0]

    @property
    def gearing(self) -> Gearing:
        x, y, z = self.placement.gain[0].tolist()
        return Gearing(float(self.placement.offset[0]), (x, y, z), self.track.travel(self.size))

    @property
    def branch(self) -> int:
        return int(self.placement.branch[0])
