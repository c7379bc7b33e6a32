import json
from itertools import combinations
from pathlib import Path

import bpy
import numpy as np
import pytest

from door_robot_arm import api
from door_robot_arm.check.run import check_steps
from door_robot_arm.errors import BadInput
from door_robot_arm.hoist.build import build
from door_robot_arm.hoist.controls import booms, go_to, hang, key_cycle
from door_robot_arm.hoist_design import LATCH, LOWERED, REACH, RIGS, SADDLE_DROP, SLEW, HoistDesign, HoistDimensions
from door_robot_arm.kinematics.frames import Frame, Z, transform
from door_robot_arm.kinematics.hoist import solve
from door_robot_arm.kinematics.hoist_range import reach_range
from door_robot_arm.parts.hoist.model import build_models
from door_robot_arm.parts.model import Model, Part
from door_robot_arm.progress import finish
from door_robot_arm.scene.removal import remove
from tests import scenery
from tests.hoist_geometry import joints
from tests.model_shapes import crossing, placed, posed, tree
from tests.product import blender, inventory
from tests.scenery import animate, box

SIZE = HoistDimensions()


def small(**settings):
    return HoistDesign(**{"detail": "LOW", "booms": 2} | settings)


def place(hoist, key):
    bpy.context.view_layer.update()
    return np.array(hoist.keyed()[key].matrix_world.translation)


def test_both_rigs_follow_the_circles_in_any_order_without_the_add_on(tmp_path):
    for rig in RIGS:
        hoist = build(small(rig=rig), location=(4, -7, 9))
        hoist.root.rotation_euler = (0.1, 0.2, 0.3)
        hoist.set_control(SLEW, 2.0)
    handles = [0, 1e-4, 0.01, 1, 4, 5.2999, 5.3, 5.3001, 5.31, 7, 8.7, 8.75, 9.3]
    asked = np.random.default_rng(0).permutation([(y, r) for y in handles for r in (0, 1, 2.34, 2.57)])
    (job := tmp_path / "job.json").write_text(json.dumps(asked.tolist()))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "hoist.blend"), copy=True)
    script = Path(__file__).with_name("play_hoist.py")
    result = blender(
        "-b", "--factory-startup", "-Y", tmp_path / "hoist.blend", "--python-exit-code", 1, "-P", script, "--", job
    )
    assert result.code == 0, result
    assert "cycle" not in (result.out + result.err).lower()
    seen = json.loads(job.read_text())
    assert len(seen["drivers"]) > 20 and all(seen["drivers"])
    assert len(seen["poses"]) == len(RIGS)
    for poses in np.array(seen["poses"]):
        assert poses[:, 1:, :3, 3] == pytest.approx(np.array([joints(SIZE, *each) for each in asked]), abs=5e-5)
        assert np.abs(poses[:, 3, :3, :3] - np.eye(3)).max() < np.radians(0.005)


@pytest.mark.parametrize("rig", RIGS)
def test_each_rig_keeps_its_values_where_it_should(rig):
    hoist = build(small(rig=rig, booms=3))
    assert api.design_of(hoist) == small(rig=rig, booms=3)
    assert [hoist.keyed()[f"boom{number}_boom"].parent for number in (1, 2, 3)] == booms(hoist)
    for number, root in enumerate(booms(hoist)):
        angle = number * 2 * np.pi / 3
        assert root.matrix_world.col[0][:3] == pytest.approx((np.cos(angle), np.sin(angle), 0), abs=1e-6)
    drivers = [curve for obj in hoist.objects() if obj.animation_data for curve in obj.animation_data.drivers]
    reads = [(var.type, var.targets[0]) for curve in drivers for var in curve.driver.variables]
    stages = [(kind, target) for kind, target in reads if target.data_path[2:-2] not in (LOWERED, REACH, LATCH, SLEW)]
    assert stages
    for kind, target in stages:
        if rig == "objects":
            assert (kind, target.id.type, target.transform_type) == ("TRANSFORMS", "EMPTY", "LOC_X")
        else:
            assert kind == "SINGLE_PROP" and target.data_path.startswith('pose.bones["boom"]["')
    assert any(obj.type == "ARMATURE" for obj in hoist.objects()) == (rig == "armature")
    assert len({hoist.keyed()[f"boom{number}_head"].data for number in (1, 2, 3)}) == 1


def test_the_sliders_stop_at_the_valid_range_and_so_does_the_rig():
    hoist = build(small())
    root = booms(hoist)[0]
    ends = {name: [root.id_properties_ui(name).as_dict()[end] for end in ("min", "max")] for name in (LOWERED, REACH)}
    assert ends == {LOWERED: [0, 9.3], REACH: [0, 2.57]}
    root[LOWERED], root[REACH] = 40.0, 9.0
    root.update_tag()
    assert place(hoist, "boom1_head") == pytest.approx(joints(SIZE, 9.3, 2.57)[2], abs=1e-4)


