"""Small vector helpers. Points of a plane are complex numbers, so that turning one is a multiplication."""

import numpy as np
from numpy.typing import ArrayLike

from ..kinematics.frames import Array, X, Y


def lengths(vectors: Array) -> Array:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(lengths(vectors), 1e-30)[..., None]


def cross(a: Array, b: Array) -> Array:
    """As np.cross, which takes several times as long on the small arrays of one screw."""
    product = np.empty(np.broadcast_shapes(a.shape, b.shape))
    for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        product[..., i] = a[..., j] * b[..., k] - a[..., k] * b[..., j]
    return product


def following(loop: Array, step: int = 1) -> Array:
    """For each item of a loop, the one `step` further on."""
    return np.concatenate([loop[step:], loop[:step]])


def lifted(flat: Array, z: ArrayLike) -> Array:
    """Points of the plane, in space at height z."""
    points = np.empty((*np.broadcast_shapes(flat.shape, np.shape(z)), 3))
    points[..., 0], points[..., 1], points[..., 2] = flat.real, flat.imag, z
    return points


def flattened(points: Array) -> Array:
    return points[..., 0] + 1j * points[..., 1]


def ease(values: Array, start: float, end: float) -> Array:
    """0 up to `start`, then smoothly to 1 at `end`, which may be the lower of the two."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def basis(axis: ArrayLike, across: ArrayLike | None = None) -> Array:
    """The rotation that takes Z to `axis`, and X as near to `across` as it can."""
    z = unit(np.asarray(axis, float))
    y = unit(cross(z, np.asarray(across if across is not None else Y if abs(z[0]) > 0.9 else X, float)))
    return np.stack([cross(y, z), y, z], 1)
