"""A mesh as arrays, so that it can be moved, cut and joined without touching the user's own."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import bpy
import numpy as np

from ..kinematics.frames import Array, transform


def _read(values: bpy.types.bpy_prop_collection, name: str, dtype: type, *width: int) -> Array:
    found: Array = np.empty((len(values), *width), dtype)
    values.foreach_get(name, found.ravel())
    return found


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
            _read(mesh.vertices, "co", np.float32, 3),
            _read(mesh.polygons, "loop_total", np.int32),
            _read(mesh.loops, "vertex_index", np.int32),
            _read(mesh.corner_normals, "vector", np.float32, 3),
            {
                name: _read(layer.uv, "vector", np.float32, 2) if layer else np.zeros((len(mesh.loops), 2), np.float32)
                for name, layer in layers.items()
            },
            _read(mesh.polygons, "material_index", np.int32),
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
        mesh = bpy.data.meshes.new(name)
        mesh.vertices.add(len(self.points))
        mesh.loops.add(len(self.corners))
        mesh.polygons.add(len(self.sizes))
        mesh.attributes["position"].data.foreach_set("vector", self.points.astype(np.float32).ravel())
        mesh.attributes[".corner_vert"].data.foreach_set("value", self.corners.astype(np.int32))
        mesh.polygons.foreach_set("loop_start", self.starts.astype(np.int32))
        if len(self.materials) > 1:
            mesh.polygons.foreach_set("material_index", self.slots.astype(np.int32))
        mesh.update(calc_edges=True)
        for channel, uv in self.uvs.items():
            mesh.uv_layers.new(name=channel, do_init=False).uv.foreach_set("vector", uv.ravel())
        normals = mesh.attributes.new("custom_normal", "FLOAT_VECTOR", "CORNER")
        normals.data.foreach_set("vector", self.normals.astype(np.float32).ravel())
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


def armature_of(obj: bpy.types.Object) -> bpy.types.Object | None:
    return next((modifier.object for modifier in obj.modifiers if modifier.type == "ARMATURE"), None)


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
