"""Thirty seeded scenes: each is fitted and free of crossings, or, if it was built with no room, refused."""

import re

import bpy
import pytest

from door_robot_arm.errors import Refusal
from tests.fitting import fit, inventory
from tests.scenery import link, sliding_bay
from tests.varied_scenes import FRAMES, crossings, slip, varied_bay


@pytest.mark.parametrize("seed", range(30))
def test_varied_scene(seed):
    bay = varied_bay(seed)
    before = inventory()
    if not bay.has_room:
        with pytest.raises(Refusal, match="'Screen' at frame"):
            fit()
        assert inventory() == before
        return

    fitted = fit()

    (arm,), (verdict,) = fitted.arms, fitted.report.verdicts
    assert (verdict.door, verdict.rail) == (bay.door, bay.rail), bay.story
    assert not crossings(arm, step=1.5), bay.story
    assert slip(arm, (1, 5.5, FRAMES)) < 5e-5 + 4e-6 * arm.root.matrix_world.translation.length
    assert arm.root.matrix_world.to_scale()[:] == pytest.approx((1, 1, 1), abs=1e-4)


def test_a_scene_in_centimetres():
    sliding_bay(level := link("Level"), frames=6)
    level.scale, bpy.context.scene.unit_settings.scale_length = (100, 100, 100), 0.01
    fitted = fit()
    (arm,), note = fitted.arms, fitted.notes[0]
    assert 1 < float(re.findall(r"travels (\S+) m\.", note)[0]) < 4
    assert "mm to" in fitted.report.summary()[0]
    assert 50 < arm.record["size"] < 100
    assert not crossings(arm)
