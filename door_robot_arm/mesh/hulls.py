"""A few convex hulls that follow a mesh, for collision in engines."""

from dataclasses import dataclass

import bmesh
import numpy as np

from ..kinematics.frames import Array, X, Y, Z, rotation
from .data import Hull, Mesh
from .vectors import cross, lengths, unit

MOST_HULLS = 8
MOST_POINTS = 64
STEPS = 22  # places for a cut along the mesh's longest side
WORTH_A_HULL = 0.04  # of the volume, which a further hull has to save
CONCAVITY = 3e-4  # of a hull's size: how far a point may lie outside a face
CLOSE_ENOUGH = 0.006  # of its size: a point that stands out less is not worth a corner

# The least of a shape's boxes along these four sets of axes stands in for its hull's volume.
_BOX_AXES = np.vstack([np.eye(3), *(rotation(axis, np.pi / 4) for axis in (X, Y, Z))])


def _directions(count: int) -> Array:
    """Towards the sides, edges and corners of a cube, then evenly over the sphere."""
    cube = np.delete(np.indices((3, 3, 3)).reshape(3, -1).T - 1.0, 13, axis=0)
    steps = np.arange(count - len(cube))
    z, around = 1 - (2 * steps + 1) / len(steps), steps * np.pi * (3 - 5**0.5)
    return np.vstack([cube, np.column_stack([np.sqrt(1 - z**2)[:, None] * np.c_[np.cos(around), np.sin(around)], z])])


_DIRECTIONS = _directions(44)


@dataclass(frozen=True, eq=False)
class _Cell:
    """The occupied grid places inside a box, and the best way to cut them in two."""

    places: Array
    volume: float
    saving: float = 0.0
    axis: int = 0
    cut: int = 0  # the first place of the upper half


def hulls(mesh: Mesh, most: int = MOST_HULLS) -> tuple[Hull, ...]:
    """Cuts the mesh square to the axes where that saves most volume, and wraps each piece."""
    corners = np.ascontiguousarray(mesh.points.T, np.float32)  # as rows of x, y and z, which NumPy reduces quickly
    if most == 1:
        return (_wrapped(corners),)
    low, extent = corners.min(1, keepdims=True), np.ptp(corners, axis=1, keepdims=True)
    step = np.maximum(np.sqrt(extent * extent.max()), extent.max() / 8) / STEPS  # finer across a long shape
    points = np.hstack([corners, _across_faces(corners, mesh.quads, step)])
    places = ((points - low) / step).astype(int)
    occupied = np.zeros(places.max(1) + 1, bool)
    occupied[tuple(places)] = True
    stages = [[_cell(np.argwhere(occupied), step)]]
    while len(cells := stages[-1]) < most:
        worst = max(cells, key=lambda cell: cell.saving)
        if worst.saving <= 0:
            break
        upper = worst.places[:, worst.axis] >= worst.cut
        others = [cell for cell in cells if cell is not worst]
        stages.append([*others, _cell(worst.places[~upper], step), _cell(worst.places[upper], step)])
    best = min(stages, key=lambda cells: _cost([cell.volume for cell in cells]))
    whole = _wrapped(corners)
    if len(best) == 1:
        return (whole,)
    # Boxes overrate what cutting a round shape saves, so the real volumes have the last word.
    pieces = tuple(_wrapped(_piece(points, low, cell, step)) for cell in best)
    return min((whole,), pieces, key=lambda found: _cost([_volume(hull) for hull in found]))


def _cost(volumes: list[float]) -> float:
    return sum(volumes) * (1 + WORTH_A_HULL) ** len(volumes)


def _volume(hull: Hull) -> float:
    return float(np.linalg.det((hull.points - hull.points[0])[hull.triangles]).sum()) / 6


def _across_faces(points: Array, quads: Array, step: Array) -> Array:
    """More points on the large faces, so that no piece lacks its share of them."""
    corners = points[:, quads.T]
    sides = np.abs((corners - corners[:, [1, 2, 3, 0]]) / step[..., None]).max(0)
    counts = np.ceil(np.maximum(sides[:2], sides[2:])).astype(int) + 1
    large = np.flatnonzero(counts.max(0) > 2)
    totals = counts[:, large].prod(0)
    face = np.repeat(large, totals)
    v, u = np.divmod(np.arange(len(face)) - np.repeat(np.cumsum(totals) - totals, totals), counts[0, face])
    u, v = (np.array([u, v]) / np.maximum(counts[:, face] - 1, 1)).astype(np.float32)
    a, b, c, d = corners[:, :, face].swapaxes(0, 1)
    return np.maximum((1 - v) * (a + u * (b - a)) + v * (d + u * (c - d)), points.min(1, keepdims=True))


