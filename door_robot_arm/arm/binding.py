"""Ties an arm to its door and its rail. Places are kept in those objects' own spaces, so they hold in any file."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..kinematics.arm import Gearing
from ..kinematics.frames import Array
from ..rig.arm import drive_solver, show_in_version
from ..scene import tags
from ..scene.assembly import add_object
from ..scene.carriers import Carrier, door_of, hang
from ..scene.mechanism import Mechanism
from .build import design_of


@dataclass(frozen=True, eq=False)
class Binding:
    door: Carrier
    base: Carrier | None  # what the root hangs from
    rail: bpy.types.Object | None  # the user's
    root: Array  # in the base's space
    grip: Array  # in the door's space
    gearing: Gearing
    branch: int
    bed: Array  # the terms of the surface under the fixtures


def bind(arm: Mechanism, binding: Binding) -> None:
    root, design, parts = arm.root, design_of(arm), arm.keyed()
    target = parts.get("target") or add_object(arm, "target")
    reader = parts.get("reader") or add_object(arm, "reader")
    to_wrist = np.array(Matrix.Translation((-design.dimensions.tool * design.size, 0, 0)))
    _hang(root, binding.base, binding.root)
    _hang(target, binding.door, binding.grip @ to_wrist)
    (reader.constraints or [reader.constraints.new("COPY_TRANSFORMS")])[0].target = target
    for fixture in (obj for obj in arm.parts() if obj[tags.PART] == "fixture"):
        _hang(fixture, binding.door, binding.grip)
        show_in_version(root, fixture)
    drive_solver(root, parts["solver"], design, binding.gearing, binding.branch, reader)
    root[tags.DOOR], root[tags.DOOR_BONE] = binding.door
    root.pop(tags.RAIL, None)
    if binding.rail:
        root[tags.RAIL] = binding.rail
    placement: dict[str, Any] = {"gearing": binding.gearing, "branch": binding.branch}
    arm.remember(placement=placement | {name: getattr(binding, name).tolist() for name in ("root", "grip", "bed")})
    arm.set_control(tags.MODE, tags.FOLLOW)
    arm.allow_overrides()


def binding_of(arm: Mechanism) -> Binding | None:
    """None for an arm that was never fitted, or whose door is gone."""
    stored = arm.record.get("placement")
    if not stored or not (door := door_of(arm)):
        return None
    offset, gain, limit = stored["gearing"]
    return Binding(
        door,
        Carrier(arm.root).parent(),
        arm.rail,
        np.array(stored["root"]),
        np.array(stored["grip"]),
        Gearing(offset, tuple(gain), limit),
        stored["branch"],
        np.array(stored["bed"]),
    )


def _hang(obj: bpy.types.Object, carrier: Carrier | None, place: Array) -> None:
    """The place goes in the parent inverse, which undoes any scale or mirror, and leaves the object's channels 0."""
    obj.parent, obj.matrix_basis = None, Matrix() if carrier else Matrix(place.tolist())
    if carrier:
        hang(obj, carrier, Matrix(place.tolist()))
