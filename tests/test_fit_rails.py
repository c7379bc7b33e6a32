"""Rails as people model them: mirrored, modular, joined into the hull, hollow, and among things that look like them."""

import bpy
import numpy as np
import pytest

from door_robot_arm import api
from door_robot_arm.fit.geometry import islands
from door_robot_arm.kinematics.boxes import BOX_TRIANGLES, CORNERS, stretches
from door_robot_arm.parts.running_gear import Gauge
from door_robot_arm.scene.bodies import own_shape
from tests.fitting import fit, plan
from tests.scenery import box, boxes, sliding_bay

NEAR, FAR, TOP = -2.45, -2.8, 0.25  # the usual beam's section


@pytest.fixture
def bay():
    """With no rail."""
    door, rail = sliding_bay(frames=6)
    bpy.data.objects.remove(rail)
    return door


def beam(start, end, shift=0.0):
    return (start, FAR + shift, 0), (end, NEAR + shift, TOP)


def track_ends(found):
    return found.root[0, 3] - found.track.length / 2, found.root[0, 3] + found.track.length / 2


@pytest.mark.parametrize("named", ["", "Rails"])
@pytest.mark.parametrize("other", [beam(-7.5, -2), beam(-1, 1.8, -4.5)], ids=["in_line", "beside"])
def test_the_track_stays_on_one_of_two_rails_in_a_mesh(bay, named, other):
    boxes("Rails", beam(-0.4, 1.8), other)
    found = plan(rail=named)
    assert (found.rail, found.track.width) == ("Rails", 0.35)
    assert -0.401 < track_ends(found)[0] < track_ends(found)[1] < 1.801


@pytest.mark.parametrize("named", ["", "Segment.002"])
def test_segments_end_to_end_are_one_rail(bay, named):
    for start in range(-2, 4):
        box("Segment", *beam(start, start + 0.99))
    fitted = fit(rail=named)
    assert fitted.arms[0].record["track"]["length"] > 2.5
    assert fitted.report.findings == []


def test_a_rail_is_found_in_a_mesh_that_holds_the_whole_room(bay):
    bpy.data.batch_remove([bpy.data.objects["Floor"], bpy.data.objects["Wall"]])
    room = boxes("Room", ((-8, -8, -0.2), (8, 1, 0)), ((-8, 0.1, 0), (8, 0.3, 4)), beam(-1.5, 2.5))
    room.modifiers.new("As imported", "EDGE_SPLIT")
    found = plan()
    assert (found.rail, found.track.width) == ("Room", 0.35)
    assert found.root[1:3, 3] == pytest.approx([(NEAR + FAR) / 2, TOP])


def test_a_strip_of_the_floor_is_no_rail(bay):
    bpy.data.objects.remove(bpy.data.objects["Floor"])
    for near, far in ((1, NEAR), (NEAR, FAR), (FAR, -8)):
        box("Floor", (-8, far, -0.2), (8, near, 0))
    assert plan().rail is None


def test_joists_and_strip_lights_are_no_rails(bay):
    for x in range(-2, 4):
        box("Joist", (x, -5, 3.3), (x + 0.15, 0.1, 3.55))
    light = box("Light", (-1.5, -2.2, 3.15), (3.5, -2, 3.28))
    light.data.materials.append(material := bpy.data.materials.new("Glow"))
    assert plan().rail == "Light"
    material.node_tree.nodes["Principled BSDF"].inputs["Emission Strength"].default_value = 5
    assert plan().rail is None


def test_a_beam_is_preferred_to_a_flat_tray(bay):
    box("Beam", *beam(-1.5, 2.5))
    box("Tray", (-1.5, -2.2, 0), (2.5, -1.9, 0.08))
    assert plan().rail == "Beam"


def test_on_an_i_beam_the_strips_lie_on_the_flange(bay):
    flanges = [((-1.5, FAR, z), (2.5, NEAR, z + 0.02)) for z in (0, TOP - 0.02)]
    boxes("I-beam", *flanges, ((-1.5, -2.635, 0), (2.5, -2.615, TOP)))
    found = plan()
    assert found.root[2, 3] == pytest.approx(TOP)
    assert found.track.shows <= 0.02
    assert not Gauge.of(found.track.scaled(1 / found.size)).straddles


def test_ties_carry_the_rack_across_an_open_channel(bay):
    sides = [((-1.5, y, 0), (2.5, y + 0.02, TOP)) for y in (FAR, NEAR - 0.02)]
    boxes("Channel", *sides, ((-1.5, FAR, 0), (2.5, NEAR, 0.02)))
    (arm,) = fit().arms
    points, triangles = own_shape(arm.keyed()["guide"])
    lying = points[triangles][np.abs(points[triangles][..., 2] - TOP).max(axis=1) < 1e-4]
    assert ((lying[..., 1].min(axis=1) < FAR + 0.02) & (lying[..., 1].max(axis=1) > NEAR - 0.02)).sum() > 5


def test_check_finds_a_gap_under_the_carriage(bay):
    rail = box("Beam", *beam(-3, 5))
    (arm,) = fit().arms
    middle = arm.root.matrix_world.translation.x
    rail.data = boxes("Cut", beam(-3, middle - 0.3), beam(middle + 0.3, 5)).data
    bpy.data.objects.remove(bpy.data.objects["Cut"])
    assert [error.topic for error in api.check().errors] == ["rail"]


def test_both_fixtures_rest_on_a_portcullis(bay):
    bars = [((x - 0.03, -0.06, 0.05), (x + 0.03, 0, 3)) for x in np.arange(-1.2, 1.21, 0.3)]
    bars += [((-1.25, -0.09, z), (1.25, -0.06, z + 0.06)) for z in np.arange(0.3, 3, 0.4)]
    bay.data = boxes("Bars", *bars).data
    bpy.data.objects.remove(bpy.data.objects["Bars"])
    assert fit().report.findings == []


@pytest.mark.parametrize("seed", range(4))
def test_islands_are_the_boxes_in_any_order(seed):
    random = np.random.default_rng(seed)
    triangles = np.concatenate([np.add(CORNERS, (3 * number, 0, 0))[BOX_TRIANGLES] for number in range(9)])
    order = random.permutation(len(triangles))
    labels = islands(triangles[order], 1e-3)[order.argsort()].reshape(9, -1)
    assert (labels == labels[:, :1]).all()
    assert len(set(labels[:, 0])) == 9


@pytest.mark.parametrize("seed", range(4))
def test_stretches_cover_just_what_the_rows_do(seed):
    random = np.random.default_rng(seed)
    rows = random.uniform(0, 20, (30, 1)) + random.uniform(0, 1, (30, 3))
    found, places = stretches(rows, 0), np.linspace(0, 21, 2000)[:, None]
    covered = ((places >= rows.min(axis=1)) & (places <= rows.max(axis=1))).any(axis=1)
    assert (((places >= found[:, 0]) & (places <= found[:, 1])).sum(axis=1) == covered).all()
    assert len(stretches(rows, 21)) == 1
