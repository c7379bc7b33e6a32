"""A few convex hulls that follow a mesh, for collision in engines."""

from dataclasses import dataclass

import bmesh
import numpy as np

from ..kinematics.frames import Array, X, Y, Z, rotation
from .data import Hull, Mesh

MOST_HULLS = 8
MOST_POINTS = 64
STEPS = 28  # places for a cut along the mesh's longest side
WORTH_A_HULL = 0.04  # of the volume, which a further hull has to save
CONCAVITY = 3e-4  # of a hull's size: how far a point may lie outside a face

# The least of a shape's boxes along these four sets of axes stands in for its hull's volume.
_BOX_AXES = np.vstack([np.eye(3), *(rotation(axis, np.pi / 4) for axis in (X, Y, Z))])


def _directions(count: int) -> Array:
    """Towards the sides, edges and corners of a cube, then evenly over the sphere."""
    cube = np.delete(np.indices((3, 3, 3)).reshape(3, -1).T - 1.0, 13, axis=0)
    steps = np.arange(count - len(cube))
    z, around = 1 - (2 * steps + 1) / len(steps), steps * np.pi * (3 - 5**0.5)
    return np.vstack([cube, np.column_stack([np.sqrt(1 - z**2)[:, None] * np.c_[np.cos(around), np.sin(around)], z])])


_DIRECTIONS = _directions(MOST_POINTS)


@dataclass(frozen=True, eq=False)
class _Cell:
    """The occupied grid places inside a box, and the best way to cut them in two."""

    places: Array
    volume: float
    saving: float = 0.0
    axis: int = 0
    cut: int = 0  # the first place of the upper half


def hulls(mesh: Mesh) -> tuple[Hull, ...]:
    """Cuts the mesh square to the axes where that saves most volume, and wraps each piece."""
    step = np.ptp(mesh.points, axis=0).max() / STEPS
    points = _surface(mesh, step)
    places = ((points - points.min(0)) / step).astype(int)
    occupied = np.zeros(places.max(0) + 1, bool)
    occupied[tuple(places.T)] = True
    stages = [[_cell(np.argwhere(occupied))]]
    while len(cells := stages[-1]) < MOST_HULLS:
        worst = max(cells, key=lambda cell: cell.saving)
        if worst.saving <= 0:
            break
        upper = worst.places[:, worst.axis] >= worst.cut
        others = [cell for cell in cells if cell is not worst]
        stages.append([*others, _cell(worst.places[~upper]), _cell(worst.places[upper])])
    best = min(stages, key=lambda cells: sum(cell.volume for cell in cells) * (1 + WORTH_A_HULL) ** len(cells))
    return tuple(_wrapped(_piece(points, cell, step)) for cell in best)


def _surface(mesh: Mesh, step: float) -> Array:
    """The mesh's points, and more across its large faces, so that no piece lacks its share of them."""
    corners = mesh.points[mesh.quads]
    sides = np.linalg.norm(corners - corners[:, [1, 2, 3, 0]], axis=2)
    counts = np.ceil(np.maximum(sides[:, :2], sides[:, 2:]) / step).astype(int) + 1
    large = np.flatnonzero(counts.max(1) > 2)
    totals = counts[large].prod(1)
    face = np.repeat(large, totals)
    v, u = np.divmod(np.arange(len(face)) - np.repeat(np.cumsum(totals) - totals, totals), counts[face, 0])
    u, v = (np.c_[u, v] / np.maximum(counts[face] - 1, 1)).T
    shares = np.c_[(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v]
    return np.vstack([mesh.points, np.einsum("nc,ncx->nx", shares, corners[face])])


def _volumes(reach: Array) -> Array:
    """From how far grid places reach along the box axes and against them, (..., 24)."""
    widths = reach[..., :12] + reach[..., 12:] + np.abs(_BOX_AXES).sum(1)
    return widths.reshape(*widths.shape[:-1], 4, 3).prod(-1).min(-1)


def _cell(places: Array) -> _Cell:
    reach = places @ np.vstack([_BOX_AXES, -_BOX_AXES]).T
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


def _piece(points: Array, cell: _Cell, step: float) -> Array:
    """The points in a cell. Those just outside are moved onto its walls, so that neighbouring hulls meet."""
    low, high = points.min(0) + step * np.array([cell.places.min(0), cell.places.max(0) + 1])
    near = points[((points > low - step / 2) & (points < high + step / 2)).all(1)]
    return np.clip(near, low, high)


def _wrapped(points: Array) -> Hull:
    centre, extent = (points.max(0) + points.min(0)) / 2, np.ptp(points, axis=0)
    size = extent.max()
    # Directions are spread over the piece as if it were as wide as long, or a rod would keep only its tips.
    stretched = ((points - centre) / np.maximum(extent, 0.02 * size)).astype(np.float32)
    tips = (points[np.unique((_DIRECTIONS.astype(np.float32) @ stretched.T).argmax(1))] - centre) / size
    thinnest = np.linalg.svd(tips - tips.mean(0))[2][2]
    if np.ptp(tips @ thinnest) < 0.004:
        tips = np.vstack([tips[: MOST_POINTS // 2] + side * thinnest for side in (-0.002, 0.002)])
    while True:
        triangles = _convex_hull(tips)
        a, b, c = tips[triangles.T]
        normals = np.cross(b - a, c - a)
        areas = np.linalg.norm(normals, axis=1)
        outside = ((tips @ normals.T).max(0) - (a * normals).sum(1)) / np.maximum(areas, 1e-12)
        if outside.max() < CONCAVITY:
            used, triangles = np.unique(triangles, return_inverse=True)
            return Hull(tips[used] * size + centre, triangles)
        # Blender rounds the points while it wraps them, which can tilt a sliver. Its blunt corner is not needed.
        sliver = triangles[outside.argmax()]
        opposite_sides = np.linalg.norm(tips[sliver[[1, 2, 0]]] - tips[sliver[[2, 0, 1]]], axis=1)
        tips = np.delete(tips, sliver[opposite_sides.argmax()], axis=0)


def _convex_hull(points: Array) -> Array:
    shape = bmesh.new()
    try:
        bmesh.ops.convex_hull(shape, input=[shape.verts.new(point) for point in points.tolist()])
        shape.verts.index_update()
        return np.array([[vertex.index for vertex in face.verts] for face in shape.faces])
    finally:
        shape.free()
