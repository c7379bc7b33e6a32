"""The arm's rigid parts as data, and the distances between them."""

from dataclasses import astuple
from itertools import combinations

import numpy as np

from door_robot_arm.clearance.search import Query, closest
from door_robot_arm.clearance.solids import rigid
from door_robot_arm.design import Design, Dimensions
from door_robot_arm.kinematics.frames import matrices, transform
from door_robot_arm.kinematics.skeleton import REST, Track
from door_robot_arm.mesh.detail import LEVELS
from door_robot_arm.parts.arm import rigid_model
from door_robot_arm.progress import finish

OWN = Track(2.4, 0.45, 0.3, 0.2)


def proportions(*shares):
    return Dimensions(*(default * share for default, share in zip(astuple(Dimensions()), shares, strict=True)))


def model_of(design=Design(), track=OWN, seat=None):  # noqa: B008
    """At full detail only. The track is at size 1."""
    return rigid_model(design, track.scaled(design.size), seat, LEVELS[design.detail][:1])


def by_key(model):
    return {part.key: part for part in model.parts}


def neighbouring(model):
    return [
        (a.key, b.key)
        for a, b in combinations(model.parts, 2)
        if b.key in a.neighbours and len({a.version, b.version} - {None}) < 2
    ]


def gaps(model, pairs, pose, within):
    """The least distance, over arrays of poses, of each pair that comes within a distance."""
    pose = {joint: np.atleast_1d(value) for joint, value in (REST | pose).items()}
    places = matrices(model.frames, pose)
    places[None] = np.broadcast_to(np.eye(4), places["carriage"].shape)
    solids = {}
    for part in (part for part in model.parts if any(part.key in pair for pair in pairs)):
        mesh, poses = part.meshes[0], places[part.frame]
        triangles = mesh.quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        solids[part.key] = rigid(transform(poses[0], mesh.points), triangles, poses)
    queries = [Query(solids[a], solids[b], (a, b), within, swept=False) for a, b in pairs]
    return {pair: found.distance for pair, found in finish(closest(queries, within / 50)).items()}
