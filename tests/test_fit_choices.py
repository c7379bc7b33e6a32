"""What the fit detects, chooses and refuses. These stop at the plan, which is quick; other tests build it."""

from math import tau

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from door_robot_arm.arm import fitting
from door_robot_arm.arm.jobs import assign
from door_robot_arm.check.report import Finding, Severity, Topic
from door_robot_arm.check.run import check_steps
from door_robot_arm.design import Dimensions
from door_robot_arm.errors import BadInput, Refusal
from door_robot_arm.fit.request import Request
from door_robot_arm.progress import finish
from door_robot_arm.scene.bodies import own_shape
from tests.fitting import choices, fit, plan
from tests.scenery import animate, box, link, rig_with_bone, skin, sliding_bay


def doors(**request):
    return [job.door.name for job in finish(assign([Request(**request)], None, []))]


def mover(name, low, high, shift, parent=None):
    obj = box(name, low, high, parent)
    animate(obj, "location", {1: (0, 0, 0), 20: shift})
    return obj


def test_same_input_same_result():
    sliding_bay()
    one, other = plan(), plan()
    assert (one.track, one.gearing, one.root.tolist(), one.grip.tolist()) == (
        (other.track, other.gearing, other.root.tolist(), other.grip.tolist())
    )


def test_handles_fans_and_crates_are_not_doors():
    door, _ = sliding_bay()
    mover("Handle", (0.8, -0.16, 1.4), (1.1, -0.12, 1.6), (0, 0, 0.1), door)
    mover("Crate", (5, -7, 0), (7, -5, 2), (0, 1, 0))
    animate(box("Fan", (-2, -2, 6), (2, 2, 6.1)), "rotation_euler", {1: (0, 0, 0), 20: (0, 0, tau)})
    assert doors() == ["Panel"]


def test_the_door_with_a_rail_is_preferred_and_the_rest_are_named():
    sliding_bay()
    mover("Sign", (40, 0, 0), (43, 0.1, 3), (1, 0, 0))
    notes = []
    assert [job.door.name for job in finish(assign([Request()], None, notes))] == ["Panel"]
    assert "'Sign'" in notes[0]


def test_many_possible_doors_are_listed():
    for number in range(6):
        mover(f"Leaf {number}", (4 * number, 0, 0), (4 * number + 1, 0.1, 2), (1, 0, 0))
    with pytest.raises(BadInput, match=r"--door.*'Leaf 0'.*'Leaf 5'"):
        doors()


def test_a_skinned_mesh_stands_for_its_moving_bone():
    rig, leaf = rig_with_bone("Rig: main"), box("Leaf mesh", (0, 0, 0), (1, 0.1, 2))
    skin(leaf, rig, "Leaf", range(8))
    animate(rig.pose.bones["Leaf"], "location", {1: (0, 0, 0), 20: (1, 0, 0)})
    for name in ("Leaf mesh", "Rig: main", "Rig: main:Leaf"):
        assert doors(door=name) == ["Rig: main:Leaf"]
    with pytest.raises(BadInput, match="Did you mean 'Leaf'"):
        doors(door="Rig: main:leaf")


def test_a_door_in_a_sailing_ship_is_fitted_in_the_ships_space():
    ship = link("Ship")
    sliding_bay(ship)
    moored = plan()
    animate(ship, "location", {1: (0, 0, 0), 20: (30, 8, 1)})
    animate(ship, "rotation_euler", {1: (0, 0, 0), 20: (0.1, 0, 0.7)})

    sailing = plan()

    assert sailing.rail == "Beam"
    assert sailing.size == pytest.approx(moored.size, rel=0.1)
    assert sailing.track.length == pytest.approx(moored.track.length, rel=0.2)


def test_a_flat_hall_that_moves_is_not_taken_for_its_door():
    sliding_bay(hall := link("Hall"))
    box("Ceiling", (-8, -8, 4), (8, 8, 4.2), hall)
    animate(hall, "location", {1: (0, 0, 0), 20: (3, 0, 0)})
    assert doors() == ["Panel"]


