"""Check on a real arm, fitted once and then spoiled in one way a test."""

import json
from html.parser import HTMLParser

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree
from scenery import animate, box, link, sliding_bay

from door_robot_arm.arm.fitting import fit_steps
from door_robot_arm.check.output import write_html, write_json
from door_robot_arm.check.run import check_steps
from door_robot_arm.design import Design
from door_robot_arm.fit.request import Request
from door_robot_arm.progress import finish
from door_robot_arm.scene import tags
from door_robot_arm.scene.bodies import own_shape
from door_robot_arm.scene.mechanism import attached, mechanisms
from door_robot_arm.scene.timeline import go

FRAMES = 12


@pytest.fixture(scope="module")
def fitted_file(empty_file, tmp_path_factory):
    empty_file()
    sliding_bay(link("Ship"), FRAMES)
    report = finish(fit_steps([Request()], Design(detail="LOW"))).report
    path = tmp_path_factory.mktemp("check") / "fitted.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=False)
    return path, report


@pytest.fixture
def arm(fitted_file):
    bpy.ops.wm.open_mainfile(filepath=str(fitted_file[0]))
    return mechanisms(bpy.context.scene.objects)[0]


def check(arm, **settings):
    return finish(check_steps([arm], **{"curves": False} | settings)).verdicts[0]


def found(verdict, topic, severity="error"):
    return [finding for finding in verdict.findings if (finding.topic, finding.severity) == (topic, severity)]


def culprits(verdict, topic="clearance", severity="error"):
    return {finding.objects[1] for finding in found(verdict, topic, severity)}


def ask(arm, **changes):
    arm.remember(request=arm.record["request"] | changes)


def place(arm, key, frame):
    go(frame)
    return arm.keyed()[key].matrix_world.translation.copy()


def block(name, centre, half=(0.3, 0.3, 0.3)):
    return box(name, centre - Vector(half), centre + Vector(half))


def tree(obj):
    return BVHTree.FromPolygons(*(array.tolist() for array in own_shape(obj)))


def state():
    objects = {obj.name: (obj.visible_get(), obj.select_get(), obj.matrix_basis.copy()) for obj in bpy.data.objects}
    return objects, bpy.context.scene.frame_current_final, len(bpy.data.user_map())


def test_a_fitted_arm_passes_with_every_figure(fitted_file):
    (verdict,) = fitted_file[1].verdicts
    assert not verdict.findings
    assert (verdict.door, verdict.rail, verdict.frames) == ("Panel", "Beam", [*range(1, FRAMES + 1)])
    assert verdict.grip.slip < 2e-5 and min(verdict.rail_margins) > 0 and verdict.drivers > 20
    assert {least.against for least in verdict.clearances} == {"scene", "self", "cables"}
    for least in verdict.clearances:
        assert verdict.margin <= least.distance <= min(least.curve) * 1.12
    reasons = {contact.reason for contact in verdict.contacts}
    assert reasons >= {"running gap", "carriage on its rail", "tool on its door", "tool on its fixture"}


def test_joints_are_what_the_solver_holds(arm, fitted_file):
    go(5)
    for joint in fitted_file[1].verdicts[0].joints[:7]:
        value = arm.keyed()["solver"][joint.name]
        assert joint.curve[4] == pytest.approx(np.degrees(value) if joint.unit == "deg" else value, abs=1e-3)


def test_the_distance_to_a_ceiling_is_the_true_one_and_the_margin_is_the_requests(arm):
    heights = []
    for time in np.arange(1, FRAMES + 0.1, 0.25):
        go(time)
        heights.append(max(own_shape(part)[0][:, 2].max() for part in arm.parts("A")))
    box("Ceiling", (-8, -8, max(heights) + 0.02), (8, 0, 9))
    worst = found(verdict := check(arm), "clearance")[0]
    assert culprits(verdict) == {"Ceiling"} and worst.distance == pytest.approx(0.02, abs=3e-4)
    assert heights[round((worst.frame - 1) * 4)] == pytest.approx(max(heights), abs=1e-3)
    ask(arm, clearance=0.015)
    assert check(arm).passed


