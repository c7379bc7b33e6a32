"""The rules for a game asset, on the real meshes of the arm and the hoist."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from door_robot_arm.design import DETAILS, Design
from door_robot_arm.hoist_design import HoistDesign
from door_robot_arm.kinematics.skeleton import OWN_RAIL, REST
from door_robot_arm.mesh.atlas import GUTTER, TEXELS
from door_robot_arm.mesh.data import PAINT, join
from door_robot_arm.mesh.detail import FINEST
from door_robot_arm.mesh.hulls import hulls
from door_robot_arm.mesh.outlines import rectangle
from door_robot_arm.mesh.solids import lathe, slab
from door_robot_arm.parts.arm import build_model
from door_robot_arm.parts.hoist.model import build_models
from tests import mesh_quality as quality

HALF_LOWERED = {"slew": 0.0, "boom": 0.2, "shoulder": 0.9, "elbow": 1.6, "wrist": 0.9, "latch": 0.0}


@cache
def built(kind, detail="HIGH"):
    if kind == "arm":
        return build_model(Design(detail=detail), OWN_RAIL)
    return build_models(HoistDesign(detail=detail, props=True), 2.57).whole


@pytest.fixture(params=["arm", "hoist"])
def kind(request):
    return request.param


def triangles(kind, detail, version):
    """At each level. The hoist has its three booms, and no props."""
    copies = {"guide": 0, "hoist_hub": 1}
    parts = [part for part in built(kind, detail).parts if part.version in (None, version) and part.key != "tender"]
    counts = [copies.get(part.role, 1 if kind == "arm" else 3) + (part.key == "mount") for part in parts]
    return np.array(counts) @ [[2 * len(mesh.quads) for mesh in part.meshes] for part in parts]


@pytest.mark.parametrize("detail", DETAILS)
def test_triangle_budgets(kind, detail):
    for version in "AB":
        full, first, second = triangles(kind, detail, version)
        assert 60_000 <= full <= 150_000
        assert 0.28 < first / full < 0.42
        assert 0.07 < second / full < (0.16 if detail == "HIGH" else 0.25)


@pytest.mark.parametrize("detail", DETAILS)
def test_every_face_is_a_sound_quad(kind, detail):
    spoilt = {}
    for part in built(kind, detail).parts:
        for level, mesh in enumerate(part.meshes):
            assert len(mesh.quads) and (np.diff(np.sort(mesh.quads), axis=1) > 0).all(), (part.key, level)
            assert np.abs(np.linalg.norm(mesh.normals, axis=2) - 1).max() < 1e-6, (part.key, level)
            spoilt |= quality.spoilt_faces(part, level)
    assert not spoilt


@pytest.mark.parametrize(("kind", "version"), [("arm", "A"), ("arm", "B"), ("hoist", None)])
def test_no_back_face_shows_and_no_faces_fight_for_depth(kind, version):
    """A fixture's open back lies on the door. A few rays get in along the running gaps, where no eye can."""
    model = built(kind)
    parts = [part for part in model.parts if part.version in (None, version)]
    seen = quality.Assembled(model, parts, REST if kind == "arm" else HALF_LOWERED)
    backs = {key: found for key, found in seen.named(seen.backs_in_sight(20_000)).items() if "fixture" not in key[0]}
    assert sum(count for count, _ in backs.values()) <= 10, backs
    assert not seen.named(seen.fighting(5e-5))


def test_texel_density_is_even_in_both_maps(kind):
    meshes = [part.meshes[0] for part in built(kind).parts if part.role != "guide"]
    for maps in ([mesh.uv for mesh in meshes], [mesh.atlas for mesh in meshes]):
        assert quality.density_spread(meshes, maps) == pytest.approx((1, 1), abs=0.15)


def test_the_atlas_is_well_filled_and_padded_and_has_no_overlaps(kind):
    meshes = [part.meshes[0] for part in built(kind).parts]
    atlas, chart = np.concatenate([mesh.atlas for mesh in meshes]), join(*meshes).island
    assert atlas.min() > 0 and atlas.max() < 1
    assert quality.map_areas(atlas).sum() > 0.6
    texels, faces, _ = quality.texel_owners(atlas, TEXELS)
    assert np.bincount(texels).max() == 1
    image = np.full((TEXELS, TEXELS), -1)
    image.flat[texels] = chart[faces]
    for step in range(1, GUTTER + 1):
        for near, far in ((image[step:], image[:-step]), (image[:, step:], image[:, :-step])):
            assert not ((near != far) & (near >= 0) & (far >= 0)).any()


def test_a_long_rail_leaves_the_arm_its_texels():
    def arm_share(length):
        parts = build_model(Design(), replace(OWN_RAIL, length=length)).parts
        return sum(quality.map_areas(part.meshes[0].atlas).sum() for part in parts if part.role != "guide")

    assert arm_share(40.0) > 0.85 * arm_share(4.0) > 0.5


def test_lower_levels_lie_where_the_full_mesh_does_in_the_atlas(kind):
    """So that one bake serves them all."""
    side, near, whole = TEXELS // 2, np.zeros(2), np.zeros(2)
    for part in built(kind).parts:
        places = np.full((side * side, 3), np.inf, np.float32)
        texels, points = quality.texel_places(part.meshes[0], side)
        places[texels] = points
        for level, mesh in enumerate(part.meshes[1:]):
            texels, points = quality.texel_places(mesh, side)
            near[level] += (np.linalg.norm(places[texels] - points, axis=1) < (0.03 if kind == "arm" else 0.06)).sum()
            whole[level] += len(texels)
    assert (near / whole > (0.95, 0.85)).all(), near / whole


def test_hulls_are_few_closed_convex_and_follow_their_part(kind):
    for part in built(kind).parts:
        assert (0 < len(part.hulls) <= 8) != bool(part.skin), part.key
        points = part.meshes[0].points
        for hull in part.hulls:
            edges = {tuple(edge) for edge in hull.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).tolist()}
            assert len(hull.points) <= 64
            assert len(edges) == 3 * len(hull.triangles) and edges == {(b, a) for a, b in edges}
            assert quality.outside(hull, hull.points).max() < 1e-3 * np.ptp(hull.points, axis=0).max()
        if part.hulls:
            beyond = np.min([quality.outside(hull, points) for hull in part.hulls], axis=0)
            assert beyond.max() < max(0.04 * np.ptp(points, axis=0).max(), 0.015), part.key


def test_hulls_leave_the_hollow_of_a_fork_free_and_keep_a_wheel_whole():
    tine = slab(FINEST, rectangle(FINEST, 1, 0.1), PAINT, (0, 0), (0, 0.2))
    fork = join(tine.moved(y=0.45).paired(), tine.turned((0, 0, 1), np.pi / 2).moved(-0.45))
    found = hulls(fork)
    assert all(quality.outside(hull, np.array([[0.1, 0, 0.1]])) > 0.2 for hull in found)
    assert sum(map(quality.volume, found)) == pytest.approx(0.056, rel=0.35)
    (wheel,) = hulls(lathe(FINEST, PAINT, (0, 0), (0.5, 0), (0.5, 0.2), (0, 0.2)))
    assert quality.volume(wheel) == pytest.approx(np.pi * 0.25 * 0.2, rel=0.04)
