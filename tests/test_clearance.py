"""The clearance search against brute force, and against cases with a known answer."""

import bmesh
import numpy as np
import pytest
from mathutils import Matrix
from mathutils.bvhtree import BVHTree

from door_robot_arm.clearance.paths import course
from door_robot_arm.clearance.search import Query, closest, curve
from door_robot_arm.clearance.solids import bending, cropped, loose_from, rigid, wraps
from door_robot_arm.clearance.triangles import gap, norm, offset_from
from door_robot_arm.kinematics.frames import rotation, transform
from door_robot_arm.progress import finish

pytestmark = pytest.mark.keep_scene
PRECISION = 1e-4


def made(operation, **settings):
    shape = bmesh.new()
    operation(shape, **settings)
    triangles = [[loop.vert.index for loop in corners] for corners in shape.calc_loop_triangles()]
    return np.array([vertex.co for vertex in shape.verts]), np.array(triangles)


def cuboid(low, high):
    points, triangles = made(bmesh.ops.create_cube, size=1)
    return low + (points + 0.5) * np.subtract(high, low), triangles


def tube(radius):
    return made(bmesh.ops.create_cone, segments=96, radius1=radius, radius2=radius, depth=1, matrix=Matrix())


def poses(angles=0.0, shifts=(0, 0, 0), axis=(0, 0, 1), count=2):
    matrices = np.tile(np.eye(4), (max(count, np.size(angles), np.size(shifts) // 3), 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = rotation(axis, angles), shifts
    return matrices


def moving(shape, matrices):
    return rigid(transform(matrices[0], shape[0]), shape[1], matrices)


def approach(a, b, within=10.0, **settings):
    return finish(closest([Query(a, b, "pair", within, **settings)], PRECISION)).get("pair")


def brute_force(a, b):
    """Of triangles (F, 3, 3)."""
    i, j = np.indices((len(a), len(b))).reshape(2, -1)
    return norm(gap(a[i].T, b[j].T)).min()


def soup(random, count=30):
    points = random.normal(0, 0.4, (count, 1, 3)) + random.normal(0, 1, (count, 3, 3)) * random.uniform(0.01, 0.3)
    return points.reshape(-1, 3), np.arange(3 * count).reshape(-1, 3)


def test_triangle_distances_match_dense_sampling_and_blenders_crossings():
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 3, 3, 300))
    a[:, 2, :20], b[:, 1:, 20:40] = a[:, 1, :20], b[:, :1, 20:40]  # slivers and points
    b[..., 40:60] = a[..., 40:60] + random.normal(size=(3, 1, 20))  # parallel edges
    found = norm(gap(a, b))
    weights = np.array([(i, j, 60 - i - j) for i in range(61) for j in range(61 - i)]).T / 60
    for n in range(300):
        sampled = norm(offset_from(b[..., n, None], a[..., n] @ weights)).min()
        assert sampled - 0.06 <= found[n] <= sampled + 1e-9
        if n >= 60:
            first, second = (BVHTree.FromPolygons(t[..., n].T.tolist(), [(0, 1, 2)]) for t in (a, b))
            assert bool(first.overlap(second)) == (found[n] == 0)
            assert min(second.find_nearest(corner)[3] for corner in a[..., n].T) >= found[n] - 1e-6


@pytest.mark.parametrize("seed", range(12))
def test_least_distance_and_curve_match_brute_force(seed):
    random = np.random.default_rng(seed)
    shapes, count = (soup(random), soup(random)), 9
    tracks = []
    for side in (-1, 1):
        axis = random.normal(size=3)
        shifts = np.cumsum(random.normal(0, 0.12, (count, 3)), axis=0)
        shifts[:, 0] += side * random.uniform(0.7, 1.5)
        tracks.append(poses(np.cumsum(random.normal(0, 0.3, count)), shifts, axis / np.linalg.norm(axis)))
    films = [transform(track, points) for track, (points, _) in zip(tracks, shapes, strict=True)]
    a, b = map(moving, shapes, tracks)
    if seed % 2:
        films[1] += 0.1 * np.sin(3 * films[1][..., ::-1])
        b = bending(films[1], shapes[1][1], PRECISION)
    truth = [brute_force(films[0][t][shapes[0][1]], films[1][t][shapes[1][1]]) for t in range(count)]
    assert approach(a, b, swept=False).distance == pytest.approx(min(truth), abs=PRECISION)
    assert approach(a, b).distance <= min(truth) + PRECISION
    plotted = finish(curve([Query(a, b, 0, 10.0)], PRECISION, np.arange(count)))
    assert plotted == pytest.approx(truth, rel=0.021, abs=2 * PRECISION)


@pytest.mark.parametrize("seed", range(8))
def test_few_samples_of_a_screw_motion_give_what_many_do(seed):
    random = np.random.default_rng(seed)
    (points, triangles), obstacle = soup(random, 12), soup(random, 12)
    far = rigid(obstacle[0] + (0, 3.2 + seed / 8, 0.5), obstacle[1], poses(count=400))
    near = rigid(obstacle[0] + (0, 3.2 + seed / 8, 0.5), obstacle[1], poses(count=4))
    fine, coarse = (
        moving((points + np.array([2, 0, 0]), triangles), poses(3 * t, np.outer(t, (0, 0, 1))))
        for t in (np.linspace(0, 1, 400), np.linspace(0, 1, 4))
    )
    sampled = approach(fine, far, swept=False).distance
    assert sampled - 0.008 <= approach(coarse, near).distance <= sampled + PRECISION


def test_a_sheet_crossed_between_two_samples_is_caught():
    bullet = moving(cuboid((0, 0, 0), (0.001,) * 3), poses(shifts=[(0, 0, 0), (10, 0, 0)]))
    sheet = rigid(np.array([(7.3, -1, -1), (7.3, 1, -1), (7.3, 0, 1)]), np.array([(0, 1, 2)]), poses())
    assert approach(bullet, sheet, 0, swept=False) is None
    found = approach(bullet, sheet, 0)
    assert (found.distance, found.time) == (0, pytest.approx(0.73, abs=1e-3))


def test_a_running_gap_is_clear_until_a_pin_stands_in_it():
    turning = poses(np.linspace(0, 2.5, 40))
    ring = moving(tube(0.402), poses(count=40))
    assert approach(moving(tube(0.4), turning), ring, 0) is None
    pin = moving(cuboid((-0.001, 0.3999, 0), (0.001, 0.41, 0.01)), poses(count=40))
    assert approach(moving(tube(0.4), turning), pin, 0).distance == 0


def test_resting_on_a_floor_is_touching_and_sinking_in_is_crossing():
    floor = moving(cuboid((-2, -2, -1), (2, 2, 0)), poses())
    resting, sunk = (moving(cuboid((0, 0, z), (1, 0.5, 1)), poses()) for z in (0, -0.002))
    assert approach(resting, floor, 0).distance == 0
    assert approach(resting, floor, 0, may_touch=True) is None
    assert approach(sunk, floor, 0, may_touch=True).distance == 0


def test_overhanging_a_bevel_is_only_touching():
    points, triangles = cuboid((-2, -2, -1), (2, 2, 0))
    plinth = moving((points * np.where(points[:, 2:] < 0, (1.3, 1.3, 1), 1), triangles), poses())
    assert approach(moving(cuboid((1.5, 0, 0), (2.2, 0.5, 1)), poses()), plinth, 0, may_touch=True) is None


def test_the_way_back_and_pauses_are_not_searched_again():
    out = np.outer([0, 0, 1, 2, 3, 3, 3, 2, 1, 0, -1], (1, 0, 0))
    taken = course(moving(cuboid((0, 0, 0), (1, 1, 1)), poses(shifts=out)), 1e-5)
    assert out[taken.times, 0].tolist() == [0, 1, 2, 3, 0, -1]
    assert taken.joined.tolist() == [True, True, True, False, True, False]
    assert (out[taken.times[taken.twins]] == out).all()


def test_only_the_held_end_of_a_cable_is_left_out():
    points, triangles = made(bmesh.ops.create_grid, x_segments=20, y_segments=1, size=1)
    bent = points + np.outer(np.maximum(points[:, 0], 0), (0, 0, 1))
    (holder,) = moving(cuboid((-1, -1, -1), (0, 1, 1)), poses())
    loose = loose_from(bending(np.array([points, bent]), triangles, PRECISION), holder, 0.01)
    reach = np.concatenate([piece.placed(0)[piece.triangles][..., 0].ravel() for piece in loose])
    assert (reach.min(), reach.max()) == pytest.approx((0.1, 1), abs=1e-5)


def test_inside_and_outside():
    room, inner, outer = (moving(cuboid((x,) * 3, (x + s,) * 3), poses()) for x, s in ((0, 3), (1, 1), (4, 1)))
    assert (wraps(room, inner), wraps(room, outer)) == pytest.approx((1, 0), abs=1e-9)


def test_cropping_keeps_a_triangle_that_spans_the_box():
    points = np.array([(-9, -9, 0), (9, -9, 0), (0, 9, 0), (5, 0, 0), (6, 0, 0), (5, 1, 0)], float)
    kept, triangles = cropped(points, np.array([(3, 4, 5), (0, 1, 2)]), np.array([(-1,) * 3, (1,) * 3]))
    assert (kept[triangles] == points[None, :3]).all()


def test_gaps_in_single_precision_raise_no_warning():
    one = np.array([[0, 1, 0], [0, 0, 1], [0, 0, 0]], np.float32)[..., None]
    assert gap(one, one + np.float32(3))[:, 0] == pytest.approx([2.5, 2.5, 3])
