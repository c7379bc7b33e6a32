"""Texture sets as people store them, generated maps, and the four materials."""

import shutil

import bpy
import numpy as np
import pytest
from known_shapes import swatches, top_texel, twin_of

from door_robot_arm.design import Look
from door_robot_arm.errors import BadInput
from door_robot_arm.mesh.data import Finish
from door_robot_arm.progress import finish
from door_robot_arm.scene.removal import remove
from door_robot_arm.surfaces import generated, pixels, sets
from door_robot_arm.surfaces.flatten import flatten_steps
from door_robot_arm.surfaces.materials import describe, dress, look_of, materials_of

LIBRARY = {
    "blue_metal_plate/blue_metal_plate_diff_1k.jpg": (0.1, 0.2, 0.7),
    "blue_metal_plate/blue_metal_plate_arm_1k.jpg": (0.9, 0.5, 0.05),
    "blue_metal_plate/blue_metal_plate_nor_gl_1k.jpg": (0.5, 0.5, 0.95),
    "Metal009/Metal009.png": 0.5,
    "Metal009/Metal009_1K-JPG_Color.jpg": 0.7,
    "Metal009/Metal009_1K-JPG_Metalness.jpg": 0.95,
    "Metal009/Metal009_1K-JPG_NormalDX.jpg": (0.5, 0.5, 0.95),
    "Metal009/Metal009_1K-JPG_Roughness.jpg": 0.4,
    "METAL029_2K-JPG_COLOR.JPG": 0.15,
    "metal029_2k-jpg_metalness.jpg": 0.95,
    "more/Plastic006_1K-JPG_Color.jpg": 0.1,
    "more/Plastic006_8K-JPG_Color.jpg": 0.1,
    "more/._Plastic006_2K-JPG_Color.jpg": 0.1,
    "more/rusty_metal.png": 0.3,
    "more/red_brick_diff_1k.png": 0.3,
}


def write(path, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pixels.encode(values, "PNG" if path.suffix == ".png" else "JPEG"))


@pytest.fixture
def library(tmp_path):
    for seed, (name, colour) in enumerate(LIBRARY.items()):
        write(tmp_path / "textures" / name, colour + np.random.default_rng(seed).normal(0, 0.04, (32, 32, 3)))
    return tmp_path / "textures"


def chosen_names(**look):
    return {kind.name: found.name for kind, found in sets.chosen_sets(Look(**look)).items()}


def paint_texels(look, name):
    shapes = swatches()
    dress(shapes, look)
    values = getattr(finish(flatten_steps([shapes], "draft", 512))[shapes], name)
    places = np.linspace(0.03, 0.27, 30)
    found = np.array([top_texel(values, shapes.parts()[0], Finish.PAINT, x, y) for x in places for y in places])
    remove(shapes)
    return found / 255


def test_names_are_read_as_they_come(library):
    found = {name: set(each.maps) for name, each in sets.find_sets(library).items()}
    assert found == {
        "blue_metal_plate": {"colour", "arm", "normal_gl"},
        "Metal009": {"colour", "metalness", "normal_dx", "roughness"},
        "METAL029": {"colour", "metalness"},
        "Plastic006": {"colour"},
        "red_brick": {"colour"},
    }
    assert sets.find_sets(library)["Plastic006"].maps["colour"].name == "Plastic006_1K-JPG_Color.jpg"


def test_each_finish_gets_a_set_that_suits_it_unless_the_user_chooses(library):
    default = dict.fromkeys(("PAINT", "ACCENT"), "blue_metal_plate") | dict.fromkeys(("GUNMETAL", "BLACK"), "METAL029")
    assert chosen_names(textures=str(library)) == default | {"STEEL": "Metal009", "RUBBER": "Plastic006"}
    choices = {"paint": "RED_BRICK", "Steel": "generated", "rubber": "GENERATED"}
    assert chosen_names(textures=str(library), sets=choices) == default | {"PAINT": "red_brick"}


