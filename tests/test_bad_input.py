"""Scenes and machines as they really are: each gets the right result or a plain message, and nothing is lost."""

import errno
import json
import math
import os
import resource
import shutil
import signal
from contextlib import contextmanager
from pathlib import Path

import bpy
import pytest

from door_robot_arm import api
from tests.product import SCRIPT, blender, inventory, small_bay, tree
from tests.scenery import animate, box, link

LOW = api.Design(detail="LOW")
SMALL = {"quality": "draft", "texture_size": 512}


def test_names_with_quotes_slashes_markup_and_other_scripts_stay_text(tmp_path):
    name = "../扉 \"'\\<script>x</script>:%s{0}"
    small_bay(name)
    bpy.data.objects["Beam"].name = '"]; CON/рельс'
    fitted = api.fit([api.Request(name, '"]; CON/рельс')], LOW)
    out = tmp_path / "-my out - put"
    api.write_report(fitted.report, out)
    exported = api.export(out, engines=["godot"], versions=["B"], with_door=True, **SMALL)
    assert "<script>x" not in (out / "check.html").read_text("utf-8")
    assert json.loads((out / "check.json").read_bytes())["passed"]
    assert list(tmp_path.iterdir()) == [out]
    assert all(path.is_file() and str(path.relative_to(out)).isascii() for path in exported.files)


def test_meshes_with_no_faces_or_no_size_are_no_obstacles_and_no_doors():
    small_bay()
    wire = bpy.data.meshes.new("Wire")
    wire.from_pydata([(0, -1, 0), (0, -1, 3)], [(0, 1)], [])
    flat = box("Flat", (0, 0, 0), (1, 1, 1))
    flat.scale = (0, 0, 0)
    for obj in (link("Wire", wire), link("Nothing", bpy.data.meshes.new("Nothing")), flat):
        animate(obj, "location", {1: (3, -6, 0), 6: (4, -6, 0)})
        before = inventory()
        with pytest.raises(api.BadInput, match=obj.name):
            api.fit([api.Request(obj.name)], LOW)
        assert inventory() == before
    assert [arm.door.name for arm in api.fit(design=LOW).arms] == ["Panel"]


def spoil(obj):
    points = [each for vertex in obj.data.vertices for each in vertex.co]
    obj.data.attributes["position"].data.foreach_set("vector", [math.nan, *points[1:]])
    obj.data.update()


def test_faces_with_nan_count_as_little_as_they_show_and_the_rest_of_the_mesh_counts(fitted_file):
    api.open_scene(fitted_file)
    spoil(bpy.data.objects["Floor"])
    assert api.check().passed
    spoil(box("Partition", (-8, -1.3, 0), (8, -1.25, 9)))
    assert "Partition" in api.check().errors[0].objects


def test_a_door_of_nan_is_named():
    door = small_bay()
    door.data.attributes["position"].data.foreach_set("vector", [math.nan] * 24)
    before = inventory()
    with pytest.raises(api.BadInput, match="Panel"):
        api.fit([api.Request("Panel")], LOW)
    assert inventory() == before


def link_all(path):
    with bpy.data.libraries.load(str(path), link=True) as (source, target):
        target.objects = source.objects
    for obj in target.objects:
        if obj.get("dra_part") not in ("hull", "lod"):
            bpy.context.scene.collection.objects.link(obj)
    bpy.context.scene.frame_end = 6
    bpy.context.scene.frame_set(1)


def test_a_linked_door_and_rail_get_an_arm_that_survives_a_reload(bay_file, tmp_path):
    link_all(bay_file)
    api.fit(design=LOW)
    api.save(tmp_path / "level.blend")
    api.open_scene(tmp_path / "level.blend")
    assert api.find()[0].door.library
    assert api.check().passed


def test_a_linked_arm_is_checked_but_not_changed(fitted_file):
    link_all(fitted_file)
    for change in (api.switch, api.remove, api.bake, lambda: api.refit(api.find()[0])):
        with pytest.raises(api.BadInput, match=r"linked from fitted\.blend"):
            change()
    assert api.check().passed


def delete(obj):
    """As the X key does: the block stays if something points at it."""
    with bpy.context.temp_override(selected_objects=[obj]):
        bpy.ops.object.delete()


def duplicate(objects):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.ops.object.duplicate()
    return bpy.context.selected_objects


def test_door_rail_and_parts_can_be_renamed(fitted_file):
    api.open_scene(fitted_file)
    (arm,) = api.find()
    for number, obj in enumerate((arm.door, arm.rail, arm.root, arm.keyed()["target"])):
        obj.name = f"Renamed {number}"
    assert api.check().passed
    (arm,) = api.refit(arm).arms
    assert (arm.door.name, arm.rail.name) == ("Renamed 0", "Renamed 1")


@pytest.mark.parametrize("key", ["door", "forearm", "target", "solver"])
def test_a_deleted_door_or_part_fails_the_check_and_the_arm_can_still_be_removed(fitted_file, tmp_path, key):
    api.open_scene(fitted_file)
    (arm,) = api.find()
    delete(arm.keyed().get(key) or arm.door)
    assert key in api.check().errors[0].message
    with pytest.raises(api.Refusal, match=key):
        api.export(tmp_path / "out", **SMALL)
    assert not list(tmp_path.iterdir())
    if key == "door":
        with pytest.raises(api.BadInput, match="door"):
            api.refit(arm)
    elif key == "forearm":
        assert api.refit(arm).report.passed
    api.remove()
    assert set(inventory()["objects"]) <= {"Beam", "Floor", "Panel"}


