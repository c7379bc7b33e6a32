"""Files that released versions wrote. Their meshes are coarse, to keep them small."""

from pathlib import Path

import bpy
import pytest

from door_robot_arm import api
from door_robot_arm.scene import tags
from tests.varied_scenes import slip

STORED = Path(__file__).with_name("stored")


@pytest.fixture(params=range(1, tags.FORMAT_VERSION + 1))
def stored(request):
    api.open_scene(STORED / f"format_{request.param}.blend")
    (arm,), (hoist,) = api.find(kind="arm"), api.find(kind="hoist")
    return arm, hoist


def test_a_stored_arm_plays_switches_passes_check_and_exports(stored, tmp_path):
    arm, _ = stored
    api.switch("B")
    assert slip(arm, (1, 3, 6)) < 5e-5
    assert api.check([arm]).findings == []
    api.restyle([arm], wear=0.8)
    exported = api.export(tmp_path, [arm], engines=["godot"], quality="draft", texture_size=512)
    assert len([path for path in exported.files if path.suffix == ".glb"]) == 2


def test_a_stored_arm_can_be_rebuilt_with_todays_model(stored):
    arm, _ = stored
    request = api.request_of(arm)
    new = api.rebuild(arm, api.design_of(arm))
    assert api.request_of(new) == request
    assert api.check([new]).findings == []


def test_a_stored_hoist_goes_to_its_stops(stored):
    _, hoist = stored
    heights = []
    for stop in ("STOWED", "POOL"):
        api.go_to(hoist, stop)
        bpy.context.view_layer.update()
        heights.append(hoist.keyed()["boom1_head"].matrix_world.translation.z)
        assert api.check([hoist]).findings == []
    assert heights[0] - heights[1] == pytest.approx(9.3, abs=1e-4)
