"""Time in the current scene: stepping through it, what moves in it, and how long a door's motion lasts."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from bpy_extras.anim_utils import action_get_channelbag_for_slot

from ..errors import BadInput
from ..kinematics.frames import Array
from ..progress import Progress, Steps
from .arrays import read
from .carriers import Carrier

MOST_FRAMES = 20_000
FRAMES_PER_NOTE = 16
CHANNELS = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")


def go(time: float) -> None:
    bpy.context.scene.frame_set(math.floor(time), subframe=float(time) % 1)


@contextmanager
def frame_kept() -> Iterator[None]:
    """Goes back to the frame, and to any pose that the user has set there without a key."""
    scene = bpy.context.scene
    frame, subframe = scene.frame_current, scene.frame_subframe
    animated = (obj for obj in scene.objects if obj.animation_data and not obj.library)
    holders = [
        holder
        for obj in animated
        if obj.animation_data.action or obj.animation_data.nla_tracks
        for holder in (obj, *(obj.pose.bones if obj.pose else ()))
    ]
    poses = [_pose(holder) for holder in holders]
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)
        for holder, pose in zip(holders, poses, strict=True):
            for name, value in pose - _pose(holder):
                if name in CHANNELS:
                    setattr(holder, name, value)
                else:
                    holder[name] = value
                holder.id_data.update_tag(refresh={"OBJECT", "DATA"} if holder != holder.id_data else {"OBJECT"})
        bpy.context.view_layer.update()


def _pose(holder: bpy.types.Object | bpy.types.PoseBone) -> set[tuple[str, object]]:
    sliders = {(name, value) for name, value in holder.items() if isinstance(value, int | float)}
    return {*sliders, *((name, getattr(holder, name)[:]) for name in CHANNELS)}


def in_scene[T](scene: bpy.types.Scene, steps: Steps[T]) -> Steps[T]:
    """Takes each step with this scene as the current one. Between steps the context is the caller's."""
    layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    try:
        while True:
            with bpy.context.temp_override(scene=scene, view_layer=layer):
                note = next(steps)
            yield note
    except StopIteration as end:
        return end.value
    finally:
        with bpy.context.temp_override(scene=scene, view_layer=layer):
            steps.close()


def visit(times: Array, text: str) -> Iterator[Progress | None]:
    """Goes to each time in turn, with a progress note now and then."""
    for index, time in enumerate(times):
        go(time)
        yield None if index % FRAMES_PER_NOTE else Progress(text, index / len(times))


def sample(carriers: Iterable[Carrier], times: Array) -> Steps[dict[Carrier, Array]]:
    """World matrices (T, 4, 4)."""
    matrices: dict[Carrier, list[Array]] = {carrier: [] for carrier in carriers}
    for note in visit(times if matrices else times[:0], "Reading the motion"):
        for carrier, found in matrices.items():
            found.append(carrier.matrix())
        if note:
            yield note
    return {carrier: np.array(found) for carrier, found in matrices.items()}


def time_dependent() -> dict[bpy.types.Object, bool]:
    """The objects that Blender works out anew on a frame change, and for each whether that includes its shape."""
    found: dict[bpy.types.Object, bool] = {}

    def listen(_scene: bpy.types.Scene, graph: bpy.types.Depsgraph) -> None:
        for update in graph.updates:
            if isinstance(update.id, bpy.types.Object):
                found[update.id.original] = update.is_updated_geometry

    bpy.context.view_layer.update()
    bpy.app.handlers.frame_change_post.append(listen)
    try:
        with frame_kept():
            go(bpy.context.scene.frame_current + 1)
    finally:
        bpy.app.handlers.frame_change_post.remove(listen)
    return found


def motion_times(objects: Iterable[bpy.types.Object]) -> Array:
    """Every frame of the scene's range and of whatever animates these objects, and their keys between frames."""
    scene = bpy.context.scene
    keys = key_times(objects).tolist()
    first, last = math.floor(min([scene.frame_start, *keys])), math.ceil(max([scene.frame_end, *keys]))
    if last - first > MOST_FRAMES:
        raise BadInput(f"The motion spans {last - first:,} frames ({first} to {last}); the limit is {MOST_FRAMES:,}.")
    return np.union1d(np.arange(first, last + 1), keys).astype(float)


def evenly(times: Array, most: int) -> Array:
    """Some of these times, with the first and the last."""
    return times[np.unique(np.linspace(0, len(times) - 1, most).round().astype(int))]


def key_times(objects: Iterable[bpy.types.Object]) -> Array:
    """Of whatever animates these objects."""
    found = [times for block in _influences(objects) for times in _key_times(block)]
    return np.unique(np.concatenate([[], *found]).round(3))


def _influences(objects: Iterable[bpy.types.Object]) -> set[bpy.types.ID]:
    found, pending = set(), list(objects)
    while pending:
        block = pending.pop()
        if block is None or block in found:
            continue
        found.add(block)
        if isinstance(block, bpy.types.Object):
            pending += [block.parent, block.data]
            for holder in (block, *(block.pose.bones if block.pose else ())):
                for constraint in holder.constraints:
                    aims = (constraint, *getattr(constraint, "targets", ()))
                    pending += [getattr(aim, "target", None) for aim in aims]
        if animation := getattr(block, "animation_data", None):
            variables = (variable for curve in animation.drivers for variable in curve.driver.variables)
            pending += [target.id for variable in variables for target in variable.targets]
    return found


def _key_times(block: bpy.types.ID) -> Iterator[Array]:
    animation = getattr(block, "animation_data", None)
    if not animation:
        return
    if channels := animation.action and action_get_channelbag_for_slot(animation.action, animation.action_slot):
        for curve in channels.fcurves:
            if not curve.mute and len(curve.keyframe_points) > 1:
                yield read(curve.keyframe_points, "co", np.float32, 2)[:, 0]
    for track in animation.nla_tracks if animation.use_nla else ():
        for strip in track.strips:
            if not (track.mute or strip.mute):
                yield np.array([strip.frame_start, strip.frame_end])