def _volumes(reach: Array) -> Array:
    """From how far grid places reach along the box axes and against them, (..., 24)."""
    widths = reach[..., :12] + reach[..., 12:]
    return widths.reshape(*widths.shape[:-1], 4, 3).prod(-1).min(-1)


def _cell(places: Array, step: Array) -> _Cell:
    axes = np.vstack([_BOX_AXES, -_BOX_AXES]).T * step / np.cbrt(step.prod())
    reach = places @ axes + np.abs(axes).sum(0) / 2
    volume = float(_volumes(reach.max(0)))
    best = _Cell(places, volume)
    for axis in range(3):
        order = np.argsort(places[:, axis], kind="stable")
        layers, starts = np.unique(places[order, axis], return_index=True)
        if len(layers) < 4:
            continue
        slabs = np.maximum.reduceat(reach[order], starts)
        below, above = np.maximum.accumulate(slabs), np.maximum.accumulate(slabs[::-1])[::-1]
        # Each half keeps two layers, so that it has some body. Where nothing is saved, a cut in the middle may help.
        savings = volume - _volumes(below[1:-2]) - _volumes(above[2:-1]) + 0.01 * np.hanning(len(layers) - 1)[1:-1]
        if savings.max() > best.saving:
            best = _Cell(places, volume, float(savings.max()), axis, int(layers[2 + savings.argmax()]))
    return best


def _piece(points: Array, corner: Array, cell: _Cell, step: Array) -> Array:
    """The points in a cell. Those just outside are moved onto its walls, so that neighbouring hulls meet."""
    low, high = (corner + step * np.array([cell.places.min(0), cell.places.max(0) + 1])[..., None]).astype(np.float32)
    return np.clip(points[:, ((points > low - step / 2) & (points < high + step / 2)).all(0)], low, high)


def _wrapped(points: Array) -> Hull:
    low, high = points.min(1, keepdims=True), points.max(1, keepdims=True)
    size = (high - low).max()
    points = (points - (low + high) / 2) / size
    # Directions are spread over the piece as if it were as wide as long, or a rod would keep only its tips.
    directions = (_DIRECTIONS / np.maximum((high - low).T / size, 0.02)).astype(np.float32)
    tips = points[:, np.unique((directions @ points).argmax(1))].T.astype(float)
    thinnest = np.linalg.svd(tips - tips.mean(0), full_matrices=False)[2][2]
    if np.ptp(tips @ thinnest) < 0.004:
        tips = np.vstack([tips[: MOST_POINTS // 2] + side * thinnest for side in (-0.002, 0.002)])
    hull, normals, offsets = _sound_hull(tips)
    # What is left of the budget goes to the points that stand out furthest.
    heights = normals.astype(np.float32) @ points
    furthest = heights.argmax(1)
    beyond = heights[np.arange(len(heights)), furthest] - offsets
    missed = list(dict.fromkeys(furthest[np.argsort(-beyond)[: (beyond > CLOSE_ENOUGH).sum()]].tolist()))
    if missed := missed[: MOST_POINTS - len(hull.points)]:
        hull = _sound_hull(np.vstack([hull.points, points[:, missed].T]))[0]
    return Hull(hull.points * size + (low + high).T / 2, hull.triangles)


def _sound_hull(tips: Array) -> tuple[Hull, Array, Array]:
    """With each face's normal and its distance from the origin."""
    while True:
        triangles = _convex_hull(tips)
        a, b, c = tips[triangles.T]
        spans = cross(b - a, c - a)
        normals = unit(spans)
        offsets = (a * normals).sum(1)
        outside = np.where(lengths(spans) > 1e-7, (normals @ tips.T).max(1) - offsets, 1)
        if outside.max() < CONCAVITY:
            used, triangles = np.unique(triangles, return_inverse=True)
            return Hull(tips[used], triangles), normals, offsets
        # Blender rounds the points while it wraps them, which can tilt a sliver. Its blunt corner is not needed.
        sliver = triangles[outside.argmax()]
        tips = np.delete(tips, sliver[lengths(tips[sliver[[1, 2, 0]]] - tips[sliver[[2, 0, 1]]]).argmax()], axis=0)


def _convex_hull(points: Array) -> Array:
    shape = bmesh.new()
    try:
        bmesh.ops.convex_hull(shape, input=[shape.verts.new(point) for point in points.tolist()])
        shape.verts.index_update()
        return np.array([[vertex.index for vertex in face.verts] for face in shape.faces])
    finally:
        shape.free()
