"""The way that a group of cables takes: tubes along it, things threaded on it, and their skin weights."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...kinematics.cable_spans import Span, blend, distances, sampled
from ...kinematics.frames import Array, Vector
from ...mesh.data import Finish, Mesh, join
from ...mesh.detail import Detail
from ...mesh.loft import carried_sides, loft
from ...mesh.outlines import spaced
from ...mesh.vectors import cross, lengths, unit
from ..model import Part, Skin
from .hardware import cable_sides

SAG = 2.5  # a cable's facets may lie this many tolerances from its curve: its round section hides them


class Strung(NamedTuple):
    """A mesh that bends with a route."""

    mesh: Mesh
    along: Array  # (V,) how far along the route each point is


class Route:
    """Spans, end to end. Offsets from the centre line are complex, and 1 points across.

    `across` gives that direction at the start of some spans, by their numbers. The twist is spread between them.
    """

    def __init__(self, *spans: Span, across: Mapping[int, Vector | Array]) -> None:
        self.spans = spans
        self._line = np.vstack([spans[0].line[:1], *(span.line[1:] for span in spans)])
        self._along = distances(self._line)
        starts = np.cumsum([0, *(len(span.line) - 1 for span in spans)])
        self.ends = self._along[starts]  # where the spans meet
        self.bones = tuple(dict.fromkeys(bone for span in spans for bone in span.bones))
        self._headings = unit(np.gradient(self._line, self._along, axis=0))
        sides = carried_sides(self._headings)
        both = sides + 1j * cross(self._headings, sides)
        twists = np.unwrap([np.angle(both[starts[span]] @ way) for span, way in across.items()], period=np.pi)
        self._sides = (both * np.exp(-1j * np.interp(self._along, self.ends[list(across)], twists))[:, None]).real

    def share(self, span: int, share: float) -> float:
        """The distance to a place in a span."""
        return float(self.ends[span] + share * (self.ends[span + 1] - self.ends[span]))

    def axes(self, along: Array) -> tuple[Array, Array]:
        """Points of the centre line, and rotations that take Z along it and X across."""
        table = sampled(np.hstack([self._line, self._headings, self._sides]), self._along, along)
        headings = unit(table[:, 3:6])
        ups = unit(cross(headings, table[:, 6:]))
        return table[:, :3], np.stack([cross(ups, headings), ups, headings], 2)

    def threaded(self, mesh: Mesh, *along: float) -> Strung:
        """A copy of the mesh at each distance, with its Z along the route."""
        points, turns = self.axes(np.array(along))
        return Strung(mesh.copies(turns, points), (np.array(along)[:, None] + mesh.points[:, 2]).ravel())

    def tubes(self, detail: Detail, radius: float, offsets: Callable[[Array], Array]) -> list[Strung]:
        """Cables with open ends. For distances (N,), `offsets` gives each one's place (cables, N)."""
        along = self._ring_places(detail)
        points, turns = self.axes(along)
        section = spaced(cable_sides(detail, radius), radius)
        strands = []
        for offset in offsets(along):
            line = points + turns[..., 0] * offset.real[:, None] + turns[..., 1] * offset.imag[:, None]
            headings = unit(np.gradient(line, along, axis=0))
            ups = unit(cross(headings, turns[..., 0]))
            sides = cross(ups, headings)
            rings = line[:, None] + sides[:, None] * section.real[:, None] + ups[:, None] * section.imag[:, None]
            strands.append(Strung(loft(rings, Finish.RUBBER), along.repeat(len(section))))
        return strands

    def _ring_places(self, detail: Detail) -> Array:
        """Close together where the cable is bent or can bend, and always where spans meet."""
        bends = lengths(np.gradient(self._headings, self._along, axis=0))
        places = [np.zeros(1)]
        for span, start, end in zip(self.spans, self.ends, self.ends[1:], strict=False):
            inside = (self._along >= start) & (self._along <= end)
            along, curvature = self._along[inside], np.maximum(bends[inside], span.flex)
            needed = np.concatenate([[0], (np.sqrt(curvature[1:] + 0.02) * np.diff(along)).cumsum()])
            count = max(round(needed[-1] / np.sqrt(8 * SAG * detail.tolerance)), len(span.bones))
            places.append(np.interp(np.linspace(0, needed[-1], count + 1)[1:], needed, along))
        return np.concatenate(places)

    def weights(self, along: Array) -> Array:
        weights = np.zeros((len(along), len(self.bones)))
        within = np.searchsorted(self.ends[1:-1], along)
        for number, span in enumerate(self.spans):
            rows = np.flatnonzero(within == number)
            shares = np.interp(along[rows], self.ends[number] + distances(span.line), np.linspace(0, 1, len(span.line)))
            weights[np.ix_(rows, [self.bones.index(bone) for bone in span.bones])] = blend(len(span.bones), shares)
        weights[weights < 1e-4] = 0
        return weights / weights.sum(1, keepdims=True)

    def part(self, key: str, levels: Iterable[Sequence[Strung]], neighbours: tuple[str, ...]) -> Part:
        joined = [(join(*(each.mesh for each in level)), np.hstack([each.along for each in level])) for level in levels]
        skin = Skin(self.bones, tuple(self.weights(along) for _, along in joined))
        return Part(key, "cable", None, tuple(mesh for mesh, _ in joined), neighbours=neighbours, skin=skin)