def test_bad_folders_names_and_files_are_named_and_change_nothing(library, monkeypatch):
    shapes = swatches()
    (library / "Metal009/Metal009_1K-JPG_Roughness.jpg").write_bytes(b"cut off")
    for look, message in (
        (Look(textures=str(library / "gone")), "does not exist"),
        (Look(textures=str(library), sets={"paint": "Metal09"}), "Did you mean .*'Metal009'"),
        (Look(textures=str(library), sets={"chrome": "Metal009"}), "no finish 'chrome'"),
        (Look(textures=str(library)), "Roughness.jpg can't be read"),
    ):
        with pytest.raises(BadInput, match=message):
            dress(shapes, look)
    assert not bpy.data.materials
    monkeypatch.setattr(sets, "MOST_ENTRIES", 5)
    with pytest.raises(BadInput, match="over 5 files"):
        sets.find_sets(library)


def test_the_chosen_folder_comes_before_one_beside_the_file_and_that_before_the_remembered(library, tmp_path):
    write(tmp_path / "ship/textures/deck_wood_diff.png", np.zeros((2, 2, 3)))
    assert sets.textures_folder("chosen", tmp_path / "a.blend", str(tmp_path)) == "chosen"
    assert sets.textures_folder("", tmp_path / "a.blend", str(tmp_path)) == str(library)
    assert sets.textures_folder("", tmp_path / "ship/a.blend", str(tmp_path)) == str(tmp_path)
    assert sets.textures_folder("", None, str(tmp_path / "gone")) == ""


@pytest.mark.parametrize("name", generated.MAPS)
def test_generated_maps_tile(name):
    values = generated.MAPS[name]()
    for axis in (0, 1):
        steps = abs(values - np.roll(values, 1, axis)).mean((1 - axis, 2))
        assert 0 < steps[0] < 1.1 * steps[1:].max()


def test_four_materials_hold_every_finish_and_twins_share_them(library):
    shapes = swatches()
    dress(shapes, Look())
    assert len(shapes.parts()[0].material_slots) == 4
    assert "Generated maps only" in describe(shapes)
    twin, before = twin_of(shapes), materials_of(shapes)
    dress(twin, Look(paint=(1, 0, 0), wear=0.9, textures=str(library)))
    assert materials_of(twin) == before == sorted(bpy.data.materials, key=lambda material: material.name)
    assert describe(shapes) == "Texture sets: METAL029, Metal009, Plastic006, blue_metal_plate"
    assert (look_of(shapes).paint, look_of(shapes).wear) == ((1, 0, 0), Look.wear)
    for image in bpy.data.images:
        is_colour = "diff" in image.name or "color" in image.name.lower()
        assert image.colorspace_settings.name == ("sRGB" if is_colour else "Non-Color")


def test_sets_outlive_their_folder_and_go_when_dropped(library):
    shapes = swatches()
    dress(shapes, Look(textures=str(library)))
    shutil.rmtree(library)
    dress(shapes, look_of(shapes))
    assert "Metal009" in describe(shapes)
    dress(shapes, Look())
    assert all(image.name.startswith("DRA_") for image in bpy.data.images)


def test_a_blue_set_under_white_paint_gives_its_pattern_and_not_its_colour(library):
    look = Look(wear=0, textures=str(library))
    colours = pixels.to_linear(paint_texels(look, "base_colour"))
    assert colours.mean(0) == pytest.approx(look.paint, rel=0.04)
    assert colours[:, 0].std() > 0.002


def test_directx_and_opengl_normals_give_the_same_relief(tmp_path):
    tilts = 0.5 + np.random.default_rng(0).normal(0, 0.1, (32, 32, 3))
    write(tmp_path / "gl/paint_nor_gl.png", tilts)
    write(tmp_path / "dx/paint_nor_dx.png", abs(np.array([0, 1, 0]) - tilts))
    plain, opengl, directx = (
        paint_texels(Look(textures=str(folder)), "normal")[:, 1] for folder in ("", tmp_path / "gl", tmp_path / "dx")
    )
    assert abs(opengl - directx).mean() < 0.1 * abs(opengl - plain).mean()
