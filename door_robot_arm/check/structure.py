"""Whether a mechanism is whole: its parts, its door and rail, and its drivers."""

from collections import defaultdict
from itertools import pairwise

import bpy
from mathutils import Vector

from ..errors import listed
from ..kinematics.skeleton import CHAIN
from ..scene import tags
from ..scene.carriers import Carrier
from .report import Severity, Topic
from .subject import Subject


def check_parts(subject: Subject) -> None:
    def fault(message: str, *objects: bpy.types.Object) -> None:
        subject.find(Severity.ERROR, Topic.PARTS, message, *objects)

    name, root, keyed = subject.mechanism.name, subject.root.obj, subject.keyed
    helpers = ("solver",) * (subject.mechanism.kind == "arm") + ("target",) * bool(subject.door)
    accounted = {*keyed, *subject.record.get("optional", ())}
    if missing := [key for key in (*subject.record["keys"], *helpers) if key not in accounted]:
        fault(f"{name!r} has lost its {', '.join(missing)}. Undo the deletion, or rebuild it.", root)
    copies = defaultdict(list)
    for part in subject.parts:
        copies[part[tags.KEY]].append(part)
    for key, parts in copies.items():
        if len(parts) > 1:
            fault(
                f"{name!r} has its {key} more than once: {listed(part.name for part in parts)}. Delete the copy.",
                *parts,
            )
    for above, link in pairwise(keyed[key] for key in ("root", *CHAIN) if key in keyed and not missing):
        if Carrier(above) not in Carrier(link).lineage():
            fault(f"{link.name!r} no longer hangs from {above.name!r}. Undo that, or rebuild the arm.", link)
    if shifted := [part for part in subject.parts if _is_off_its_pivot(part, subject.precision)]:
        fault(f"{listed(part.name for part in shifted)} moved off the pivot. Undo that, or rebuild {name!r}.", *shifted)
    if not subject.fitted:
        return
    if not subject.door:
        fault(f"The door of {name!r} is no longer in the scene. Fit the arm to a door, or remove it.", root)
    if tags.RAIL in root and not subject.rail:
        fault(f"The rail of {name!r} is no longer in the scene. Fit the arm again.", root)
    if root.get(tags.MODE) != tags.FOLLOW:
        fault(f"{name!r} doesn't follow its door. Set its mode to Follow door.", root)
    scene = bpy.context.scene
    for wanted in (*subject.verdict.ignored, *subject.verdict.included):
        if wanted not in scene.objects and wanted not in bpy.data.collections:
            message = f"{wanted!r} is on a list of {name!r}, but nothing has that name now."
            subject.find(Severity.WARNING, Topic.PARTS, message)


def _is_off_its_pivot(part: bpy.types.Object, precision: float) -> bool:
    """Moved by hand, or by applying its transform."""
    if part.get(tags.MOTION) == "turn":
        return (part.location - Vector(part[tags.HOME])).length > precision
    return part[tags.KEY] == "guide" and part.location.length > precision


def check_drivers(subject: Subject) -> None:
    """A driver learns that it is broken when it runs, so call this after the motion has been played."""
    faults = defaultdict(list)
    for obj in subject.objects:
        curves = obj.animation_data.drivers if obj.animation_data else ()
        subject.verdict.drivers += len(curves)
        for curve in curves:
            if fault := _fault(curve):
                faults[fault].append((obj, curve.data_path))
        paths = {curve.data_path for curve in curves}
        for joint in (obj, *(obj.pose.bones if obj.pose else ())):
            channels = ("location", "rotation_euler", "rotation_axis_angle")
            if tags.RANGE in joint and paths.isdisjoint(map(joint.path_from_id, channels)):
                faults["is missing"].append((obj, joint.path_from_id(channels[joint[tags.MOTION] == "turn"])))
    for fault, ((obj, path), *others) in faults.items():
        more = f", like {len(others)} more" if others else ""
        message = f"The driver of {path} on {obj.name!r} {fault}{more}. Undo the change, or rebuild."
        subject.find(Severity.ERROR, Topic.DRIVERS, message, obj)


def _fault(curve: bpy.types.FCurve) -> str | None:
    driver = curve.driver
    if driver.type == "SCRIPTED" and not driver.is_simple_expression:
        return "is not a simple expression"
    if not (curve.is_valid and driver.is_valid and all(variable.targets[0].id for variable in driver.variables)):
        return "is invalid"
    return "is switched off" if curve.mute else None