@pytest.mark.parametrize("half", [(0.3, 0.4, 0.03), (0.4, 0.05, 0.4)], ids=["lever right through", "sunk wheel"])
def test_a_thick_door_is_not_taken_for_the_room_of_its_handle(half):
    door = box("Vault", (0, -0.25, 0), (1.6, 0.25, 2.4))
    animate(door, "rotation_euler", {1: (0, 0, 0), 20: (0, 0, 1)})
    handle = box("Handle", [-side for side in half], half, door)
    handle.location = (1, 0, 1.2)
    animate(handle, "rotation_euler", {1: (0, 0, 0), 5: (0, 0.6, 0)})
    assert doors() == ["Vault"]


def test_motion_past_the_scenes_range_counts():
    sliding_bay()
    whole = plan()
    bpy.context.scene.frame_end = 3
    assert plan().gearing == whole.gearing


def test_two_equal_rails_are_listed():
    sliding_bay()
    bpy.data.objects.remove(bpy.data.objects["Wall"])
    box("Other beam", (-1.5, 2.35, 0), (2.5, 2.7, 0.25))
    with pytest.raises(BadInput, match="'Beam' or 'Other beam'"):
        plan()
    assert plan(rail="Other beam").rail == "Other beam"


def test_a_door_frame_and_a_pipe_are_not_rails():
    _, rail = sliding_bay()
    bpy.data.objects.remove(rail)
    box("Lintel", (-1.5, -0.2, 3.05), (3.5, 0.1, 3.3))
    bpy.ops.mesh.primitive_cylinder_add(radius=0.12, depth=5, location=(1, -3, 3.6), rotation=(0, tau / 4, 0))
    found = plan()
    assert (found.rail, found.support) == (None, "Floor")


def test_a_rail_is_built_on_the_ground_with_posts_tall_enough():
    mover("Hatch", (0, 0, 1.5), (0.8, 0.05, 2.3), (0.8, 0, 0))
    found = plan()
    assert (found.rail, found.support) == (None, None)
    assert found.root[2, 3] - found.track.shows - found.track.posts == pytest.approx(0.001, abs=1e-5)


def test_a_blocked_rail_is_not_swapped_and_all_blockers_are_named():
    sliding_bay()
    box("Left screen", (-30, -1.6, -5), (1, -1.55, 30))
    box("Right screen", (1, -1.6, -5), (30, -1.55, 30))
    with pytest.raises(Refusal, match="from the rail 'Beam'") as refusal:
        plan()
    assert "'Left screen' at frame" in str(refusal.value)
    assert "'Right screen' at frame" in str(refusal.value)
    assert plan(ignore=("Left screen", "Right screen")).rail == "Beam"


def test_when_one_of_the_detected_doors_is_blocked_the_refusal_names_them_all():
    sliding_bay(frames=6)
    sliding_bay(link("Next bay", location=(40, 0, 0)), frames=6)
    box("Screen", (20, -1.6, -5), (60, -1.55, 30))
    with pytest.raises(Refusal, match=r"(?s)No arm fits 'Panel\.001'.*The doors found are 'Panel', 'Panel\.001'"):
        fit()
    assert fit(door="Panel").report.passed


def test_a_hidden_obstacle_counts_only_when_included():
    sliding_bay()
    box("Screen", (-30, -1.6, -5), (30, -1.55, 30)).hide_viewport = True
    assert plan().rail == "Beam"
    with pytest.raises(Refusal, match="'Screen'"):
        plan(include=("Screen",))


def test_what_blocks_most_placements_is_named_first():
    sliding_bay()
    box("End wall", (2.6, -8, 0), (2.8, 0, 5))
    mover("Old arm", (-1.5, -3.2, 0.3), (0.8, -2, 3), (2, 0, 0))
    with pytest.raises(Refusal, match="blocked by 'Old arm'"):
        plan(door="Panel", rail="Beam")


