"""Masks and engine maps, on shapes whose answers are known."""

import shutil

import bpy
import numpy as np
import pytest
from known_shapes import box, mechanism_of, swatches, top_texel, twin_of

from door_robot_arm.arm.build import build
from door_robot_arm.design import Design, Look
from door_robot_arm.errors import BadInput
from door_robot_arm.hoist.build import build as build_hoist
from door_robot_arm.hoist_design import HoistDesign
from door_robot_arm.kinematics.skeleton import Track
from door_robot_arm.mesh.data import Finish
from door_robot_arm.mesh.sheets import INK
from door_robot_arm.parts.arm import build_model
from door_robot_arm.progress import finish
from door_robot_arm.scene import tags
from door_robot_arm.scene.files import open_scene, save_blend
from door_robot_arm.surfaces import oven, pixels, texels
from door_robot_arm.surfaces.bake import bake_steps
from door_robot_arm.surfaces.finishes import TEXTURED, recipes
from door_robot_arm.surfaces.flatten import flatten_steps, textures_steps
from door_robot_arm.surfaces.materials import dress, face_finishes, masks_of, materials_of

OPENNESS, EDGE, CREVICE = range(3)
SLAB = box((0, 0, 0), (0.4, 0.4, 0.1))


def dressed(mechanism, **look):
    dress(mechanism, Look(**look))
    return mechanism


def baked(mechanism):
    (image,) = finish(bake_steps([mechanism], "draft", 512))
    return pixels.image_pixels(image)[..., :3]


def flattened(mechanism):
    return finish(flatten_steps([mechanism], "draft", 512))[mechanism]


def file_state():
    scene = bpy.context.scene
    settings = (scene.render.engine, scene.cycles.samples, scene.frame_current, bpy.context.view_layer.objects.active)
    return set(bpy.data.all_ids), settings, list(bpy.context.selected_objects)


def test_each_channel_means_what_it_says():
    shapes = dressed(
        mechanism_of(
            {
                "plain": [SLAB],
                "groove": [SLAB, box((0, 0, 0.09), (0.19, 0.4, 0.12)), box((0.21, 0, 0.09), (0.4, 0.4, 0.12))],
                "overhang": [SLAB, box((0, 0, 0.14), (0.4, 0.4, 0.16))],
            }
        )
    )
    masks, parts = baked(shapes), shapes.keyed()
    # The three parts fill the same space, so this also shows that each is baked alone.
    assert top_texel(masks, parts["plain"], 0, 0.2, 0.2) == pytest.approx([1, 0, 0], abs=0.01)
    assert top_texel(masks, parts["plain"], 0, 0.003, 0.2) == pytest.approx([1, 0.8, 0], abs=0.2)
    groove = top_texel(masks, parts["groove"], 0, 0.2, 0.2)
    assert groove[CREVICE] > 0.55
    assert groove[EDGE] < 0.1
    under = top_texel(masks, parts["overhang"], 0, 0.2, 0.2)
    assert under[OPENNESS] < 0.15
    assert under[EDGE] == under[CREVICE] == 0


def test_thin_plates_and_sunk_bosses_are_not_edges():
    boss = box((0.15, 0.15, 0.05), (0.25, 0.25, 0.15))
    shapes = dressed(mechanism_of({"plate": [box((0, 0, 0), (0.4, 0.4, 0.004))], "boss": [SLAB, boss]}))
    masks, parts = baked(shapes), shapes.keyed()
    assert top_texel(masks, parts["plate"], 0, 0.2, 0.2)[EDGE] == 0
    foot = top_texel(masks, parts["boss"], 0, 0.145, 0.2)
    assert foot[EDGE] < 0.05
    assert foot[CREVICE] > 0.6


def test_a_painted_marking_is_no_edge():
    shapes = dressed(mechanism_of({"plate": [SLAB, box((0.19, 0.19, 0.1 - INK), (0.21, 0.21, 0.1 + INK))]}))
    assert top_texel(baked(shapes), shapes.keyed()["plate"], 1, 0.2, 0.2)[EDGE] == 0


