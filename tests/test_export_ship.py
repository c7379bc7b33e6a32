"""The demo ship's two arms, exported once for every engine, then read as each engine would read them."""

import json
import re
import shutil
from types import SimpleNamespace

import bpy
import numpy as np
import pytest

from door_robot_arm.export.choices import ENGINES, Choices
from door_robot_arm.export.run import export_steps
from door_robot_arm.fit.request import Request
from door_robot_arm.kinematics.skeleton import LIMITS
from door_robot_arm.progress import finish
from door_robot_arm.scene import tags
from door_robot_arm.scene.demo_ship import add_demo_ship
from door_robot_arm.scene.mechanism import attached
from door_robot_arm.surfaces import pixels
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
    import_in_blender,
    name,
    passing,
    placement,
    play_in_godot,
)

pytestmark = pytest.mark.keep_scene
CLIPS = {"Cycle": (1, 120), "Open": (1, 48), "Close": (72, 120)}
# Which arm and version Godot plays from each source. B is hidden in the scene.
PLAYED = {"unreal": (0, "A"), "unity": (1, "B"), "godot": (1, "B"), "imported": (0, "A")}
CHAIN = ["root", "mount_point", "carriage", "turret", "lower_arm", "elbow", "forearm", "wrist", "flange"]


@pytest.fixture(scope="module")
def ship(empty_file, tmp_path_factory):
    empty_file()
    add_demo_ship()
    bpy.context.scene.timeline_markers["CLOSING"].frame = 108  # markers may mislead
    arms, out = fit_unchecked(Request()), tmp_path_factory.mktemp("first")
    finish(export_steps(arms, out, Choices(ENGINES, with_door=True, quality="draft", texture_size=512), passing(arms)))
    out = out.rename(out.with_name("moved - with spaces"))
    facts = {engine: json.loads((out / engine / "export.json").read_text()) for engine in ENGINES}
    frames = range(1, 121)
    truth = {
        (i, v): film_parts(arms[i], v, frames) | film({"door": arms[i].door}, frames) for i, v in set(PLAYED.values())
    }

    def file(engine, number=0, version="A"):
        files = facts[engine]["assets"][number]["files"]
        return out / engine / next(entry["file"] for entry in files if entry["version"] == version)

    return SimpleNamespace(arms=arms, out=out, facts=facts, truth=truth, file=file)


