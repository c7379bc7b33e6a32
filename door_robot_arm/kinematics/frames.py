"""A mechanism as a tree of frames. The same tree gives NumPy matrices, driven objects and driven bones."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .expression import Value

type Array = NDArray[Any]
type Vector = tuple[float, float, float]
type Pose = Mapping[str, Value]  # joint values by name, in radians and metres; all 0 at rest

X: Vector = (1.0, 0.0, 0.0)
Y: Vector = (0.0, 1.0, 0.0)
Z: Vector = (0.0, 0.0, 1.0)


@dataclass(frozen=True)
class Frame:
    """At rest every frame has the root's axes, and `origin` is its pivot in the root's space.

    It moves in its parent's axes: first by `slide`, then by `turn` about the unit vector `axis`.
    """

    key: str
    parent: str | None = None
    origin: Vector = (0.0, 0.0, 0.0)
    axis: Vector = Z
    turn: Callable[[Pose], Value] | None = None
    slide: Callable[[Pose], tuple[Value, Value, Value]] | None = None
    limits: tuple[float, float] | None = None  # of the turn, or of the slide along the axis

    def scaled(self, size: float) -> Self:
        """The frame of a mechanism `size` times as large. Its formulas still see `travel` at size 1."""
        turn, slide, limits = self.turn, self.slide, self.limits

        def at_size_1(pose: Pose) -> Pose:
            return {**pose, "travel": pose["travel"] / size} if "travel" in pose else pose

        def stretched(vector: tuple[Value, Value, Value]) -> tuple[Value, Value, Value]:
            return vector[0] * size, vector[1] * size, vector[2] * size

        return replace(
            self,
            origin=stretched(self.origin),
            turn=(lambda pose: turn(at_size_1(pose))) if turn else None,
            slide=(lambda pose: stretched(slide(at_size_1(pose)))) if slide else None,
            limits=(limits[0] * size, limits[1] * size) if limits and not turn else limits,
        )


def rotation(axis: Vector | Array, angle: Value) -> Array:
    """3x3 matrices that turn about a unit axis, one for each angle."""
    x, y, z = axis
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    angles = np.asarray(angle, float)[..., None, None]
    return np.eye(3) + np.sin(angles) * cross + (1 - np.cos(angles)) * (cross @ cross)


def matrices(frames: Iterable[Frame], pose: Pose) -> dict[str, Array]:
    """Each frame's 4x4 matrices in the root's space, for poses of any array shape. Parents come first."""
    shape = np.broadcast_shapes(*map(np.shape, pose.values()))
    placed: dict[str, Array] = {}
    origins: dict[str | None, Array] = {None: np.zeros(3)}
    for frame in frames:
        origins[frame.key] = np.array(frame.origin)
        local = np.tile(np.eye(4), (*shape, 1, 1))
        local[..., :3, 3] = origins[frame.key] - origins[frame.parent]
        for index, amount in enumerate(frame.slide(pose) if frame.slide else ()):
            local[..., index, 3] += amount
        if frame.turn:
            local[..., :3, :3] = rotation(frame.axis, frame.turn(pose))
        placed[frame.key] = placed[frame.parent] @ local if frame.parent else local
    return placed


def transform(matrix: Array, points: Array) -> Array:
    """Points (..., N, 3) moved by matrices (..., 4, 4)."""
    return points @ np.swapaxes(matrix[..., :3, :3], -1, -2) + matrix[..., None, :3, 3]


def inverse(poses: Array) -> Array:
    """Of matrices that only turn and move."""
    back = poses.copy()
    back[..., :3, :3] = poses[..., :3, :3].swapaxes(-1, -2)
    back[..., :3, 3] = -np.einsum("...ji,...j->...i", poses[..., :3, :3], poses[..., :3, 3])
    return back
