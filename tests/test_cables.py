from dataclasses import fields
from itertools import combinations, product

import bpy
import numpy as np
import pytest

from door_robot_arm.arm.build import build
from door_robot_arm.design import PROPORTION_RANGE, Design, Dimensions
from door_robot_arm.fit.proxies import spheres
from door_robot_arm.kinematics.skeleton import LIMITS, REST, Track
from door_robot_arm.mesh.data import Finish
from door_robot_arm.parts.arm import build_model
from tests.model_shapes import crossing, posed, tree

JOINTS_OF = {"cable_bundle": ("yaw",), "cable_thick": ("shoulder",), "cable_thin": ("elbow", "roll")}
HOLDERS = {
    "cable_bundle": ("carriage", "turret"),
    "cable_thick": ("turret", "lower_arm"),
    "cable_thin": ("lower_arm", "forearm"),
}


def proportioned(lengths, drums):
    shares = {"lower_arm": lengths, "forearm": lengths, "tool": lengths}
    return Dimensions(**{each.name: each.default * shares.get(each.name, drums) for each in fields(Dimensions)})


DESIGNS = {
    "default": Design(),
    "stocky": Design(0.3, proportioned(*PROPORTION_RANGE), "MEDIUM"),
    "lanky": Design(2.0, proportioned(*PROPORTION_RANGE[::-1]), "MEDIUM"),
}


@pytest.fixture(scope="module", params=DESIGNS)
def model(request):
    design = DESIGNS[request.param]
    return build_model(design, Track().scaled(design.size))


def cables(model):
    return [part for part in model.parts if part.role == "cable"]


def strands(mesh):
    """For each cable in a mesh, its points' indices as (rings, sides)."""
    quads = mesh.quads[mesh.finish == Finish.RUBBER]
    sides = quads[0, 3] - quads[0, 0]
    bands = quads[:, 0].reshape(-1, sides)
    runs = np.split(bands, np.flatnonzero(np.diff(bands[:, 0]) != sides) + 1)
    return [np.vstack([run, run[-1] + sides]) for run in runs]


def sweep(joints, steps):
    for values in product(*(np.linspace(*LIMITS[joint], steps) for joint in joints)):
        yield REST | dict(zip(joints, values, strict=True))


def random_poses(count):
    """Two joints in three stand at a limit."""
    random = np.random.default_rng(3)
    for _ in range(count):
        pose = {
            joint: np.clip(random.uniform(-1, 2), 0, 1) * (high - low) + low for joint, (low, high) in LIMITS.items()
        }
        pose["shoulder"] = np.clip(pose["shoulder"], *np.subtract(LIMITS["crank"], pose["elbow"]))
        yield REST | pose


def test_there_is_a_bundle_and_two_pairs_within_budget(model):
    assert {part.key: len(strands(part.meshes[0])) for part in cables(model)} == dict(
        zip(JOINTS_OF, (3, 2, 2), strict=True)
    )
    assert sum(2 * len(part.meshes[0].quads) for part in cables(model)) < 13_000
    for part in cables(model):
        for mesh, weights in zip(part.meshes, part.skin.weights, strict=True):
            assert weights.shape == (len(mesh.points), len(part.skin.bones))
            assert weights.sum(1) == pytest.approx(1)
            assert weights.min() >= 0
            assert (weights > 0).sum(1).max() <= 4


def test_cables_keep_their_length_and_section_and_never_kink(model):
    for part in cables(model):
        at_rest = part.meshes[0].points
        for pose in sweep(JOINTS_OF[part.key], 21 if len(JOINTS_OF[part.key]) == 1 else 7):
            points = posed(model, part, pose)
            for strand in strands(part.meshes[0]):
                line, rest_line = points[strand].mean(1), at_rest[strand].mean(1)
                steps, rest_steps = (np.linalg.norm(np.diff(each, axis=0), axis=1) for each in (line, rest_line))
                assert steps.sum() / rest_steps.sum() == pytest.approx(1, abs=0.05), (part.key, pose)
                assert steps / rest_steps == pytest.approx(1, abs=0.45), (part.key, pose)
                radius = np.linalg.norm(at_rest[strand[0, 0]] - rest_line[0])
                headings = np.diff(line, axis=0) / steps[:, None]
                bends = np.linalg.norm(np.diff(headings, axis=0), axis=1) / ((steps[1:] + steps[:-1]) / 2)
                assert 1 / bends.max() > 2 * radius, (part.key, pose)
                spokes = np.linalg.norm(np.cross(points[strand[1:]] - line[1:, None], headings[:, None]), axis=2)
                assert spokes / radius == pytest.approx(1, abs=0.4), (part.key, pose)


