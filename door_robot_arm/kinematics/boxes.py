"""Boxes that lie along the axes, each given by its least and its greatest corner (2, 3)."""

from itertools import product

import numpy as np

from .frames import Array

CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))  # of a box with half sides of 1
BOX_TRIANGLES = np.array(
    [(a, a ^ b, a ^ b ^ c) for a, (b, c) in product((0, 7), product((1, 2, 4), repeat=2)) if b != c]
)


def box_of(points: Array) -> Array:
    return np.array([points.min(axis=0), points.max(axis=0)])


def grown(box: Array, distance: float) -> Array:
    return box + np.array([[-distance], [distance]])


def corners(boxes: Array) -> Array:
    """(..., 8, 3), in the order that `BOX_TRIANGLES` joins."""
    return np.where(CORNERS < 0, boxes[..., :1, :], boxes[..., 1:, :])


def stretches(places: Array, slack: float) -> Array:
    """(K, 2): where along a line some row of `places` reaches, in order. Gaps up to `slack` are closed."""
    order = places.min(axis=1).argsort()
    starts, ends = places.min(axis=1)[order], np.maximum.accumulate(places.max(axis=1)[order])
    breaks = starts[1:] > ends[:-1] + slack
    return np.column_stack([np.append(starts[:1], starts[1:][breaks]), np.append(ends[:-1][breaks], ends[-1:])])
