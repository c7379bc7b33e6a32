"""Check on mechanisms that have no door: arms on their own rails, and the hoist."""

import bpy
import pytest
from scenery import box

from door_robot_arm.arm.build import build
from door_robot_arm.check.output import write_html
from door_robot_arm.check.run import check_steps
from door_robot_arm.design import Design
from door_robot_arm.hoist.build import build as build_hoist
from door_robot_arm.hoist.controls import hang, key_cycle
from door_robot_arm.hoist_design import RIGS, HoistDesign
from door_robot_arm.progress import finish

LOW = Design(detail="LOW")


def check(*mechanisms):
    return finish(check_steps(mechanisms))


def test_an_arm_may_stand_on_a_floor_but_its_rail_may_not_run_through_a_crate(tmp_path):
    box("Floor", (-9, -9, -1), (9, 9, 0))
    arm = build(LOW)
    report = check(arm)
    assert not report.findings and report.verdicts[0].grip is None
    write_html(report, tmp_path / "still.html")
    box("Crate", (1.5, -1, 0.01), (1.7, 1, 0.9))
    assert [error.objects for error in check(arm).errors] == [(arm.keyed()["guide"].name, "Crate")]


def test_arms_that_meet_are_caught_whether_or_not_both_are_checked():
    first, second = build(LOW), build(LOW, location=(0, 2.2, 0))
    assert check(first, second).passed
    bpy.context.scene.frame_end = 8
    for frame, yaw in ((1, 0.0), (8, 2.2)):
        first.root["yaw"] = yaw
        first.root.keyframe_insert('["yaw"]', frame=frame)
    both, alone = check(first, second), check(first)
    assert not any(verdict.passed for verdict in (*both.verdicts, *alone.verdicts))
    assert {least.against: least.distance for least in alone.verdicts[0].clearances}["other arms"] == 0


def test_a_hoist_passes_without_its_tender_and_deck():
    hoist = build_hoist(HoistDesign(booms=1, detail="LOW", props=True))
    bpy.data.batch_remove([hoist.keyed()[key] for key in ("well", "boom1_tender")])
    assert check(hoist).passed


@pytest.mark.parametrize("rig", RIGS)
def test_a_hoist_passes_with_its_load_until_it_is_lowered_through_a_deck(rig):
    bpy.context.scene.frame_end = 26
    hoist = build_hoist(HoistDesign(booms=1, rig=rig, detail="LOW"))
    hang(hoist, box("Load", (-0.5, -0.3, 0), (0.5, 0.3, 1)))
    key_cycle(hoist, bpy.context.scene)
    report = check(hoist)
    assert not report.findings and max(joint.high for joint in report.verdicts[0].joints) > 100
    box("Deck", (-9, -9, -6), (9, 9, -5.99))
    assert {error.objects[1] for error in check(hoist).errors} == {"Deck"}
