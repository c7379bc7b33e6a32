"""The closed-form solution undoes the forward chain."""

import numpy as np
import pytest

from door_robot_arm.design import Dimensions
from door_robot_arm.kinematics.arm import Gearing, Target, solve
from door_robot_arm.kinematics.frames import matrices
from door_robot_arm.kinematics.skeleton import HINGES, LIMITS, SHOULDER_AHEAD, Track, link_frames


def target_of(placed):
    grip = placed["grip"]
    return Target(tuple(placed["wrist"][:, :3, 3].T), tuple(grip[:, :3, 0].T), tuple(grip[:, :3, 2].T))


@pytest.mark.parametrize(("size", "dimensions"), [(1.0, Dimensions()), (0.13, Dimensions(1.6, 2.2, 0.9))])
def test_solving_a_reached_pose_gives_its_joints(size, dimensions):
    random = np.random.default_rng(1)
    pose = {joint: random.uniform(*LIMITS[joint], 2000) for joint in HINGES}
    pose["travel"] = random.uniform(-size, size, 2000)
    crank = pose["shoulder"] + pose["elbow"]
    ahead = SHOULDER_AHEAD + dimensions.lower_arm * np.sin(pose["shoulder"]) + dimensions.forearm * np.cos(crank)
    sound = (crank > LIMITS["crank"][0]) & (crank < LIMITS["crank"][1]) & (ahead > 0.05) & (abs(pose["pitch"]) > 0.01)
    pose = {joint: values[sound] for joint, values in pose.items()}
    frames = [frame.scaled(size) for frame in link_frames(dimensions, Track())]

    gearing = Gearing(pose["travel"], (0, 0, 0), size)
    solved = solve(target_of(matrices(frames, pose)), gearing, dimensions, size, np.sign(pose["pitch"]))

    assert sound.sum() > 1000
    for joint, values in pose.items():
        assert solved[joint] == pytest.approx(values, abs=1e-7)


def test_any_target_gives_a_pose_inside_the_limits():
    random = np.random.default_rng(2)
    wrist, approach, up = random.normal(size=(3, 3, 3000)) * random.choice([0, 1e-9, 1, 5, 1e9], 3000)
    target = Target(tuple(wrist), tuple(approach), tuple(up))

    pose = solve(target, Gearing(0.1, (0.8, 0, 0.1), 1.5), Dimensions(), 1.0, 1)

    assert np.abs(pose["travel"]).max() <= 1.5
    for joint, values in (pose | {"crank": pose["shoulder"] + pose["elbow"]}).items():
        low, high = LIMITS.get(joint, (-1.5, 1.5))
        assert ((values >= low - 1e-12) & (values <= high + 1e-12)).all()


def test_the_parallel_link_is_a_parallelogram():
    random = np.random.default_rng(3)
    pose = {joint: random.uniform(-1, 1, 200) for joint in (*HINGES, "travel")}
    placed = matrices(link_frames(Dimensions(), Track()), pose)

    assert placed["rod"][:, :3, :3] == pytest.approx(placed["lower_arm"][:, :3, :3])
    assert placed["crank"][:, :3, :3] == pytest.approx(placed["elbow"][:, :3, :3])