@pytest.fixture(scope="module")
def played(ship, godot, tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    paths = {engine: ship.file(engine, *PLAYED[engine]) for engine in ENGINES}
    shutil.copytree(ship.out / "godot", project / "arms", ignore=shutil.ignore_patterns("*_B.*", "*Fore*"))
    paths["imported"] = project / "arms" / ship.file("godot", *PLAYED["imported"]).name
    return dict(zip(paths, play_in_godot(godot, project, list(paths.values()), 30), strict=True))


def links(ship, number=0):
    parts = ship.facts["unreal"]["assets"][number]["parts"]
    return {part["name"]: ship.out / "unreal" / part["file"] for part in parts if part["file"]}


@pytest.mark.parametrize("source", PLAYED)
@pytest.mark.parametrize("clip", CLIPS)
def test_godot_finds_every_part_where_blender_has_it_at_every_frame(ship, played, source, clip):
    first, last = CLIPS[clip]
    truth, probes = ship.truth[PLAYED[source]], full_detail(from_godot(played[source]["clips"][clip]))
    found = errors(probes, {part: points[first - 1 : last] for part, points in truth.items()})
    assert found.keys() == truth.keys()
    assert max(found.values()) < TOLERANCE, found


def test_godot_has_every_node_at_scale_1_and_the_arm_on_its_door_before_anything_plays(ship, played):
    for source, seen in played.items():
        assert np.allclose([node["scale"] for node in seen["nodes"].values()], 1, atol=1e-5)
        at_first_frame = {part: points[:1] for part, points in ship.truth[PLAYED[source]].items()}
        assert max(errors(full_detail(from_godot([seen["standing"]])), at_first_frame).values()) < TOLERANCE
        assert seen["loops"] == {"Cycle": True, "Open": False, "Close": False}


@pytest.mark.parametrize("source", ["godot", "imported"])
def test_godot_makes_bodies_of_the_hulls_and_never_draws_them(ship, played, source):
    (number, version), seen = PLAYED[source], played[source]
    arm = ship.arms[number]
    classes = {path.rpartition("/")[2]: node["class"] for path, node in seen["nodes"].items()}
    hulls = {part[tags.KEY]: attached(part, "hull") for part in arm.parts(version)}
    shapes = {f"{key}_hull{number:02}": hull for key in hulls for number, hull in enumerate(hulls[key])}
    assert {node for node, kind in classes.items() if kind == "CollisionShape3D"} == {*shapes, "door_hull00"}
    assert all(classes[f"{key}_body"] == "StaticBody3D" for key in (*filter(hulls.get, hulls), "door"))
    assert {node for node, kind in classes.items() if kind == "MeshInstance3D"} == {
        f"{k}_mesh" for k in (*hulls, "door")
    }
    arm.switch(version)
    bpy.context.scene.frame_set(48)
    opened = from_godot(seen["clips"]["Open"][-1:])
    for node, hull in shapes.items():
        matrix = np.array(hull.parent.matrix_world)
        points = np.array([vertex.co for vertex in hull.data.vertices]) @ matrix[:3, :3].T + matrix[:3, 3]
        assert np.linalg.norm(points - opened[node][0], axis=1).min() < 2e-3  # Godot rounds a hull as it cleans it


def test_godot_finds_the_textures_after_the_folder_has_moved(played):
    slots = {f"{use}_texture" for use in ("albedo", "normal", "roughness", "metallic", "ao", "emission")}
    assert set(played["imported"]["materials"]["turret_mesh"]) == slots


@pytest.mark.parametrize("engine", ENGINES)
def test_blender_imports_the_same_motion_cables_included(ship, engine):
    home = bpy.context.window.scene
    try:
        objects = import_in_blender(ship.file(engine, 1, "B"), 30, "Cycle")
        meshes = {name: obj for name, obj in objects.items() if obj.type == "MESH"}
        frames = np.arange(0, 120, 7)
        probes = full_detail({name.partition(".")[0]: found for name, found in film(meshes, frames.tolist()).items()})
    finally:
        bpy.context.window.scene = home
    found = errors(probes[:, ::3], {part: points[frames] for part, points in ship.truth[1, "B"].items()})
    assert found.keys() == ship.truth[1, "B"].keys() and any(part.startswith("cable") for part in found)
    assert max(found.values()) < TOLERANCE, found


@pytest.mark.parametrize(("engine", "up", "centimetres"), [("unreal", 2, 1), ("unity", 1, 100)])
def test_fbx_is_in_the_engines_own_units_and_axes_with_one_root_bone(ship, engine, up, centimetres):
    fbx = Fbx(ship.file(engine))
    assert (fbx.settings["UpAxis"], fbx.settings["UpAxisSign"]) == (up, 1)
    assert (fbx.settings["FrontAxis"], fbx.settings["FrontAxisSign"]) == ((1, -1) if up == 2 else (2, 1))
    assert fbx.settings["UnitScaleFactor"] == pytest.approx(centimetres)
    models = fbx.named("Model")
    assert len({name.casefold() for name in models}) == sum(each.id == b"Model" for each in fbx.objects.values())
    assert all(np.allclose(placement(model)[2], 1, atol=1e-5) for model in models.values())
    assert list(fbx.named("Model", "Null")) == ["Armature"]
    assert [name(bone) for bone in fbx.under(models["Armature"], "Model")] == ["root"]
    for model in (models["root"], *fbx.under(None, "Model")):
        assert np.allclose(placement(model)[:2], 0, atol=1e-4)
    assert set(fbx.named("Model", "LimbNode")) == {joint["name"] for joint in ship.facts[engine]["assets"][0]["joints"]}
    assert set(fbx.named("AnimationStack")) == set(CLIPS)
    heights = fbx.points(models["door_mesh"])[:, up] * centimetres / 100
    door = ship.truth[0, "A"]["door"][0, :, 2]
    assert (heights.min(), heights.max()) == pytest.approx((door.min(), door.max()), abs=TOLERANCE)


def test_unreals_skeletal_mesh_has_rigid_links_skinned_cables_and_no_hulls(ship):
    path = ship.file("unreal")
    fbx = Fbx(path)
    meshes = fbx.named("Model", "Mesh")
    assert meshes.keys() == {path.stem, "door_mesh"}
    weights = np.array([*fbx.weights(meshes[path.stem]).values()])
    assert np.allclose(weights.sum(axis=0), 1, atol=1e-4)
    pulls = (weights > 0).sum(axis=0)
    parts = ship.arms[0].parts("A")
    assert len(pulls) == sum(len(part.data.vertices) for part in parts)
    bending = sum(len(point.groups) > 1 for part in parts if part[tags.PART] == "cable" for point in part.data.vertices)
    assert 0 < (pulls > 1).sum() == bending and pulls.max() <= 4


def test_unreals_links_have_their_pivot_their_lod_group_and_hulls_that_match(ship):
    parts = {part[tags.KEY]: part for part in ship.arms[0].parts() if part[tags.PART] != "cable"}
    assert links(ship).keys() == {*parts, "door"}
    for key, part in parts.items():
        fbx, stem = Fbx(links(ship)[key]), links(ship)[key].stem
        models = fbx.named("Model")
        assert list(fbx.named("NodeAttribute", "LodGroup")) == [stem]
        levels = fbx.under(models[stem], "Model")
        assert [name(level) for level in levels] == [f"{stem}_LOD{level}" for level in range(3)]
        assert [len(fbx.points(level)) for level in levels] == [
            len(o.data.vertices) for o in (part, *attached(part, "lod"))
        ]
        hulls = [model for model in fbx.under(None, "Model") if name(model) != stem]
        assert [name(hull) for hull in hulls] == [f"UCX_{stem}_LOD0_{n:02}" for n in range(len(attached(part, "hull")))]
        assert all(np.allclose(placement(model), [[0] * 3, [0] * 3, [1] * 3], atol=1e-6) for model in models.values())
        for hull in hulls:
            points, corners = fbx.points(hull), fbx.corners(hull).reshape(-1, 3)
            a, b, c = points[np.where(corners < 0, ~corners, corners).T]
            normals = np.cross(b - a, c - a)
            normals /= np.linalg.norm(normals, axis=1, keepdims=True)
            assert len(corners) == 2 * len(points) - 4  # closed
            assert (points @ normals.T - (a * normals).sum(axis=1)).max() < 0.05  # convex, in centimetres
        if tags.MOTION in part:
            assert np.allclose(fbx.points(levels[0]), [point.co * 100 for point in part.data.vertices], atol=1e-3)


def test_links_set_on_the_listed_pivots_make_up_the_skeletal_mesh(ship):
    asset, flip = ship.facts["unreal"]["assets"][1], np.array([1, -1, 1])
    rests = {None: np.eye(4)}
    for joint in asset["joints"]:
        local = np.eye(4)
        local[:3] = np.column_stack([*joint["rest_axes"], joint["position"]])
        rests[joint["name"]] = rests[joint["parent"]] @ local
    fbx = Fbx(ship.file("unreal", 1, "B"))
    whole = {name: fbx.points(mesh)[None] * flip for name, mesh in fbx.named("Model", "Mesh").items()}
    placed = []
    for part in asset["parts"]:
        if part["file"] and part["version"] != "A":
            link, rest = Fbx(ship.out / "unreal" / part["file"]), rests[part["joint"]]
            points = link.points(next(iter(link.named("Model", "Mesh").values()))) * flip
            placed.append(points[::20] @ rest[:3, :3].T + rest[:3, 3])
    assert max(errors(np.vstack(placed)[None], whole).values()) < 100 * TOLERANCE


def test_two_arms_of_one_design_share_their_links_and_textures(ship):
    first, second = links(ship, 0), links(ship, 1)
    assert {key for key in first if first[key] != second[key]} == {"door", "fixture_a", "fixture_b"}
    assert all(len(facts["materials"]) == 1 for facts in ship.facts.values())


def test_unity_has_three_levels_side_by_side_and_no_hulls(ship):
    path = ship.file("unity")
    fbx = Fbx(path)
    levels = [f"{path.stem}_LOD{level}" for level in range(3)]
    meshes = fbx.named("Model", "Mesh")
    assert meshes.keys() == {*levels, "door_mesh"} <= {name(model) for model in fbx.under(None, "Model")}
    corners = [np.hstack([fbx.corners(meshes[level]), fbx.corners(meshes["door_mesh"])]) for level in levels]
    triangles = [int(len(each) - 2 * (each < 0).sum()) for each in corners]
    assert triangles == ship.facts["unity"]["assets"][0]["files"][0]["triangles"] == sorted(set(triangles))[::-1]
    assert all(np.allclose(sum(fbx.weights(meshes[level]).values()), 1, atol=1e-4) for level in levels)


def test_fbx_textures_are_relative_and_lie_on_the_first_uv_channel(ship):
    for path in (ship.file("unreal"), links(ship)["turret"], ship.file("unity")):
        fbx = Fbx(path)
        files = [child(video, "RelativeFilename").props[0].decode() for video in fbx.named("Video").values()]
        assert len(files) == 2 and all(re.match(r"(\.\./)?Textures/T_", file) for file in files)
        assert all((path.parent / file).is_file() for file in files)
    fbx = Fbx(links(ship)["turret"])
    geometry = fbx.under(next(iter(fbx.named("Model", "Mesh").values())), "Geometry")[0]
    layers = [each for each in geometry.elems if each.id == b"LayerElementUV"]
    mesh = ship.arms[0].keyed()["turret"].data
    for layer, source in zip(layers, (tags.MASK_UV, tags.MASK_UV, tags.TILING_UV), strict=True):
        uv = np.reshape(child(layer, "UV").props[0], (-1, 2))[np.array(child(layer, "UVIndex").props[0])]
        assert np.allclose(uv, [corner.vector for corner in mesh.uv_layers[source].uv])


def test_each_engine_has_its_own_normal_convention_and_packing(ship):
    def texture(engine, use):
        (files,) = ship.facts[engine]["materials"].values()
        return pixels.image_pixels(bpy.data.images.load(str(ship.out / engine / files[use])))

    opengl = texture("godot", "normal")
    assert opengl[..., 1].std() > 0 and np.array_equal(texture("unity", "normal"), opengl)
    assert np.allclose(texture("unreal", "normal"), opengl * (1, -1, 1, 1) + (0, 1, 0, 0), atol=1e-3)
    orm = texture("unreal", "orm")
    packed = np.dstack([orm[..., 2], orm[..., 0], 1 - orm[..., 1]])
    assert np.allclose(texture("unity", "mask_map")[..., [0, 1, 3]], packed, atol=1e-3)


def test_the_json_and_readme_tell_the_truth(ship):
    for engine, (yaw_axis, unit) in {
        "unreal": ([0, 0, -1], 100),
        "unity": ([0, -1, 0], 1),
        "godot": ([0, 1, 0], 1),
    }.items():
        asset = ship.facts[engine]["assets"][0]
        assert {clip["name"]: tuple(clip["scene_frames"]) for clip in asset["clips"]} == CLIPS
        joints = {joint["name"]: joint for joint in asset["joints"]}
        assert [joints[link]["parent"] for link in CHAIN] == [None, *CHAIN[:-1]]
        assert joints["turret"]["axis"] == yaw_axis
        assert joints["turret"]["range"] == pytest.approx(np.degrees(LIMITS["yaw"]))
        travel = ship.arms[0].keyed()["carriage"][tags.RANGE]
        assert joints["carriage"]["range"] == pytest.approx([limit * unit for limit in travel], rel=1e-4)
        readme = (ship.out / engine / "README.md").read_text()
        named = set(re.findall(r"`([\w/]+\.(?:fbx|glb|png))`", readme))
        folder = ship.out / engine
        assert named == {
            path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.suffix in (".fbx", ".glb", ".png")
        }
        assert all(f"| `{joint}` |" in readme for joint in joints)