def test_a_muted_track_is_named_when_nothing_moves():
    animation = sliding_bay()[0].animation_data
    track = animation.nla_tracks.new()
    track.strips.new("Open", 1, animation.action)
    track.mute, animation.action = True, None
    with pytest.raises(BadInput, match="Unmute an NLA track of 'Panel'"):
        doors()


def test_short_reach_is_measured():
    sliding_bay()
    with pytest.raises(Refusal, match=r"At size 0\.2.* reach falls 1\.\d\d m short at frame"):
        plan(size=0.2)


def test_the_carriage_stops_short_of_what_stands_on_the_rail():
    sliding_bay()
    box("Post", (1.6, -2.7, 0), (1.7, -2.6, 0.4))
    found = plan()
    assert found.root[0, 3] + found.track.length / 2 <= 1.6


def test_a_pocket_door_is_gripped_where_it_stays_bare():
    sliding_bay()
    box("Pocket", (1.5, -0.2, 0), (8, -0.12, 4))
    found = plan()
    assert found.grip[0, 3] + 2 + 0.3 * found.size < 1.5


def test_pins_are_kept():
    sliding_bay()
    bpy.context.scene.frame_set(20)
    found = plan(size=0.7, grip=(2.4, -0.3, 1.1))
    assert found.size == 0.7
    assert found.grip[:3, 3] == pytest.approx([0.4, -0.1, 1.1], abs=1e-3)


@pytest.mark.parametrize(("side", "sign"), [("LEADING", 1), ("TRAILING", -1)])
def test_the_elbow_side_can_be_pinned(side, sign):
    sliding_bay()
    (choice,) = choices(elbow=side)
    motion = choice.plan.placement.follow(choice.search.task.site.motions, Dimensions())
    ahead = (motion.pose["travel"] - motion.wrist[..., 0]) * choice.plan.root[0, 0]
    assert np.mean(ahead) * sign > 0.1


def test_two_doors_share_one_long_rail():
    box("Floor", (-9, -8, -0.2), (9, 1, 0))
    box("Beam", (-5, -2.3, 0), (5, -2.05, 0.2))
    mover("Left", (-2, 0, 0.05), (0, 0.1, 3), (-1.8, 0, 0))
    mover("Right", (0, 0, 0.05), (2, 0.1, 3), (1.8, 0, 0))

    left, right = (choice.plan for choice in choices())

    assert left.rail == right.rail == "Beam"
    assert left.track == right.track
    assert left.root[0, 3] + left.track.length / 2 < 0 < right.root[0, 3] - right.track.length / 2


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda door: door.animation_data_clear(), "never moves"),
        (lambda door: door.hide_set(True), "no visible faces"),
        (lambda door: animate(door, "scale", {1: (1, 1, 1), 20: (2, 1, 1)}), "changes size"),
        (lambda door: setattr(door, "scale", (0, 1, 1)), "zero scale"),
    ],
)
def test_a_door_that_cannot_be_held_is_bad_input(spoil, message):
    spoil(sliding_bay()[0])
    with pytest.raises(BadInput, match=message):
        plan(door="Panel")


def test_a_fixture_bridges_the_bars_of_a_gate():
    door, _ = sliding_bay()
    door.data.transform(Matrix.Translation((-1.2, 0, 0)) @ Matrix.Scale(0.02, 4, (1, 0, 0)))
    bars = door.modifiers.new("Bars", "ARRAY")
    bars.count, bars.relative_offset_displace = 13, (4, 0, 0)
    found = plan()
    assert found.grip[1, 3] == pytest.approx(-0.1, abs=1e-4)
    assert abs(found.grip[0, 3]) + 0.3 * found.size < 1.2


def test_a_door_with_no_even_patch_is_refused_as_such():
    door, _ = sliding_bay()
    door.data.transform(Matrix.Scale(0.05, 4, (1, 0, 0)))
    with pytest.raises(Refusal, match="no even patch"):
        plan(rail="Beam", size=0.7)


