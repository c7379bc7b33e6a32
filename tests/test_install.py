"""The extension as it is shipped, in empty Blender profiles outside the checkout."""

import json
import shutil
import zipfile

import bpy
import pytest

from door_robot_arm import api
from tests.product import CHECKOUT, blender, build_package, install

CYCLE = """
import sys, addon_utils, bpy
name = "bl_ext.user_default.door_robot_arm"
def counts():
    handlers = sum(len(each) for each in bpy.app.handlers if isinstance(each, list))
    return handlers, hasattr(bpy.types, "DOOR_ROBOT_ARM_PT_fit"), hasattr(bpy.types.Scene, "door_robot_arm")
def fail(error):
    raise error
assert "numpy" not in sys.modules and f"{name}.door_robot_arm.api" not in sys.modules, "enabling loads too much"
assert bpy.context.preferences.addons[name].preferences.textures == ""
enabled = counts()
addon_utils.disable(name, handle_error=fail)
assert counts()[0] < enabled[0] and counts()[1:] == (False, False)
addon_utils.enable(name, handle_error=fail)
assert counts() == enabled and enabled[1:] == (True, True)
assert bpy.ops.door_robot_arm.add_demo_ship() == {"FINISHED"}
"""


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return build_package(tmp_path_factory.mktemp("package"))


@pytest.fixture(scope="module")
def profile(package, tmp_path_factory):
    return install(package, tmp_path_factory.mktemp("profile"))


def test_the_zip_is_valid_and_holds_only_what_ships(package):
    assert blender("--command", "extension", "validate", package).code == 0
    shipped = (path for ending in ("py", "css") for path in (CHECKOUT / "door_robot_arm").rglob(f"*.{ending}"))
    sources = {path.relative_to(CHECKOUT).as_posix() for path in shipped}
    top = {"__init__.py", "blender_manifest.toml", "LICENSE", "README.md", "CHANGELOG.md"}
    assert {name for name in zipfile.ZipFile(package).namelist() if not name.endswith("/")} == sources | top


def test_it_enables_lightly_and_disables_and_enables_again(profile):
    result = blender("-b", "--python-exit-code", 1, "--python-expr", CYCLE, profile=profile)
    assert (result.code, result.err) == (0, "")


def test_the_main_job_on_the_demo_ship(profile, tmp_path):
    job = ("make", "--out", "my - arms", "--quality", "draft", "--texture-size", 512)
    result = blender("-b", "--command", "door_robot_arm", *job, profile=profile, cwd=tmp_path)
    assert (result.code, result.err) == (0, "")
    out = (tmp_path / "my - arms").rename(tmp_path / "moved")
    assert {path.name for path in out.glob("[!.]*")} == {
        "demo_ship_arms.blend", "check.json", "check.html", "preview.jpg", "export"
    }  # fmt: skip
    assert json.loads((out / "check.json").read_bytes())["passed"] is True
    assert list(out.rglob("*mask*.png"))
    models = [path.read_bytes() for path in out.rglob("*.fbx")]
    assert any(b"UCX_" in model for model in models)
    assert any(b"AnimationCurve" in model for model in models)

    api.open_scene(out / "demo_ship_arms.blend")
    assert sorted(arm.door.name for arm in api.find()) == ["Moonpool_Door_Aft", "Moonpool_Door_Fore"]
    assert all(image.size[0] for image in bpy.data.images if image.type == "IMAGE")
    (bpy.context.window.scene,) = (scene for scene in bpy.data.scenes if scene != bpy.context.scene)
    assert sorted(arm.version for arm in api.find()) == ["A", "B"]


def test_a_clone_in_an_extension_repository_does_the_main_job(bay_file, tmp_path):
    clone = tmp_path / "profile" / "extensions" / "user_default" / "door-robot-arm"
    # What a clone holds, with the changes that are not committed yet.
    shutil.copytree(CHECKOUT, clone, ignore=shutil.ignore_patterns(".*", "out", "__pycache__"))
    enable = f"import bpy; bpy.ops.preferences.addon_enable(module='bl_ext.user_default.{clone.name}')"
    result = blender("-b", "--python-expr", f"{enable}; bpy.ops.wm.save_userpref()", profile=tmp_path / "profile")
    assert (result.code, result.err) == (0, "")
    settings = ("--quality", "draft", "--texture-size", 512, "--detail", "low", "--engine", "godot", "--standalone")
    job = ("-b", "--command", "door_robot_arm", "make", bay_file, "--out", "out", *settings)
    result = blender(*job, profile=tmp_path / "profile", cwd=tmp_path)
    assert (result.code, result.err) == (0, "")
    assert list(tmp_path.glob("out/export/godot/*.glb"))
    api.open_scene(tmp_path / "out" / "bay_arms.blend")
    assert "dra_context" in api.find()[0].door
