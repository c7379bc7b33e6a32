"""Objects and bones, treated alike as things that carry others."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ..kinematics.frames import Array
from . import tags
from .mechanism import Mechanism, mechanisms


class Carrier(NamedTuple):
    """An object, or a bone of an armature: what a door or an obstacle rides on."""

    obj: bpy.types.Object
    bone: str = ""

    @property
    def name(self) -> str:
        return f"{self.obj.name}:{self.bone}" if self.bone else self.obj.name

    @property
    def holder(self) -> bpy.types.Object | bpy.types.PoseBone:
        """What has its channels and custom properties."""
        return self.obj.pose.bones[self.bone] if self.bone else self.obj

    def matrix(self) -> Array:
        world = np.array(self.obj.matrix_world, float)
        return world @ np.array(self.holder.matrix) if self.bone else world

    def parent(self) -> "Carrier | None":
        if self.bone:
            above = self.holder.parent
            return Carrier(self.obj, above.name if above else "")
        if not self.obj.parent:
            return None
        pose = self.obj.parent.pose if self.obj.parent_type == "BONE" else None
        return Carrier(self.obj.parent, self.obj.parent_bone if pose and self.obj.parent_bone in pose.bones else "")

    def lineage(self) -> Iterator["Carrier"]:
        """Itself, then its parents."""
        carrier: Carrier | None = self
        while carrier:
            yield carrier
            carrier = carrier.parent()


def door_of(arm: Mechanism) -> Carrier | None:
    return Carrier(arm.door, arm.root[tags.DOOR_BONE]) if arm.door else None


def surplus_arms(objects: Iterable[bpy.types.Object]) -> dict[Mechanism, str]:
    """Those on a door that has another, as Duplicate leaves them, each with what to tell the user."""
    firsts: dict[Carrier, Mechanism] = {}
    found = {}
    for arm in mechanisms(objects, "arm"):
        if (door := door_of(arm)) and (first := firsts.setdefault(door, arm)) != arm:
            found[arm] = f"{door.name!r} has two arms, {first.name!r} and {arm.name!r}. Remove the copy."
    return found


def armature_of(obj: bpy.types.Object) -> bpy.types.Object | None:
    """The one that deforms it."""
    return next((modifier.object for modifier in obj.modifiers if modifier.type == "ARMATURE"), None)


def hang(obj: bpy.types.Object, carrier: Carrier, place: Matrix | None = None) -> None:
    """Makes it a child whose channels count from `place`, which is in the carrier's space."""
    obj.parent, obj.parent_type, obj.parent_bone = carrier.obj, "BONE" if carrier.bone else "OBJECT", carrier.bone
    start = Matrix()
    if carrier.bone:  # Blender counts from a bone's tail, or from its rest pose
        bone = carrier.obj.data.bones[carrier.bone]
        start = bone.matrix_local if bone.use_relative_parent else Matrix.Translation((0, -bone.length, 0))
    obj.matrix_parent_inverse = start if place is None else start @ place
