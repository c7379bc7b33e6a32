"""A scene of its own where version A stands beside version B."""

from math import radians

import bpy
from mathutils import Vector

from ..design import VERSIONS, Design, Look
from ..kinematics.skeleton import SHOW_POSE
from ..scene import tags
from ..scene.mechanism import Mechanism
from ..scene.removal import remove
from .build import build

NAME = "Showroom"
APART = 2.8  # between the two rails, for the size
TURN = radians(-12)  # toward the camera
VIEWPOINT, MIDDLE = Vector((12.5, -8.0, 3.6)), Vector((0.8, 0.0, 1.85))
SUN = Vector((0.55, -0.6, 0.9))


def find_showroom() -> bpy.types.Scene | None:
    return next((scene for scene in bpy.data.scenes if tags.OURS in scene), None)


def showroom(design: Design, look: Look) -> bpy.types.Scene:
    """The file's showroom, made now if there is none. The current scene stays current."""
    if found := find_showroom():
        return found
    scene = bpy.data.scenes.new(NAME)
    scene[tags.OURS] = True
    arms: list[Mechanism] = []
    try:
        for side, version in zip((-0.5, 0.5), VERSIONS, strict=True):
            place = (0.0, side * APART * design.size, 0.0)
            arms.append(arm := build(design, look, version, scene, place, f"{NAME}{version}"))
            for joint, angle in (SHOW_POSE | {"yaw": TURN}).items():
                arm.set_control(joint, angle)
    except BaseException:
        for arm in arms:
            remove(arm)
        bpy.data.scenes.remove(scene)
        raise
    _furnish(scene, design.size)
    return scene


def _furnish(scene: bpy.types.Scene, size: float) -> None:
    """A camera and daylight, so that it renders as it is."""

    def add(data: bpy.types.ID, back: Vector) -> bpy.types.Object:
        obj = bpy.data.objects.new(data.name, data)
        obj.location, obj.rotation_euler = (MIDDLE + back) * size, back.to_track_quat("Z", "Y").to_euler()
        scene.collection.objects.link(obj)
        return obj

    scene.camera = add(bpy.data.cameras.new(f"{NAME} camera"), VIEWPOINT - MIDDLE)
    scene.camera.data.clip_start, scene.camera.data.clip_end = 0.1 * size, 100 * size
    sun = add(bpy.data.lights.new(f"{NAME} sun", "SUN"), 6 * SUN).data
    sun.energy, sun.angle = 2.2, radians(25)
    scene.world = bpy.data.worlds.new(NAME)
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.2, 0.215, 0.24, 1)
    scene.view_settings.view_transform = "Khronos PBR Neutral"
