"""Finds the straight bars in a scene's solids: each one's axis and section."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from ..kinematics.boxes import stretches
from ..kinematics.frames import Array, inverse, transform
from .field import Field
from .geometry import area, area_vectors, bar_box, bounds, islands
from .site import Solid

SLICES = np.linspace(-0.9, 0.9, 9)  # of half its length
WIDTH_RANGE = (0.2, 4.0)  # of the width that suits the door
SLENDER = 4.0  # a bar is at least this many times as long as it is thick, and a piece of one half that
FLATTEST = 4.0  # past this ratio of its section's sides it is a plank
SQUARE_SHARE = 0.55  # of a bar's area that faces its box's sides; a pipe has less
SEAM = 0.3  # of its thickness: a narrower gap doesn't end a bar
SAME = 0.05  # of its thickness: how far sections may differ and be one
MOST_SPLIT = 200_000  # triangles; a denser mesh is not searched for loose parts
MOST_PARTS = 64  # of one mesh, the longest first


@dataclass(frozen=True, eq=False)
class Bar:
    names: tuple[str, ...]  # of the solids that it is made of
    triangles: Array
    frame: Array  # at its centre, with X along it
    half: Array  # of its length and of its usual section, so without brackets and end plates
    evenness: float  # the share of its length that has that section
    is_embedded: bool = False  # it is a loose part of a mesh that is no bar

    @property
    def thickness(self) -> float:
        return float(2 * self.half[1:].max())

    @cached_property
    def surface(self) -> Field:
        return Field(self.triangles)

    def has_section(self, gauge: float) -> bool:
        """Whether it is even and square enough for a carriage that suits a rail `gauge` wide."""
        sides = np.abs(area_vectors(self.triangles) @ self.frame[:3, 1:3])
        areas = np.linalg.norm(sides, axis=1)
        thickest = min(WIDTH_RANGE[1] * gauge, FLATTEST * 2 * self.half[1:].min(), 4 * self.half[0] / SLENDER)
        return bool(
            WIDTH_RANGE[0] * gauge <= self.thickness <= thickest
            and self.evenness > 0.5
            and areas[sides.max(axis=1) > 0.995 * areas].sum() > SQUARE_SHARE * areas.sum()
        )


def measure(names: tuple[str, ...], triangles: Array, is_embedded: bool = False) -> Bar:
    frame, half = bar_box(triangles)
    local = transform(inverse(frame), triangles)
    cuts = _sections(local, SLICES * half[0])
    low, high = usual = np.median(cuts, axis=0) if len(cuts) else np.array([-half[1:], half[1:]])
    even = (np.abs(cuts - usual).max(axis=(1, 2)) < SAME * (high - low).max()).sum() / len(SLICES)
    frame[:3, 3] += frame[:3, 1:3] @ (low + high) / 2
    return Bar(names, triangles, frame, np.array([half[0], *(high - low) / 2]), float(even), is_embedded)


def _sections(triangles: Array, places: Array) -> Array:
    """(K, 2, 2): the least and greatest Y and Z at those places along X that cut something."""
    starts, ends = triangles.reshape(-1, 3), triangles[:, [1, 2, 0]].reshape(-1, 3)
    found = []
    for x in places:
        if (crossing := (starts[:, 0] < x) != (ends[:, 0] < x)).any():
            a, b = starts[crossing], ends[crossing]
            points = (a + (b - a) * (x - a[:, :1]) / (b[:, :1] - a[:, :1]))[:, 1:]
            found.append((points.min(axis=0), points.max(axis=0)))
    return np.reshape(found, (-1, 2, 2))


def unbroken(solid: Solid) -> list[Bar]:
    """The solid as one bar, or as several where it has gaps along its length."""
    whole = measure((solid.name,), solid.triangles)
    along = transform(inverse(whole.frame), whole.triangles)[..., 0]
    if len(pieces := stretches(along, SEAM * whole.thickness)) == 1:
        return [whole]
    longest = pieces[np.ptp(pieces, axis=1).round(6).argsort(kind="stable")[::-1][:MOST_PARTS]]
    groups = (whole.triangles[(along[:, 0] >= start) & (along[:, 0] <= end)] for start, end in longest)
    return [measure(whole.names, group) for group in groups if area(group)]


def find_bars(solids: Sequence[Solid], gauge: float) -> list[Bar]:
    """A bar may be a solid, a loose part of one, or several of either end to end."""
    pieces = [piece for solid in solids if solid.is_still for piece in _pieces(solid, gauge)]
    return [bar for bar in _joined(pieces) if 2 * bar.half[0] >= SLENDER * bar.thickness]


def _pieces(solid: Solid, gauge: float) -> list[Bar]:
    triangles = solid.triangles
    if not len(triangles) or np.linalg.norm(np.ptp(solid.points, axis=0)) < SLENDER * WIDTH_RANGE[0] * gauge:
        return []
    if _may_be_bar(triangles, gauge) and (found := [bar for bar in unbroken(solid) if bar.has_section(gauge)]):
        return found
    if len(triangles) > MOST_SPLIT:
        return []
    parts = (part for part in _loose_parts(triangles, 1e-3 * gauge) if _may_be_bar(part, gauge))
    return [bar for part in parts if (bar := measure((solid.name,), part, is_embedded=True)).has_section(gauge)]


def _may_be_bar(triangles: Array, gauge: float) -> bool:
    """A quick test on a sample, which spares most the measuring: it is long, and the middle half of it is narrow."""
    points = triangles[:: 1 + len(triangles) // 500].reshape(-1, 3)
    seen = points @ np.linalg.eigh(np.cov(points.T))[1]
    narrow = np.ptp(np.quantile(seen[:, 1], (0.25, 0.75))) <= 1.5 * WIDTH_RANGE[1] * gauge
    return bool(narrow and np.ptp(seen[:, 2]) > SLENDER / 2 * WIDTH_RANGE[0] * gauge and area(triangles))


def _loose_parts(triangles: Array, weld: float) -> list[Array]:
    """None for a mesh that is all one."""
    labels = islands(triangles, weld)
    order = labels.argsort(kind="stable")
    starts = np.unique(labels[order], return_index=True)[1]
    low, high = bounds(triangles[order])
    lengths = np.linalg.norm(np.maximum.reduceat(high, starts) - np.minimum.reduceat(low, starts), axis=1)
    ends = np.append(starts[1:], len(order))
    longest = np.argsort(-lengths.round(6), kind="stable")[:MOST_PARTS] if len(starts) > 1 else ()
    return [triangles[order[starts[index] : ends[index]]] for index in longest]


def _joined(pieces: Sequence[Bar]) -> Iterator[Bar]:
    """Those of one section that meet end to end become one."""
    frames = np.reshape([piece.frame for piece in pieces], (-1, 4, 4))
    halves = np.reshape([piece.half for piece in pieces], (-1, 3))
    left = np.ones(len(pieces), bool)
    while left.any():
        first = pieces[int(left.argmax())]
        seen = inverse(first.frame) @ frames
        sections = (np.abs(seen[:, :3, :3]) @ halves[..., None])[..., 0]
        misfit = np.abs(np.hstack([seen[:, 1:3, 3], sections[:, 1:] - first.half[1:]])).max(axis=1)
        in_line = left & (misfit < SAME * first.thickness)
        places = seen[:, 0, 3:] + sections[:, :1] * (-1, 1)
        for start, end in stretches(places[in_line], SEAM * first.thickness):
            run = list(compress(pieces, in_line & (places[:, 0] >= start) & (places[:, 1] <= end)))
            names = tuple(dict.fromkeys(name for piece in run for name in piece.names))
            triangles = np.concatenate([piece.triangles for piece in run])
            yield measure(names, triangles, all(piece.is_embedded for piece in run)) if len(run) > 1 else run[0]
        left &= ~in_line
