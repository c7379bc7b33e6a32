"""Export on awkward scenes, and what it leaves behind in the scene and the folder."""

import errno
import json
import re
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from door_robot_arm import api
from door_robot_arm.arm.build import build
from door_robot_arm.arm.fitting import fit_steps
from door_robot_arm.design import Design
from door_robot_arm.errors import BadInput, Refusal
from door_robot_arm.export import run
from door_robot_arm.export.choices import ENGINES, Choices
from door_robot_arm.export.surface import Surface
from door_robot_arm.fit.request import Request
from door_robot_arm.hoist.build import build as build_hoist
from door_robot_arm.hoist.controls import key_cycle
from door_robot_arm.hoist_design import RIGS, SLEW, HoistDesign
from door_robot_arm.progress import Progress, finish
from door_robot_arm.scene.files import LEDGER
from door_robot_arm.scene.removal import remove
from door_robot_arm.surfaces import pixels
from door_robot_arm.surfaces.flatten import Maps
from tests.engine_files import (
    TOLERANCE,
    Fbx,
    child,
    errors,
    film,
    film_parts,
    fit_unchecked,
    from_godot,
    full_detail,
    passing,
    play_in_godot,
    world_points,
)
from tests.product import inventory, small_bay, tree
from tests.scenery import animate, box, link, rig_with_bone, skin, sliding_bay

LOW = Design(detail="LOW")
FRAMES = range(1, 21)


@pytest.fixture(autouse=True)
def _plain_textures(monkeypatch):
    """Baking them takes longer than all the rest, and has tests of its own."""

    def flatten_steps(mechanisms, *_):
        yield Progress("Flattening", 0)
        return dict.fromkeys(mechanisms, Maps(*[np.full((4, 4, 3), 128, np.uint8)] * 5))

    monkeypatch.setattr(run, "flatten_steps", flatten_steps)


def steps(mechanisms, out, engines=("unity",), versions=("A",), **settings):
    """Without the check, which most of these tests have no use for."""
    return run.export_steps(mechanisms, out, Choices(engines, versions, **settings), passing(mechanisms))


def export(*arguments, **settings):
    return finish(steps(*arguments, **settings))


def fit(door, rail):
    return fit_unchecked(Request(door, rail.name))[0]


def waving_arm():
    arm = build(LOW)
    bpy.context.scene.frame_end = FRAMES[-1]
    for joint, value in {"travel": 0.8, "yaw": 1.0, "pitch": 1.7, "open": 1.0}.items():
        for frame, share in ((1, 0), (FRAMES[-1], 1)):
            arm.root[joint] = value * share
            arm.root.keyframe_insert(f'["{joint}"]', frame=frame)
    return arm


def assets(out, engine):
    return json.loads((out / engine / "export.json").read_text())["assets"]


def assert_godot_plays(godot, out, truth, engines=("unreal", "godot")):
    paths = [out / engine / assets(out, engine)[0]["files"][0]["file"] for engine in engines]
    for seen in play_in_godot(godot, out / "project", paths, bpy.context.scene.render.fps):
        found = errors(full_detail(from_godot(seen["clips"]["Cycle"][: len(next(iter(truth.values())))])), truth)
        assert found.keys() == truth.keys()
        assert (worst := max(found.values())) < TOLERANCE, (worst, max(found, key=found.get))
        assert np.allclose([node["scale"] for node in seen["nodes"].values()], 1, atol=1e-5)


def viewports():
    return [area.spaces.active for area in bpy.context.window.screen.areas if area.type == "VIEW_3D"]


def state():
    context = bpy.context
    context.view_layer.update()
    scene, window = context.scene, context.window
    objects = {
        obj.name: (
            obj.visible_get() and np.array(obj.matrix_world).tolist(),  # a hidden object's is only a stale cache
            obj.parent,
            obj.hide_viewport,
            obj.select_get(),
            {key: str(value) for key, value in obj.items() if isinstance(value, int | float | str)},
            obj.animation_data and (obj.animation_data.action, [c.is_valid for c in obj.animation_data.drivers]),
            obj.type == "MESH" and (obj.data.name, obj.data.uv_layers.keys(), obj.data.materials[:]),
        )
        for obj in scene.objects
    }
    timing = (scene.frame_current, scene.frame_subframe, scene.frame_start, scene.frame_end, scene.render.fps)
    views = [(view.camera, view.region_3d.view_perspective) for view in viewports()]
    return (
        inventory(),
        objects,
        timing,
        views,
        list(scene.keys()),
        window.scene,
        window.view_layer,
        context.active_object,
    )


