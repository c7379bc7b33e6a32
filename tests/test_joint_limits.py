"""Inside the limits, neighbours keep half a millimetre apart: at rest, at the stops and in seeded random poses."""

import numpy as np
import pytest

from door_robot_arm.design import Design
from door_robot_arm.kinematics.skeleton import HINGES, LIMITS
from tests.arm_parts import OWN, gaps, model_of, neighbouring, proportions

LEAST = 0.0005
DESIGNS = {
    "default": Design(),
    "tiny": Design(0.05, detail="LOW"),
    "huge": Design(10, detail="LOW"),
    "stocky": Design(0.15, proportions(0.8, 0.8, 0.8, 1.25, 1.25, 1.25, 1.25), "LOW"),
    "slender": Design(1, proportions(1.25, 1.25, 1.25, 0.8, 0.8, 0.8, 0.8), "LOW"),
    "thick forearm": Design(1, proportions(0.8, 0.8, 1.25, 1.25, 0.8, 1.25, 0.8), "LOW"),
    "thin forearm": Design(1, proportions(0.8, 0.8, 0.8, 0.8, 1.25, 0.8, 1.25), "LOW"),
}


def poses_inside_limits(size, count=40):
    """The first is the rest pose. Half of all joint values are at a stop."""
    random = np.random.default_rng(3)
    ranges = {joint: LIMITS[joint] for joint in HINGES} | {"open": (0, 1), "travel": (-OWN.travel(), OWN.travel())}
    pose = {joint: np.interp(random.uniform(-0.5, 1.5, count), (0, 1), limits) for joint, limits in ranges.items()}
    pose["shoulder"] = np.clip(pose["shoulder"], *(limit - pose["elbow"] for limit in LIMITS["crank"]))
    pose["travel"] *= size
    return {joint: np.append(0, values) for joint, values in pose.items()}


@pytest.mark.parametrize("name", DESIGNS)
def test_no_link_meets_its_neighbours(name):
    model = model_of(DESIGNS[name])
    frames = {part.key: part.frame for part in model.parts}
    pairs = [(a, b) for a, b in neighbouring(model) if frames[a] != frames[b]]
    assert gaps(model, pairs, poses_inside_limits(DESIGNS[name].size), LEAST) == {}


@pytest.mark.parametrize(
    ("pair", "joint", "degrees"),
    [(("lower_arm", "forearm"), "elbow", 75), (("forearm", "wrist"), "pitch", 145), (("crank", "rod"), "elbow", -80)],
)
def test_links_do_meet_past_the_limits(pair, joint, degrees):
    assert gaps(model_of(), [pair], {joint: np.radians(degrees)}, LEAST) == {pair: 0}
