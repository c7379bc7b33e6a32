import re
from dataclasses import replace

import numpy as np
import pytest

from door_robot_arm.errors import BadInput
from door_robot_arm.hoist_design import HoistDimensions
from door_robot_arm.kinematics.hoist import LIMITS, solve
from door_robot_arm.kinematics.hoist_range import reach_range
from tests.hoist_geometry import joints

DEFAULT = HoistDimensions()


def forward(size, angles):
    pivot, rest = complex(size.pivot_out, size.pivot_up), complex(size.shoulder_out, size.shoulder_up)
    shoulder = pivot + (rest - pivot) * np.exp(-1j * angles.boom)
    elbow = shoulder - size.link * np.exp(1j * (angles.shoulder - angles.boom))
    wrist = elbow + size.link * np.exp(1j * (angles.shoulder - angles.boom - angles.elbow))
    return np.array([(point.real, 0, point.imag) for point in (shoulder, elbow, wrist)])


def accepted_designs(count):
    random = np.random.default_rng(7)
    while count:
        link, out, up = random.uniform((1.8, 1.5, 0.6), (6, 2.5, 1.5))
        board = link * random.uniform(1.2, 1.9)
        shoulder = out + link + random.uniform(1.2, 3), up + random.uniform(-0.3, 0.3)
        size = HoistDimensions(out, up, *shoulder, link, board, board + random.uniform(0.5, 5))
        try:
            yield size, reach_range(size, random.uniform(0, 2))
        except BadInput:
            continue
        count -= 1


@pytest.mark.parametrize(("reach", "boom", "shoulder"), [(2.34, 51.4, 119.2), (0, 58.7, 154.9)])
def test_known_angles_at_pool(reach, boom, shoulder):
    assert np.degrees(solve(DEFAULT, 9.3, reach)[:2]) == pytest.approx((boom, shoulder), abs=0.05)


def test_every_angle_is_zero_when_stowed():
    assert np.array(solve(DEFAULT, 0.0, 2.34)).tolist() == [0, 0, 0, 0]


def test_any_accepted_design_moves_as_the_circles_say_and_stays_inside_its_limits():
    for size, reaches in [(DEFAULT, reach_range(DEFAULT, 1)), *accepted_designs(12)]:
        for reach in np.linspace(*reaches, 4):
            for lowered in np.linspace(0, size.pool, 23):
                angles = solve(size, lowered, reach)
                assert forward(size, angles) == pytest.approx(joints(size, lowered, reach), abs=1e-6)
                assert angles.wrist == pytest.approx(angles.elbow - angles.shoulder + angles.boom)
                assert all(-1e-6 <= angle <= LIMITS[name] + 1e-4 for name, angle in angles._asdict().items())
            step = np.subtract(solve(size, size.board + 1e-6, reach), solve(size, size.board, reach))
            assert np.abs(step).max() < 1e-4


def test_the_default_reach_ends_where_the_wrist_meets_its_limit():
    assert reach_range(DEFAULT, 2.34) == (0, 2.57)
    wrist = np.degrees([solve(DEFAULT, np.linspace(0, 9.3, 4000), reach).wrist.max() for reach in (2.57, 2.58)])
    assert wrist[0] < 105 < wrist[1]


@pytest.mark.parametrize(
    ("change", "reach", "cause"),
    [
        ({}, 2.6, "wrist passes its limit"),
        ({}, 2.7, "can't reach BOARD"),
        ({}, -0.1, "reach between 0 and 2.57"),
        ({"pool": 11}, 2.34, "can't reach POOL"),
        ({"pool": 9.6}, 0, "can't reach POOL"),
        ({"pool": 4}, 1, "POOL is not below BOARD"),
        ({"shoulder_out": 5}, 1, "don't fit in the boom"),
        ({"shoulder_up": 1.8}, 1, "too steep"),
    ],
)
def test_a_refusal_names_its_cause_and_ranges_whose_ends_work(change, reach, cause):
    size = replace(DEFAULT, **change)
    with pytest.raises(BadInput, match=cause) as refusal:
        reach_range(size, reach)
    cures = re.findall(r"(\w+) between ([\d.]+) and ([\d.]+) m", str(refusal.value))
    assert cures
    for name, *ends in cures:
        for end in map(float, ends):
            assert reach_range(size, end) if name == "reach" else reach_range(replace(size, **{name: end}), reach)


@pytest.mark.parametrize(("change", "reach"), [({"link": float("nan")}, 1), ({"link": 0}, 1), ({}, float("inf"))])
def test_numbers_that_make_no_sense_are_refused(change, reach):
    with pytest.raises(BadInput, match="must be"):
        reach_range(replace(DEFAULT, **change), reach)
