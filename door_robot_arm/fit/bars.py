"""A rail's axis and section from its mesh, and which of a scene's solids look like a door's rail."""

from dataclasses import dataclass

import numpy as np

from ..kinematics.frames import Array, inverse, transform
from ..mesh.vectors import unit
from .geometry import area, area_vectors, bar_box, clipped
from .site import RAIL_SEARCH_SPANS, SIZE_PER_SPAN, Site, Solid

SLICES = 9
WIDTH_PER_SIZE = 0.45  # the rail that the carriage looks best on
WIDTH_RANGE = (0.2, 4.0)  # of the width that suits the door
SLENDER = 4.0  # a bar is at least this many times as long as it is thick
FLATTEST = 4.0  # past this ratio of its section's sides it is a plank
SQUARE_SHARE = 0.55  # of a bar's area that faces its box's sides; a pipe has less
STANDS_OFF = 0.12  # of the door's span; a bar nearer than that is its frame or its own track


@dataclass(frozen=True, eq=False)
class Bar:
    name: str
    frame: Array  # at its centre, with X along it
    half: Array  # of its length and of its usual section, so without brackets and end plates
    evenness: float  # the share of its length that has that section

    def is_along(self, site: Site) -> bool:
        """Whether it runs beside the door's stroke and close to it, as only a rail would."""
        ends = transform(inverse(self.frame), site.door_corners[list(site.ends)].mean(axis=1))
        beside = ends[:, 0].min() < self.half[0] and ends[:, 0].max() > -self.half[0]
        close = np.linalg.norm(ends[:, 1:], axis=1).max() < 1.5 * site.span
        return bool(beside and close and abs(unit(ends[1] - ends[0])[0]) > 0.9)


def measure(solid: Solid) -> Bar:
    frame, half = bar_box(solid.triangles)
    local = transform(inverse(frame), solid.triangles)
    sections = []
    for x in np.linspace(-0.9, 0.9, SLICES) * half[0]:
        cut = clipped(local, (x - 1e-3 * half[0], -np.inf, -np.inf), (x + 1e-3 * half[0], np.inf, np.inf))[0]
        if len(cut):
            sections.append((cut.min(axis=(0, 1))[1:], cut.max(axis=(0, 1))[1:]))
    low, high = usual = np.median(sections, axis=0) if sections else np.array([-half[1:], half[1:]])
    even = sum(np.abs(section - usual).max() < 0.05 * (high - low).max() for section in sections) / SLICES
    frame[:3, 3] += frame[:3, 1:3] @ (low + high) / 2
    return Bar(solid.name, frame, np.array([half[0], *(high - low) / 2]), even)


def likely_rails(site: Site) -> list[tuple[Bar, float]]:
    """Bars of a fitting gauge that stand off the door, each with a figure that is least for the likeliest."""
    found = []
    gauge = WIDTH_PER_SIZE * SIZE_PER_SPAN * site.span
    for solid in site.obstacles:
        if solid.is_still and _is_slender(solid, gauge) and _is_bar(bar := measure(solid), solid, gauge):
            distance = _distance_to_door(bar, site) / site.span
            if STANDS_OFF < distance < RAIL_SEARCH_SPANS:
                stroke = np.subtract(*site.door_corners[list(site.ends)].mean(axis=1))
                askew = 1 - abs(unit(stroke) @ bar.frame[:3, 0])
                found.append((bar, distance + askew / 2 + abs(np.log(2 * bar.half[1:].max() / gauge)) / 2))
    return sorted(found, key=lambda entry: (round(entry[1], 4), entry[0].name))


def _is_slender(solid: Solid, gauge: float) -> bool:
    """A quick test that spares most solids the measuring."""
    length = float(np.linalg.norm(np.ptp(solid.points, axis=0)))
    return length > SLENDER * WIDTH_RANGE[0] * gauge and 0 < area(solid.triangles) < 2 * length * length


def _is_bar(bar: Bar, solid: Solid, gauge: float) -> bool:
    thin, thick = np.sort(2 * bar.half[1:])
    sides = np.abs(area_vectors(solid.triangles) @ bar.frame[:3, 1:3])
    areas = np.linalg.norm(sides, axis=1)
    return bool(
        WIDTH_RANGE[0] * gauge <= thick <= min(WIDTH_RANGE[1] * gauge, FLATTEST * thin, 2 * bar.half[0] / SLENDER)
        and bar.evenness > 0.5
        and areas[sides.max(axis=1) > 0.995 * areas].sum() > SQUARE_SHARE * areas.sum()
    )


def _distance_to_door(bar: Bar, site: Site) -> float:
    """From the bar's surface to the door's, at their nearest."""
    line = transform(bar.frame, np.outer(np.linspace(-1, 1, 25), (bar.half[0], 0, 0)))
    field = site.door_mover.field(0)
    seen = transform(site.door_mover.undo[site.key_times(6)], line).reshape(-1, 3)
    return float(field.nearest(seen)[0].min() - bar.half[1:].max()) if field else np.inf
