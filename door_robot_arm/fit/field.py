"""Distances from many points to a surface, for ranking placements."""

from itertools import repeat

import numpy as np
from mathutils.bvhtree import BVHTree

from ..kinematics.frames import Array
from ..mesh.vectors import unit

LEVEL_BITS, AXIS_BITS = 6, 19


class Field:
    """Asks the tree once a grid cell, and stands a plane in for the surface within that cell."""

    def __init__(self, triangles: Array) -> None:
        self._centre = triangles.mean(axis=(0, 1))  # the tree is single precision
        points = (triangles - self._centre).reshape(-1, 3)
        corners = np.arange(len(points)).reshape(-1, 3)
        self._tree = BVHTree.FromPolygons(points.tolist(), corners.tolist(), all_triangles=True)
        self._keys = np.array([np.iinfo(np.int64).max])
        self._planes = np.zeros((1, 4))

    def nearest(self, points: Array) -> tuple[Array, Array]:
        """Exact distances, and the triangles that they are to."""
        hits = list(map(self._tree.find_nearest, (points - self._centre).tolist()))
        return np.array([hit[3] for hit in hits], float), np.array([hit[2] for hit in hits], int)

    def cast(self, starts: Array, direction: Array) -> Array:
        """How far rays go before they hit, or NaN."""
        ways = repeat(direction.tolist()) if direction.ndim == 1 else direction.tolist()
        return np.array([hit[3] for hit in map(self._tree.ray_cast, (starts - self._centre).tolist(), ways)], float)

    def distances(self, points: Array, cells: Array) -> Array:
        """Close to exact where the points are more than their cell away from the surface, or it is flat."""
        points = points - self._centre
        levels = np.round(np.log2(cells))
        cells = np.exp2(levels)[:, None]
        index = np.rint(points / cells)
        keys = (index.astype(np.int64) @ (1 << 2 * AXIS_BITS, 1 << AXIS_BITS, 1) << LEVEL_BITS) + levels.astype(int)
        places = np.searchsorted(self._keys, keys)
        if len(missing := np.flatnonzero(self._keys[places] != keys)):
            new, first = np.unique(keys[missing], return_index=True)
            first = missing[first]
            self._planes = np.insert(self._planes, places[first], self._tangents(index[first], cells[first]), axis=0)
            self._keys = np.insert(self._keys, places[first], new)
            places += np.searchsorted(new, keys)
        planes = self._planes[places]
        return np.abs(np.einsum("ij,ij->i", points, planes[:, :3]) - planes[:, 3])

    def _tangents(self, index: Array, cells: Array) -> Array:
        centres = index * cells
        hits = np.array([(*hit[0], *hit[1]) for hit in map(self._tree.find_nearest, centres.tolist())])
        away = centres - hits[:, :3]
        normals = np.where(np.linalg.norm(away, axis=1, keepdims=True) > 0.01 * cells, unit(away), hits[:, 3:])
        return np.column_stack([normals, np.einsum("ij,ij->i", hits[:, :3], normals)])
