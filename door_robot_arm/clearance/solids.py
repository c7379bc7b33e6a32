"""Surfaces in motion, as the search takes them: pieces that each keep nearly still in a frame of their own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..kinematics.frames import Array, inverse, rotation, transform
from .triangles import winding

PIECE_TRIANGLES = 192  # of a bending surface: short enough to stay nearly rigid
MOST_PIECES = 64
GLIMPSES = 6
WHEEL_SIDES, WHEEL_STEPS = 32, 8


@dataclass(frozen=True, eq=False)
class Piece:
    points: Array  # (3, S, V): each shape that it takes, in its own frame
    triangles: Array  # (F, 3)
    poses: Array  # (T, 4, 4) of its frame, with no scale
    shapes: Array  # (T,) which shape it has at each time

    @property
    def bends(self) -> bool:
        return self.points.shape[1] > 1

    @cached_property
    def boxes(self) -> Array:
        """Each triangle's least and greatest corner over all times, as (6, F)."""
        a, b, c = self.triangles.T
        low, high = self.points.min(axis=1).astype(np.float32), self.points.max(axis=1).astype(np.float32)
        least = np.minimum(np.minimum(low.take(a, 1), low.take(b, 1)), low.take(c, 1))
        return np.vstack([least, np.maximum(np.maximum(high.take(a, 1), high.take(b, 1)), high.take(c, 1))])

    @cached_property
    def box(self) -> Array:
        """Its centre and half its size, in its own frame."""
        low, high = self.points.min(axis=(1, 2)), self.points.max(axis=(1, 2))
        return np.array([high + low, high - low]) / 2

    @cached_property
    def world_boxes(self) -> Array:
        """The least and greatest corner at each time, as (2, 3, T)."""
        turns = self.poses[:, :3, :3]
        centre, half = turns @ self.box[0] + self.poses[:, :3, 3], np.abs(turns) @ self.box[1]
        return np.array([(centre - half).T, (centre + half).T])

    @cached_property
    def step_boxes(self) -> Array:
        """World boxes around it on its way to each time from the one before, with room for an arc."""
        boxes = self.world_boxes
        before = np.concatenate([boxes[..., :1], boxes[..., :-1]], axis=2)
        change = np.diff(self.poses[:, :3], axis=0, prepend=self.poses[:1, :3])
        stride = np.linalg.norm(change[..., :3], axis=1) @ self.box[1] + np.linalg.norm(
            change @ [*self.box[0], 1], axis=1
        )
        return np.array([np.minimum(boxes[0], before[0]) - stride / 2, np.maximum(boxes[1], before[1]) + stride / 2])

    def placed(self, time: int) -> Array:
        """World points (V, 3)."""
        return transform(self.poses[time], self.points[:, self.shapes[time]].T)


type Solid = Sequence[Piece]


def unscaled(matrices: Array) -> Array:
    """The nearest matrices that only turn and move."""
    left, _, right = np.linalg.svd(matrices[..., :3, :3])
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
    poses = np.array(matrices, float)
    poses[..., :3, :3] = left @ right
    return poses


def rigid(points: Array, triangles: Array, poses: Array) -> Solid:
    """`points` are in the world at the first time. The search is quickest where the poses' axes follow the shape."""
    if not len(triangles):
        return []
    local = poses[0, :3, :3].T @ (points - poses[0, :3, 3]).T
    return [Piece(local[:, None], triangles, poses, np.broadcast_to(0, len(poses)))]