def test_a_door_with_a_handle_under_a_mirrored_scaled_ship_under_way(godot, tmp_path):
    ship = link("Ship")
    door, rail = sliding_bay(ship)
    handle = box("Handle", (0, -0.03, -0.02), (0.2, 0, 0.02), door)
    handle.location = (0.9, -0.1, 0.4)
    animate(handle, "rotation_euler", {1: (0, 0, 0), 6: (0, 0.8, 0), 12: (0, 0, 0)})
    door.modifiers.new("Bevel", "BEVEL").width = 0.01
    ship.scale, ship.rotation_euler, ship.location = (-0.5, 0.5, 0.5), (0, 0.1, 0.7), (20, -10, 3)
    arm = fit(door.name, rail)
    ship.scale = (0.6, 0.6, 0.6)  # after the fit, so the arm is now mirrored and scaled
    truth = film_parts(arm, "A", FRAMES) | film({"door": door, "handle": handle}, FRAMES)
    door.hide_viewport = True
    animate(ship, "location", {1: (20, -10, 3), 20: (25, -8, 3)})
    export([arm], tmp_path, ("unity", "godot"), with_door=True)
    assert_godot_plays(godot, tmp_path, truth, ("unity", "godot"))
    clips = {clip["name"]: clip["scene_frames"] for clip in assets(tmp_path, "godot")[0]["clips"]}
    assert clips == {"Cycle": [1, 20], "Open": [1, 20], "Close": [20, 1]}


def test_a_door_on_a_bone_takes_only_its_own_faces(godot, tmp_path):
    door, rail = sliding_bay()
    door.animation_data_clear()
    rig = rig_with_bone()
    leaf = box("Leaf", (-1.2, -0.1, 0.05), (1.2, 0, 3))
    lintel = box("Lintel", (-1.2, -0.1, 3.3), (1.2, 0, 3.5))
    bpy.data.objects.remove(door)
    with bpy.context.temp_override(active_object=leaf, selected_editable_objects=[leaf, lintel]):
        bpy.ops.object.join()
    skin(leaf, rig, "Leaf", range(8))
    animate(rig.pose.bones["Leaf"], "location", {1: (0, 0, 0), 20: (2, 0, 0)})
    arm = fit("Armature:Leaf", rail)
    truth = film_parts(arm, "A", FRAMES) | {"door": film({"door": leaf}, FRAMES)["door"][:, :8]}
    export([arm], tmp_path, ("unreal", "godot"), with_door=True)
    assert_godot_plays(godot, tmp_path, truth)
    assert [part["triangles"] for part in assets(tmp_path, "godot")[0]["parts"] if part["role"] == "door"] == [[12]]
    assert list(Fbx(next((tmp_path / "unreal").glob("SK_*"))).named("Model", "Null")) == ["Armature"]
    assert rig.name == rig.data.name == "Armature"


def test_a_hidden_arm_in_another_scene_about_its_own_root_in_the_scenes_units(godot, tmp_path):
    arm, home = waving_arm(), bpy.context.scene
    arm.root.location, arm.root.rotation_euler = (30, 4, 5), (np.pi, 0, 0.4)
    shell = arm.keyed()["tool_a"].modifiers.new("Mine", "DISPLACE")
    shell.direction, shell.strength = "X", 0.1
    truth = {part: (points - (30, 4, 5)) * 0.5 for part, points in film_parts(arm, "A", FRAMES).items()}
    arm.switch("B")
    arm.root.users_collection[0].hide_viewport = True
    home.unit_settings.scale_length = 0.5
    bpy.context.window.scene = bpy.data.scenes.new("Elsewhere")
    export([arm], tmp_path, ("unreal", "godot"), origin="root")
    assert_godot_plays(godot, tmp_path, truth)
    assert [assets(tmp_path, engine)[0]["position"] for engine in ("unreal", "godot")] == [
        [1500, -200, 250],
        [15, 2.5, -2],
    ]


