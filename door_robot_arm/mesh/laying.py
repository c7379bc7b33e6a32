"""Markings, covers and bosses laid on a curved surface."""

from dataclasses import replace

import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from mathutils.interpolate import poly_3d_calc
from numpy.typing import ArrayLike

from .data import Mesh
from .vectors import basis, unit


class Surface:
    """A mesh that others can be laid on."""

    def __init__(self, mesh: Mesh) -> None:
        self._mesh = mesh
        self._tree = BVHTree.FromPolygons(mesh.points.tolist(), mesh.quads.tolist())

    def lay(self, mesh: Mesh, origin: ArrayLike, axis: ArrayLike, across: ArrayLike | None = None) -> Mesh:
        """Drops the mesh from `origin` against `axis`, as `Mesh.at` would place it, until z = 0 lies on the surface."""
        if not len(mesh.quads):
            return mesh
        turn = basis(axis, across)
        starts = mesh.points[:, :2] @ turn[:, :2].T + np.asarray(origin)
        down = Vector(-turn[:, 2])
        hits = [self._tree.ray_cast(start, down)[2:] for start in starts.tolist()]
        if (None, None) in hits:
            raise ValueError("A marking overhangs the surface that it is laid on.")
        faces, drops = map(np.array, zip(*hits, strict=True))
        feet = starts - drops[:, None] * turn[:, 2]
        corners = self._mesh.points[self._mesh.quads[faces]].tolist()
        nearness = np.array(list(map(poly_3d_calc, corners, feet.tolist())))
        ground = unit(np.einsum("vc,vci->vi", nearness, self._mesh.normals[faces]))
        # Tilt each normal by the least turn that takes the axis to the surface's normal.
        normals, tilted = mesh.normals @ turn.T, ground[mesh.quads]
        halfway = unit(tilted + turn[:, 2])
        mirrored = normals - 2 * mesh.normals[..., 2:] * turn[:, 2]
        normals = mirrored - 2 * np.einsum("fci,fci->fc", mirrored, halfway)[..., None] * halfway
        return replace(mesh, points=feet + mesh.points[:, 2:] * ground, normals=normals)
