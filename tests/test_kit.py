"""The modelling kit, against shapes whose areas, volumes and normals are known."""

from collections import Counter

import numpy as np
import pytest

from door_robot_arm.kinematics.frames import Z
from door_robot_arm.mesh.casting import casting, smooth
from door_robot_arm.mesh.data import BLACK, PAINT, STEEL
from door_robot_arm.mesh.detail import COARSE, FINEST
from door_robot_arm.mesh.faces import Cut, face
from door_robot_arm.mesh.laying import Surface
from door_robot_arm.mesh.loft import sweep
from door_robot_arm.mesh.outlines import belt, circle, divided, path, rectangle, slot, spaced
from door_robot_arm.mesh.sheets import INK, marking, perforated, wrapped
from door_robot_arm.mesh.solids import block, cushion, lathe, opening, plate, pocket, slab
from door_robot_arm.mesh.vectors import lifted

D = FINEST


def facing(mesh):
    """Twice the area of each quad's two triangles, as vectors."""
    a, b, c, d = mesh.points[mesh.quads].swapaxes(0, 1)
    return np.stack([np.cross(b - a, c - a), np.cross(c - a, d - a)])


def volume(mesh):
    return np.einsum("tfi,fi->", facing(mesh), mesh.points[mesh.quads[:, 0]]) / 6


def enclosed(outline):
    return (outline.conj() * np.roll(outline, -1, -1)).imag.sum() / 2


def is_closed(mesh):
    quads = mesh.welded().quads
    edges = Counter(zip(quads.ravel().tolist(), np.roll(quads, -1, 1).ravel().tolist(), strict=True))
    return all(count == 1 and edges[b, a] == 1 for (a, b), count in edges.items())


def chart_area(mesh):
    return enclosed(mesh.uv[..., 0] + 1j * mesh.uv[..., 1])


def ball(radius):
    turns = np.linspace(-np.pi / 2, np.pi / 2, 25)[1:-1]
    return lathe(D, PAINT, *zip(radius * np.cos(turns), radius * np.sin(turns), strict=True))


@pytest.mark.parametrize("seed", range(25))
def test_a_face_with_random_holes_is_covered_once_by_quads(seed):
    random = np.random.default_rng(seed)
    outline = spaced(2 * random.integers(6, 20), 1)
    outline *= random.uniform(0.85, 1.3, len(outline))
    places = random.choice([x + 1j * y for x in (-0.4, 0, 0.4) for y in (-0.4, 0, 0.4)], random.integers(9), False)
    holes = [spaced(2 * random.integers(2, 9), random.uniform(0.02, 0.17), random.random()) + at for at in places]
    areas = facing(face(outline, PAINT, *(Cut(hole[None]) for hole in holes)))[..., 2] / 2
    assert areas.min() > 0
    assert areas.sum() == pytest.approx(enclosed(outline) - sum(map(enclosed, holes)))


@pytest.mark.parametrize("place", [0.5, 3])
def test_a_hole_across_or_outside_the_edge_is_refused(place):
    with pytest.raises(ValueError, match=r"cross|outside"):
        face(rectangle(D, 1, 1), PAINT, Cut(circle(D, 0.1)[None] + place))


SOLIDS = {
    "lathe": (lambda: lathe(D, PAINT, (0, 0), (0.3, 0, 0.002), (0.3, 1, 0.002), (0, 1)), np.pi * 0.09),
    "pierced plate": (
        lambda: plate(D, rectangle(D, 1, 0.5), PAINT, 0.1, 0, opening(D, slot(D, 0.5, 0.2), PAINT, 0.1, 0.002)),
        0.2 * (0.5 - 0.06 - np.pi * 0.01),
    ),
    "pocketed slab": (
        lambda: slab(
            D, rectangle(D, 1, 1), PAINT, (0, 0), (0, 1), pocket(D, rectangle(D, 0.5, 0.5), BLACK, (0, 0), (0, -0.4))
        ),
        0.9,
    ),
    "chamfered block": (lambda: block(D, rectangle(D, 1, 1), 0.005, PAINT, (0, 0), (-0.05, 0.5)), 0.5 * 2.71 / 3),
    "cushion": (lambda: cushion(D, circle(D, 0.5), 0.1, PAINT, (0, 0), (0, 0.2, 0.004)), np.pi * 0.05),
}


@pytest.mark.parametrize("name", SOLIDS)
def test_solids_are_closed_and_true_to_size(name):
    make, expected = SOLIDS[name]
    for mesh in (make(), make().mirrored(), make().on_left(2), make().at((1, 2, 3), (1, 1, 0))):
        assert is_closed(mesh)
        assert volume(mesh) == pytest.approx(expected, rel=0.005)
        assert np.einsum("tfi,fi->tf", facing(mesh), mesh.normals.mean(1)).min() > 0
        assert chart_area(mesh) == pytest.approx(np.linalg.norm(facing(mesh), axis=2).sum() / 2, rel=0.05)