def test_a_thin_sheet_that_flies_through_the_arm_between_two_samples_is_caught(arm):
    sheet = block("Sheet", place(arm, "elbow", 6.25), (0.05, 0.0005, 0.05))
    animate(sheet, "location", {6: (0, -20, 0), 6.5: (0, 20, 0)})
    for time in (6, 6.5):
        go(time)
        assert not any(tree(sheet).overlap(tree(part)) for part in arm.parts("A"))
    hit = found(check(arm), "clearance")[0]
    assert (hit.objects[1], hit.distance) == ("Sheet", 0) and 6 < hit.frame < 6.5


def test_every_speck_that_brute_force_finds_is_found(arm):
    random, parts, specks = np.random.default_rng(1), arm.parts("A"), []
    for number in range(60):
        go(random.uniform(1, FRAMES))
        centre = random.choice(own_shape(parts[number % len(parts)])[0]) + random.normal(0, 0.15, 3)
        specks.append(block(f"Speck{number}", Vector(centre), random.uniform(0.001, 0.01, 3)))
    ask(arm, clearance=0)
    reported, trees, hits = culprits(check(arm)), {speck.name: tree(speck) for speck in specks}, set()
    for time in np.arange(1, FRAMES + 0.1, 0.5):
        go(time)
        for surface in map(tree, parts):
            hits |= {name for name, speck in trees.items() if surface.overlap(speck)}
    assert len(hits) > 10 and hits <= reported and len(reported) < len(specks)


def test_a_fin_on_the_rail_is_caught_though_the_carriage_needs_no_margin_there(arm):
    centre = place(arm, "carriage", FRAMES)
    fin, rail = block("Fin", centre, (0.0005, 0.05, 0.15)), arm.rail
    with bpy.context.temp_override(active_object=rail, selected_editable_objects=[rail, fin]):
        bpy.ops.object.join()
    verdict = check(arm)
    assert (arm.keyed()["carriage"].name, "Beam") in {
        contact.objects for contact in verdict.contacts if contact.crosses
    }
    assert culprits(verdict) == {"Beam"}


def test_the_version_that_is_not_shown_counts_too(arm):
    tool = arm.keyed()["tool_b"]
    tool.data.vertices[0].co.x += 1  # through the door
    errors = found(check(arm), "clearance")
    assert arm.version == "A" and {error.version for error in errors} == {"B"}
    assert (tool.name, "Panel") in {error.objects for error in errors}


def test_a_hidden_mesh_is_named_and_counts_once_included_and_an_ignored_one_never_does(arm):
    elbow = place(arm, "elbow", 6)
    block("Deck", elbow).hide_viewport = True
    block("Elsewhere", elbow + Vector((0, 0, 2))).hide_set(True)
    water = bpy.data.collections.new("Water")
    bpy.context.scene.collection.children.link(water)
    water.objects.link(block("Wave", elbow))
    ask(arm, ignore=["Water"])
    verdict = check(arm)
    assert verdict.passed and verdict.ignored == ["Water"] and culprits(verdict, "hidden", "warning") == {"Deck"}
    ask(arm, include=["Deck"])
    assert culprits(check(arm)) == {"Deck"}
    assert check(arm, absent=[bpy.data.objects["Deck"]]).passed


def test_instances_moving_objects_and_bending_ones_are_obstacles(arm):
    elbow, source = place(arm, "elbow", 6), bpy.data.collections.new("Crates")
    crate = block("Crate", Vector())
    source.objects.link(crate)
    bpy.context.scene.collection.objects.unlink(crate)
    stack = link("Stack", location=elbow)
    stack.instance_type, stack.instance_collection = "COLLECTION", source
    animate(block("Drone", elbow), "location", {1: (0, 0, 30), 6: (0, 0, 0), 11: (0, 0, 30)})
    animate(block("Late", place(arm, "elbow", 1), (0.05,) * 3), "location", {6: (0, -30, 0), FRAMES: (-2, -2, 0)})
    balloon = block("Balloon", elbow + Vector((0, 0, 9)))
    balloon.shape_key_add()
    sag = balloon.shape_key_add()
    sag.data[0].co = elbow
    animate(sag, "value", {1: 0, 6: 1, 11: 0})
    assert culprits(check(arm)) == {"Stack", "Drone", "Balloon"}


