"""Judges how placements move, as an engineer would, with no regard to what is in the way."""

from math import radians
from typing import NamedTuple

import numpy as np

from ..kinematics.frames import Array
from ..kinematics.skeleton import HINGES, LIMITS, SHOULDER_AHEAD, SHOULDER_HEIGHT
from ..mesh.vectors import lengths, unit
from .placement import Motion, Placements
from .task import Task

OFF_THE_STOPS = radians(3)
COMFORT = radians(22)  # nearer than this to a stop or a singular pose costs
LEAST_PITCH = radians(12)  # at 0 the roll and spin axes line up
LEAST_RADIUS = 0.45  # of the wrist from the yaw axis, where the yaw would whip round
FASTEST = 2.5  # radians of a joint, for each radian that the door turns or each lower arm's length that it goes
SLOW = radians(12)  # a frame: slow enough, however little the door moves


class Posture(NamedTuple):
    """Arrays (N, K) that are 0 where all is well, by what they measure, and each placement's cost."""

    flaws: dict[str, Array]
    cost: Array

    @property
    def flaw(self) -> Array:
        return sum(flaw.max(axis=1) for flaw in self.flaws.values()) + np.zeros(len(self.cost))


def neighbours(states: Array) -> tuple[Array, Array]:
    """Pairs of rows that join all rows by the shortest steps: poses that follow each other on the door's path."""
    gaps, nearest = lengths(states - states[0]), np.zeros(len(states), int)
    left = np.arange(len(states)) > 0
    while left.any():
        joined = np.where(left, gaps, np.inf).argmin()
        left[joined] = False
        closer = left & ((fresh := lengths(states - states[joined])) < gaps)
        gaps[closer], nearest[closer] = fresh[closer], joined
    return np.arange(len(states)), nearest


def judge(task: Task, placements: Placements, motion: Motion, steps: tuple[Array, Array]) -> Posture:
    size, dimensions = placements.size[:, None], task.dimensions
    pose = {**motion.pose, "crank": motion.pose["shoulder"] + motion.pose["elbow"]}
    x, y, z = np.moveaxis(motion.wrist / size[..., None], -1, 0)
    radius = np.hypot(x - pose["travel"] / size, y)
    span = np.hypot(radius - SHOULDER_AHEAD, z - SHOULDER_HEIGHT)
    lower, upper = dimensions.lower_arm, dimensions.forearm
    longest = np.sqrt(lower**2 + upper**2 - 2 * lower * upper * np.sin(LIMITS["elbow"][0] + OFF_THE_STOPS))
    flaws = {"reach": span - longest}

    cost = placements.cost.copy()
    for joint, (low, high) in LIMITS.items():
        slack = np.minimum(pose[joint] - low, high - pose[joint])
        flaws[joint] = OFF_THE_STOPS - slack
        cost += 0.6 * np.clip(1 - slack.min(axis=1) / COMFORT, 0, 1) ** 2
    pitch = np.abs(pose["pitch"])
    flaws["singular"] = np.maximum(LEAST_PITCH - pitch, LEAST_RADIUS - radius)
    cost += np.clip(1 - (pitch.min(axis=1) - LEAST_PITCH) / COMFORT, 0, 1) ** 2

    one, other = steps
    joints = np.stack([pose[hinge] for hinge in HINGES], axis=-1)
    moved = motion.grip[:, one] - motion.grip[:, other]
    turned = np.sqrt(np.einsum("nkij,nkij->nk", moved[..., :3, :3], moved[..., :3, :3]) / 2)
    stride = np.maximum(np.maximum(lengths(moved[..., :3, 3]) / (lower * size), turned), 1e-3)
    rate = np.abs(joints[:, one] - joints[:, other]).max(axis=-1) / stride
    allowed = np.clip(SLOW * lower * size / task.site.fastest, FASTEST, 2 * FASTEST)
    flaws["speed"] = np.minimum(rate - allowed, 10) / 10
    cost += 0.15 * np.minimum(rate.max(axis=1), 10) + 0.15 * np.ptp(joints, axis=1).sum(axis=1)
    cost += (
        0.8 * pose["elbow"] ** 2 + 0.8 * (pose["shoulder"] - 0.25) ** 2 + 0.15 * (pose["roll"] ** 2 + pitch**2)
    ).mean(axis=1)

    if task.elbow != "AUTO":
        start, end = task.site.motions[list(task.site.ends)]
        opening = np.einsum("nji,nj->ni", placements.root[:, :3, :3], ((end - start) @ placements.grip)[:, :3, 3])
        out = SHOULDER_AHEAD + lower * np.sin(pose["shoulder"])
        elbow = [out * np.cos(pose["yaw"]) + pose["travel"] / size, out * np.sin(pose["yaw"])]
        elbow.append(SHOULDER_HEIGHT + lower * np.cos(pose["shoulder"]))
        lead = np.einsum("ink,ni->nk", np.array(elbow) - np.array([x, y, z]), unit(opening))
        side = lead.mean(axis=1, keepdims=True) * (1 if task.elbow == "LEADING" else -1)
        flaws["elbow side"] = np.broadcast_to(0.2 - side, lead.shape)
    return Posture({name: np.maximum(flaw, 0) for name, flaw in flaws.items()}, cost)
