"""Framing, lines of sight, and the files that `render` writes."""

import struct
from dataclasses import replace

import bpy
import imbuf
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from known_shapes import box, mechanism_of
from mathutils import Vector

from door_robot_arm.arm.build import build
from door_robot_arm.design import Design, Look
from door_robot_arm.progress import finish
from door_robot_arm.render import camera
from door_robot_arm.render.blockout import DOORS, WALLS, greyed
from door_robot_arm.render.on_site import opening_frames, site
from door_robot_arm.render.run import preview_steps, render_steps
from door_robot_arm.render.views import VIEWS, studio_picture, views_of
from door_robot_arm.scene import tags
from door_robot_arm.surfaces import pixels
from door_robot_arm.surfaces.materials import dress
from door_robot_arm.surfaces.quality import Quality
from door_robot_arm.surfaces.workshop import workshop
from tests import scenery

SHIP_KEYS = {1: (0, 0, 0), 12: (0, 1.2, 0), 48: (-6, 1.2, 0), 72: (-6, 1.2, 0), 108: (0, 1.2, 0), 120: (0, 0, 0)}


def red_mover(keys):
    """A red block that rides on a door with these linear keys."""
    door = bpy.data.objects.new("Door", None)
    bpy.context.scene.collection.objects.link(door)
    for frame, door.location in keys.items():
        door.keyframe_insert("location", frame=frame)
    for curve in door.animation_data.action.layers[0].strips[0].channelbags[0].fcurves:
        for key in curve.keyframe_points:
            key.interpolation = "LINEAR"
    mover = mechanism_of({"link": [box((x, -0.3, -0.3), (x + 0.2, 0.3, 0.3)) for x in (-0.3, -0.1, 0.1)]})
    mover.root.parent, mover.root[tags.DOOR], mover.parts()[0][tags.PART] = door, door, "turret"
    mover.root[tags.KIND] = "block"
    dress(mover, Look(paint=(0.8, 0, 0), wear=0))
    return mover


def red_share(picture):
    return (picture[..., 0] > picture[..., 1] + 0.15).mean()


def file_state():
    blocks = {block for block in bpy.data.all_ids if block.name != "Render Result"}
    return blocks, bpy.context.scene.frame_current, bpy.context.scene.camera, bpy.context.scene.render.engine


@pytest.fixture
def tiny(monkeypatch):
    monkeypatch.setattr(Quality, "named", lambda name: Quality(512, 1, 64, 2, 3))


@pytest.mark.parametrize("seed", range(8))
def test_framing_is_tight_and_centred(seed):
    random, scene = np.random.default_rng(seed), bpy.context.scene
    points = random.normal(100, random.uniform(0.1, 5, 3), (30, 3))
    back, lens = camera.direction(random.uniform(0, 360), random.uniform(-60, 60)), random.uniform(14, 90)
    shot = camera.Shot.framing(points, back, lens, 1920 / 1080, fill=0.8)
    eye = bpy.data.objects.new("Eye", bpy.data.cameras.new("Eye"))
    eye.matrix_world, eye.data.lens = camera.facing(shot.place, shot.back), lens
    seen = np.array([world_to_camera_view(scene, eye, Vector(point))[:2] for point in points]) - 0.5
    tight = np.ptp(seen, axis=0).argmax()
    assert abs(seen).max() < 0.401
    assert np.ptp(seen[:, tight]) == pytest.approx(0.8, abs=0.002)


@pytest.mark.parametrize(
    ("keys", "frames"),
    [
        (SHIP_KEYS, [1, 12, 30, 48]),
        ({20: (0, 0, 0), 60: (0, 0, 2)}, [20, 30, 40, 60]),
        ({5: (0, 0, 0), 6: (1, 0, 0)}, [5, 6]),
        ({5: (0, 0, 0)}, [1]),
    ],
)
def test_frames_follow_the_doors_first_stroke(keys, frames):
    assert opening_frames(red_mover(keys)) == frames


@pytest.mark.parametrize("side", [(1, 0, 0), (0, -1, 0)])
def test_the_camera_finds_the_one_open_side(side):
    mover = red_mover({1: (0, 0, 0), 9: (0, 0, 0.1)})
    for wall in np.concatenate([np.eye(3), -np.eye(3)]):
        if tuple(wall) != side:
            bpy.ops.mesh.primitive_cube_add(size=1, location=0.6 * wall, scale=1.2 - 1.19 * abs(wall))
    bpy.ops.mesh.primitive_cube_add(size=1, location=0.6 * np.array(side))
    bpy.context.object.hide_set(True)
    with site([mover], [1, 9], 2, (4 / 3,)) as place:
        assert place.shot.back @ side > 0.8
        assert red_share(place.picture(9, 48)) > 0.25