def test_ends_are_deep_in_their_glands_and_move_with_them(model):
    links = {part.key: part for part in model.parts}
    for part in cables(model):
        for end, link in zip((0, -1), HOLDERS[part.key], strict=True):
            body = tree(model, links[link], REST)
            for mesh, weights in zip(part.meshes, part.skin.weights, strict=True):
                for strand in strands(mesh):
                    assert weights[strand[end], part.skin.bones.index(link)] == pytest.approx(1)
            for strand in strands(part.meshes[0]):
                ring = part.meshes[0].points[strand[end]]
                radius = np.linalg.norm(ring[0] - ring.mean(0))
                outward = part.meshes[0].points[strand[1 if end == 0 else -2]].mean(0) - ring.mean(0)
                inside = ring.mean(0) + outward / np.linalg.norm(outward) * radius / 2
                for spoke in ring - ring.mean(0):
                    assert body.ray_cast(inside, spoke, 6 * radius)[0], (part.key, link)


def test_cables_touch_neither_each_other_nor_themselves(model):
    folded = [REST | {"shoulder": lean, "elbow": LIMITS["elbow"][1], "roll": 0.7} for lean in (0.2, 0.6, 1.0)]
    for pose in (*folded, *random_poses(10)):
        for one, other in combinations([tree(model, part, pose) for part in cables(model)], 2):
            assert not one.overlap(other)
        for part in cables(model):
            points, found = posed(model, part, pose), strands(part.meshes[0])
            radius = np.linalg.norm(points[found[0][0, 0]] - points[found[0][0]].mean(0))
            lines = [points[strand].mean(1) for strand in found]
            along = np.cumsum(np.linalg.norm(np.diff(lines[0], axis=0, prepend=lines[0][:1]), axis=1))
            far_along = np.abs(along - along[:, None]) > 10 * radius
            for one, other in product(lines, repeat=2):
                assert np.linalg.norm(one - other[:, None], axis=2)[far_along].min() > 2.5 * radius, (part.key, pose)
            for one, other in combinations(found, 2):
                faces = [np.flatnonzero(np.isin(part.meshes[0].quads[:, 0], strand)) for strand in (one, other)]
                first, second = (tree(model, part, pose, faces=each) for each in faces)
                assert not first.overlap(second), (part.key, pose)


def test_a_cable_enters_a_link_only_where_that_link_holds_it(model):
    """The tool is left out: with the arm folded it can reach anything, and Check looks for that."""
    links = [part for part in model.parts if part.frame and not part.version and part.key not in ("wrist", "flange")]
    crossings = {}
    for pose in (REST, *random_poses(22)):
        for part in cables(model):
            for link in links:
                for face in crossing(model, part, link, pose):
                    bone = link.frame in part.skin.bones and part.skin.bones.index(link.frame)
                    if bone is False or part.skin.weights[0][part.meshes[0].quads[face], bone].max() < 0.999:
                        where = part.meshes[0].points[part.meshes[0].quads[face, 0]].round(2).tolist()
                        crossings[part.key, link.key] = (
                            where,
                            {j: round(np.degrees(pose[j])) for j in JOINTS_OF[part.key]},
                        )
    assert not crossings


def test_the_rig_bends_the_cables_as_the_formulas_say():
    design = Design(0.5, detail="LOW")
    arm, model = build(design), build_model(design, Track().scaled(0.5))
    for pose in random_poses(4):
        for joint in ("yaw", "shoulder", "elbow", "roll"):
            arm.set_control(joint, float(pose[joint]))
        graph = bpy.context.evaluated_depsgraph_get()
        for part in cables(model):
            found = np.array([vertex.co for vertex in arm.keyed()[part.key].evaluated_get(graph).data.vertices])
            assert found == pytest.approx(posed(model, part, pose), abs=2e-5)


@pytest.mark.parametrize("seed", range(4))
def test_the_fit_sees_the_cables_where_they_are(seed):
    random, model = np.random.default_rng(seed), build_model(Design(), Track())
    pose = REST | {joint: random.uniform(*LIMITS[joint]) for joint in ("yaw", "shoulder", "elbow", "roll")}
    shape = spheres(Dimensions(), "fine")
    for part in cables(model)[1:]:
        gaps = np.linalg.norm(posed(model, part, pose)[::7, None] - shape.posed(pose), axis=-1) - shape.radii
        assert gaps.min(axis=1).max() < 0.12, part.key
