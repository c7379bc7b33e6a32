"""Rig and playback

The demo ship's two arms, stepped through its 120 frames with `frame_set`, with nothing drawn. To compare the solvers
alone, each arm is cut down to its carriage and six links. The IK rigs hang those same objects from armatures with the
same pivots, hinge locks and limits, the same geared carriage, and the same target on the door. Each solver runs at the
quickest of several settings that holds the door within 1 mm and 0.1 degrees, or else at its most accurate one. The
doors' own animation is timed alone and taken off. "Solving alone" also takes off what every rig pays for moving the
objects, timed with all links following the target and no joint solved. Slip is the worst over all frames, played in
order; Check allows 0.05 mm.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

import bpy
import numpy as np

from door_robot_arm import api
from door_robot_arm.arm.binding import binding_of
from door_robot_arm.kinematics.expression import symbol
from door_robot_arm.kinematics.skeleton import CHAIN, JOINTS, LIMITS, Track, link_frames
from door_robot_arm.rig.arm import drive_solver
from door_robot_arm.rig.compiler import Slot
from door_robot_arm.rig.drivers import channel, drive, property_store
from door_robot_arm.rig.motion import add_bones
from door_robot_arm.scene import tags
from tests.scenery import link

from . import duration, ratio, seconds, table

FRAMES = range(1, 121)
GOOD_ENOUGH = (1e-3, 0.1)
SETTINGS = {
    "LEGACY": [{"iterations": count} for count in (20, 50, 150, 500)],
    "ITASC": [{"precision": value, "iterations": count} for value, count in ((5e-3, 10), (5e-4, 30), (1e-4, 100))],
}


def _play() -> None:
    for frame in FRAMES:
        bpy.context.scene.frame_set(frame)


def _frame_time() -> float:
    return seconds(_play, 31) / len(FRAMES)


def _slip(hands: list[tuple[Callable[[], object], bpy.types.Object]]) -> tuple[float, float]:
    """Of each wrist against its target: metres and degrees."""
    seen = []
    for frame in FRAMES:
        bpy.context.scene.frame_set(frame)
        seen += [np.linalg.inv(np.array(target.matrix_world)) @ np.array(hand()) for hand, target in hands]
    errors = np.array(seen) - np.eye(4)
    turn = np.linalg.norm(errors[:, :3, :3], axis=(1, 2)).max() / np.sqrt(2)
    return float(np.linalg.norm(errors[:, :3, 3], axis=1).max()), float(np.degrees(turn))


def _ik_rig(arm: api.Mechanism, start: dict[str, float]) -> bpy.types.Object:
    design, parts, gearing = api.design_of(arm), arm.keyed(), binding_of(arm).gearing
    frames = [frame.scaled(design.size) for frame in link_frames(design.dimensions, Track())[: len(CHAIN)]]
    frames[-1] = type(frames[-1])("flange", "wrist", frames[-2].origin, frames[-1].axis)
    rig = link("IK", bpy.data.armatures.new("IK"), arm.root)
    add_bones(rig, frames, 0.05)
    for frame, joint in zip(frames, JOINTS, strict=True):
        bone = rig.pose.bones[frame.key]
        bone.rotation_mode = "XYZ"
        for index, axis in enumerate("xyz"):
            free = joint != "travel" and frame.axis[index] == 1
            setattr(bone, f"lock_ik_{axis}", not free)
            if free:
                bone.rotation_euler[index] = start[joint]  # the best start that a rigger could give it
                setattr(bone, f"use_ik_limit_{axis}", True)
                setattr(bone, f"ik_min_{axis}", LIMITS[joint][0])
                setattr(bone, f"ik_max_{axis}", LIMITS[joint][1])
    wrist = (symbol(Slot(parts["reader"], f"matrix_local[3][{row}]")) for row in range(3))
    travel = gearing.offset + sum(value * gain for value, gain in zip(wrist, gearing.gain, strict=True))
    drive({channel(rig.pose.bones["carriage"], "location", 0): travel}, property_store(rig))
    solver = rig.pose.bones["flange"].constraints.new("IK")
    solver.target, solver.chain_count = link("Aim", parent=parts["target"], location=(0, 0.05, 0)), 6
    solver.use_rotation, solver.use_stretch = True, False
    return rig


def _tuned(rigs: list[bpy.types.Object], solver: str, hands: list) -> tuple[float, tuple[float, float]]:
    results = []
    for settings in SETTINGS[solver]:
        for rig in rigs:
            rig.pose.ik_solver = solver
            for name, value in settings.items():
                setattr(rig.pose.ik_param or rig.pose.bones["flange"].constraints[0], name, value)
            rig.update_tag()
        results.append((_frame_time(), _slip(hands)))
    good = [result for result in results if all(np.less(result[1], GOOD_ENOUGH))]
    return min(good) if good else min(results, key=lambda result: result[1])


def _keep_only(arms: list[api.Mechanism], keys: set[str]) -> None:
    doomed = [obj for arm in arms for obj in arm.objects() if obj[tags.KEY] not in keys or tags.LEVEL in obj]
    bpy.data.batch_remove(doomed)


def run() -> Iterator[str]:
    api.add_demo_ship()
    doors = _frame_time()
    arms = api.fit().arms
    whole = _frame_time()
    yield table(
        ("The ship with both full arms and their cables", "A frame", "Frames a second"),
        [("Playback", duration(whole), f"{1 / whole:.0f} ({ratio(1 / whole / 30)} its 30)")],
    )

    bpy.context.scene.frame_set(30)
    graph = bpy.context.evaluated_depsgraph_get()
    starts = [{joint: arm.keyed()["solver"].evaluated_get(graph)[joint] for joint in JOINTS} for arm in arms]
    _keep_only(arms, {"root", "solver", "target", "reader", *CHAIN})
    for arm in arms:
        solver, binding = arm.keyed()["solver"], binding_of(arm)
        solver.animation_data_clear()  # with it go the stages of the cables and small parts
        drive_solver(arm.root, solver, api.design_of(arm), binding.gearing, binding.branch, arm.keyed()["reader"])

    def our_wrist(parts: dict[str, bpy.types.Object]) -> object:
        matrix = parts["flange"].matrix_world.copy()
        matrix.translation = parts["wrist"].matrix_world.translation
        return matrix

    results = {
        "Our drivers": (_frame_time(), _slip([(partial(our_wrist, a.keyed()), a.keyed()["target"]) for a in arms]))
    }
    rigs = [_ik_rig(arm, start) for arm, start in zip(arms, starts, strict=True)]
    _keep_only(arms, {"root", "target", "reader", *CHAIN})
    for arm, rig in zip(arms, rigs, strict=True):
        for key in CHAIN:
            part = arm.keyed()[key]
            part.animation_data_clear()
            part.parent, part.parent_type, part.parent_bone = rig, "BONE", key
    hands = [
        (lambda rig=rig: rig.matrix_world @ rig.pose.bones["flange"].matrix, arm.keyed()["target"])
        for rig, arm in zip(rigs, arms, strict=True)
    ]
    results |= {"Standard IK": _tuned(rigs, "LEGACY", hands), "iTaSC": _tuned(rigs, "ITASC", hands)}
    bpy.data.batch_remove(rigs)
    for arm in arms:
        for parent, key in pairwise(("reader", *CHAIN)):
            arm.keyed()[key].parent, arm.keyed()[key].parent_type = arm.keyed()[parent], "OBJECT"
    ours, unsolved = results["Our drivers"][0], _frame_time()

    def figures(time: float, floor: float) -> tuple[str, str]:
        return duration(time - floor), ratio((time - floor) / (ours - floor))

    rows = (
        (name, *figures(time, doors), *figures(time, unsolved), f"{slip * 1000:.3f} mm, {turn:.4f}°")
        for name, (time, (slip, turn)) in results.items()
    )
    yield table(("Two arms", "A frame", "Against ours", "Solving alone", "Against ours", "Slip"), rows)
    best = (min(results[name][0] for name in ("Standard IK", "iTaSC")) - doors) / (unsolved - doors)
    yield (
        f"Moving the objects takes {duration(unsolved - doors)}, so a solver that cost nothing would be {ratio(best)} "
        "as fast as the faster IK over the whole frame."
    )
