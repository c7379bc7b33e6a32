"""Blender's meshes to and from arrays, whole columns at a time."""

import bpy
import numpy as np

from ..kinematics.frames import Array


def read(items: bpy.types.bpy_prop_collection, name: str, kind: type, *width: int) -> Array:
    values: Array = np.empty((len(items), *width), kind)
    items.foreach_get(name, values.ravel())
    return values


def write(items: bpy.types.bpy_prop_collection, name: str, values: Array) -> None:
    """In the 32-bit types that Blender stores, since it converts any other one by one."""
    items.foreach_set(name, np.ascontiguousarray(values, np.float32 if values.dtype.kind == "f" else np.int32).ravel())


def points_of(mesh: bpy.types.Mesh) -> Array:
    return read(mesh.attributes["position"].data, "vector", np.float32, 3) if mesh.vertices else np.empty((0, 3))


def triangles_of(mesh: bpy.types.Mesh) -> Array:
    return read(mesh.loop_triangles, "vertices", np.int32, 3)


def corners_of(mesh: bpy.types.Mesh) -> Array:
    """The point at each corner, face after face."""
    return read(mesh.attributes[".corner_vert"].data, "value", np.int32) if mesh.loops else np.empty(0, np.int32)


def sizes_of(mesh: bpy.types.Mesh) -> Array:
    """How many corners each face has."""
    return np.diff(read(mesh.polygons, "loop_start", np.int32), append=len(mesh.loops))


def new_mesh(name: str, points: Array, corners: Array, sizes: Array) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(points))
    mesh.loops.add(corners.size)
    mesh.polygons.add(len(sizes))
    write(mesh.attributes["position"].data, "vector", points)
    write(mesh.attributes[".corner_vert"].data, "value", corners)
    write(mesh.polygons, "loop_start", np.cumsum(sizes) - sizes)
    mesh.update(calc_edges=True)
    return mesh


def add_uv_map(mesh: bpy.types.Mesh, name: str, places: Array) -> None:
    write(mesh.uv_layers.new(name=name, do_init=False).uv, "vector", places)


def add_normals(mesh: bpy.types.Mesh, normals: Array) -> None:
    """One for each corner. They don't follow a deformation."""
    write(mesh.attributes.new("custom_normal", "FLOAT_VECTOR", "CORNER").data, "vector", normals)
