"""Which of a scene's bars a door's arm should ride on."""

from typing import NamedTuple

import numpy as np

from ..kinematics.frames import Array, inverse, transform
from ..mesh.vectors import unit
from .bars import SAME, SLICES, Bar, find_bars, unbroken
from .site import RAIL_SEARCH_SPANS, SIZE_PER_SPAN, Site

WIDTH_PER_SIZE = 0.45  # the rail that the carriage looks best on
STANDS_OFF = 0.12  # of the door's span; a bar nearer than that is its frame or its own track
PROUD_SHARE = 0.7  # of its length, along which a rail stands out from what is beside it
MOST_ALIKE = 4  # more bars of one size are joists or posts
HANDRAIL = 0.5  # of the width that suits the door: a thinner bar may be one
SHORTEST_NAMED = 0.5  # of the door's span: a shorter bar in a named mesh is a bracket


class Rail(NamedTuple):
    name: str
    bar: Bar
    doubt: float  # least for the likeliest

    def is_along(self, site: Site) -> bool:
        """Whether it runs beside the door's stroke and close to it, as only a rail would."""
        ends = transform(inverse(self.bar.frame), site.stroke)
        beside = ends[:, 0].min() < self.bar.half[0] and ends[:, 0].max() > -self.bar.half[0]
        close = np.linalg.norm(ends[:, 1:], axis=1).max() < 1.5 * site.span
        return bool(beside and close and abs(unit(ends[1] - ends[0])[0]) > 0.9)

    def is_same(self, other: "Rail") -> bool:
        """As another door's site has it."""
        apart = np.linalg.norm(self.bar.frame[:3, 3] - other.bar.frame[:3, 3])
        return self.bar.names == other.bar.names and bool(apart < self.bar.thickness)


def likely_rails(site: Site) -> list[Rail]:
    """Bars of a fitting gauge that stand off the door and out of their surroundings, the likeliest first."""
    bars, found = find_bars([solid for solid in site.obstacles if solid.may_be_rail], _gauge(site)), []
    halves = np.array([bar.half for bar in bars])
    for bar in bars:
        if STANDS_OFF < (distance := _distance_to_door(bar, site)) < RAIL_SEARCH_SPANS and _stands_proud(bar, site):
            rail = Rail(bar.names[0], bar, _doubt(bar, site, distance))
            is_joist = (np.abs(halves - bar.half).max(axis=1) < SAME * bar.thickness).sum() > MOST_ALIKE
            # Such bars are common in any room, so they count only where they lie as a rail would.
            is_common = bar.is_embedded or is_joist or bar.thickness < HANDRAIL * _gauge(site)
            if not is_common or rail.is_along(site):
                found.append(rail)
    return _ranked(found)


def named_rails(site: Site, name: str) -> list[Rail]:
    """The bars in that solid, with what continues them. A solid that has none is used as it is."""
    found = find_bars(site.obstacles, _gauge(site))
    bars = [bar for bar in found if name in bar.names and 2 * bar.half[0] > SHORTEST_NAMED * site.span]
    bars = bars or unbroken(next(solid for solid in site.obstacles if solid.name == name))
    return _ranked([Rail(name, bar, _doubt(bar, site, _distance_to_door(bar, site))) for bar in bars])


def _ranked(rails: list[Rail]) -> list[Rail]:
    return sorted(rails, key=lambda rail: (round(rail.doubt, 4), rail.name))


def _gauge(site: Site) -> float:
    return WIDTH_PER_SIZE * SIZE_PER_SPAN * site.span


def _doubt(bar: Bar, site: Site, distance: float) -> float:
    """Trays, ducts and light fittings are flatter than a beam that is to bear a load."""
    thin, thick = np.sort(np.maximum(2 * bar.half[1:], 1e-9))
    askew = 1 - abs(unit(site.stroke[1] - site.stroke[0]) @ bar.frame[:3, 0])
    flat = max(np.log(thick / thin / 1.5), 0)
    return float(distance + (askew + abs(np.log(thick / _gauge(site))) + flat) / 2)


def _distance_to_door(bar: Bar, site: Site) -> float:
    """From the bar's surface to the door's, at their nearest, for the door's span."""
    line = transform(bar.frame, np.outer(np.linspace(-1, 1, 25), (bar.half[0], 0, 0)))
    field = site.door_mover.field(0)
    seen = transform(site.door_mover.undo[site.key_times(6)], line).reshape(-1, 3)
    return float(field.nearest(seen)[0].min() - bar.half[1:].max()) / site.span if field else np.inf


def _stands_proud(bar: Bar, site: Site) -> bool:
    """Whether a face that is not turned away from the door has two free edges. A strip of a deck has none."""
    assert site.still_field
    door = transform(inverse(bar.frame), site.stroke).mean(axis=0)
    beyond = 0.3 * bar.half[1:].min()
    for axis, sign in ((1, -1), (1, 1), (2, -1), (2, 1)):
        if sign * door[axis] > bar.half[axis] - 0.25 * site.span:
            # Just past each edge, in line with the face and in line with the flank.
            probes: Array = np.empty((len(SLICES), 4, 3))
            probes[..., 0] = SLICES[:, None] * bar.half[0]
            probes[..., axis] = sign * (bar.half[axis] + beyond * np.array([0, 1, 0, 1]))
            probes[..., 3 - axis] = np.array([-1, -1, 1, 1]) * (bar.half[3 - axis] + beyond * np.array([1, 0, 1, 0]))
            room = site.still_field.nearest(transform(bar.frame, probes.reshape(-1, 3)))[0].reshape(-1, 4)
            if (room.min(axis=1) > beyond / 2).mean() > PROUD_SHARE:
                return True
    return False
