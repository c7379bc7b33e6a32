"""Turns mesh data into Blender's meshes."""

import bpy
import numpy as np

from ..kinematics.frames import Array
from ..mesh.data import Hull, Mesh
from . import tags


def _faces(name: str, points: Array, corners: Array) -> bpy.types.Mesh:
    block = bpy.data.meshes.new(name)
    block[tags.OURS] = True
    block.vertices.add(len(points))
    block.loops.add(corners.size)
    block.polygons.add(len(corners))
    block.attributes["position"].data.foreach_set("vector", _floats(points))
    block.attributes[".corner_vert"].data.foreach_set("value", corners.astype(np.int32).ravel())
    block.polygons.foreach_set("loop_start", np.arange(0, corners.size, corners.shape[1], dtype=np.int32))
    block.update(calc_edges=True)
    return block


def _floats(values: Array) -> Array:
    return np.ascontiguousarray(values, np.float32).ravel()


def hull_block(name: str, hull: Hull) -> bpy.types.Mesh:
    block = _faces(name, hull.points, hull.triangles)
    block.shade_flat()
    return block


def mesh_block(name: str, mesh: Mesh, bends: bool = False) -> bpy.types.Mesh:
    block = _faces(name, mesh.points, mesh.quads)
    block.uv_layers.new(name=tags.TILING_UV, do_init=False).uv.foreach_set("vector", _floats(mesh.uv))
    if mesh.atlas is not None:
        block.uv_layers.new(name=tags.MASK_UV, do_init=False).uv.foreach_set("vector", _floats(mesh.atlas))
    block.attributes.new(tags.FINISH, "INT", "FACE").data.foreach_set("value", mesh.finish.astype(np.int32))
    if bends:  # only normals stored against the faces follow a deformation
        block.normals_split_custom_set(mesh.normals.reshape(-1, 3).tolist())
    else:
        block.attributes.new("custom_normal", "FLOAT_VECTOR", "CORNER").data.foreach_set(
            "vector", _floats(mesh.normals)
        )
    return block


def add_weights(obj: bpy.types.Object, bones: tuple[str, ...], weights: Array) -> None:
    for bone, column in zip(bones, weights.T, strict=True):
        group = obj.vertex_groups.new(name=bone)
        pulled = np.flatnonzero(column > 0)
        shares = column[pulled]
        for weight in np.unique(shares):
            group.add(pulled[shares == weight].tolist(), float(weight), "REPLACE")
