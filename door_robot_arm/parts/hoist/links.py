"""The two links: an open channel from the shoulder, and the closed tube that folds into it from the elbow."""

import numpy as np

from ...kinematics.frames import Y
from ...mesh.casting import casting, smooth
from ...mesh.data import ACCENT, BLACK, GUNMETAL, NOTHING, PAINT, STEEL, Mesh, join
from ...mesh.detail import Detail
from ...mesh.faces import UNCUT, Cut
from ...mesh.laying import Surface
from ...mesh.outlines import circle, divided, rectangle, rounded, slot
from ...mesh.sheets import marking
from ...mesh.solids import flutes, lathe, opening, plate, pocket
from ..fittings import bolt, cover, dot, screw, slotted_cap, vent
from .cable_run import cable_run
from .girder import Girder
from .layout import BEAM, GAP, LINK_RADIUS, LOWER_HALF, UPPER, Plan

TUBE_DEPTH = 0.088
WRIST_RADIUS = 0.086


def upper(plan: Plan) -> Mesh:
    """From the shoulder, back toward the hub."""
    d, length = plan.detail, plan.link
    girder = Girder(plan.detail, (0, 0.3, length - 0.3, length), (LINK_RADIUS, 0.122, 0.122, LINK_RADIUS), UPPER)
    start, end = 0.2, length - 0.34
    window = girder.window(girder.field(start, end, 0.056, 0.025))
    places = np.linspace(start + 0.02, end - 0.02, max(2, round((end - start) / 0.17)) + 1)
    holes = [slot(d, places[1] - places[0] - 0.04, 0.072) + x for x in (places[1:] + places[:-1]) / 2 if d.shows(0.07)]
    stripe = marking(rounded(d, (-0.036, -0.066), (-0.014, -0.066), (0.036, 0.066), (0.014, 0.066)), ACCENT)
    reach = BEAM[0] - GAP - UPPER[2]
    bearing = lathe(
        d,
        BLACK,
        (0.106, 0),
        (0.106, 0.008, 0.003),
        (0.09, 0.008),
        (0.09, reach - 0.01),
        STEEL,
        (0.102, reach - 0.01),
        (0.102, reach, 0.002),
        (0, reach),
    )
    sides = girder.sides(
        [window, screw(d, 0.007).at(np.add.outer(places[1:-1:2], [-0.085j, 0.085j]))],
        holes,
        join(bearing, flutes(d, GUNMETAL, 24, 0.09, 0.099, 0.008, reach - 0.01)).named("shoulder bearing"),
        slotted_cap(d, 0.098, 0.03, GUNMETAL, 12).moved(length).named("joint cap"),
        stripe.repeated(end + 0.06 + np.arange(3) * 0.044).named("stripe"),
        inside=_hub_face(d),
    )
    span = length - 0.36
    count = max(2, round(span / 0.24))
    lightened = opening(d, slot(d, span / count - 0.06, 0.12), BLACK, 0.008, 0.004)
    web = plate(
        d,
        rectangle(d, span, 2 * UPPER[0] + 0.004),
        BLACK,
        0.008,
        0.003,
        lightened.at((np.arange(count) - (count - 1) / 2) * span / count),
    )
    return join(sides, web.moved(length / 2, 0, TUBE_DEPTH + 0.018).named("web")).mirrored(0)


def _hub_face(d: Detail) -> Cut:
    """Sunk, because the head passes it closely."""
    if not d.shows(0.04):
        return UNCUT
    flange = (
        BLACK,
        (-0.002, -0.006),
        (-0.008, -0.006),
        STEEL,
        (-0.01, -0.001),
        (-0.022, -0.001),
        BLACK,
        (-0.024, -0.006),
    )
    return pocket(d, circle(d, 0.112), GUNMETAL, (0, 0), *flange, screw(d, 0.009).around(5, 0.056)).named(
        "shoulder bearing"
    )


def lower(plan: Plan) -> Mesh:
    """From the elbow."""
    d, length = plan.detail, plan.link
    end, half = length - 0.2, LOWER_HALF
    stations = (
        (0.06, 0.094, -0.098, TUBE_DEPTH, 0.034),
        (0.32, 0.112, -0.132, TUBE_DEPTH, 0.05),
        (end - 0.2, half + 0.012, -0.094, 0.08, 0.044),
        (end, half - 0.002, -0.07, 0.07, 0.036),
    )
    tube = casting(d, stations, PAINT, 0.012, seams=(0.2, end - 0.16)).named("tube")
    neck = casting(
        d, ((end - 0.02, 0.064, -0.06, 0.06, 0.024), (length - 0.03, 0.058, -0.068, 0.068, 0.02)), GUNMETAL, 0.004
    )
    cuff = casting(d, ((end - 0.004, 0.07, -0.067, 0.067, 0.03), (end + 0.04, 0.07, -0.069, 0.069, 0.03)), BLACK, 0.009)
    wrist = lathe(
        d,
        *(BLACK, (WRIST_RADIUS - 0.006, 0), (WRIST_RADIUS - 0.006, half - 0.018), STEEL, (WRIST_RADIUS, half - 0.016)),
        *((WRIST_RADIUS, half, 0.003), (0, half)),
    )
    knurl = flutes(d, BLACK, 28, WRIST_RADIUS - 0.006, WRIST_RADIUS - 0.001, 0.016 - half, half - 0.016)
    xs = np.linspace(0.3, end - 0.24, max(2, round((end - 0.54) / 0.36)) + 1)
    undersides = smooth(np.array(stations)[:, 0], np.array(stations)[:, 2:3], xs)[:, 0]
    cables = cable_run(d, xs, -undersides).mirrored(2) if xs[-1] - xs[0] > 0.5 and d.shows(0.06) else NOTHING
    pivot = join(wrist.paired(2), knurl).on_left(0, length)
    return join(tube, _trim(plan, Surface(tube), end), cables, neck, cuff, _drum(plan), pivot)


def _trim(plan: Plan, tube: Surface, end: float) -> Mesh:
    d = plan.detail
    middle, reach = (0.04 + end) / 2, min(0.5, end - 0.46)
    slots = vent(d, 0.036, 0.009, 0.006, GUNMETAL).at(np.arange(-3, 4) * 0.019, np.radians(65))
    screws = screw(d, 0.007).at([0.018 - reach / 2, reach / 2 - 0.018])
    panel = cover(d, divided(rectangle(d, reach, 0.06, 0.014), 0.25 / d.count(4)), GUNMETAL, 0.008, slots, screws)
    marks = join(
        panel.moved(middle, -0.004),
        dot(d, 0.008).repeated(end - 0.115 + np.arange(3) * 0.028),
        bolt(d, 0.007).repeated(np.add.outer([0.17, 0.23], [-0.04j, 0.04j]).ravel()),
    )
    return tube.lay(marks.mirrored(1), (0, 1, 0), Y).paired()


def _drum(plan: Plan) -> Mesh:
    d, r, half = plan.detail, 0.116, UPPER[0] - GAP
    side = lathe(
        d,
        *(BLACK, (r - 0.008, 0), (r - 0.008, 0.05), PAINT, (r + 0.004, 0.05, 0.004), (r + 0.004, half - 0.024, 0.004)),
        *(
            ACCENT,
            (r - 0.003, half - 0.024),
            STEEL,
            (r - 0.003, half - 0.014),
            (r + 0.002, half - 0.014),
            (r + 0.002, half, 0.003),
            (0, half),
        ),
    )
    return join(side.paired(2), flutes(d, GUNMETAL, 32, r - 0.008, r, -0.05, 0.05)).on_left(0).named("elbow drum")
