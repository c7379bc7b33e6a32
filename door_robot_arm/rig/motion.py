"""Makes objects and bones move as their frames say."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import bpy

from ..kinematics.expression import Expr, Value
from ..kinematics.frames import Frame, Pose
from ..scene import tags
from .compiler import Slot
from .drivers import Holder, Store, channel, drive


def with_ancestors(frames: Sequence[Frame], keys: Iterable[str | None]) -> list[Frame]:
    wanted = set(keys)
    for frame in reversed(frames):
        if frame.key in wanted:
            wanted.add(frame.parent)
    return [frame for frame in frames if frame.key in wanted]


@contextmanager
def edit_bones(armature: bpy.types.Object) -> Iterator[bpy.types.ArmatureEditBones]:
    """Bones are made in Edit Mode, so a scratch scene hosts it."""
    host = bpy.data.scenes.new("bones")
    try:
        host.collection.objects.link(armature)
        layer = host.view_layers[0]
        layer.objects.active = armature
        with bpy.context.temp_override(scene=host, view_layer=layer, active_object=armature, object=armature):
            bpy.ops.object.mode_set(mode="EDIT")
            yield armature.data.edit_bones
            bpy.ops.object.mode_set(mode="OBJECT")
    finally:
        bpy.data.scenes.remove(host)


def add_bones(armature: bpy.types.Object, frames: Sequence[Frame], length: float) -> None:
    """A bone for each frame, with the root's axes."""
    with edit_bones(armature) as bones:
        for frame in frames:
            bone = bones.new(frame.key)
            x, y, z = frame.origin
            bone.head, bone.tail = (x, y, z), (x, y + length, z)
            bone.parent = bones[frame.parent] if frame.parent else None


def drive_frames(holders: Iterable[tuple[Frame, Holder]], pose: Pose, store: Store) -> None:
    """`pose` gives each joint as a formula. The holders stand at rest."""
    outputs: dict[Slot, Value] = {}
    for frame, holder in holders:
        outputs |= _channels(frame, holder, pose)
    drive(outputs, store)


def _channels(frame: Frame, holder: Holder, pose: Pose) -> dict[Slot, Value]:
    moves: list[tuple[str, int, Value]] = []
    holder.rotation_mode = "XYZ"
    if frame.slide:
        moves += [("location", i, holder.location[i] + amount) for i, amount in enumerate(frame.slide(pose))]
    if frame.turn:
        along = max(range(3), key=lambda i: abs(frame.axis[i]))
        if abs(frame.axis[along]) > 1 - 1e-12:
            moves.append(("rotation_euler", along, frame.turn(pose) * round(frame.axis[along])))
        else:
            holder.rotation_mode = "AXIS_ANGLE"
            holder.rotation_axis_angle = (0, *frame.axis)
            moves.append(("rotation_axis_angle", 0, frame.turn(pose)))
    if moves:
        holder[tags.MOTION] = "turn" if frame.turn else "slide"
        holder[tags.AXIS] = [float(component) for component in frame.axis]
        holder[tags.HOME] = list(holder.location)
        if frame.limits:
            holder[tags.RANGE] = [float(limit) for limit in frame.limits]
    driven = {}
    for name, index, value in moves:
        if isinstance(value, Expr):
            driven[channel(holder, name, index)] = value
        else:
            getattr(holder, name)[index] = value
    return driven
