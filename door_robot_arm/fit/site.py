"""A door and its surroundings as arrays. Their space is the world's at the first time, riding with the ship."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..kinematics.boxes import CORNERS, box_of, corners
from ..kinematics.frames import Array, inverse, transform
from .field import Field
from .geometry import plate_box, spread, thinned

SIZE_PER_SPAN = 0.18  # the arm that suits a door, for each metre across it
RAIL_SEARCH_SPANS = 2.6  # how far from a door its rail is looked for
GRAIN_PER_SPAN = 0.008  # the search doesn't see finer detail than this; the check does
DENSE = 2000  # triangles; a mesh with fewer isn't worth thinning


@dataclass(frozen=True, eq=False)
class Solid:
    """It stands still, or moves rigidly by `motions`, or is deformed through `shapes`."""

    name: str
    points: Array
    faces: Array
    motions: Array | None = None  # (T, 4, 4), from the first time to each
    shapes: Sequence[tuple[Array, Array]] | None = None  # at each time, before `motions`
    may_be_rail: bool = True  # a lamp is none, and nor is a part of another arm

    @property
    def triangles(self) -> Array:
        return self.points[self.faces]

    @property
    def is_still(self) -> bool:
        return self.motions is None and self.shapes is None


def span_of(half: Array) -> float:
    """One figure for how large a door is, from the half sizes of its box."""
    _, middle, longest = np.sort(half)
    return float(2 * np.sqrt(middle * longest))


def _coarse(points: Array, faces: Array, grain: float) -> Array:
    return thinned(points, faces, grain) if len(faces) > DENSE else points[faces]


class Mover:
    """A solid that moves, with the box that it fills at each time."""

    def __init__(self, solid: Solid, count: int, grain: float) -> None:
        self.name = solid.name
        self._grain = grain
        self._shapes = solid.shapes or [(solid.points, solid.faces)]
        self._fields: dict[int, Field] = {}
        motions = np.tile(np.eye(4), (count, 1, 1)) if solid.motions is None else solid.motions
        self.undo = inverse(motions)
        used = [points[np.unique(faces)] if len(faces) else solid.points for points, faces in self._shapes]
        self.own_boxes = np.array([box_of(points) for points in used])
        self.corners = transform(motions, corners(self.own_boxes))
        self.low, self.high = self.corners.min(axis=1), self.corners.max(axis=1)

    @property
    def bends(self) -> bool:
        return len(self._shapes) > 1

    def field(self, time: int) -> Field | None:
        """Of its shape at that time, in its own space; None while it has no faces."""
        time *= self.bends
        if time not in self._fields and len(self._shapes[time][1]):
            self._fields[time] = Field(_coarse(*self._shapes[time], self._grain))
        return self._fields.get(time)


@dataclass(frozen=True, eq=False)
class Site:
    times: Array  # frames
    door: Solid
    motions: Array  # (T, 4, 4): the door's
    reference: Array  # (T, 4, 4): the motion of this space in the world
    obstacles: tuple[Solid, ...]
    rivals: tuple[Array, ...] = field(default=())  # planes (4,) with this door before them and another door behind
    metres_per_unit: float = 1.0  # for messages

    @cached_property
    def box(self) -> tuple[Array, Array]:
        """The door's frame and half sizes."""
        return plate_box(self.door.triangles)

    @cached_property
    def span(self) -> float:
        return span_of(self.box[1])

    @cached_property
    def door_corners(self) -> Array:
        """(T, 8, 3)"""
        return transform(self.motions @ self.box[0], CORNERS * self.box[1])

    @cached_property
    def door_states(self) -> Array:
        """One row a time. The distance between two rows is about how far the door has moved."""
        return self.door_corners.reshape(len(self.times), -1) / np.sqrt(len(CORNERS))

    @cached_property
    def fastest(self) -> float:
        """The door's peak speed, in metres a frame."""
        return float((np.linalg.norm(np.diff(self.door_states, axis=0), axis=1) / np.diff(self.times)).max())

    @cached_property
    def ends(self) -> tuple[int, int]:
        """The times at the two ends of the door's stroke, the earlier first."""
        _, one = spread(self.door_states, 2)
        other = np.linalg.norm(self.door_states - self.door_states[one], axis=1).round(6).argmax()
        return int(min(one, other)), int(max(one, other))

    @cached_property
    def stroke(self) -> Array:
        """(2, 3): the door's centre at those times."""
        return self.door_corners[list(self.ends)].mean(axis=1)

    @cached_property
    def still(self) -> tuple[Array, Array]:
        """The triangles of all that stands still, and for each its solid's place in `obstacles`."""
        grain = GRAIN_PER_SPAN * self.span
        found = {i: _coarse(s.points, s.faces, grain) for i, s in enumerate(self.obstacles) if s.is_still}
        owners = np.repeat(list(found), [len(triangles) for triangles in found.values()]).astype(int)
        return np.concatenate([np.empty((0, 3, 3)), *found.values()]), owners

    @cached_property
    def still_field(self) -> Field | None:
        return Field(self.still[0]) if len(self.still[0]) else None

    @cached_property
    def door_mover(self) -> Mover:
        solid = Solid(self.door.name, self.door.points, self.door.faces, self.motions)
        return Mover(solid, len(self.times), GRAIN_PER_SPAN * self.span)

    @cached_property
    def movers(self) -> list[Mover]:
        grain = GRAIN_PER_SPAN * self.span
        return [Mover(solid, len(self.times), grain) for solid in self.obstacles if not solid.is_still]

    def key_times(self, count: int) -> Array:
        """Indices of times that show the door's whole stroke, and as many again for what else moves."""
        enough = 1e-3 * self.span
        keys = [spread(self.door_states, count, enough), np.array(self.ends)]
        if self.movers:
            others = (mover.corners[:, ::7].reshape(len(self.times), -1) for mover in self.movers)
            keys.append(spread(np.hstack([self.door_states, *others]), count, enough))
        return np.unique(np.concatenate(keys))