def test_the_stops_move_one_boom_or_all():
    hoist = build(small())
    go_to(hoist, "BOARD")
    go_to(hoist, "POOL", 1)
    assert place(hoist, "boom1_head") == pytest.approx((3.66, 0, -4.36), abs=1e-4)
    assert place(hoist, "boom2_head") == pytest.approx((-3.66, 0, -8.36), abs=1e-4)
    with pytest.raises(BadInput, match="no boom 3"):
        go_to(hoist, "POOL", 2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"booms": 7}, "between 1 and 6"),
        ({"reach": 2.6}, "reach between 0 and 2.57"),
        ({"rig": "bones"}, "objects, armature"),
    ],
)
def test_a_refusal_leaves_nothing_behind(settings, message):
    before = inventory()
    with pytest.raises(BadInput, match=message):
        build(small(**settings))
    assert inventory() == before


@pytest.mark.parametrize("rig", RIGS)
def test_a_keyed_cycle_passes_the_check_and_removal_leaves_nothing(rig):
    before, scene = inventory(), bpy.context.scene
    scene.frame_end = 26
    hoist = build(small(rig=rig, props=True))
    key_cycle(hoist, scene)
    heights = []
    for frame in (1, 7, 13, 26):
        scene.frame_set(frame)
        heights.append(place(hoist, "boom1_head")[2])
    assert heights == pytest.approx([0.94, -4.36, -8.36, 0.94], abs=1e-4)
    with pytest.raises(BadInput, match="has keys already"):
        key_cycle(hoist, scene)
    assert not finish(check_steps([hoist])).errors
    remove(hoist)
    assert inventory() == before


@pytest.mark.parametrize("rig", RIGS)
def test_an_object_hangs_under_the_saddle_with_its_own_channels_untouched(rig):
    hoist = build(small(rig=rig), location=(1, 2, 3))
    crate, lid = box("Crate", (9, 9, 0), (10, 11, 1)), box("Lid", (9, 9, 1), (10, 11, 1.25))
    lid.parent, crate.rotation_euler.z, crate.scale.x = crate, 0.4, 1.5
    channels = crate.matrix_basis.copy()
    hang(hoist, crate, 1)
    assert crate.matrix_basis == channels
    go_to(hoist, "POOL")
    wrist = place(hoist, "boom2_head")
    points = np.array([lid.matrix_world @ vertex.co for vertex in lid.data.vertices])
    assert points.mean(0)[:2] == pytest.approx(wrist[:2], abs=1e-4)
    assert wrist[2] - points[:, 2].max() == pytest.approx(SADDLE_DROP, abs=0.002)
    stood = np.array(crate.matrix_world)
    remove(hoist)
    bpy.context.view_layer.update()
    assert np.array(crate.matrix_world) == pytest.approx(stood, abs=1e-4)


def test_what_cannot_hang_is_refused_and_left_as_it_was():
    hoist = build(small(props=True))
    first, second, mover, ship = (box(name, (0, 0, 0), (1, 1, 1)) for name in ("First", "Second", "Mover", "Ship"))
    animate(mover, "location", {1: (0, 0, 0), 9: (1, 0, 0)})
    hoist.root.parent = ship
    for obj, boom, message in ((first, 0, "tender"), (mover, 1, "keys"), (ship, 1, "carries the hoist")):
        with pytest.raises(BadInput, match=message):
            hang(hoist, obj, boom)
        assert obj.parent is None
    with pytest.raises(BadInput, match="of your own"):
        hang(hoist, hoist.keyed()["boom1_saddle"], 1)
    hang(hoist, first, 1)
    with pytest.raises(BadInput, match="already carries 'First'"):
        hang(hoist, second, 1)


def whole(design):
    """The hub, the first boom, and its neighbour, whose keys and joints end in a dash."""
    models = build_models(design, reach_range(design.dimensions, design.reach)[1])

    def its_own(frame):
        def turn(pose):
            return frame.turn({joint.rstrip("-"): angle for joint, angle in pose.items() if joint.endswith("-")})

        return Frame(f"{frame.key}-", f"{frame.parent or 'next'}-", frame.origin, frame.axis, turn)

    frames = (Frame("next-", axis=Z, turn=lambda _: 2 * np.pi / design.booms), *map(its_own, models.boom.frames))
    parts = (Part(f"{part.key}-", part.role, f"{part.frame}-", part.meshes) for part in models.boom.parts)
    return Model(models.whole.frames + frames, (*models.whole.parts, *parts))


DESIGNS = {
    "default": HoistDesign(booms=6, props=True),
    "short": HoistDesign(HoistDimensions(1.5, 0.6, 4.5, 0.83, 1.8, 3.0, 5.2), 6, 0.5, detail="LOW", props=True),
    "long": HoistDesign(HoistDimensions(2.5, 1.5, 10.0, 0.95, 6.0, 9.0, 17.0), 5, 2.0, detail="LOW", props=True),
}