def test_scenery_without_a_look_is_greyed_and_the_rest_is_left():
    bare, plain, white = (scenery.box(name, (0, 0, 0), (1, 1, 1)) for name in ("Bare", "Plain", "White"))
    for obj in (plain, white):
        obj.data.materials.append(bpy.data.materials.new(obj.name))
    white.active_material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (1, 1, 1, 1)
    before = file_state()
    with workshop() as shop:
        shown = list(greyed(shop, [bare, plain, white], [plain]))
        for obj in shown:
            shop.scene.collection.objects.link(obj)
        meshes = [obj.evaluated_get(shop.evaluated(1)).data for obj in shown]
        trees = [mesh.materials[mesh.polygons[0].material_index].node_tree for mesh in meshes]
        colours = [tree.nodes["Principled BSDF"].inputs["Base Color"].default_value[:3] for tree in trees]
    assert np.array(colours) == pytest.approx(np.array([WALLS, DOORS, (1, 1, 1)]))
    assert file_state() == before
    assert not bare.modifiers and not bare.data.materials


def test_an_overview_cuts_into_a_closed_room():
    mover = red_mover({1: (0, 0, 0), 9: (0, 0, 0.1)})
    bpy.ops.mesh.primitive_cube_add(size=1.2)
    with site([mover], [1, 9], 2, (4 / 3,), overview=True) as place:
        assert red_share(place.picture(9, 48)) > 0.25


def test_render_writes_its_pictures_and_changes_nothing(tmp_path, tiny):
    mover = red_mover(SHIP_KEYS)
    before = file_state()
    written = {path.name: path for path in finish(render_steps([mover], tmp_path))}
    names = [*views_of(mover), "contact_sheet", "frame_1", "frame_12", "frame_30", "frame_48"]
    assert written.keys() == {"clip.webp", *(f"{name}.jpg" for name in names)}
    assert "wrist_a" not in names
    for name in names:
        assert (red_share(pixels.read(written[f"{name}.jpg"])) > 0.05) == (not name.startswith("clay"))
    assert red_share(pixels.read(finish(preview_steps([mover], tmp_path / "preview.jpg")))) > 0.05
    assert file_state() == before

    data = written["clip.webp"].read_bytes()
    assert struct.unpack("<4sI4s", data[:12]) == (b"RIFF", len(data) - 8, b"WEBP")
    stills = [b"RIFF" + struct.pack("<I", len(chunk) - 16) + b"WEBP" + chunk[20:] for chunk in data.split(b"ANMF")[1:]]
    closed, half, opened, back = (pixels.from_buffer(imbuf.load_from_buffer(still)) for still in stills)
    assert (half == back).all()
    assert abs(closed - opened).max() > 0.2


def test_cancelling_in_the_clip_leaves_nothing(tmp_path, tiny):
    mover = red_mover(SHIP_KEYS)
    before = file_state()
    steps = render_steps([mover], tmp_path / "out")
    while "clip" not in next(steps).text:
        pass
    steps.close()
    assert file_state() == before
    assert not list(tmp_path.iterdir())


def test_the_studio_shows_a_real_arm_the_same_wherever_it_is_and_puts_its_controls_back():
    arm = build(Design(size=0.25, detail="LOW"), version="B")
    upright = studio_picture(arm, VIEWS["versions"], 160, 4)
    assert 0.04 < (upright.min(-1) > 0.6).mean() < 0.4  # white paint,
    assert (upright.min(-1) > 0.99).mean() < 0.003  # not blown out
    arm.root.location, arm.root.rotation_euler = (30, 2, 9), (3, 0.4, 1)
    arm.set_control("yaw", 1.0)
    arm.set_control(tags.MODE, tags.REST)
    assert abs(studio_picture(arm, VIEWS["versions"], 160, 4) - upright).mean() < 0.005
    fingers, plate = (studio_picture(arm, replace(VIEWS["wrist_a"], versions=each), 64, 2) for each in "AB")
    assert abs(fingers - plate).mean() > 0.02
    assert (arm.version, arm.root["yaw"], arm.root[tags.MODE]) == ("B", 1.0, tags.REST)
