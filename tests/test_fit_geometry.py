"""The measuring and cutting that the search stands on."""

import numpy as np
import pytest
from mathutils import Euler

from door_robot_arm.fit import geometry
from door_robot_arm.fit.bars import measure
from door_robot_arm.fit.door import Door
from door_robot_arm.fit.field import Field
from door_robot_arm.fit.site import Site, Solid
from door_robot_arm.kinematics.boxes import BOX_TRIANGLES, CORNERS
from door_robot_arm.kinematics.frames import transform


def block(half, centre=(0, 0, 0)):
    return (CORNERS * half + centre)[BOX_TRIANGLES]


def turned(triangles, seed):
    turn = np.array(Euler(np.random.default_rng(seed).uniform(-3, 3, 3)).to_matrix())
    return triangles @ turn.T + (40, -7, 3), turn


def solid(triangles):
    return Solid("solid", triangles.reshape(-1, 3), np.arange(triangles.size // 3).reshape(-1, 3))


def sliding_door(triangles):
    motions = np.tile(np.eye(4), (2, 1, 1))
    motions[1, 0, 3] = 1
    return Door(Site(np.array([1.0, 2.0]), solid(triangles), motions, motions[[0, 0]], ()))


@pytest.mark.parametrize("seed", range(5))
def test_clipping_splits_the_area_and_stays_in_the_box(seed):
    triangles = np.random.default_rng(seed).normal(size=(200, 3, 3))
    left, sources = geometry.clipped(triangles, (-1, -9, -0.5), (0.2, 9, 0.7))
    right, _ = geometry.clipped(triangles, (0.2, -9, -0.5), (1, 9, 0.7))
    both, _ = geometry.clipped(triangles, (-1, -9, -0.5), (1, 9, 0.7))

    assert geometry.area(left) + geometry.area(right) == pytest.approx(geometry.area(both))
    assert (left.min(axis=(0, 1))[[0, 2]], left.max(axis=(0, 1))[[0, 2]]) == (
        pytest.approx([-1, -0.5]),
        pytest.approx([0.2, 0.7]),
    )
    off_plane = np.einsum("ijk,ik->ij", left - triangles[sources, :1], geometry.area_vectors(triangles)[sources])
    assert np.abs(off_plane).max() < 1e-12


@pytest.mark.parametrize("seed", range(5))
def test_a_turned_square_plate_gets_its_own_box(seed):
    triangles, turn = turned(block((0.05, 1, 1)), seed)
    frame, half = geometry.plate_box(triangles)

    assert half == pytest.approx([0.05, 1, 1], abs=1e-5)
    assert abs(frame[:3, 0] @ turn[:, 0]) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(5))
def test_a_bar_is_measured_without_its_end_plates(seed):
    plates = [block((0.01, 0.3, 0.3), (x, 0, 0.1)) for x in (-2.99, 2.99)]
    triangles, turn = turned(np.concatenate([block((3, 0.2, 0.1)), *plates]), seed)
    bar = measure(("solid",), triangles)

    assert [bar.half[0], *sorted(bar.half[1:])] == pytest.approx([3, 0.1, 0.2], abs=1e-4)
    assert bar.frame[:3, 3] == pytest.approx([40, -7, 3], abs=1e-4)
    assert abs(bar.frame[:3, 0] @ turn[:, 0]) == pytest.approx(1)


def test_cached_distances_stay_near_the_exact_ones():
    field, random = Field(block((2, 1, 0.5), (500, 0, 0))), np.random.default_rng(0)
    for _ in range(3):  # later rounds mix known cells with new ones
        points = random.uniform(-3, 3, (4000, 3))
        exact = np.linalg.norm(np.maximum(np.abs(points) - (2, 1, 0.5), 0), axis=1)
        cells = random.choice([0.06, 0.125], len(points))
        found = field.distances(points + np.array([500, 0, 0]), cells)

        assert found[exact > 0.25] == pytest.approx(exact[exact > 0.25], abs=0.02)


def test_thinning_keeps_a_wire():
    along = np.linspace(0, 5, 3000)
    points = np.column_stack([along, 1e-3 * np.sin(along * 900), 0 * along])
    triangles = geometry.thinned(points, np.arange(2998)[:, None] + np.arange(3), 0.1)

    assert len(triangles) < 300
    assert Field(triangles).nearest(points)[0].max() < 0.1


def test_the_bed_follows_a_curved_door_and_never_enters_it():
    angles = np.linspace(-0.4, 0.4, 17)
    rim = np.column_stack([0 * angles, 5 * np.cos(angles), 5 * np.sin(angles)])
    a, b = rim - (2, 0, 0), rim + np.array([2, 0, 0])
    triangles = np.concatenate([np.stack([a[:-1], b[:-1], b[1:]], 1), np.stack([a[:-1], b[1:], a[1:]], 1)])
    door, surface = sliding_door(triangles), Field(triangles)
    spots = np.random.default_rng(0).uniform(-0.21, 0.21, (300, 2))
    for face in door.faces:
        grip, bed = door.bed(face.grips(np.array([[0.3, 0.7]]), np.array([0.3])).frames[0], 0.3)
        depths = surface.cast(transform(grip, np.insert(spots, 0, -1, axis=1)), grip[:3, 0]) - 1

        assert (depths - bed(spots)).min() > -1e-4
        assert (depths - bed(spots)).max() < 2.5e-3


def test_a_knob_or_the_edge_leaves_no_bed():
    door = sliding_door(np.concatenate([block((1, 0.05, 1.5)), block((0.01, 0.3, 0.01), (0.5, 0, 0))]))

    def bed_at(x):
        return door.bed(geometry.rigid(np.array([0, 1, 0]), np.array([0, 0, 1]), np.array([x, -0.05, 0.05])), 0.2)

    assert bed_at(-0.3)
    assert not bed_at(0.45)
    assert not bed_at(-0.99)
