import json
import re
import shutil

import bpy
import pytest

from door_robot_arm import api
from door_robot_arm.cli.options import POSITIONAL, VERBS
from tests.product import CHECKOUT, SCRIPT, blender, inventory, tree
from tests.scenery import box


def test_a_checkout_runs_with_nothing_installed_and_passes_on_its_exit_code(tmp_path):
    start = ("-b", "--factory-startup", "--python", SCRIPT, "--")
    result = blender(*start, "build", "--out", "an arm.blend", "--detail", "low", cwd=tmp_path)
    assert result.code == 0, result.err
    assert [path.name for path in tmp_path.iterdir()] == ["an arm.blend"]
    result = blender(*start, "check", "an arn.blend", cwd=tmp_path)
    assert (result.code, result.err) == (2, f"{tmp_path}/an arn.blend does not exist. Did you mean 'an arm.blend'?\n")


def test_build_takes_design_and_look(command, tmp_path):
    settings = ("--size", 0.5, "--detail", "LOW", "--dimension", "forearm=2", "--version", "b")
    assert command("build", "--out", tmp_path / "a.blend", *settings, "--paint", "#FF8000", "--wear", 0).code == 0
    api.open_scene(tmp_path / "a.blend")
    (arm,) = api.find()
    assert (api.design_of(arm), arm.version) == (api.Design(0.5, api.Dimensions(forearm=2), "LOW"), "B")
    assert api.look_of(arm).paint == pytest.approx((1, 0.2159, 0), abs=1e-4)
    assert api.look_of(arm).wear == 0


def test_fit_follows_its_options_and_leaves_its_input_alone(command, bay_file, tmp_path):
    before = tree(bay_file.parent)
    settings = ("--door", "Panel", "--rail", "Beam", "--ignore", "Floor", "--size", 0.8, "--detail", "low")
    result = command("fit", bay_file, "--out", tmp_path / "a.blend", *settings, "--clearance", 0.03)
    assert result.code == 0, result.err
    assert "passes" in result.out
    assert tree(bay_file.parent) == before
    api.open_scene(tmp_path / "a.blend")
    (arm,) = api.find()
    assert (arm.door.name, arm.rail.name, api.design_of(arm).size) == ("Panel", "Beam", 0.8)
    assert (api.request_of(arm).ignore, api.request_of(arm).clearance) == (("Floor",), 0.03)


def test_check_fails_with_its_report_and_refit_finds_no_room(command, fitted_file, tmp_path):
    assert command("check", fitted_file).code == 0
    api.open_scene(fitted_file)
    box("Partition", (-8, -1.3, 0), (8, -1.25, 9))
    api.save(blocked := tmp_path / "blocked.blend")
    result = command("check", blocked, "--json", tmp_path / "r.json", "--html", tmp_path / "r.html")
    assert result.code == 1
    assert "Partition" in result.err
    assert json.loads((tmp_path / "r.json").read_bytes())["passed"] is False
    assert "Partition" in (tmp_path / "r.html").read_text()
    before = tree(tmp_path)
    result = command("refit", blocked, "--out", blocked)
    assert (result.code, tree(tmp_path)) == (1, before)
    assert "Partition" in result.err


def test_switch_may_write_over_its_input_when_told_to(command, fitted_file, tmp_path):
    path = shutil.copy(fitted_file, tmp_path)
    assert command("switch", path, "--version", "B", "--out", path).code == 0
    api.open_scene(path)
    assert {obj.get("dra_version") for obj in api.find()[0].parts() if obj.visible_get()} == {None, "B"}


def test_remove_gives_back_the_scene_that_was_fitted(command, bay_file, fitted_file, tmp_path):
    assert command("remove", fitted_file, "--out", tmp_path / "bare.blend").code == 0
    api.open_scene(bay_file)
    original = inventory()
    api.open_scene(tmp_path / "bare.blend")
    assert inventory() == original


def test_bake_writes_maps_and_a_baked_copy(command, fitted_file, tmp_path):
    result = command("bake", fitted_file, "--out", tmp_path, "--quality", "draft", "--texture-size", 512)
    assert result.code == 0, result.err
    assert "Generated maps only" in result.out
    assert len(list(tmp_path.glob("textures/*mask*.png"))) == 1
    api.open_scene(tmp_path / "fitted_baked.blend")
    assert [tuple(image.size) for image in bpy.data.images if "mask" in image.name.lower()] == [(512, 512)]


def test_the_hoist_is_saved_with_a_keyed_cycle(command, tmp_path):
    assert command("hoist", "--out", tmp_path / "h.blend", "--booms", 1, "--reach", 1, "--detail", "low").code == 0
    api.open_scene(tmp_path / "h.blend")
    (boom,) = (obj for obj in bpy.data.objects if "lowered_m" in obj)
    depths = []
    for frame in range(1, bpy.context.scene.frame_end + 1):
        bpy.context.scene.frame_set(frame)
        depths.append(boom["lowered_m"])
    assert (boom["reach_in_m"], min(depths), max(depths)) == pytest.approx((1, 0, 9.3))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("make nowhere.blend --out out", "nowhere.blend does not exist"),
        ("make BAY --out out --door Pannel", "Pannel.*Did you mean 'Panel'"),
        ("make BAY --out out --door Floor", "Floor.*move"),
        ("fit BAY --out a.blend --door Panel --rail Bean", "Bean.*Did you mean 'Beam'"),
        ("fit BAY --out a.blend --ignore Flor", "Flor.*Did you mean 'Floor'"),
        ("fit BAY --out a.blend --rail Beam --rail Floor", "more --rail than --door"),
        ("fit BAY --out a.blend --grip Handle", "no object named 'Handle'"),
        ("fit BAY --out a.blend --clearance 0,05", "'0,05' is not a number"),
        ("fit BAY --out a.blend --clearance nan", "clearance must be between"),
        ("fit BAY --out a.blend --textures nowhere", "textures folder .*nowhere does not exist"),
        ("fit BAY --out a.fbx", "must end in .blend"),
        ("fit BAY --out a.blend --door Aft Door", "does not expect 'Door'. Put quotes"),
        ("fit BAY", "required: --out"),
        ("make --out out --qualty draft", "no option --qualty. Did you mean '--quality'"),
        ("make --out out --texture-size 16384", "not one of 512, 1024, 2048, 4096"),
        ("mkae --out out", "no verb 'mkae'. Did you mean 'make'"),
        ("build --out a.blend --size 5000", "size must be between"),
        ("build --out a.blend --dimension forearm=9", "forearm must be between"),
        ("hoist --out a.blend --reach 4", "reach between 0 and 2"),
        ("check BAY", "has no arm or hoist"),
        ("check BAY --json BAY", "must end in .json"),
    ],
)
def test_bad_input_gets_one_line_and_no_output(command, bay_file, tmp_path, monkeypatch, line, cause):
    monkeypatch.chdir(tmp_path)
    result = command(*(bay_file if word == "BAY" else word for word in line.split()))
    assert result.code == 2, result.err
    assert re.fullmatch(f".*{cause}.*\n", result.err)
    assert not list(tmp_path.iterdir())


def test_the_manual_and_the_help_name_every_verb_and_option(command):
    manual = (CHECKOUT / "docs" / "cli.md").read_text("utf-8")
    for name, verb in VERBS.items():
        assert f"`{name}" in manual
        assert name in command("--help").out
        result = command(name, "--help")
        assert result.code == 0
        for option in verb.options.keys() - POSITIONAL:
            assert f"--{option}" in manual
            assert f"--{option}" in result.out