def test_fbx_stays_exact_while_a_joint_creeps_through_a_quarter_turn(godot, tmp_path):
    """There the Euler angles that FBX stores lose an axis."""
    arm = build(LOW)
    arm.root.location, arm.root.rotation_euler = (3, 4, 5), (0.3, 0.2, 0.4)
    bpy.context.scene.frame_end = FRAMES[-1]
    for frame in FRAMES:
        for joint in ("yaw", "pitch"):
            arm.root[joint] = np.pi / 2 + 1e-5 * (frame - 10) ** 3
            arm.root.keyframe_insert(f'["{joint}"]', frame=frame)
    truth = film_parts(arm, "A", FRAMES)
    export([arm], tmp_path, ("unreal", "unity"))
    assert_godot_plays(godot, tmp_path, truth, ("unreal", "unity"))


def test_an_arm_that_nothing_moves_has_no_clips_and_stands_as_posed(godot, tmp_path):
    arm = build(LOW)
    arm.set_control("shoulder", 0.5)
    truth = film_parts(arm, "A", [1])
    box("Lamp", (0, 0, 0), (0.1, 0.1, 0.1), arm.keyed()["elbow"])
    done = export([arm], tmp_path, ("unity", "godot"))
    assert "no clips" in done.notes[0] and "not in its files: 'Lamp'" in done.notes[1]
    for seen in play_in_godot(godot, tmp_path / "project", [f for f in done.files if f.suffix in (".fbx", ".glb")], 24):
        assert not seen["clips"]
        assert max(errors(full_detail(from_godot([seen["standing"]])), truth).values()) < TOLERANCE


def test_the_hoist_plays_in_godot_and_its_two_rigs_give_one_skeleton(godot, tmp_path):
    scene, found = bpy.context.scene, {}
    scene.frame_end = 26
    for rig in RIGS:
        hoist = build_hoist(HoistDesign(booms=2, rig=rig, detail="LOW"), location=(3, 2, 8))
        key_cycle(hoist, scene, boom=1)
        hoist.set_control(SLEW, 0.4)
        truth = film_parts(hoist, None, range(1, 27))
        export([hoist], tmp_path / rig, ("unreal", "godot"))
        assert_godot_plays(godot, tmp_path / rig, truth)
        (found[rig],) = assets(tmp_path / rig, "unreal")
        remove(hoist)
    objects, bones = ({joint["name"]: joint for joint in found[rig]["joints"]} for rig in RIGS)
    assert objects == bones
    assert objects["boom2_upper"]["parent"] == "boom2_boom" and objects["boom2_upper"]["motion"] == "turn"
    assert objects["boom2_boom"]["rest_axes"][0] == [-1, 0, 0] and objects["hub"]["rest_axes"][0] == [1, 0, 0]
    clips = {clip["name"]: clip["scene_frames"] for clip in found["objects"]["clips"]}
    assert clips == {"Cycle": [1, 26], "Lower": [1, 13], "Raise": [14, 26]}
    files = {part["name"]: part["file"] for part in found["objects"]["parts"]}
    assert files["boom1_upper"] == files["boom2_upper"]


def test_mirroring_keeps_faces_and_normals_pointing_outward():
    cube = box("Cube", (-1, -2, -3), (1, 2, 3))
    mesh = Surface.read(cube.data, {}).moved(np.diag([-1.0, 2, 1, 1])).to_mesh("Mirrored")
    for face in mesh.polygons:
        assert face.normal.dot(face.center) > 0
        assert all(mesh.corner_normals[corner].vector.dot(face.normal) > 0.999 for corner in face.loop_indices)


