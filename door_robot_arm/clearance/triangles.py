"""Exact geometry of many triangles at once.

The coordinate comes first and the item last, which keeps NumPy's inner loops long: points are (3, N) and
triangles (3, 3 corners, N).
"""

import numpy as np

from ..kinematics.frames import Array

NEXT = [1, 2, 0]
TINY = 1e-30
FAR = 1e15  # its square still fits in single precision


def dot(a: Array, b: Array) -> Array:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def norm(a: Array) -> Array:
    return np.sqrt(dot(a, a))


def unit(a: Array) -> Array:
    return a / (norm(a) + TINY)


def cross(a: Array, b: Array) -> Array:
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def offset_from(triangles: Array, points: Array) -> Array:
    """To each point from the nearest point of its triangle."""
    edges = triangles[:, NEXT] - triangles
    reach = points[:, None] - triangles
    normal = cross(edges[:, 0], edges[:, 1])
    over = (dot(cross(edges, reach), normal[:, None]) > 0).all(axis=0)
    beside = _shortest(reach - edges * _share(dot(reach, edges), dot(edges, edges)))
    return np.where(over, normal * (dot(reach[:, 0], normal) / (dot(normal, normal) + TINY)), beside)


def gap(a: Array, b: Array) -> Array:
    """The shortest vector from each triangle of `a` to its partner in `b`; zero where they cross."""
    from_a, b_pierces = _against_face(a, b)
    from_b, a_pierces = _against_face(b, a)
    return _shortest(np.concatenate([_between_edges(a, b), from_a, -from_b], axis=1)) * ~(a_pierces | b_pierces)


def passes_through(a: Array, b: Array, depth: float) -> Array:
    """Whether an edge of one goes through the other, well inside its rim and out of both sides by this much."""
    return _against_face(a, b, depth)[1] | _against_face(b, a, depth)[1]


def winding(triangles: Array, point: Array) -> float:
    """How often the surface wraps the point: 1 or -1 inside a closed one, 0 outside, a fraction if it is open."""
    a, b, c = unit(triangles - point[:, None, None]).swapaxes(0, 1)
    return float(np.arctan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a)).sum() / (2 * np.pi))


def _share(part: Array, whole: Array) -> Array:
    return np.minimum(np.maximum(part / (whole + TINY), 0), 1)


def _shortest(vectors: Array) -> Array:
    return vectors[:, dot(vectors, vectors).argmin(axis=0), np.arange(vectors.shape[-1])]


def _between_edges(a: Array, b: Array) -> Array:
    u, v = (a[:, NEXT] - a)[:, :, None], (b[:, NEXT] - b)[:, None]
    start = b[:, None] - a[:, :, None]
    uu, vv, uv, us, vs = dot(u, u), dot(v, v), dot(u, v), dot(u, start), dot(v, start)
    along_v = _share(uv * _share(us * vv - vs * uv, np.abs(uu * vv - uv * uv)) - vs, vv)
    along_u = _share(uv * along_v + us, uu)
    return (start + v * along_v - u * along_u).reshape(3, 9, -1)


def _against_face(face: Array, other: Array, depth: float = 0.0) -> tuple[Array, Array]:
    """Offsets of the other's corners that lie over the face, and whether an edge of it pierces the face."""
    edges = face[:, NEXT] - face
    normal = unit(cross(edges[:, 0], edges[:, 1]))[:, None]
    inward = cross(normal, edges)
    rim = dot(inward, face) + (depth * norm(inward) if depth else 0)
    inside = dot(inward[:, :, None], other[:, None]) - rim[:, None]  # (edge, corner, N)
    height = dot(other - face[:, :1], normal)
    offsets = np.where((inside > 0).all(axis=0), normal * height, FAR)
    here, there = np.abs(height), np.abs(height[NEXT])
    through = (height * height[NEXT] < 0) & (np.minimum(here, there) > depth)
    return offsets, (through & (inside * there + inside[:, NEXT] * here >= 0).all(axis=0)).any(axis=0)