def test_twins_stay_twins_when_check_turns_both_down(monkeypatch):
    def fails_once(arms, **settings):
        monkeypatch.undo()
        report = yield from check_steps(arms, **settings)
        for verdict, arm in zip(report.verdicts, arms, strict=True):
            verdict.findings.append(Finding(Severity.ERROR, Topic.CLEARANCE, "Too close.", 1.0, distance=0.0))
            first.append(arm.record["placement"])
        return report

    first = []
    for number in range(2):
        sliding_bay(link("Bay", location=(40 * number, 0, 0)), frames=6)
    monkeypatch.setattr(fitting, "check_steps", fails_once)
    one, other = (arm.record["placement"] for arm in fit().arms)
    assert one != first[0]
    assert np.array(one["grip"]) == pytest.approx(np.array(other["grip"]), abs=1e-3)
    assert one["gearing"][0] == pytest.approx(other["gearing"][0], abs=1e-3)


def doorway(swings):
    """A door 1 m wide in a wall, with a floor of tiles and no rail."""
    bpy.context.scene.frame_end = 10
    for low, high in (((-4, 0, 0), (-0.5, 0.2, 3)), ((0.5, 0, 0), (4, 0.2, 3)), ((-0.5, 0, 2.1), (0.5, 0.2, 3))):
        box("Wall", low, high)
    for x, y in np.ndindex(12, 12):
        box("Tile", (x / 2 - 3, y / 2 - 3, -0.05), (x / 2 - 2.5, y / 2 - 2.5, 0))
    door = box("Door", (0, -0.06, 0.01), (1, -0.02, 2.1))
    door.location.x = -0.5
    path, opened = ("rotation_euler", (0, 0, -1.6)) if swings else ("location", (0.55, 0, 0))
    animate(door, path, {1: getattr(door, path)[:], 10: opened})
    return door


@pytest.mark.parametrize("swings", [False, True])
def test_the_open_doorway_stays_free_and_the_rail_hangs_from_what_it_stands_on(swings):
    doorway(swings)
    (arm,) = fit().arms
    bpy.context.scene.frame_set(10)
    for part in arm.parts("A"):
        x, _, z = own_shape(part)[0].T
        assert not ((np.abs(x) < 0.35) & (z < 2)).any(), part.name
    below, root = own_shape(arm.root.parent)[0], arm.root.matrix_world.translation
    assert (root - Vector(np.clip(root, below.min(0), below.max(0)))).length < 0.7 * arm.record["size"]


def test_loose_pieces_that_share_a_doors_keys_are_one_door():
    door = doorway(swings=False)
    pane = box("Pane", (0.2, -0.07, 1.2), (0.8, -0.06, 1.9))
    animate(pane, "location", {1: (-0.5, 0, 0), 10: (0.55, 0, 0)})
    notes = []
    assert [job.door.obj for job in finish(assign([Request()], None, notes))] == [door]
    assert not notes


def skewed(door):
    door.parent = link("Kit")
    door.parent.scale.x = 1.3


def shape_keyed(door):
    door.animation_data_clear()
    door.shape_key_add()
    key = door.shape_key_add()
    for point in key.data:
        point.co.x += 1
    animate(key, "value", {1: 0, 10: 1})


def instanced(door):
    kit, instance = bpy.data.collections.new("Kit"), link("Placed")
    kit.objects.link(door)
    bpy.context.scene.collection.objects.unlink(door)
    instance.instance_type, instance.instance_collection = "COLLECTION", kit
    return instance


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(skewed, "uneven scale of 'Kit'"), (shape_keyed, "shape keys"), (instanced, "instance")],
)
def test_a_door_that_moves_but_not_as_one_object_is_refused_with_the_cause(spoil, cause):
    door = doorway(swings=True)
    for name in ("", (spoil(door) or door).name):
        with pytest.raises(BadInput, match=cause):
            choices(door=name)