def test_names_are_safe_and_never_collide(tmp_path):
    door, rail = sliding_bay()
    door.name = 'SUSPENDED "door" <b>/..\\\\_LOD1 | дверь?' + "x" * 150
    arms = [fit(door.name, rail), build(LOW, location=(0, 30, 0)), build(LOW, location=(0, 60, 0))]
    arms[0].root.name, arms[1].root.name, arms[2].root.name = "UCX", "con", "CON"
    done = export(arms, tmp_path, ["unreal"], with_door=True)
    names = [path.relative_to(tmp_path).as_posix() for path in done.files]
    assert len({name.casefold() for name in names}) == len(names)
    assert all(re.fullmatch(r"(\w+/)+(?!con\.)\w{1,80}\.\w+", name, re.ASCII | re.IGNORECASE) for name in names), names
    assert len({entry["file"] for asset in assets(tmp_path, "unreal") for entry in asset["files"]}) == 3
    for path in (*(tmp_path / "unreal").glob("*.fbx"), next(tmp_path.rglob("*ucx_door.fbx"))):
        assert not [name for name in Fbx(path).named("Model") if re.search(r"UCX|USP|_LOD\d.|\W", name)]
    assert assets(tmp_path, "unreal")[0]["door"] == door.name
    assert "<b>" not in (tmp_path / "unreal" / "README.md").read_text()


def test_the_doors_own_textures_travel_with_it(tmp_path):
    door, rail = sliding_bay()
    door.data.uv_layers.new()
    material = bpy.data.materials.new("Rusty: hull")
    door.data.materials.append(material)
    nodes, links = material.node_tree.nodes, material.node_tree.links
    shader, bump = nodes["Principled BSDF"], nodes.new("ShaderNodeNormalMap")
    links.new(bump.outputs[0], shader.inputs["Normal"])
    for name, socket in (
        ("rust", shader.inputs["Base Color"]),
        ("dents", bump.inputs["Color"]),
        ("lost", shader.inputs["Roughness"]),
    ):
        (path := tmp_path / f"{name}.png").write_bytes(pixels.encode(np.full((4, 4, 3), (51, 102, 204), np.uint8)))
        links.new((node := nodes.new("ShaderNodeTexImage")).outputs[0], socket)
        node.image = bpy.data.images.load(str(path))
    path.unlink()
    arm, out = fit(door.name, rail), tmp_path / "out"
    before = state()
    done = export([arm], out, ("unreal", "godot"), with_door=True)
    assert state() == before
    assert len(done.notes) == 1 and "'lost.png' is missing" in done.notes[0]
    videos = Fbx(next(out.rglob("SK_*"))).named("Video").values()
    files = {
        Path(file := child(video, "RelativeFilename").props[0].decode()).name.split("_")[1]: file for video in videos
    }
    greens = {name: pixels.read(out / "unreal" / files[name])[0, 0, 1] for name in ("rust", "dents")}
    assert greens == pytest.approx({"rust": 0.4, "dents": 0.6}, abs=0.01)
    uris = re.findall(rb'"uri":"([^"]*)"', next(out.rglob("*.glb")).read_bytes())
    assert len(uris) == 6 and all(
        uri.startswith(b"Textures/") and (out / "godot" / uri.decode()).is_file() for uri in uris
    )


def test_the_scene_is_left_as_it_was_when_done_cancelled_or_failed(tmp_path, monkeypatch):
    arm = waving_arm()
    rig = rig_with_bone("Armature")
    rig.select_set(True)
    namesakes = [
        link("turret_mesh"),
        link("SM_DoorArm_turret_LOD0"),
        bpy.data.actions.new("Cycle"),
        bpy.data.materials.new("M_DoorArm"),
    ]
    bpy.context.scene.frame_set(7, subframe=0.25)
    bpy.context.scene.camera = link("Camera", bpy.data.cameras.new("Camera"))
    for view in viewports():
        view.camera, view.region_3d.view_perspective = bpy.context.scene.camera, "CAMERA"
    before, names = state(), [block.name for block in namesakes]
    notes = []
    finish(steps([arm], tmp_path / "done", ENGINES), notes.append)
    assert state() == before and [block.name for block in namesakes] == names
    assert [note.fraction for note in notes] == sorted(note.fraction for note in notes) and notes[-1].fraction < 1
    assert "UCX_SM_DoorArm_turret_LOD0_00" in Fbx(tmp_path / "done/unreal/Links/SM_DoorArm_turret.fbx").named("Model")
    for count in (1, 2, 4, 6):
        job = steps([arm], tmp_path / "cancelled", ENGINES)
        for _ in range(count):
            next(job)
        job.close()
        assert state() == before

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    for engine, target in (
        ("unreal", "io_scene_fbx.encode_bin.write"),
        ("godot", "io_scene_gltf2.io.exp.export.save_gltf"),
    ):
        monkeypatch.setattr(target, full)
        with pytest.raises(BadInput, match="No space left"):
            export([arm], tmp_path / "failed", [engine])
        assert state() == before and [block.name for block in namesakes] == names
    assert [path.name for path in tmp_path.iterdir()] == ["done"]


