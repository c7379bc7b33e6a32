"""Turns mesh data into Blender's meshes."""

import bpy
import numpy as np

from ..kinematics.frames import Array
from ..mesh.data import Hull, Mesh
from . import tags
from .arrays import add_normals, add_uv_map, new_mesh, write


def _faces(name: str, points: Array, faces: Array) -> bpy.types.Mesh:
    block = new_mesh(name, points, faces, np.full(len(faces), faces.shape[1]))
    block[tags.OURS] = True
    return block


def hull_block(name: str, hull: Hull) -> bpy.types.Mesh:
    block = _faces(name, hull.points, hull.triangles)
    block.shade_flat()
    return block


def mesh_block(name: str, mesh: Mesh, bends: bool = False) -> bpy.types.Mesh:
    block = _faces(name, mesh.points, mesh.quads)
    add_uv_map(block, tags.TILING_UV, mesh.uv)
    if mesh.atlas is not None:
        add_uv_map(block, tags.MASK_UV, mesh.atlas)
    write(block.attributes.new(tags.FINISH, "INT", "FACE").data, "value", mesh.finish)
    if bends:  # only normals stored against the faces follow a deformation
        block.normals_split_custom_set(mesh.normals.reshape(-1, 3).tolist())
    else:
        add_normals(block, mesh.normals)
    return block


def add_weights(obj: bpy.types.Object, bones: tuple[str, ...], weights: Array) -> None:
    for bone, column in zip(bones, weights.T, strict=True):
        group = obj.vertex_groups.new(name=bone)
        pulled = np.flatnonzero(column > 0)
        shares = column[pulled]
        for weight in np.unique(shares):
            group.add(pulled[shares == weight].tolist(), float(weight), "REPLACE")
