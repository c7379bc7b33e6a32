"""The studio views that an arm is judged by."""

from dataclasses import dataclass
from math import radians

import bpy
import numpy as np
from mathutils import Matrix

from ..design import VERSIONS
from ..kinematics.frames import Array
from ..kinematics.skeleton import SHOW_POSE, Track
from ..scene import tags
from ..scene.mechanism import Mechanism
from ..surfaces.workshop import Workshop, workshop
from . import camera
from .clay import turn_to_clay
from .stand_ins import stand_ins, world_points
from .studio import add_studio

RAIL_AHEAD = 0.45  # how much of its travel is left before the carriage, at size 1
PAIR_GAP, PAIR_TURN = 0.45, 28  # metres between the two tools; degrees by which each arm turns to the camera


@dataclass(frozen=True)
class View:
    azimuth: float  # from the front toward the left side
    elevation: float
    aspect: float = 1.0
    lens: float = 60
    roles: tuple[str, ...] = ()  # the parts to frame; all but the rail if empty
    versions: str = ""  # one, or both face to face; the mechanism's own if empty
    clay: bool = False
    fill: float = 0.9


HAND = ("wrist", "flange", "tool", "finger")
VIEWS = {
    "versions": View(-90, 7, 16 / 9, 50, versions="AB", fill=0.92),
    "left": View(90, 5, lens=85),
    "front_left": View(42, 12),
    "right": View(-58, 10),
    "clay_base": View(-128, 24, roles=("carriage", "turret"), clay=True),
    "clay_lower_arm": View(-68, 8, roles=("lower_arm",), clay=True, fill=0.97),
    "clay_base_front": View(24, 16, roles=("carriage", "turret"), clay=True),
    "wrist_a": View(-52, 4, lens=70, roles=HAND, versions="A", fill=0.8),
    "wrist_b": View(-76, 10, lens=70, roles=HAND, versions="B", fill=0.8),
}


def views_of(mechanism: Mechanism) -> dict[str, View]:
    """Those that have something to show: a hoist has no versions and no wrist."""
    roles = {part[tags.PART] for part in mechanism.parts()}
    return {
        name: view
        for name, view in VIEWS.items()
        if (mechanism.version or not view.versions) and (roles.intersection(view.roles) or not view.roles)
    }


def _add_rail(shop: Workshop, track: Track) -> bpy.types.Object:
    """In place of the user's rail, which stays in their scene."""
    mesh = shop.own(bpy.data.meshes.new("DRA Workshop"))
    half, depth = (track.length / 2, track.width / 2), track.shows + 0.02
    corners = [(x * half[0], y * half[1], z) for x in (-1, 1) for y in (-1, 1) for z in (-depth, 0)]
    mesh.from_pydata(corners, [], [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (1, 5, 7, 3)])
    mesh.materials.append(material := shop.own(bpy.data.materials.new("DRA Workshop")))
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (0.1, 0.1, 0.11, 1)
    rail = shop.add(mesh)
    rail[tags.PART] = "guide"
    return rail


def _posed(shop: Workshop, mechanism: Mechanism, version: str) -> list[bpy.types.Object]:
    if mechanism.kind != "arm":
        return stand_ins(shop, mechanism, {})
    size, track = mechanism.record["size"], Track(**mechanism.record["track"])
    controls = SHOW_POSE | {
        "travel": max(track.travel(size) - RAIL_AHEAD * size, 0.0),
        "open": 0.5,
        tags.MODE: tags.MANUAL,
        tags.VERSION: VERSIONS.index(version or mechanism.version),
    }
    rail = [_add_rail(shop, track.scaled(1 / size))] if track.posts is None else []
    return stand_ins(shop, mechanism, controls) + rail


def _points(objects: list[bpy.types.Object], roles: tuple[str, ...] = ()) -> Array:
    wanted = (obj for obj in objects if (obj[tags.PART] in roles if roles else obj[tags.PART] != "guide"))
    return np.concatenate([world_points(obj) for obj in wanted])


def _face_to_face(arms: list[list[bpy.types.Object]]) -> None:
    """One shows its right side and the other its left, with their tools in the middle."""
    for objects, side in zip(arms, (-1, 1), strict=True):
        turn = Matrix.Rotation(radians(90 + side * (90 + PAIR_TURN)), 4, "Z")
        move = Matrix.Translation((side * PAIR_GAP / 2, 0, 0)) @ turn
        move @= Matrix.Translation((-_points(objects)[:, 0].max(), 0, 0))
        for obj in objects:
            obj.matrix_world = move @ obj.matrix_world


def studio_picture(mechanism: Mechanism, view: View, width: int, samples: int) -> Array:
    with workshop(samples) as shop:
        camera.prepare(shop)
        arms = [_posed(shop, mechanism, version) for version in view.versions or [""]]
        if len(arms) == 2:
            _face_to_face(arms)
        objects = [obj for arm in arms for obj in arm]
        if view.clay:
            turn_to_clay(shop, objects, line=0.8 * camera.SENSOR / view.lens / width)
        floor = min(world_points(obj)[:, 2].min() for obj in objects)
        add_studio(shop, _points(objects), floor, view.azimuth)
        subject = _points(objects, view.roles)
        if not view.roles:  # down to the floor that it stands on
            foot = subject[subject[:, 2] < subject[:, 2].min() + 0.05]
            subject = np.concatenate([subject, foot * (1, 1, 0) + (0, 0, floor)])
        back = camera.direction(view.azimuth, view.elevation)
        shot = camera.Shot.framing(subject, back, view.lens, view.aspect, view.fill)
        return camera.take(shop, shot, width)