def test_earlier_output_goes_only_when_the_new_is_whole_and_other_files_never(tmp_path):
    arm, other = waving_arm(), build(LOW, location=(0, 30, 0))
    export([arm], tmp_path, ["godot"], ("A", "B"))
    export([other], tmp_path, ["godot"])
    (tmp_path / "godot/notes.txt").write_text("mine")
    (tmp_path / "godot/DoorArm_A.glb.import").write_text('uid="uid://mine"')
    before = tree(tmp_path)
    arm.root.location.x = 1
    job = steps([arm], tmp_path, ["godot"], ("A", "B"))
    while "DoorArm_B" not in next(job).text:
        pass
    assert tree(tmp_path).items() >= before.items()
    job.close()
    assert tree(tmp_path) == before
    export([arm], tmp_path, ["godot"])
    after = tree(tmp_path)
    assert before.keys() ^ after.keys() == {"godot/DoorArm_B.glb", "godot/DoorArm_B.glb.import"}
    changed = {name for name in after if after[name] != before[name]}
    assert changed == {LEDGER, "godot/DoorArm_A.glb", "godot/README.md", "godot/export.json"}
    (tmp_path / "unity").mkdir()
    (tmp_path / "unity/README.md").write_text("mine")
    with pytest.raises(BadInput, match=r"README\.md is in the way"):
        export([arm], tmp_path)
    assert tree(tmp_path) == after | {"unity/README.md": b"mine"}


def test_by_default_it_checks_and_writes_both_versions_for_unreal_beside_the_blend(tmp_path):
    (arm,) = finish(fit_steps([Request(small_bay().name)], LOW)).arms
    with pytest.raises(BadInput, match="Save the file first"):
        api.export()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "bay.blend"))
    done = api.export()
    assert done.folder == tmp_path / "bay_export" and all(path.is_file() for path in done.files)
    assert [path.name[-6:] for path in sorted(done.folder.glob("unreal/SK_*"))] == ["_A.fbx", "_B.fbx"]
    roles = {part["role"] for part in assets(done.folder, "unreal")[0]["parts"]}
    assert "fixture" in roles and "door" not in roles

    before = tree(done.folder)
    bpy.context.scene.frame_set(3)
    middle = world_points(arm.keyed()["forearm"]).mean(axis=0)
    pillar = box("Pillar", (*middle[:2] - 0.02, 0), (*middle[:2] + 0.02, 4))
    with pytest.raises(Refusal, match=r"(?s)Nothing was exported.*'Pillar'.*frame"):
        api.export()
    bpy.data.objects.remove(pillar)
    arm.keyed()["elbow"].animation_data.drivers[0].mute = True
    with pytest.raises(Refusal, match=r"(?s)driver.*elbow.*switched off"):
        api.export()
    assert tree(done.folder) == before


def test_an_arm_that_is_scaled_unevenly_is_refused(tmp_path):
    arm = waving_arm()
    arm.root.matrix_basis @= Matrix.Diagonal((1, 1.5, 1, 1))
    with pytest.raises(Refusal, match="stretches as it moves"):
        export([arm], tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"engines": ["unreal5"]}, "engine must be one of unreal, unity, godot"),
        ({"engines": []}, "at least one engine"),
        ({"versions": ["C"]}, "version must be one of A, B"),
        ({"origin": "middle"}, "origin must be one of"),
        ({"texture_size": 100_000}, "texture size must be one of"),
        ({}, "no arm or hoist"),
    ],
)
def test_bad_settings_are_refused_before_any_work(tmp_path, settings, message):
    with pytest.raises(BadInput, match=message):
        api.export(tmp_path / "out", **settings)
    assert not (tmp_path / "out").exists()