@pytest.mark.parametrize("name", DESIGNS)
def test_nothing_passes_through_anything_over_the_whole_range(name):
    design, random = DESIGNS[name], np.random.default_rng(1)
    model, size = whole(design), design.dimensions
    reaches = reach_range(size, design.reach)
    handles = [0, 0.1, 0.5, size.board / 2, size.board, (size.board + size.pool) / 2, size.pool - 0.5, size.pool]
    pairs = [
        (a, b) for a, b in combinations(model.parts[::-1], 2) if a.frame != b.frame or a.key in ("saddle", "tender")
    ]
    pairs = [
        (a, b)
        for a, b in pairs
        if not b.key.endswith("-") and (b.frame not in (None, "hub") or not a.key.endswith("-"))
    ]
    seen, crossed = set(), {}
    for number, (lowered, reach) in enumerate((y, r) for y in handles for r in reaches):
        beside = solve(size, lowered if number % 2 else random.uniform(0, size.pool), reach)._asdict()
        pose = solve(size, lowered, reach)._asdict() | {f"{joint}-": angle for joint, angle in beside.items()}
        pose = {joint: float(angle) for joint, angle in pose.items()} | {
            "slew": 0,
            "latch": number % 5 / 4,
            "latch-": 0,
        }
        places = placed(model, pose)
        for a, b in pairs:
            stance = (
                a.key,
                b.key,
                (np.linalg.inv(places[b.frame]) @ places[a.frame]).round(5).astype(np.float32).tobytes(),
            )
            if stance not in seen and len(faces := crossing(model, a, b, pose)):
                crossed[a.key, b.key] = lowered, reach, set(a.meshes[0].piece[faces])
            seen.add(stance)
    assert not crossed


def test_the_ram_stays_in_its_barrel_and_the_latch_lets_go():
    model = build_models(small(), 2.57).whole
    parts = {part.key: part for part in model.parts}
    rest = dict.fromkeys(("slew", "boom", "shoulder", "elbow", "wrist", "latch"), 0.0)
    barrel, rod = (parts[key].meshes[0].points for key in ("ram", "ram_rod"))
    axis = barrel[np.linalg.norm(barrel, axis=1).argmax()]
    for angle in np.radians([0, 30, 75]):
        places = placed(model, rest | {"boom": angle})
        inside = np.linalg.inv(places["ram"]) @ places["ram_rod"]
        assert inside[:3, :3] == pytest.approx(np.eye(3))
        assert (transform(inside, rod) @ axis).min() < axis @ axis - 0.05
    for latch, holds in ((0.0, True), (1.0, False)):
        pose = rest | {"latch": latch}
        bar = placed(model, pose)["head"][:3, 3] - (0, 0, 0.88)
        for key, x in (("jaw_outer", 0.03), ("jaw_inner", -0.03)):
            assert bool(tree(model, parts[key], pose).ray_cast(np.add(bar, (x, 0.15, 0)), (0, 0, -1), 0.05)[0]) == holds


def test_at_pool_the_tender_is_under_the_deck_and_inside_the_well():
    model = build_models(small(props=True), 2.57).whole
    pose = solve(SIZE, SIZE.pool, 0.0)._asdict() | {"slew": 0.0, "latch": 0.0}
    pose = {joint: float(angle) for joint, angle in pose.items()}
    tender, well = (posed(model, part, pose) for key in ("tender", "well") for part in model.parts if part.key == key)
    out = np.hypot(*well[:, :2].T)
    assert well[out > out.max() - 0.1, 2].max() == pytest.approx(-7.5)
    assert tender[:, 2].max() == pytest.approx(-7.5 - 1.3)
    assert np.hypot(*tender[:, :2].T).max() < out.min() - 0.3


@pytest.mark.parametrize("rig", RIGS)
def test_rebuilding_mends_a_hoist_and_keeps_its_keys_and_load(rig):
    scene = bpy.context.scene
    scene.frame_end = 26
    hoist = build(small(rig=rig), location=(3, 0, 9))
    key_cycle(hoist, scene)
    api.hang(hoist, load := scenery.box("Load", (0, 0, 0), (0.5, 0.5, 0.5)))
    scene.frame_set(13)
    names, lowered = {obj.name for obj in bpy.data.objects}, load.matrix_world.translation[:]
    bpy.data.objects.remove(hoist.keyed()["boom1_ram"])
    assert not api.check().passed

    api.rebuild(hoist)

    for frame in (1, 13):
        scene.frame_set(frame)
    assert api.check().passed
    assert {obj.name for obj in bpy.data.objects} == names
    assert load.matrix_world.translation[:] == pytest.approx(lowered, abs=1e-4)