def test_masks_scale_with_the_size_and_ignore_the_scene_and_hiding():
    shapes = dressed(mechanism_of({"plain": [SLAB]}))
    at_size_1 = baked(shapes)
    part = shapes.parts()[0]
    part.data.transform(np.diag([0.125, 0.125, 0.125, 1]).tolist())
    shapes.remember(size=0.125)
    part.hide_viewport = part.hide_render = True
    bpy.ops.mesh.primitive_cube_add(size=0.2)
    assert abs(baked(shapes) - at_size_1).max() < 0.01


def test_a_bake_in_several_steps_covers_every_part(monkeypatch):
    shapes = dressed(mechanism_of({key: [SLAB] for key in "abc"}))
    at_once = baked(shapes)
    monkeypatch.setattr(oven, "SAMPLES_PER_STEP", 1)
    assert abs(baked(shapes) - at_once).mean() < 0.01


def test_twins_share_one_bake_and_a_second_bake_replaces_it():
    first = dressed(swatches())
    second = twin_of(first)
    for _ in range(2):
        (image,) = finish(bake_steps([first, second], "draft", 512))
    assert masks_of(first) == masks_of(second) == image
    assert [image.name for image in bpy.data.images if "mask" in image.name] == ["Shapes_masks"]
    assert image.colorspace_settings.name == "Non-Color"


