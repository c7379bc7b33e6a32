"""Small scenes for tests."""

import bmesh
import bpy
from mathutils import Matrix, Vector


def link(name, data=None, parent=None, location=(0, 0, 0)):
    obj = bpy.data.objects.new(name, data)
    obj.parent, obj.location = parent, location
    bpy.context.scene.collection.objects.link(obj)
    return obj


def box(name, low, high, parent=None):
    """Its origin is its parent's, so `low` and `high` are in the parent's space."""
    obj = boxes(name, (low, high))
    obj.parent = parent
    return obj


def animate(holder, path, keys):
    for frame, value in keys.items():
        setattr(holder, path, value)
        holder.keyframe_insert(path, frame=frame)
    bpy.context.scene.frame_set(bpy.context.scene.frame_start)


def rig_with_bone(name="Armature", bone="Leaf"):
    rig = link(name, bpy.data.armatures.new(name))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new(bone).tail = (0, 1, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def skin(obj, rig, bone, vertices):
    obj.vertex_groups.new(name=bone).add(list(vertices), 1.0, "REPLACE")
    obj.modifiers.new("Armature", "ARMATURE").object = rig


def sliding_bay(parent=None, frames=20):
    """A wall, a door that slides 2 m along it, and a floor rail 2.6 m in front."""
    bpy.context.scene.frame_end = frames
    box("Floor", (-8, -8, -0.2), (8, 1, 0), parent)
    box("Wall", (-8, 0.1, 0), (8, 0.3, 4), parent)
    rail = box("Beam", (-1.5, -2.8, 0), (2.5, -2.45, 0.25), parent)
    door = box("Panel", (-1.2, -0.1, 0.05), (1.2, 0, 3), parent)
    animate(door, "location", {1: (0, 0, 0), frames: (2, 0, 0)})
    return door, rail


def boxes(name, *corners):
    """One mesh of loose boxes, each given as (low, high)."""
    shape, mesh = bmesh.new(), bpy.data.meshes.new(name)
    for low, high in (map(Vector, pair) for pair in corners):
        bmesh.ops.create_cube(shape, size=1, matrix=Matrix.LocRotScale((low + high) / 2, None, high - low))
    shape.to_mesh(mesh)
    shape.free()
    return link(name, mesh)
