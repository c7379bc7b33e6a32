"""Thin things made flat at z = 0, to be laid on a surface or wrapped round one."""

from collections.abc import Callable

import numpy as np

from ..kinematics.frames import Array
from .data import Finish, Mesh, join
from .detail import Detail
from .faces import face
from .loft import loft
from .outlines import grown, outward, spaced
from .vectors import lifted

INK = 0.0012  # how far a marking stands proud, so that it never fights its surface for depth


def marking(outline: Array, finish: Finish) -> Mesh:
    """A filled shape."""
    top = face(outline, finish).moved(z=INK)
    skirt = loft(lifted(np.stack([grown(outline, INK / 2), outline]), np.array([[-INK], [INK]])), finish)
    return join(skirt, top).mapped_flat()


def stroke(outline: Array, width: float, finish: Finish) -> Mesh:
    """A line of even width along a closed outline."""
    offsets = np.array([width + INK, width, -width, -width - INK])[:, None] / 2
    heights = np.array([-INK, INK, INK, -INK])[:, None]
    return loft(lifted(outline + outward(outline) * offsets, heights), finish).mapped_flat()


def tile(detail: Detail, xs: Array, ys: Array, finish: Finish, depth: float, bevel: float) -> Mesh:
    """A grid whose edges turn down by `depth`. Tiles side by side have a groove between them."""
    insets, drops = [0.0, bevel / 8, bevel], [depth, 0.8 * bevel, 0.0]
    if not detail.steps(bevel, np.pi / 2):
        del insets[1], drops[1]

    def edged(line: Array) -> tuple[Array, Array]:
        places = np.concatenate([line[0] + insets, line[1:-1], line[-1] - insets[::-1]])
        return places, np.concatenate([drops, np.zeros(len(line) - 2), drops[::-1]])

    (x, x_drop), (y, y_drop) = edged(xs), edged(ys)
    return loft(lifted(x + 1j * y[:, None], -np.maximum(x_drop, y_drop[:, None])), finish, closed=False)


def perforated(detail: Detail, columns: int, rows: int, pitch: complex, radius: float, finish: Finish) -> Mesh:
    """Staggered rows of round holes, a `pitch` apart, centred on the origin. Each is as deep as it is wide."""
    if not detail.shows(2 * radius):
        xs = np.linspace(-0.5, 0.5, detail.count(columns, 4) + 1) * columns * pitch.real
        return loft(lifted(xs + np.array([[-0.5j], [0.5j]]) * rows * pitch.imag, 0), finish, closed=False)
    if detail.shows(radius):
        half, hole = np.array([2 + 2j / 3, 2 + 2j, 2j, -2 + 2j, -2 + 2j / 3]) / 4, spaced(10, radius, 0.5)
    else:
        half, hole = np.array([2 + 2j, 2j, -2 + 2j]) / 4, spaced(6, radius, 0.5)
    border = np.concatenate([half, -half])
    border = border.real * pitch.real + 1j * border.imag * pitch.imag
    rings = lifted(np.stack([border, hole, 0.8 * hole]), np.array([[0], [0], [-radius]]))
    row, column = np.divmod(np.arange(rows * columns), columns)
    x, y = column + row % 2 / 2 - columns / 2 + 0.25, row - (rows - 1) / 2
    return loft(rings, finish).repeated(x * pitch.real + 1j * y * pitch.imag).mapped_flat()


def wrapped(mesh: Mesh, girth: float, radius: Callable[[Array], Array] | None = None) -> Mesh:
    """Round the Z axis: its X goes round from +X, true to length at radius `girth`, and its Y becomes Z.

    `radius` gives the surface's own radius at each height, where that varies.
    """

    def bend(points: Array) -> Array:
        x, y, z = points.T
        return lifted((z + (radius(y) if radius else girth)) * np.exp(1j * x / girth), y)

    return mesh.warped(bend)