@pytest.mark.parametrize("job", [bake_steps, flatten_steps])
def test_cancelling_and_errors_leave_the_file_as_it_was(job, monkeypatch):
    shapes = dressed(swatches())
    before = file_state()
    steps = job([shapes], "draft", 512)
    for _ in range(1 if job is bake_steps else 3):
        next(steps)
    steps.close()
    assert file_state() == before
    monkeypatch.setattr(pixels, "image_pixels", lambda image: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        finish(job([shapes], "draft", 512))
    assert file_state() == before


def test_bad_input_is_named():
    shapes = dressed(swatches())
    with pytest.raises(BadInput, match="4096, not '8192'"):
        finish(bake_steps([shapes], size=8192))
    with pytest.raises(BadInput, match="quality"):
        finish(flatten_steps([shapes], "best"))
    layers = shapes.parts()[0].data.uv_layers
    layers.remove(layers[tags.MASK_UV])
    with pytest.raises(BadInput, match=r"Shapes_row.*MaskUV"):
        finish(bake_steps([shapes]))


@pytest.mark.parametrize("seed", range(3))
def test_filters_keep_charts_apart_and_fill_every_gutter(seed):
    random = np.random.default_rng(seed)
    values = random.uniform(0.2, 0.9, (8, 8)).astype(np.float32).repeat(8, 0).repeat(8, 1)
    inside = np.arange(64) % 8 < 6
    covered = (np.outer(inside, inside) * (np.arange(64) < 40)).astype(np.float32)
    assert texels.smoothed(values * covered, covered, 3) == pytest.approx(values * covered, abs=1e-5)
    filled = texels.padded(np.dstack([values * covered] * 3 + [covered]))[..., 0]
    beside = np.outer(np.arange(64) % 8 < 7, (np.arange(64) % 8 < 7) & (np.arange(64) < 40))
    assert filled[beside] == pytest.approx(values[beside], abs=1e-5)
    assert filled.min() >= values.min() - 1e-5


def test_engine_maps_hold_each_finish():
    shapes = dressed(swatches(), wear=0, paint=(0.1, 0.5, 0.8))
    before = file_state()
    maps = flattened(shapes)
    assert file_state() == before

    def middle(values, kind):
        return top_texel(values, shapes.parts()[0], kind, 0.5 * kind + 0.15, 0.15) / 255

    assert pixels.to_linear(middle(maps.base_colour, Finish.PAINT)) == pytest.approx((0.1, 0.5, 0.8), rel=0.06)
    for kind in Finish:
        openness, roughness, metallic = middle(maps.orm, kind)
        assert openness > 0.95
        assert 0.1 < roughness < 0.8
        assert metallic == (kind in (Finish.GUNMETAL, Finish.STEEL))
        assert middle(maps.normal, kind) == pytest.approx((0.5, 0.5, 1), abs=0.08)
        assert middle(maps.emission, kind).any() == (kind == Finish.GLOW)


@pytest.mark.parametrize("kind", ["arm", "hoist"])
def test_every_part_of_a_real_mechanism_has_its_finishes_on_the_atlas(kind):
    look = Look(wear=0)
    built = build(Design(detail="LOW"), look) if kind == "arm" else build_hoist(HoistDesign(detail="LOW"), look)
    colours = pixels.to_linear(flattened(built).base_colour / 255)
    wanted = np.array([*(recipes(look)[each].colour for each in TEXTURED), (0, 0, 0)])
    for part in built.parts():
        mesh = part.data
        uv = np.array([corner.vector for corner in mesh.uv_layers[tags.MASK_UV].uv]).reshape(-1, 4, 2)
        columns, rows = (uv.mean(1) * len(colours)).astype(int).T
        right = abs(colours[rows, columns] - wanted[face_finishes(mesh)]).max(1) < 0.12
        assert np.average(right, weights=[face.area for face in mesh.polygons]) > 0.6, part.name


def test_fixtures_on_any_door_take_the_same_place_in_the_atlas():
    flat, curved = (
        build_model(Design(detail="LOW"), Track(), seat).parts
        for seat in (None, lambda points: 0.2 * points[:, 0] ** 2)
    )
    for one, other in zip(flat, curved, strict=True):
        assert np.array_equal(one.meshes[0].atlas, other.meshes[0].atlas), one.key


def test_the_slider_wears_edges_and_each_twin_has_its_own():
    new = dressed(mechanism_of({"plain": [SLAB]}), wear=0)
    same, worn = twin_of(new), twin_of(new, "Worn")
    worn.set_control("wear", 1.0)
    maps = finish(flatten_steps([new, same, worn], "draft", 512))
    assert maps[new] is maps[same]
    edges = maps[new].masks[..., EDGE] > 180
    assert maps[new].base_colour[edges].mean() > 215
    assert maps[worn].base_colour[edges].mean() < 170
    assert maps[worn].base_colour[maps[new].masks[..., EDGE] == 0].mean() > 200


def test_the_users_own_material_is_flattened_too():
    shapes = dressed(mechanism_of({"ours": [SLAB], "theirs": [SLAB]}))
    red = bpy.data.materials.new("Red")
    red.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (1, 0, 0, 1)
    theirs = shapes.keyed()["theirs"]
    theirs.data.materials[0] = red
    assert list(top_texel(flattened(shapes).base_colour, theirs, 0, 0.2, 0.2)) == [255, 0, 0]
    assert len(red.node_tree.nodes) == 2


def test_textures_are_written_once_for_twins_and_directx_flips_green(tmp_path):
    shapes = dressed(swatches())
    shapes.root.name = "a/b: c"
    written = finish(textures_steps([shapes, twin_of(shapes)], tmp_path, "draft", 512))
    assert sorted(written) == sorted((tmp_path / "textures").iterdir())
    assert [path.stem for path in written] == [
        f"a_b_c_{n}" for n in ("BaseColor", "ORM", "Normal", "Emission", "masks")
    ]
    maps = flattened(shapes)
    opengl, directx = (pixels.read(maps.write(tmp_path, "x", flip)["normal"]) for flip in (False, True))
    assert opengl[..., 1].std() > 0.003
    assert abs(directx - abs(np.array([0, 1, 0]) - opengl)).max() < 1e-6


def test_a_moved_file_keeps_all_its_images(tmp_path):
    sets = tmp_path / "sets"
    sets.mkdir()
    (sets / "paint_diff_1k.png").write_bytes(pixels.encode(np.random.default_rng(0).random((8, 8, 3))))
    shapes = dressed(swatches(), textures=str(sets))
    masks = baked(shapes)
    assert len(materials_of(shapes)) == 4
    save_blend(tmp_path / "here" / "arm.blend", portable=True)
    shutil.rmtree(sets)
    (tmp_path / "here").rename(tmp_path / "there")
    open_scene(tmp_path / "there" / "arm.blend")
    assert {"paint_diff_1k", "Shapes_masks", "DRA_marks"} <= set(bpy.data.images.keys())
    assert all(image.size[0] for image in bpy.data.images)
    assert (pixels.image_pixels(bpy.data.images["Shapes_masks"])[..., :3] == masks).all()
