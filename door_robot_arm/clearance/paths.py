"""How one piece moves as another sees it. Pieces that travel together then keep still, however fast they go.

Between two samples a piece turns and slides steadily about one line, which is exact for a hinge and for a slide.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..kinematics.frames import Array
from .solids import Piece, twins
from .triangles import NEXT, TINY, cross, dot, norm, unit


class Course(NamedTuple):
    """The samples that are left once every step that was taken before, either way round, is dropped."""

    times: Array
    joined: Array  # whether the motion really leads from each of them to the next
    twins: Array  # for every sample, the place in `times` of one with the same poses


def course(pieces: Sequence[Piece], precision: float) -> Course:
    columns = []
    for piece in pieces:
        centre, half = piece.box
        marks = np.vstack([centre[:, None] + np.diag(half + precision), np.ones(3)])
        columns.append((piece.poses[:, :3] @ marks).reshape(len(piece.poses), -1))
    labels = twins(
        np.hstack([*columns, *{id(piece.shapes): piece.shapes[:, None] for piece in pieces}.values()]), precision
    )
    times, taken = [0], set()
    for time, step in enumerate(map(frozenset, pairwise(labels))):
        if len(step) == 2 and step not in taken:
            taken.add(step)
            times += [time + 1] if labels[times[-1]] == labels[time] else [time, time + 1]
    kept = np.array(times)
    places = np.empty(len(labels), int)
    places[labels[kept][::-1]] = np.arange(len(kept))[::-1]
    return Course(kept, np.append(labels[kept[:-1]] == labels[kept[1:] - 1], False), places[labels])


def moved(poses: Array, points: Array) -> Array:
    """Points (3, ..., N) under poses (3, 4, N)."""
    poses = poses.reshape(3, 4, *[1] * (points.ndim - 2), -1)
    return dot(poses.swapaxes(0, 1), points) + poses[:, 3]


def turn_between(before: Array, after: Array) -> tuple[Array, Array]:
    """The axis and the angle that lead from poses (3, 4, ...) to others."""
    sine = cross(before[:, :3], after[:, :3]).sum(axis=1)
    return unit(sine), np.arctan2(norm(sine), dot(before[:, :3], after[:, :3]).sum(axis=0) - 1)


def along_arc(start: Array, end: Array, axis: Array, angle: Array, share: Array) -> Array:
    """Where points are at this share of a step."""
    chord = end - start
    slide = axis * dot(axis, chord)
    lag = (share - 1) * angle / 2
    stretch = share * np.sinc(share * angle / (2 * np.pi)) / np.sinc(angle / (2 * np.pi))
    return start + slide * share + stretch * ((chord - slide) * np.cos(lag) + cross(axis, chord) * np.sin(lag))


def arc_bulge(chord: Array, axis: Array, angle: Array) -> Array:
    """The most that an arc strays from its chord, along each axis."""
    return norm(chord) * (angle / 6) * np.sqrt(np.maximum(1 - axis * axis, 0))


class Paths:
    """Relative poses (3, 4, path, time), and how far each strays from a straight run between any two times."""

    def __init__(self, poses: Array) -> None:
        self._length = poses.shape[3]
        steps = np.diff(poses)
        axis, angle = turn_between(poses[..., :-1], poses[..., 1:])
        bends = np.zeros_like(poses)
        bends[..., 1:] = arc_bulge(steps, axis[:, None], angle)
        bends[..., 2:] += np.abs(np.diff(steps)) / 4
        self._poses, self._bends = poses.reshape(3, 4, -1), bends.cumsum(axis=3).reshape(3, 4, -1)

    def at(self, paths: Array, times: Array) -> Array:
        return self._poses.take(paths * self._length + times, axis=2)

    def stray(self, paths: Array, first: Array, last: Array, reach: Array) -> Array:
        """Along each axis, for points whose coordinates are at most `reach`."""
        starts = paths * self._length
        return moved(self._bends.take(starts + last, axis=2) - self._bends.take(starts + first, axis=2), reach) * (
            last - first
        )


def hinge_radii(fixed: Piece, turning: Piece, poses: Array, precision: float) -> tuple[Array, Array] | None:
    """If the poses (3, 4, T) all turn about one line: both pieces' triangles' ranges of distance from it.

    No turn changes those, so they prove a running gap clear over the whole motion at once.
    """
    if fixed.bends or turning.bends:
        return None
    axes, angles = turn_between(poses[..., :1], poses)
    widest = np.abs(np.sin(angles)).argmax()
    if np.abs(np.sin(angles[widest])) < 0.01:
        return None
    axis = poses[:, :3, 0].T @ axes[:, widest]
    change = poses[..., widest] - poses[..., 0]
    pivot = np.linalg.lstsq(change[:, :3], -change[:, 3], rcond=1e-2)[0]
    ends = pivot[:, None] + np.outer(axis, [-1, 1]) * (norm(turning.box[0] - pivot) + norm(turning.box[1]))
    line = moved(poses, ends[..., None])
    wobble = norm(line - line[..., :1]).max()
    if wobble > precision:
        return None
    around = _radii(fixed, poses[:, :3, 0] @ pivot + poses[:, 3, 0], axes[:, widest])
    return around, _radii(turning, pivot, axis) + np.array([[-wobble], [wobble]])


def _radii(piece: Piece, pivot: Array, axis: Array) -> Array:
    across = unit(cross(axis, np.eye(3)[np.abs(axis).argmin()]))
    flat = (np.array([across, cross(axis, across)]) @ (piece.points[:, 0] - pivot[:, None])).astype(np.float32)
    x, y = flat.take(piece.triangles.T, axis=1)
    dx, dy = x[NEXT] - x, y[NEXT] - y
    share = np.clip(-(x * dx + y * dy) / (dx * dx + dy * dy + TINY), 0, 1)
    sides = x * dy - y * dx
    pierced = (sides > 0).all(axis=0) | (sides < 0).all(axis=0)
    return np.sqrt(
        [((x + share * dx) ** 2 + (y + share * dy) ** 2).min(axis=0) * ~pierced, (x * x + y * y).max(axis=0)]
    )
