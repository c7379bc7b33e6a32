"""Filters for a baked atlas. They take RGBA whose alpha says which texels lie on a face, and never mix two charts."""

import numpy as np

from ..kinematics.frames import Array


def _spread(values: Array) -> Array:
    """Each texel summed with its eight neighbours, weighted 1 2 1."""
    for _ in range(2):
        total = 2 * values
        total[1:] += values[:-1]
        total[:-1] += values[1:]
        values = total.swapaxes(0, 1)
    return values


def smoothed(channel: Array, covered: Array, rounds: int) -> Array:
    """A round reaches one texel, and so can't cross a gutter."""
    weights = covered / np.maximum(_spread(covered), 1)
    for _ in range(rounds):
        channel = _spread(channel * covered) * weights
    return channel


def padded(baked: Array) -> Array:
    """RGB in which the charts' borders run on over all the empty texels, so that no mipmap shows a seam."""
    side = len(baked)
    empty = baked[..., 3] == 0
    if side == 1 or not empty.any():
        return baked[..., :3]
    near = _spread(baked)
    halved = baked[::2] + baked[1::2]
    halved = halved[:, ::2] + halved[:, 1::2]
    far = padded(halved / np.maximum(halved[..., 3:], 1))
    rows, columns = np.nonzero(empty)
    near = near[rows, columns]
    colours = baked[..., :3].copy()
    colours[rows, columns] = np.where(
        near[:, 3:] > 0, near[:, :3] / np.maximum(near[:, 3:], 1), far[rows // 2, columns // 2]
    )
    return colours
