"""A mesh as arrays, so that it can be moved, cut and joined without touching the user's own."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import bpy
import numpy as np

from ..kinematics.frames import Array, transform
from ..scene.arrays import add_normals, add_uv_map, corners_of, new_mesh, points_of, read, sizes_of, write


@dataclass(frozen=True, eq=False)
class Surface:
    points: Array  # (V, 3)
    sizes: Array  # (F,) corners in each face
    corners: Array  # (C,) indices of points
    normals: Array  # (C, 3)
    uvs: dict[str, Array]  # (C, 2) by name, in channel order
    slots: Array  # (F,) indices of materials
    materials: tuple[bpy.types.Material | None, ...] = ()  # the user's; none on our parts, which share the baked one
    weights: dict[str, Array] = field(default_factory=dict)  # (V,) by joint

    @classmethod
    def read(cls, mesh: bpy.types.Mesh, uv_maps: Mapping[str, str]) -> Self:
        """`uv_maps` gives, for each channel's name, the mesh's map to fill it from."""
        layers = {name: mesh.uv_layers.get(source) for name, source in uv_maps.items()}
        return cls(
            points_of(mesh),
            sizes_of(mesh),
            corners_of(mesh),
            read(mesh.corner_normals, "vector", np.float32, 3),
            {
                name: read(layer.uv, "vector", np.float32, 2) if layer else np.zeros((len(mesh.loops), 2), np.float32)
                for name, layer in layers.items()
            },
            read(mesh.polygons, "material_index", np.int32),
        )

    @property
    def starts(self) -> Array:
        """Each face's first corner."""
        return np.cumsum(self.sizes) - self.sizes

    @property
    def triangles(self) -> int:
        return len(self.corners) - 2 * len(self.sizes)

    def moved(self, matrix: Array) -> Self:
        """A matrix that mirrors leaves the faces pointing outward."""
        normals = self.normals @ np.linalg.inv(matrix[:3, :3])
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
        order: slice | Array = slice(None)
        if np.linalg.det(matrix[:3, :3]) < 0:
            starts, sizes = (np.repeat(each, self.sizes) for each in (self.starts, self.sizes))
            order = starts + (starts - np.arange(len(self.corners))) % sizes
        uvs = {name: uv[order] for name, uv in self.uvs.items()}
        points = transform(matrix, self.points)
        return replace(self, points=points, corners=self.corners[order], normals=normals[order], uvs=uvs)

    def only(self, faces: Array) -> Self:
        kept = np.repeat(faces, self.sizes)
        used, corners = np.unique(self.corners[kept], return_inverse=True)
        uvs = {name: uv[kept] for name, uv in self.uvs.items()}
        return replace(
            self,
            points=self.points[used],
            sizes=self.sizes[faces],
            corners=corners,
            normals=self.normals[kept],
            uvs=uvs,
            slots=self.slots[faces],
            weights={},
        )

    def to_mesh(self, name: str) -> bpy.types.Mesh:
        """Without materials and weights."""
        mesh = new_mesh(name, self.points, self.corners, self.sizes)
        if len(self.materials) > 1:
            write(mesh.polygons, "material_index", self.slots)
        for channel, uv in self.uvs.items():
            add_uv_map(mesh, channel, uv)
        add_normals(mesh, self.normals)
        return mesh


def joined(surfaces: Sequence[Surface]) -> Surface:
    """Of surfaces with the same UV channels."""
    materials = tuple(dict.fromkeys(material for surface in surfaces for material in surface.materials))
    starts = np.cumsum([0, *(len(surface.points) for surface in surfaces[:-1])])
    slots = (np.take([*map(materials.index, each.materials)] or [0], each.slots, mode="clip") for each in surfaces)
    weights: dict[str, Array] = defaultdict(lambda: np.zeros(starts[-1] + len(surfaces[-1].points), np.float32))
    for surface, start in zip(surfaces, starts, strict=True):
        for joint, shares in surface.weights.items():
            weights[joint][start : start + len(shares)] = shares
    return Surface(
        np.vstack([surface.points for surface in surfaces]),
        np.hstack([surface.sizes for surface in surfaces]),
        np.hstack([surface.corners + start for surface, start in zip(surfaces, starts, strict=True)]),
        np.vstack([surface.normals for surface in surfaces]),
        {name: np.vstack([surface.uvs[name] for surface in surfaces]) for name in surfaces[0].uvs},
        np.hstack([*slots]),
        materials,
        dict(weights),
    )


def weights_of(mesh: bpy.types.Mesh, obj: bpy.types.Object, armature: bpy.types.Object) -> dict[str, Array]:
    """Each bone's share of each point, for the bones that have any."""
    table = np.zeros((len(obj.vertex_groups), len(mesh.vertices)), np.float32)
    for index, vertex in enumerate(mesh.vertices):
        for entry in vertex.groups:
            table[entry.group, index] = entry.weight
    bones = armature.data.bones
    return {
        group.name: row
        for group, row in zip(obj.vertex_groups, table, strict=True)
        if group.name in bones and bones[group.name].use_deform and row.any()
    }