def test_a_solid_inside_a_link_crosses_and_a_room_round_the_arm_does_not(arm):
    box("Room", (-20,) * 3, (20,) * 3)
    assert check(arm).passed
    pebble = block("Pebble", Vector(), (0.002,) * 3)
    pebble.constraints.new("COPY_TRANSFORMS").target = arm.keyed()["elbow"]
    assert any("'Pebble' lies inside" in error.message for error in found(check(arm), "clearance"))


def test_a_lamp_that_the_user_fixed_to_a_link_is_no_obstacle_to_it(arm):
    size = arm.record["size"]
    box("Lamp", (0.4 * size, -0.02, 0), (0.45 * size, 0.02, 0.3 * size), arm.keyed()["forearm"])
    assert check(arm).passed


def test_a_link_or_a_cable_that_cuts_the_arm_itself_is_caught(arm):
    parts, size = arm.keyed(), arm.record["size"]
    go(1)
    pairs = [(parts["rod"], parts["lower_arm"]), (parts["cable_bundle"], parts["turret"])]
    into_arm = parts["rod"].matrix_world.inverted() @ parts["lower_arm"].matrix_world.translation
    for key, shift in (("rod", into_arm + Vector((0, 0.25 * size, 0))), ("cable_bundle", (0.2 * size, 0, 0.15 * size))):
        parts[key].data.transform(Matrix.Translation(shift))
        parts[key].data.update()
    assert [bool(tree(a).overlap(tree(b))) for a, b in pairs] == [True, True]
    crossing = {frozenset(error.objects) for error in found(check(arm), "clearance") if error.distance == 0}
    assert {frozenset((a.name, b.name)) for a, b in pairs} <= crossing


def test_a_door_that_leaves_the_reach_is_lost_at_that_frame(arm):
    animate(arm.door, "location", {FRAMES + 3: (9, 0, 0)})  # past the scene's last frame
    verdict = check(arm)
    assert found(verdict, "grip")[0].frame == FRAMES + 3 and verdict.grip.slip > 1
    assert found(verdict, "rail", "warning") and min(verdict.rail_margins) == pytest.approx(0, abs=1e-5)


def test_a_ship_that_sails_far_from_the_origin_passes(arm):
    ship = bpy.data.objects["Ship"]
    animate(ship, "location", {1: (300, 200, 0), FRAMES: (320, 200, 5)})
    animate(ship, "rotation_euler", {1: (0, 0, 1), FRAMES: (0.1, 0, 1.3)})
    assert not check(arm).findings


def test_a_shortened_rail_and_a_thinned_door_are_noticed(arm):
    for vertex in arm.rail.data.vertices:
        vertex.co.x = min(vertex.co.x, place(arm, "carriage", FRAMES).x)
    for vertex in arm.door.data.vertices:
        vertex.co.y /= 2
    verdict = check(arm)
    assert "past the end of its rail" in found(verdict, "rail")[0].message
    assert {error.version for error in found(verdict, "grip")} == {"A", "B"}


def duplicate(obj):
    bpy.context.scene.collection.objects.link(obj.copy())


def unlink(obj):
    for group in obj.users_collection:
        group.objects.unlink(obj)


def driver(arm):
    return arm.keyed()["crank"].animation_data.drivers[0]


SPOILED = {
    "has lost its wrist": lambda arm: bpy.data.objects.remove(arm.keyed()["wrist"]),
    "has lost its solver": lambda arm: bpy.data.objects.remove(arm.keyed()["solver"]),
    "has its rod more than once": lambda arm: duplicate(arm.keyed()["rod"]),
    "no longer hangs from": lambda arm: setattr(arm.keyed()["wrist"], "parent", None),
    "The door of": lambda arm: unlink(arm.door),
    "The rail of": lambda arm: bpy.data.objects.remove(arm.rail),
    "doesn't follow its door": lambda arm: arm.set_control(tags.MODE, tags.REST),
    "is not a simple expression": lambda arm: setattr(driver(arm).driver, "expression", "2 ** 0"),
    "is invalid": lambda arm: setattr(driver(arm).driver.variables[0].targets[0], "data_path", '["gone"]'),
    "is switched off": lambda arm: setattr(driver(arm), "mute", True),
    "is missing": lambda arm: arm.keyed()["crank"].animation_data_clear(),
    "goes past its crank limit": lambda arm: setattr(driver(arm).driver, "expression", "3"),
    "flips by": lambda arm: setattr(driver(arm).driver, "expression", "1 if frame > 5.2 else 0"),
    "degrees a frame": lambda arm: setattr(driver(arm).driver, "expression", "0.9 * sin(2 * frame)"),
}


