import bpy
import pytest

from door_robot_arm import api, operators, session
from door_robot_arm.scene import tags
from tests.product import inventory
from tests.scenery import box, link, rig_with_bone


def settings():
    return bpy.context.scene.door_robot_arm


def snapshot():
    """All that a button may change."""
    roots = [each.root for each in api.find()]
    controls = [
        {key: str(value) for key, value in root.items() if not isinstance(value, bpy.types.ID)} for root in roots
    ]
    lowered = [obj["lowered_m"] for obj in bpy.data.objects if "lowered_m" in obj]
    parents = {obj.name: obj.parent and obj.parent.name for obj in bpy.data.objects}
    return inventory(), controls, lowered, parents, settings().listed("ignore"), settings().listed("include")


def undo_and_redo(press, **arguments):
    """A script's call pushes no undo step, so this does, as a click would."""
    assert "UNDO" in press.bl_options
    bpy.ops.ed.undo_push()
    before = snapshot()
    assert press(**arguments) == {"FINISHED"}
    bpy.ops.ed.undo_push()
    after = snapshot()
    assert after != before
    bpy.ops.ed.undo()
    assert snapshot() == before
    bpy.ops.ed.redo()
    assert snapshot() == after


def test_every_button_and_setting_has_a_tooltip(buttons):
    for operator in operators.CLASSES:
        assert len(getattr(buttons, operator.bl_idname.partition(".")[2]).get_rna_type().description) > 20
    for group in (settings(), settings().lengths, settings().hoist_lengths):
        shown = [each for each in group.bl_rna.properties if each.is_runtime]
        assert all(each.description for each in shown if each.type not in ("POINTER", "COLLECTION"))


def test_a_greyed_button_says_why(buttons):
    for name in ("switch", "check", "bake", "export", "render", "rebuild", "remove"):
        with pytest.raises(RuntimeError, match="Build or fit an arm first"):
            getattr(buttons, name)()
    settings().detail = "LOW"
    buttons.build()
    reasons = {"export": "Save the file first", "refit": "Fit the arm to a door", "get_textures": "Allow online access"}
    for name, reason in reasons.items():
        with pytest.raises(RuntimeError, match=reason):
            getattr(buttons, name)()
    bpy.context.view_layer.objects.active = box("Crate", (0, 0, 0), (1, 1, 1))
    bpy.ops.object.mode_set(mode="EDIT")
    with pytest.raises(RuntimeError, match="Switch to Object Mode"):
        buttons.fit()


def test_undo_and_redo_after_each_button_for_an_arm(buttons, bay_file):
    api.open_scene(bay_file)
    settings().detail, settings().quality, settings().texture_size = "LOW", "draft", "512"
    undo_and_redo(buttons.build)
    undo_and_redo(buttons.fit)
    assert [arm.door.name for arm in api.find()] == ["Panel"]
    undo_and_redo(buttons.switch)
    undo_and_redo(buttons.list_add, which="ignore", name="Floor")
    undo_and_redo(buttons.list_remove, which="ignore", name="Floor")
    undo_and_redo(buttons.include, name="Floor")
    bpy.data.objects["Beam"].location.y -= 0.1
    undo_and_redo(buttons.refit)
    settings().lengths.wrist_drum = 0.25
    undo_and_redo(buttons.rebuild)
    undo_and_redo(buttons.choose_set, finish="PAINT", name="GENERATED")
    undo_and_redo(buttons.bake)
    assert api.check().passed
    undo_and_redo(buttons.remove)
    undo_and_redo(buttons.add_demo_ship)


def test_undo_and_redo_of_the_showroom_and_the_way_back(buttons, fitted_file):
    api.open_scene(fitted_file)
    home = bpy.context.scene.name
    undo_and_redo(buttons.showroom)
    assert sorted(arm.version for arm in api.find()) == ["A", "B"]
    buttons.showroom()
    assert bpy.context.scene.name == home


def test_undo_and_redo_after_each_button_for_a_hoist(buttons):
    settings().detail, settings().booms = "LOW", 2
    undo_and_redo(buttons.build_hoist)
    undo_and_redo(buttons.hoist_stop, stop="POOL", boom=1)
    assert [boom["lowered_m"] for boom in session.current(bpy.context).booms] == pytest.approx([0, 9.3])
    undo_and_redo(buttons.hoist_key)
    bpy.context.view_layer.objects.active = load = box("Crate", (0, 0, 0), (1, 1, 1))
    load.select_set(True)
    undo_and_redo(buttons.hoist_hang)
    bpy.data.objects.remove(api.find()[0].keyed()["boom1_ram"])
    undo_and_redo(buttons.rebuild_hoist)
    undo_and_redo(buttons.remove, kind="hoist")
    assert inventory()["objects"] == ["Crate"]


