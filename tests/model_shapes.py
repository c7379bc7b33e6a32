"""A model's meshes in a pose, worked out from its frames alone, with no objects."""

from functools import lru_cache

import numpy as np
from mathutils.bvhtree import BVHTree

from door_robot_arm.kinematics.frames import matrices, transform


def placed(model, pose):
    return _placed(model, tuple(pose.items()))


@lru_cache(4)
def _placed(model, pose):
    return {None: np.eye(4)} | matrices(model.frames, dict(pose))


def posed(model, part, pose):
    places, points = placed(model, pose), part.meshes[0].points
    if not part.skin:
        return transform(places[part.frame], points)
    origins = {frame.key: frame.origin for frame in model.frames}
    moved = [transform(places[bone], points - origins[bone]) for bone in part.skin.bones]
    return np.einsum("vb,bvi->vi", part.skin.weights[0], moved)


def tree(model, part, pose, faces=slice(None)):
    return _tree(posed(model, part, pose), part.meshes[0].quads[faces])


def _tree(points, quads):
    used, corners = np.unique(quads, return_inverse=True)
    return BVHTree.FromPolygons(points[used].tolist(), corners.tolist())


@lru_cache(64)
def _own_tree(mesh):
    return _tree(mesh.points, mesh.quads)


def crossing(model, part, rigid, pose):
    """The faces of a part that cross a rigid part."""
    points = transform(np.linalg.inv(placed(model, pose)[rigid.frame]), posed(model, part, pose))
    body, corners = rigid.meshes[0], points[part.meshes[0].quads]
    near = np.flatnonzero(((corners.max(1) >= body.points.min(0)) & (corners.min(1) <= body.points.max(0))).all(1))
    if not len(near):
        return near
    pairs = _tree(points, part.meshes[0].quads[near]).overlap(_own_tree(body))
    return near[sorted({face for face, _ in pairs})]
