"""Measures and cuts triangle soups, given as corner arrays (F, 3, 3)."""

from functools import reduce

import numpy as np
from mathutils.geometry import box_fit_2d

from ..kinematics.frames import Array, Z
from ..mesh.vectors import unit

ALIKE = 0.8  # two directions that face this share of the same area can't be told apart by area


def area_vectors(triangles: Array) -> Array:
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def area(triangles: Array) -> float:
    return float(np.linalg.norm(area_vectors(triangles), axis=1).sum())


def rigid(x: Array, z: Array, origin: Array) -> Array:
    """Right-handed rigid matrices (..., 4, 4) whose X is `x` and whose Z is as near to `z` as it can be."""
    x = unit(x)
    y = unit(np.cross(z, x))
    matrix = np.zeros((*y.shape[:-1], 4, 4))
    for column, vector in enumerate((x, y, np.cross(x, y), origin)):
        matrix[..., :3, column] = vector
    matrix[..., 3, 3] = 1
    return matrix


def _facing(triangles: Array) -> tuple[Array, Array]:
    """Three directions, as rows, from the one that least of the area faces to the one that most does."""
    vectors = area_vectors(triangles)
    shares, directions = np.linalg.eigh(vectors.T @ unit(vectors))
    return shares, directions.T


def plate_box(triangles: Array) -> tuple[Array, Array]:
    """The frame and half sizes of the box around a plate, with X through its thickness."""
    shares, directions = _facing(triangles)
    vectors = area_vectors(triangles)
    largest = unit(vectors[np.linalg.norm(vectors, axis=1).argmax()])
    return _box_about(triangles, largest if shares[1] > ALIKE * shares[2] else directions[2])


def bar_box(triangles: Array) -> tuple[Array, Array]:
    """The frame and half sizes of the box around a bar, with X along it."""
    return _box_about(triangles, _facing(triangles)[1][0])


def _box_about(triangles: Array, axis: Array) -> tuple[Array, Array]:
    points = triangles.reshape(-1, 3)
    axis = axis * np.sign(axis[np.abs(axis).round(6).argmax()])
    _, y, z = rigid(axis, np.eye(3)[np.abs(axis).argmin()], points[0])[:3, :3].T
    angle = box_fit_2d(((points - points[0]) @ np.column_stack([y, z])).tolist())
    y, z = y * np.cos(angle) - z * np.sin(angle), z * np.cos(angle) + y * np.sin(angle)
    upright = max((y, -y, z, -z), key=lambda side: (round(side @ Z, 4), *side.round(4)))
    frame = rigid(axis, upright, points[0])
    local = (points - points[0]) @ frame[:3, :3]
    frame[:3, 3] += frame[:3, :3] @ (local.min(axis=0) + local.max(axis=0)) / 2
    return frame, np.ptp(local, axis=0) / 2


def bounds(triangles: Array) -> tuple[Array, Array]:
    """Each triangle's low and high corner. NumPy is several times slower to reduce over so short an axis."""
    corners = triangles.swapaxes(0, 1)
    return reduce(np.minimum, corners), reduce(np.maximum, corners)


def clipped(triangles: Array, low: Array | tuple[float, ...], high: Array | tuple[float, ...]) -> tuple[Array, Array]:
    """The pieces of the triangles that lie inside a box, and for each the triangle that it came from."""
    least, most = bounds(triangles)
    sources = np.flatnonzero(reduce(np.logical_and, ((most > low) & (least < high)).T))
    pieces = triangles[sources]
    for axis in range(3):
        for sign, bound in ((1, low[axis]), (-1, high[axis])):
            if ((depths := sign * (pieces[..., axis] - bound)) < 0).any():
                pieces, sources = _cut(pieces, sources, depths)
    return pieces, sources


def _cut(triangles: Array, sources: Array, depths: Array) -> tuple[Array, Array]:
    inside = depths >= 0
    count = inside.sum(axis=1)
    split = np.flatnonzero((count == 1) | (count == 2))
    tip_kept = count[split] == 1
    order = ((inside[split] == tip_kept[:, None]).argmax(axis=1)[:, None] + np.arange(3)) % 3  # the lone corner first
    a, b, c = np.moveaxis(triangles[split[:, None], order], 1, 0)
    at_a, at_b, at_c = depths[split[:, None], order].T[..., None]
    ab, ac = a + (b - a) * at_a / (at_a - at_b), a + (c - a) * at_a / (at_a - at_c)
    pieces = (((a, ab, ac), tip_kept), ((ab, b, c), ~tip_kept), ((ab, c, ac), ~tip_kept))
    return (
        np.concatenate([triangles[count == 3], *(np.stack(corners, axis=1)[kept] for corners, kept in pieces)]),
        np.concatenate([sources[count == 3], *(sources[split][kept] for _, kept in pieces)]),
    )


def thinned(points: Array, triangles: Array, cell: float) -> Array:
    """Corner arrays of a mesh whose points are merged cell by cell. What collapses stays, as a line or a point."""
    cells = np.floor((points - points.min(axis=0)) / cell).astype(np.int64)
    _, merged, counts = np.unique(cells @ (1 << 42, 1 << 21, 1), return_inverse=True, return_counts=True)
    centres = np.column_stack([np.bincount(merged, column) for column in points.T]) / counts[:, None]
    corners = np.sort(merged[triangles], axis=1)
    whole = (corners[:, 0] != corners[:, 1]) & (corners[:, 1] != corners[:, 2])
    covered = np.zeros(len(centres), bool)
    covered[corners[whole]] = True
    corners = corners[whole | ~covered[corners].all(axis=1)]
    return centres[corners[np.unique(corners @ (1 << 42, 1 << 21, 1), return_index=True)[1]]]


def spread(states: Array, count: int, enough: float = 0.0) -> Array:
    """The indices of up to `count` rows that lie far apart, stopping once every row is within `enough` of one."""
    chosen, gaps = [0], np.linalg.norm(states - states[0], axis=1)
    while len(chosen) < count and gaps.max() > enough:
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(states - states[chosen[-1]], axis=1))
    return np.array(chosen)


def islands(triangles: Array, weld: float) -> Array:
    """For each triangle, a number that it shares with all that it is joined to. Imports often split their edges."""
    cells = np.rint((triangles - triangles[0, 0]) / weld).astype(np.int64)
    corners = np.unique(cells @ (1 << 42, 1 << 21, 1), return_inverse=True)[1]
    labels = np.arange(corners.max() + 1)
    while ((seen := labels[corners]) != (least := seen.min(axis=1, keepdims=True))).any():
        np.minimum.at(labels, seen, least)
        while ((jumped := labels[labels]) != labels).any():
            labels = jumped
    return least[:, 0]