def test_twenty_rounds_of_build_fit_and_remove_leave_nothing(buttons, bay_file):
    api.open_scene(bay_file)
    settings().detail, settings().size, settings().pin_size = "LOW", 0.8, True
    before, keys = inventory(), {obj.name: list(obj.keys()) for obj in bpy.data.objects}
    for _ in range(20):
        buttons.build()
        buttons.fit()
        buttons.remove()
        assert inventory() == before
    assert {obj.name: list(obj.keys()) for obj in bpy.data.objects} == keys


def test_pickers_and_pins_make_the_request(buttons):
    assert settings().request() == api.Request()
    settings().door, settings().bone, settings().rail = rig_with_bone(), "Leaf", box("Bar", (0, 0, 0), (4, 1, 1))
    settings().size, settings().pin_size, settings().clearance, settings().pin_clearance = 0.7, True, 0.02, True
    settings().elbow, settings().grip = "LEADING", "CURSOR"
    bpy.context.scene.cursor.location = (1, 2, 3)
    expected = api.Request("Armature:Leaf", "Bar", clearance=0.02, size=0.7, grip=(1, 2, 3), elbow="LEADING")
    assert settings().request() == expected
    settings().grip = "OBJECT"
    with pytest.raises(RuntimeError, match="Pick the empty"):
        buttons.fit()
    settings().grip_object = link("Marker", location=(4, 5, 6))
    bpy.context.view_layer.update()
    assert settings().request().grip == (4, 5, 6)


def test_the_panel_shows_and_changes_an_arm_that_it_did_not_make(buttons, fitted_file, tmp_path):
    api.open_scene(fitted_file)
    (arm,) = api.find()
    assert (settings().detail, settings().size) == ("LOW", pytest.approx(api.design_of(arm).size))
    settings().paint = (0.5, 0.25, 0)
    assert api.look_of(arm).paint == tuple(settings().paint) == (0.5, 0.25, 0)
    settings().textures = str(tmp_path / "nowhere")
    assert settings().textures == ""
    assert "does not exist" in session.state.messages["surfaces"].text
    settings().textures = str(tmp_path)
    assert api.look_of(arm).textures == str(tmp_path)
    buttons.remove()
    settings().detail = "LOW"
    buttons.build()
    assert api.look_of(api.find()[0]).textures == str(tmp_path), "the preferences remember the folder"


def test_a_finding_leads_to_its_frame_and_pair_and_a_hidden_mesh_can_be_included(buttons, fitted_file):
    api.open_scene(fitted_file)
    box("Deck", (-8, -1.3, 0.5), (8, -1.25, 9)).hide_set(True)
    buttons.check()
    assert session.state.report.passed
    (hidden,) = (finding for finding in session.state.report.findings if finding.topic == "hidden")
    buttons.include(name=hidden.objects[-1])
    buttons.check()
    finding = session.state.report.errors[0]
    assert finding.objects[1] == "Deck"
    bpy.data.objects["Deck"].hide_set(False)
    buttons.show(frame=3.5, part=finding.objects[0], other="Deck")
    assert bpy.context.scene.frame_current_final == 3.5
    assert {obj.name for obj in bpy.context.selected_objects} == set(finding.objects)
    buttons.list_add(which="ignore", name="Deck")
    assert api.request_of(api.find()[0]).ignore == ("Deck",)


def test_files_go_beside_the_blend_and_standalone_spares_the_open_file(buttons, fitted_file, tmp_path):
    api.open_scene(fitted_file)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "my ship.blend"))
    buttons.check()
    buttons.save_report()
    assert (tmp_path / "my ship_export" / "check.html").is_file()
    with pytest.raises(RuntimeError, match="That is the open file"):
        buttons.save_standalone(filepath="//my ship.blend")
    buttons.save_standalone(filepath="//arms.blend")
    api.open_scene(tmp_path / "arms.blend")
    assert tags.CONTEXT in api.find()[0].door


def test_polls_look_the_scene_over_only_after_it_changes(buttons, fitted_file, monkeypatch):
    api.open_scene(fitted_file)
    scans, scan = [], session.mechanisms
    monkeypatch.setattr(session, "mechanisms", lambda objects: scans.append(1) or scan(objects))
    for frame in range(5):
        bpy.context.scene.frame_set(frame)
        bpy.data.objects["Floor"].location.z -= 0.1
        bpy.context.view_layer.update()
        assert buttons.switch.poll()
    assert len(scans) <= 1
    bpy.context.scene.collection.children.unlink(api.find()[0].root.users_collection[0])
    bpy.context.view_layer.update()
    assert not buttons.switch.poll()
