"""The main job: two arms on the demo ship, and what their rig does afterwards."""

import json
import random
import subprocess

import bpy
import numpy as np
import pytest

from door_robot_arm.kinematics.skeleton import HINGES, LIMITS
from door_robot_arm.scene import tags
from door_robot_arm.scene.demo_ship import add_demo_ship
from tests.fitting import fit, world
from tests.varied_scenes import slip

pytestmark = pytest.mark.keep_scene

PLAY = """
import bpy, json, sys
frames, found = json.loads(sys.argv[-1]), []
for frame in frames:
    bpy.context.scene.frame_set(frame)
    flanges = (obj for obj in bpy.data.objects if obj.get("dra_part") == "flange")
    found.append([list(map(list, obj.matrix_world)) for obj in flanges])
root = next(obj for obj in bpy.data.objects if "dra_kind" in obj)
root["version"] = 1
root.update_tag()
bpy.context.view_layer.update()
shown = {obj["dra_version"] for obj in bpy.data.objects if obj.get("dra_owner") == root and "dra_version" in obj
         and obj.visible_get() and not obj.hide_render}
print("RESULT", json.dumps([found, sorted(shown)]))
"""


@pytest.fixture(scope="module")
def fitted(empty_file):
    empty_file()
    add_demo_ship()
    return fit()


@pytest.fixture
def arm(fitted):
    yield fitted.arms[0]
    fitted.arms[0].set_control(tags.MODE, tags.FOLLOW)
    bpy.context.scene.frame_set(1)


def joints(arm):
    bpy.context.view_layer.update()
    solver = arm.keyed()["solver"].evaluated_get(bpy.context.evaluated_depsgraph_get())
    return {joint: solver[joint] for joint in ("travel", *HINGES)}


def test_each_door_gets_an_arm_that_uses_its_rail(fitted):
    assert fitted.report.passed
    assert [(arm.door.name[-4:], arm.rail.name[:11]) for arm in fitted.arms] == [
        ("_Aft", "Pocket AFT "),
        ("Fore", "Pocket FORE"),
    ]
    for arm, verdict in zip(fitted.arms, fitted.report.verdicts, strict=True):
        ranges = {joint.name: joint for joint in verdict.joints}
        assert 0.8 <= arm.record["size"] <= 1.2
        assert ranges["travel"].high - ranges["travel"].low >= 4
        assert ranges["elbow"].low >= -70  # straight is -90
        assert min(verdict.rail_margins) >= 0


def test_the_arms_are_mirror_placements_of_one_model(fitted):
    aft, fore = fitted.arms
    middle = (aft.door.location.x + fore.door.location.x) / 2
    for frame in (1, 30, 48):
        bpy.context.scene.frame_set(frame)
        for key in ("carriage", "elbow", "flange"):
            one, other = (world(arm.keyed()[key]) for arm in fitted.arms)
            assert (2 * middle - one[0, 3], *one[1:3, 3]) == pytest.approx(other[:3, 3], abs=2e-3)
            assert np.linalg.det(other) == pytest.approx(1, abs=1e-4)
    assert aft.keyed()["lower_arm"].data == fore.keyed()["lower_arm"].data


def test_it_has_only_simple_drivers(arm):
    animations = [obj.animation_data for obj in arm.objects() if obj.animation_data]
    drivers = [curve.driver for animation in animations for curve in animation.drivers]

    assert not any(animation.action for animation in animations)
    assert len(drivers) > 20
    assert all(driver.is_valid and driver.is_simple_expression for driver in drivers)
    assert not any("frame" in driver.expression for driver in drivers)
    assert {constraint.type for obj in arm.objects() for constraint in obj.constraints} == {"COPY_TRANSFORMS"}


def test_it_holds_the_door_in_any_frame_order(arm):
    assert slip(arm, np.random.default_rng(0).uniform(1, 120, 25)) < 5e-5


def test_it_plays_and_switches_without_the_addon(fitted, tmp_path):
    frames, expected = random.Random(0).sample(range(1, 121), 8), []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        expected.append([world(obj) for obj in bpy.data.objects if obj.get(tags.PART) == "flange"])
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "ship.blend"), copy=True)

    command = [bpy.app.binary_path, "-b", "--factory-startup", "--disable-autoexec", tmp_path / "ship.blend"]
    printed = subprocess.check_output([*command, "--python-expr", PLAY, "--", json.dumps(frames)], text=True)
    found, shown = json.loads(printed.split("RESULT")[1].splitlines()[0])

    assert np.array(found) == pytest.approx(np.array(expected), abs=1e-5)
    assert shown == ["B"]


def test_it_rides_with_the_ship(arm):
    bpy.context.scene.frame_set(30)
    ship, before = arm.door.parent, joints(arm)
    ship.location, ship.rotation_euler = (12, -7, 3), (0.3, -0.4, 2.0)
    try:
        assert joints(arm) == pytest.approx(before, abs=5e-5)
    finally:
        ship.location = ship.rotation_euler = (0, 0, 0)


def test_it_follows_a_dragged_door_and_recovers_from_out_of_reach(arm):
    parts = arm.keyed()

    def held():
        return np.linalg.inv(world(parts["target"])) @ world(parts["flange"])

    bpy.context.scene.frame_set(30)
    grip = held()
    arm.door.delta_location, arm.door.delta_rotation_euler = (0.2, 0.1, 0.15), (0.03, 0.05, -0.04)
    try:
        assert held() == pytest.approx(grip, abs=5e-5)
        for far in ((0, 0, -50), (1e30, 0, 0), (0, 6, 4)):
            arm.door.delta_location = far
            pose = joints(arm)
            assert all(LIMITS[hinge][0] - 1e-6 <= pose[hinge] <= LIMITS[hinge][1] + 1e-6 for hinge in HINGES)
    finally:
        arm.door.delta_location = arm.door.delta_rotation_euler = (0, 0, 0)
    assert held() == pytest.approx(grip, abs=5e-5)


def test_manual_and_rest_modes(arm):
    arm.set_control("yaw", 0.5)
    arm.set_control(tags.MODE, tags.MANUAL)
    assert joints(arm) == dict.fromkeys(("travel", *HINGES), 0) | {"yaw": 0.5}

    arm.set_control(tags.MODE, tags.REST)
    into_root = np.linalg.inv(world(arm.root))
    for part in arm.parts("A"):
        if part[tags.PART] != "fixture":
            assert (into_root @ world(part))[:3, :3] == pytest.approx(np.eye(3), abs=1e-5), part.name