@pytest.mark.parametrize("words", SPOILED)
def test_a_spoiled_arm_fails_with_the_cause(arm, words):
    SPOILED[words](arm)
    assert any(words in finding.message for finding in check(arm).findings if finding.severity == "error")


def test_renamed_and_edited_parts_only_warn_about_the_engine(arm):
    parts = arm.keyed()
    parts["turret"].name, arm.door.name = "Body", "Gate"
    parts["rod"].data.uv_layers.remove(parts["rod"].data.uv_layers[1])
    hull = attached(parts["elbow"], "hull")[0].data
    hull.vertices[0].co = sum((vertex.co for vertex in hull.vertices), Vector()) / len(hull.vertices)
    verdict = check(arm)
    assert verdict.passed and verdict.door == "Gate"
    faults = [warning.message.split(":")[0] for warning in found(verdict, "game", "warning")]
    assert len(faults) == 3 and all(map(str.__contains__, faults, ("UV maps", "name", "not convex")))


def test_the_scene_is_left_as_it_was_also_when_cancelled(arm):
    block("Deck", place(arm, "elbow", 6)).hide_viewport = True
    go(4.5)
    arm.door.location.x += 0.1  # dragged by hand, with no key
    bpy.context.view_layer.update()
    before, fractions = state(), []
    finish(check_steps([arm]), lambda note: fractions.append(note.fraction))
    assert state() == before and 0 <= min(fractions) <= max(fractions) <= 1
    for taken in (1, 2, 3, 20):
        steps = check_steps([arm])
        for _ in range(taken):
            next(steps)
        steps.close()
        assert state() == before


def test_an_arm_and_a_door_that_are_hidden_are_judged_all_the_same(arm):
    block("Crate", place(arm, "elbow", FRAMES))
    go(1)
    arm.door.hide_viewport = bpy.context.view_layer.layer_collection.children[0].exclude = True
    verdict = check(arm)
    assert [finding.objects[1:] for finding in verdict.findings] == [("Crate",)], verdict.findings


def test_an_obstacle_in_edit_mode_counts(arm):
    bpy.context.view_layer.objects.active = block("Crate", place(arm, "elbow", FRAMES))
    bpy.ops.object.mode_set(mode="EDIT")
    assert culprits(check(arm)) == {"Crate"} and bpy.context.mode == "EDIT_MESH"


def test_an_arm_in_another_scene_is_judged_there(arm):
    block("Crate", place(arm, "elbow", FRAMES))
    go(1)
    bpy.context.window.scene = elsewhere = bpy.data.scenes.new("Elsewhere")
    verdict = check(arm)
    assert culprits(verdict) == {"Crate"} and not found(verdict, "grip") and bpy.context.scene == elsewhere


def test_the_page_and_the_json_keep_names_as_text(arm, tmp_path):
    name = '<script>"Ворота" & co</script>'
    block(name, place(arm, "elbow", 6))
    arm.root.name = arm.door.name = name
    report = finish(check_steps([arm]))
    write_json(report, tmp_path / "check.json")
    write_html(report, tmp_path / "check.html")
    stored = json.loads((tmp_path / "check.json").read_text("utf-8"))
    assert not stored["passed"] and stored["mechanisms"][0]["findings"][0]["objects"][1].startswith(name)
    page, elements, texts = HTMLParser(), [], []
    page.handle_starttag = lambda tag, attributes: elements.append((tag, *dict(attributes)))
    page.handle_data = texts.append
    page.feed((tmp_path / "check.html").read_text("utf-8"))
    assert report.errors[0].message in texts and not {"script", "src", "href"} & set().union(*elements)
    assert sum(tag == "polyline" for tag, *_ in elements) >= 8


def test_a_hidden_boolean_cutter_is_no_obstacle_unless_included(arm):
    cutter = block("Cutter", place(arm, "elbow", FRAMES))
    cutter.hide_render, bpy.data.objects["Wall"].modifiers.new("Cut", "BOOLEAN").object = True, cutter
    go(1)
    assert not check(arm).findings
    ask(arm, include=["Cutter"])
    assert culprits(check(arm)) == {"Cutter"}