def test_what_is_left_of_an_arm_deleted_by_hand_can_be_removed(buttons, bay_file, fitted_file):
    api.open_scene(bay_file)
    original = inventory()
    api.open_scene(fitted_file)
    assert not buttons.remove_leftovers.poll()
    delete(api.find()[0].root)
    buttons.remove_leftovers()
    assert inventory() == original


def test_a_duplicated_part_is_named_and_a_duplicated_door_is_only_a_door(fitted_file):
    api.open_scene(fitted_file)
    (arm,) = api.find()
    (door,) = duplicate([arm.door])
    door.delta_location.z = 20
    assert api.check().passed
    (copy,) = duplicate([arm.keyed()["forearm"]])
    assert any(copy.name in finding.message for finding in api.check().findings)


def test_a_duplicated_arm_on_the_same_door_is_one_fault(fitted_file):
    api.open_scene(fitted_file)
    duplicate(api.find()[0].objects())
    (error,) = api.check().errors
    assert error.message == "'Panel' has two arms, 'DoorArm' and 'DoorArm.001'. Remove the copy."
    with pytest.raises(api.BadInput, match="two arms"):
        api.fit()
    api.remove(api.find(["DoorArm.001"]))
    assert api.check().findings == []


@pytest.mark.parametrize("name", ["Aft arm", "zulu"])
def test_an_arm_of_any_name_is_no_rival_to_its_own_successor(fitted_file, name):
    api.open_scene(fitted_file)
    api.find()[0].root.name = name
    (arm,) = api.refit(api.find()[0]).arms
    assert api.rebuild(arm).name == name
    assert api.check().findings == []


def test_rebuild_completes_an_arm_that_was_duplicated_with_its_door_and_rail(fitted_file):
    api.open_scene(fitted_file)
    for obj in duplicate(bpy.context.visible_objects):
        if not obj.parent:
            obj.delta_location.y = 30
    arm, copy = api.find()
    copy = api.rebuild(copy)
    assert (arm.door.name, copy.door.name, copy.rail.name) == ("Panel", "Panel.001", "Beam.001")
    assert api.check().findings == []


def test_edit_mode_is_refused_in_a_window_and_left_in_a_saved_file(command, fitted_file, tmp_path):
    api.open_scene(fitted_file)
    bpy.context.view_layer.objects.active = bpy.data.objects["Panel"]
    bpy.ops.object.mode_set(mode="EDIT")
    for job in (api.fit, api.check, api.build, api.remove, api.bake):
        with pytest.raises(api.BadInput, match="Object Mode"):
            job()
    api.save(tmp_path / "editing.blend")
    assert command("check", tmp_path / "editing.blend").code == 0


def test_an_unsaved_file_has_nowhere_to_export_to():
    api.build(LOW)
    with pytest.raises(api.BadInput, match=r"[Ss]ave"):
        api.export()


def test_a_motion_past_the_frame_limit_is_refused_before_it_is_read():
    door = small_bay()
    animate(door, "location", {1_000_000: (2, 0, 0)})
    visited = []
    bpy.app.handlers.frame_change_pre.append(lambda *_: visited.append(1))
    with pytest.raises(api.BadInput, match="the limit is 20,000"):
        api.fit(design=LOW)
    assert len(visited) < 100


@contextmanager
def disk_full_at(size):
    """No file can grow past this size."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler or signal.SIG_DFL)


def test_a_full_disk_gets_a_message_and_keeps_earlier_output(command, fitted_file, tmp_path):
    shutil.copy(fitted_file, tmp_path / "a.blend")
    export = ("export", fitted_file, "--out", tmp_path, "--quality", "draft", "--texture-size", 512, "--version", "B")
    before = tree(tmp_path)
    for line in (("switch", fitted_file, "--out", tmp_path / "a.blend"), export):
        with disk_full_at(150_000):
            result = command(*line)
        assert result.code == 2, result.err
        assert result.err.splitlines()[-1].startswith("Can't write")
        assert tree(tmp_path) == before


def test_a_read_only_folder_is_refused_before_the_work(command, bay_file, tmp_path, monkeypatch):
    def denied(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    tmp_path.chmod(0o555)
    if os.access(tmp_path, os.W_OK):  # root writes in spite of the mode
        monkeypatch.setattr(Path, "mkdir", denied)
    out = tmp_path / "arms"
    result = command("make", bay_file, "--out", out)
    assert (result.code, result.out) == (2, "")
    assert result.err.startswith(f"Can't write in {out}")


def test_a_process_killed_while_saving_leaves_the_earlier_file_whole(command, fitted_file, tmp_path):
    path = shutil.copy(fitted_file, tmp_path / "a.blend")
    # The system kills it as the new file passes this size.
    limit = (
        "import resource as r, signal as s; s.signal(s.SIGXFSZ, s.SIG_DFL); r.setrlimit(r.RLIMIT_CORE, (0, 0));"
        "r.setrlimit(r.RLIMIT_FSIZE, (150_000, 150_000))"
    )
    line = ("switch", path, "--out", path)
    result = blender("-b", "--factory-startup", "--python-expr", limit, "--python", SCRIPT, "--", *line)
    assert result.code == -signal.SIGXFSZ
    assert path.read_bytes() == fitted_file.read_bytes()
    assert command(*line).code == 0
    assert list(tmp_path.iterdir()) == [path]