def test_a_bevel_leaves_flat_faces_flat_and_has_no_hard_edge():
    mesh = slab(D, rectangle(D, 1, 1, 0.01), PAINT, (0, 0, 0.004), (0, 1, 0.004)).welded()
    square = facing(mesh).sum(0)
    large = np.linalg.norm(square, axis=1) > 0.5
    assert mesh.normals[large] == pytest.approx(np.repeat(np.sign(square[large].round(6))[:, None], 4, 1), abs=1e-3)
    shared = np.empty_like(mesh.points)
    shared[mesh.quads] = mesh.normals
    assert np.einsum("fci,fci->fc", shared[mesh.quads], mesh.normals).min() > 0.999


@pytest.mark.parametrize("radius", [0.02, 0.1, 0.45, 2])
@pytest.mark.parametrize("detail", [FINEST, COARSE])
def test_circles_keep_near_their_tolerance(detail, radius):
    assert radius * (1 - np.cos(np.pi / detail.sides(radius))) < 1.6 * detail.tolerance


def test_normals_follow_a_warp():
    axes = np.array([1, 2, 0.5])
    mesh = ball(0.5).warped(lambda points: points * axes)
    exact = (mesh.points / axes**2)[mesh.quads]
    assert np.einsum("fci,fci->fc", mesh.normals, exact / np.linalg.norm(exact, axis=2, keepdims=True)).min() > 0.995


def test_a_belt_is_as_long_as_the_textbook_says():
    outline = belt(D, (0, 0, 0.27), (0.7, 0, 0.09))
    assert np.abs(np.roll(outline, 1) - outline).sum() == pytest.approx(1.4 + np.pi * 0.36 + 0.18**2 / 0.7, rel=0.002)


def test_a_swept_tube_keeps_its_radius():
    line = lifted(path(D, (0, 0), (0, 1, 0.2), (1, 1)), 0)
    rings = sweep(circle(D, 0.03), line, STEEL).points.reshape(len(line), -1, 3)
    assert np.linalg.norm(rings - line[:, None], axis=2) == pytest.approx(0.03)


def test_radial_and_linear_arrays():
    cube = slab(D, rectangle(D, 0.1, 0.1), PAINT, (0, -0.05), (0, 0.05))
    ring, row = cube.moved(1).around(6), cube.repeated([0, 1j, 2j])
    assert ring.points.reshape(6, -1, 3).mean(1) == pytest.approx(lifted(spaced(6, 1), 0))
    assert volume(row) == pytest.approx(0.003)
    assert len(set(row.island)) == 3 * len(set(cube.island))


def test_perforations_are_real_holes_on_the_drum():
    mesh = wrapped(perforated(D, 10, 3, 0.05 + 0.04j, 0.015, PAINT), 0.4)
    radii = np.hypot(*mesh.points[:, :2].T)
    assert (radii.min(), radii.max()) == pytest.approx((0.385, 0.4))
    assert chart_area(mesh) == pytest.approx(30 * (0.002 - enclosed(spaced(10, 0.012))))


def test_a_marking_lies_just_above_a_curved_surface():
    mark, surface = marking(divided(rectangle(D, 0.2, 0.02), 0.02), BLACK), Surface(ball(0.5))
    laid = surface.lay(mark, (2, 0, 0.1), (1, 0, 0))
    assert np.linalg.norm(laid.points[mark.points[:, 2] > 0], axis=1) == pytest.approx(0.5 + INK, abs=INK * 1.5)
    with pytest.raises(ValueError, match="overhangs"):
        surface.lay(mark, (0.5, 0, 2), Z)


def test_a_casting_passes_through_its_stations_and_its_seam_is_a_groove():
    mesh = casting(
        D, [(0, 0.1, -0.1, 0.1, 0.05), (0.5, 0.2, -0.1, 0.3, 0.1), (1, 0.2, -0.1, 0.3, 0.1)], PAINT, 0.02, [0.8]
    )
    assert (*mesh.points.min(0), *mesh.points.max(0)) == pytest.approx((0, -0.2, -0.1, 1, 0.2, 0.3))
    groove = mesh.points[mesh.quads[mesh.finish == BLACK]]
    assert np.abs(groove[..., 0] - 0.8).max() < 0.004
    assert groove[..., 2].max() < 0.3


@pytest.mark.parametrize("seed", range(5))
def test_the_smooth_curve_never_overshoots(seed):
    random = np.random.default_rng(seed)
    knots, values = random.uniform(0.1, 1, 6).cumsum(), random.normal(size=(6, 1))
    assert smooth(knots, values, knots) == pytest.approx(values)
    for i in range(5):
        steps = np.diff(smooth(knots, values, np.linspace(*knots[i : i + 2], 30))[:, 0])
        assert (steps * (values[i + 1] - values[i]) >= -1e-12).all()
