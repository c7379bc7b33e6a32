"""The second UV map: every chart of a model in one square, and lower levels of detail laid over the same charts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..kinematics.frames import Array
from .data import Finish, Mesh

TEXELS = 2048  # charts fill whole texels of an image this wide
GUTTER = 4  # texels between two charts
NARROWEST = 2  # texels: a narrower chart is stretched, or a bake would miss it


@dataclass(frozen=True, eq=False)
class Charts:
    """A mesh's faces, grouped by island."""

    of_face: Array  # (F,) numbered from 0
    order: Array  # faces, chart after chart
    starts: Array  # where each chart begins in `order`

    @staticmethod
    def of(mesh: Mesh) -> "Charts":
        _, of_face, counts = np.unique(mesh.island, return_inverse=True, return_counts=True)
        return Charts(of_face, np.argsort(of_face, kind="stable"), np.cumsum(counts) - counts)

    def bounds(self, corners: Array) -> tuple[Array, Array]:
        """The least and the greatest, in each chart, of values (F, 4, N)."""
        values = corners[self.order].reshape(-1, corners.shape[-1])
        return np.minimum.reduceat(values, 4 * self.starts), np.maximum.reduceat(values, 4 * self.starts)

    def total(self, values: Array) -> Array:
        return np.add.reduceat(values[self.order], self.starts)

    def fitted(self, uv: Array, angles: Array, low: Array, high: Array) -> Array:
        """Each chart turned by its angle, then stretched to fill its box."""
        turned = _turned(uv, angles[self.of_face, None])
        least, greatest = self.bounds(turned)
        scale = (high - low) / np.maximum(greatest - least, 1e-12)
        return turned * scale[self.of_face, None] + (low - least * scale)[self.of_face, None]


def pack(groups: Sequence[Sequence[Mesh]], densities: Sequence[float]) -> list[tuple[Mesh, ...]]:
    """Gives every mesh its atlas. A group is one shape at full detail, then at lower levels.

    A density is the group's share of the texels a metre. The layout depends on `uv` and `island` alone.
    """
    charts = [Charts.of(group[0]) for group in groups]
    laid = [_laid_flat(each, group[0].uv) for each, group in zip(charts, groups, strict=True)]
    corners, cells = _layout(np.vstack([size * share for (_, size), share in zip(laid, densities, strict=True)]))
    boxes = np.stack([corners + GUTTER / 2, corners + cells - GUTTER / 2]) / TEXELS
    ends = np.cumsum([len(each.starts) for each in charts])[:-1]
    packed = []
    for group, own, (angles, _), (low, high) in zip(groups, charts, laid, np.split(boxes, ends, axis=1), strict=True):
        full, *lower = group
        levels = [replace(full, atlas=own.fitted(full.uv, angles, low, high))]
        known = _likeness(full, own)
        for mesh in lower:
            its = Charts.of(mesh)
            twin = np.argmin((known**2).sum(1) - 2 * _likeness(mesh, its) @ known.T, axis=1)
            levels.append(replace(mesh, atlas=its.fitted(mesh.uv, angles[twin], low[twin], high[twin])))
        packed.append(tuple(levels))
    return packed


def map_area(mesh: Mesh) -> float:
    one, other = mesh.uv[:, 2] - mesh.uv[:, 0], mesh.uv[:, 3] - mesh.uv[:, 1]
    return float(np.abs(one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0]).sum()) / 2


def _turned(uv: Array, angles: Array) -> Array:
    cos, sin = np.cos(angles), np.sin(angles)
    return np.stack([uv[..., 0] * cos - uv[..., 1] * sin, uv[..., 0] * sin + uv[..., 1] * cos], axis=-1)


def _laid_flat(charts: Charts, uv: Array) -> tuple[Array, Array]:
    """For each chart, the turn that gives it a small box, wider than tall, and that box's size."""
    points = uv[..., 0] + 1j * uv[..., 1]
    centres = charts.total(points.mean(1)) / charts.total(np.ones(len(uv)))
    grain = -np.angle(charts.total(((points - centres[charts.of_face, None]) ** 2).sum(1))) / 2
    low, high = charts.bounds(np.concatenate([uv, _turned(uv, grain[charts.of_face, None])], axis=-1))
    plain, aligned = np.split(high - low, 2, axis=1)
    smaller = aligned.prod(1) < 0.9 * plain.prod(1)
    size = np.where(smaller[:, None], aligned, plain).round(6)
    return np.where(smaller, grain, 0) + (size[:, 1] > size[:, 0]) * np.pi / 2, np.sort(size)[:, ::-1]


def _likeness(mesh: Mesh, charts: Charts) -> Array:
    """For each chart, lengths that change little with the level of detail: where it lies and how it faces."""
    corners = mesh.points[mesh.quads]
    low, high = charts.bounds(corners)
    facing = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]) / 2
    area = np.maximum(charts.total(np.linalg.norm(facing, axis=1)), 1e-18)[:, None]
    bulge = charts.total(facing * (corners.mean(1) - ((low + high) / 2)[charts.of_face]))
    reach = np.linalg.norm(high - low, axis=1, keepdims=True)
    finish = np.eye(len(Finish))[mesh.finish[charts.order[charts.starts]]]
    return np.hstack([low, high, 0.3 * reach * charts.total(facing) / area, bulge / area, 0.1 * reach * finish])


def _layout(sizes: Array) -> tuple[Array, Array]:
    """Corners and sizes, in texels, of a cell for each box, at about the largest scale at which all fit."""

    def cells_at(scale: float) -> Array:
        """A chart longer than the atlas is squeezed, or one long rail would shrink all the others."""
        return np.clip(np.rint(sizes * scale), NARROWEST, TEXELS - GUTTER).astype(int) + GUTTER

    too_large = TEXELS / np.sqrt(sizes.prod(1).sum())
    fits = too_large
    while (corners := _placed(cells_at(fits))) is None:
        if fits * sizes.max() < NARROWEST:
            raise ValueError(f"{len(sizes)} charts are more than the atlas holds.")
        too_large, fits = fits, 0.9 * fits
    while too_large > 1.01 * fits:
        middle = (fits + too_large) / 2
        if (tighter := _placed(cells_at(middle))) is None:
            too_large = middle
        else:
            fits, corners = middle, tighter
    return corners, cells_at(fits)


def _placed(cells: Array) -> Array | None:
    """Fills the square with rows of cells, tallest first, and each leftover rectangle likewise."""
    if cells.prod(1).sum() > TEXELS**2:
        return None
    order = np.lexsort((-cells[:, 0], -cells[:, 1]))
    widths, heights = cells[order].T.copy()
    descending = -heights
    corners = np.empty_like(cells)
    taken = 2 * TEXELS  # as a width, it fits nowhere
    free = [(0, 0, TEXELS, TEXELS)]
    while free:
        x, y, width, height = free.pop()
        first = int(descending.searchsorted(-height))
        if first == len(cells) or widths[first := first + int((widths[first:] <= width).argmax())] > width:
            continue
        tall = int(heights[first])
        row = first + np.flatnonzero(widths[first : descending.searchsorted(-tall, "right")] <= width)
        ends = widths[row].cumsum()
        count = int(ends.searchsorted(width, "right"))
        row, used = row[:count], int(ends[count - 1])
        corners[order[row], 0], corners[order[row], 1] = x + ends[:count] - widths[row], y
        widths[row] = taken
        free += [(x, y + tall, width, height - tall), (x + used, y, width - used, tall)]
    return corners if widths.min() == taken else None
