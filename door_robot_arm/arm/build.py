"""Builds an arm: model, objects, rig and materials."""

from dataclasses import asdict

import bpy

from ..design import VERSIONS, Design, Dimensions, Look, require_choice
from ..kinematics.arm import Gearing
from ..kinematics.frames import Vector
from ..kinematics.skeleton import OWN_RAIL, OWN_RAIL_HEIGHT, Track
from ..parts.arm import build_model
from ..parts.model import Seat
from ..rig.arm import add_controls, drive_solver, joint_symbols, show_in_version
from ..rig.drivers import property_store
from ..rig.motion import drive_frames
from ..scene import tags
from ..scene.assembly import add_object, assemble
from ..scene.mechanism import Mechanism
from ..surfaces.materials import dress

NAME = "DoorArm"


def build(
    design: Design | None = None,
    look: Look | None = None,
    version: str = "A",
    scene: bpy.types.Scene | None = None,
    location: Vector = (0.0, 0.0, 0.0),
    name: str = NAME,
) -> Mechanism:
    """An arm in Manual mode on its own floor rail, whose posts stand at `location`."""
    design = design or Design()
    arm = erect(design, look or Look(), version, OWN_RAIL.scaled(design.size), scene or bpy.context.scene, None, name)
    arm.root.location = (location[0], location[1], location[2] + OWN_RAIL_HEIGHT * design.size)
    bpy.context.view_layer.update()
    return arm


def erect(
    design: Design,
    look: Look,
    version: str,
    track: Track,
    scene: bpy.types.Scene,
    seat: Seat | None = None,
    name: str = NAME,
) -> Mechanism:
    """An arm at the origin, bound to no door."""
    require_choice("version", version, VERSIONS)
    model = build_model(design, track, seat)
    record = {"size": design.size, "design": asdict(design), "look": asdict(look), "track": asdict(track)}
    with assemble(model, name, "arm", record, scene) as assembly:
        arm = assembly.mechanism
        travel = track.travel(design.size)
        add_controls(arm.root, travel)
        solver = add_object(arm, "solver")
        drive_frames(assembly.add(model), joint_symbols(arm.root, solver), property_store(solver, "part"))
        drive_solver(arm.root, solver, design, Gearing(0.0, (0.0, 0.0, 0.0), travel))
        for obj in arm.parts():
            if obj[tags.PART] == "fixture":
                obj.hide_viewport = obj.hide_render = True
            elif tags.ONLY_IN in obj:
                show_in_version(arm.root, obj)
        arm.switch(version)
        dress(arm, look)
    return arm


def design_of(arm: Mechanism) -> Design:
    stored = arm.record["design"]
    return Design(stored["size"], Dimensions(**stored["dimensions"]), stored["detail"])