def bending(film: Sequence[Array], triangles: Array, precision: float) -> Solid:
    """`film` has the world points (V, 3) at each time."""
    if not len(triangles):
        return []
    times, shapes = np.unique(twins(film, precision / 16), return_inverse=True)
    points = np.array([film[time] for time in times])
    glimpses = np.hstack(list(points[:: -(-len(times) // GLIMPSES)]))
    patches = _patches(glimpses[triangles].mean(axis=1), max(PIECE_TRIANGLES, len(triangles) // MOST_PIECES))
    return [_follow(points, triangles[patch], shapes) for patch in patches]


def twins(states: Sequence[Array] | Array, noise: float) -> Array:
    """For each state, the index of one that stands for all that equal it but for noise."""
    # Rounding would part such states, so weighted sums bring the likely twins together, and those are compared.
    weights = np.random.default_rng(0).random(states[0].shape, np.float32) - 0.5
    labels = np.arange(len(states))
    leader = None
    for time in np.argsort([np.vdot(state, weights) for state in states], kind="stable"):
        if leader is not None and np.abs(states[time] - states[leader]).max() < noise:
            labels[time] = leader
        else:
            leader = time
    return labels


def cropped(points: Array, triangles: Array, box: Array) -> tuple[Array, Array]:
    """Without the triangles that lie wholly beyond a side of the box."""
    sides = np.hstack([points < box[0], points > box[1]]).view(np.uint8) @ (1 << np.arange(6, dtype=np.uint8))
    kept = triangles[sides[triangles[:, 0]] & sides[triangles[:, 1]] & sides[triangles[:, 2]] == 0]
    if len(kept) == len(triangles):
        return points, triangles
    used = np.zeros(len(points), bool)
    used[kept] = True
    return points[used], (np.cumsum(used) - 1)[kept]


def loose_from(solid: Solid, holder: Piece, play: float) -> Solid:
    """Without the triangles that have a corner which stays put on the holder, to within `play`."""
    kept = []
    for piece in solid:
        into = inverse(holder.poses) @ piece.poses
        seen = into[:, :3, :3] @ piece.points[:, piece.shapes].swapaxes(0, 1) + into[:, :3, 3:]
        held = (np.linalg.norm(np.ptp(seen, axis=0), axis=0) < play)[piece.triangles].any(axis=1)
        if not held.all():
            kept.append(replace(piece, triangles=piece.triangles[~held]) if held.any() else piece)
    return kept


def swept_round(piece: Piece, axis: Array, poses: Array) -> Solid:
    """The room that a wheel takes as it spins about an axis through its origin, carried by poses that don't spin."""
    points = piece.points[:, 0].T
    heights = (points @ axis)[piece.triangles]
    reach = np.linalg.norm(np.cross(points, axis), axis=1)[piece.triangles].max(axis=1)
    levels = np.linspace(heights.min(), heights.max(), WHEEL_STEPS + 1)
    spanned = (heights.min(axis=1) <= levels[1:, None]) & (heights.max(axis=1) >= levels[:-1, None])
    radii = np.pad((spanned * reach).max(axis=1).repeat(2), 1) / np.cos(np.pi / WHEEL_SIDES)
    across = np.cross(axis, np.eye(3)[np.abs(axis).argmin()])
    spokes = rotation(axis, np.arange(WHEEL_SIDES) * 2 * np.pi / WHEEL_SIDES) @ (across / np.linalg.norm(across))
    profile = np.column_stack([radii, levels.repeat(2)])
    flat = np.diff(radii) == 0
    profile = profile[~np.pad(flat[:-1] & flat[1:], 1)]
    rings = profile[:, :1, None] * spokes + profile[:, 1:, None] * axis
    here = np.arange(rings[..., 0].size).reshape(len(rings), -1)
    onward = np.roll(here, 1, axis=1)
    triangles = np.stack([here[:-1], onward[:-1], onward[1:], here[:-1], onward[1:], here[1:]], axis=2)
    return [Piece(rings.reshape(-1, 3).T[:, None], triangles.reshape(-1, 3), poses, piece.shapes)]


def extent(solid: Solid, times: slice = slice(None)) -> Array:
    """The least and greatest corner of a world box around it."""
    boxes = np.concatenate([piece.step_boxes[..., times] for piece in solid], axis=2)
    return np.array([boxes[0].min(axis=1), boxes[1].max(axis=1)])


def wraps(outer: Solid, inner: Solid) -> float:
    """How fully `outer` wraps a point of `inner` at the first time: a whole number if it is closed."""
    point = inner[0].placed(0)[inner[0].triangles[0, 0]]
    return abs(sum(winding(piece.placed(0).T[:, piece.triangles.T], point) for piece in outer))


def _patches(centres: Array, size: int) -> Iterator[Array]:
    """Groups of triangles that stay together. `centres` has each one's place at several times."""
    pending = [np.arange(len(centres))] if len(centres) else []
    while pending:
        patch = pending.pop()
        if len(patch) <= size:
            yield patch
        else:
            along = centres[patch, np.ptp(centres[patch], axis=0).argmax()]
            pending += np.array_split(patch[along.argsort()], 2)


def _follow(film: Array, triangles: Array, shapes: Array) -> Piece:
    """In the frame that best follows these triangles, with its axes along their spread."""
    used, corners = np.unique(triangles, return_inverse=True)
    points = np.ascontiguousarray(film.take(used, axis=1).swapaxes(1, 2), float)
    centres = points.mean(axis=2, keepdims=True)
    points -= centres
    axes = np.linalg.eigh(points[0] @ points[0].T)[1]
    poses = np.tile(np.eye(4), (len(points), 1, 1))
    poses[:, :3, :3], poses[:, :3, 3:] = points @ (points[0].T @ axes * np.linalg.det(axes)), centres
    poses = unscaled(poses)
    local = np.ascontiguousarray((poses[:, :3, :3].swapaxes(1, 2) @ points).swapaxes(0, 1), np.float32)
    return Piece(local, corners.reshape(-1, 3), poses[shapes], shapes)
