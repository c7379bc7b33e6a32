"""Clearance and Check

One arm fitted to the demo ship, at high detail with both versions. The first table finds the least distance between
its rigid parts and the ship over the 120 frames, designed contacts aside, from the same arrays.

- Ours includes building its trees, and also covers the time between frames.
- python-fcl builds its trees once and is timed with and without that. It gets the same help: a repeated pose is
  skipped, and a broad-phase manager prunes the pairs.

The second table times the whole of Check on that arm, with self-collision, cables and plots, as the ship's
triangles and the motion's frames grow.
"""

import bpy
import fcl
import numpy as np

from door_robot_arm.arm.fitting import fit_steps
from door_robot_arm.check.run import check_steps
from door_robot_arm.clearance.search import Query, closest
from door_robot_arm.clearance.solids import rigid
from door_robot_arm.fit.request import Request
from door_robot_arm.progress import finish
from door_robot_arm.scene import tags
from door_robot_arm.scene.bodies import own_shape
from door_robot_arm.scene.carriers import Carrier
from door_robot_arm.scene.demo_ship import add_demo_ship
from door_robot_arm.scene.timeline import go, sample
from door_robot_arm.scene.visibility import shown_objects, stand_ins

from . import duration, peak_memory, ratio, seconds, table

DOOR = "Moonpool_Door_Aft"
PRECISION = 1e-4


def run():
    add_demo_ship()
    scene = bpy.context.scene
    ship = sorted((obj for obj in shown_objects() if obj.type == "MESH"), key=lambda obj: obj.name)
    fitted = finish(fit_steps([Request(door=DOOR)]))
    (arm,), (verdict,) = fitted.arms, fitted.report.verdicts
    touching = {contact.objects[0] for contact in verdict.contacts if scene.objects[contact.objects[1]] in ship}
    parts = [part for part in arm.parts() if part[tags.PART] != "cable" and part.name not in touching]

    def check():
        assert finish(check_steps([arm])).passed

    races, checks = [], []
    for level in (0, 2, 3):
        for obj in ship if level else ():
            modifier = obj.modifiers.get("Finer") or obj.modifiers.new("Finer", "SUBSURF")
            modifier.subdivision_type, modifier.levels = "SIMPLE", level
        ours, theirs = _arrays(parts), _arrays(ship)
        count = sum(len(triangles) for _, triangles, _ in theirs)
        if level < 3:
            races.append(_race(ours, theirs))
        checks.append((f"{count:,}", scene.frame_end, duration(seconds(check, 1))))
    for obj in ship:
        obj.modifiers.remove(obj.modifiers["Finer"])
    for curve in arm.door.animation_data.action.layers[0].strips[0].channelbags[0].fcurves:
        for key in curve.keyframe_points:
            key.co.x *= 10
    checks.append((checks[0][0], scene.frame_end * 10, duration(seconds(check, 1))))
    header = [
        "Triangles, arm + ship",
        "Ours",
        "fcl, search alone",
        "Ratio",
        "fcl with its trees",
        "Ratio",
        "Difference",
    ]
    yield table(header, races)
    yield table(["Ship's triangles", "Frames", "Check"], checks)
    yield f"Peak memory, python-fcl's included: {peak_memory()}."


def _arrays(objects):
    """Each object's world points at the first frame, its triangles, and its matrix at each frame."""
    scene = bpy.context.scene
    with stand_ins(objects) as copies:
        tracks = finish(sample(map(Carrier, copies.values()), np.arange(scene.frame_start, scene.frame_end + 1)))
        go(scene.frame_start)
        return [(*own_shape(copy), tracks[Carrier(copy)]) for copy in copies.values()]


def _race(arm, ship):
    answers = {}

    def ours():
        parts, bodies = ([rigid(*shape) for shape in side] for side in (arm, ship))
        queries = [Query(part, body, "least", within=100) for part in parts for body in bodies]
        answers["ours"] = finish(closest(queries, PRECISION))["least"].distance

    def build():
        answers["trees"] = [[(_fcl_object(*shape), shape[2]) for shape in side] for side in (arm, ship)]

    def search():
        answers["fcl"] = _fcl_least(*answers["trees"])

    mine, building, searching = seconds(ours), seconds(build, 1), seconds(search, 1)
    difference = abs(answers["ours"] - answers["fcl"])
    assert difference < 1e-3
    counts = " + ".join(f"{sum(len(triangles) for _, triangles, _ in side):,}" for side in (arm, ship))
    rivals = [cell for time in (searching, building + searching) for cell in (duration(time), ratio(time / mine))]
    return counts, duration(mine), *rivals, f"{difference * 1000:.3f} mm"


def _fcl_object(points, triangles, matrices):
    model = fcl.BVHModel()
    model.beginModel(len(points), len(triangles))
    model.addSubModel((points - matrices[0, :3, 3]) @ matrices[0, :3, :3], triangles)
    model.endModel()
    return fcl.CollisionObject(model)


def _fcl_least(arm, ship):
    managers = [fcl.DynamicAABBTreeCollisionManager() for _ in range(2)]
    for manager, side in zip(managers, (arm, ship), strict=True):
        manager.registerObjects([body for body, _ in side])
        manager.setup()
    poses = np.stack([matrices for _, matrices in arm + ship], axis=1)
    least = np.inf
    for frame in np.unique(poses.round(4), axis=0, return_index=True)[1]:
        for (body, _), pose in zip(arm + ship, poses[frame], strict=True):
            body.setTransform(fcl.Transform(pose[:3, :3], pose[:3, 3]))
        for manager in managers:
            manager.update()
        data = fcl.DistanceData(result=fcl.DistanceResult(min_distance_=least))
        managers[0].distance(managers[1], data, fcl.defaultDistanceCallback)
        least = min(least, data.result.min_distance)
    return least
