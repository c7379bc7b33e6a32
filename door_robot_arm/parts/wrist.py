"""The fork, the wrist and the flange. They are drawn for the default wrist and scaled as one."""

import numpy as np

from ..design import Dimensions
from ..kinematics.frames import X, Y, Z
from ..kinematics.skeleton import flange_start
from ..mesh.casting import casting
from ..mesh.data import ACCENT, BLACK, GUNMETAL, NOTHING, PAINT, STEEL, Mesh, join
from ..mesh.outlines import belt, rectangle, symmetric
from ..mesh.solids import boss, flutes, lathe, plate, ribs, slab
from .fittings import cover, dot, groove, screw, tick, triangle
from .layout import Plan

RADIUS = Dimensions().wrist_drum / 2
FORK_LENGTH = 0.41  # from the forearm's shell to the wrist centre
FORK_NECK = 0.128
TINE_INNER, TINE_OUTER = 0.088, 0.152
FLANGE_THICKNESS = 0.034
FLANGE_RADIUS = 0.118


def wrist_scale(dimensions: Dimensions) -> float:
    return dimensions.wrist_drum / (2 * RADIUS)


def fork(plan: Plan) -> Mesh:
    """From the wrist centre. Part of the forearm."""
    d, r = plan.detail, FORK_NECK
    stations = (
        (-FORK_LENGTH, r, -r, r, r),
        (-0.33, r + 0.004, -0.122, 0.122, 0.1),
        (-0.165, r + 0.002, -0.094, 0.094, 0.04),
    )
    body = casting(d, stations, PAINT, 0.014)
    throat = boss(d, rectangle(d, 0.24, 0.168, 0.03), BLACK, (0, -0.006), (0, 0.002, 0.002)).at((-0.165, 0, 0), X, Y)
    screws = screw(d, 0.008).at([-0.315, -0.2 + 0.046j, -0.2 - 0.046j])
    tine = slab(
        d,
        belt(d.finer(), (0, 0, RADIUS), (-0.295, 0, 0.07)),
        *(
            PAINT,
            (0, TINE_INNER, 0.004),
            *groove(d, 0, TINE_INNER + 0.024, PAINT),
            (0, TINE_OUTER - 0.02, 0.01),
            (-0.022, TINE_OUTER, 0.016),
            screws,
        ),
    )
    marks = join(triangle(d, 0.036).turned(Z, np.pi).moved(-0.142), dot(d, 0.008).repeated([-0.215, -0.243, -0.271]))
    tines = join(tine, marks.moved(z=TINE_OUTER)).on_left(0).paired()
    return join(body, throat, tines).scaled(wrist_scale(plan.dimensions)).named("fork")


def wrist(plan: Plan) -> Mesh:
    """A ribbed drum between the tines, and a saddle on it that carries the flange's bearing."""
    d, scale = plan.detail, wrist_scale(plan.dimensions)
    gap = plan.gap / scale
    half, r, end = TINE_INNER - gap, RADIUS - 0.01, flange_start(Dimensions()) - gap
    rim = ((r, 0.056), (r, half - 0.01), STEEL, (r, half, 0.003), (0.06, half))
    drum = lathe(d, BLACK, (r - 0.007, 0), (r - 0.007, 0.056), *rim)
    ribbing = flutes(d, BLACK, 36, r - 0.007, r - 0.001, -0.056, 0.056)
    outline = symmetric(d, (0.134, 0.012, 0.016), (0.07, 0.165, 0.03)) * -1j
    saddle = plate(d, outline, GUNMETAL, 0.066, 0.012)
    lid = cover(d, rectangle(d, 0.092, 0.082, 0.012), PAINT, 0.006, screw(d, 0.007).at([-0.024, 0.024]))
    lids = lid.at((0.084, 0, 0.104), (0.064, 0, 0.153), (0.153, 0, -0.064)).paired(2) if d.shows(0.03) else NOTHING
    neck = lathe(
        d,
        *(GUNMETAL, (0.05, 0.16), (0.084, 0.16, 0.003), (0.098, 0.19, 0.006), (0.098, end - 0.02, 0.002)),
        *(ACCENT, (0.094, end - 0.02), (0.094, end - 0.011), STEEL, (0.094, end), (0, end)),
        sides=d.finer().sides(0.098),
    )
    side = join(drum, _dial(plan).moved(z=TINE_OUTER + gap))
    body = join(side.paired(2), ribbing, saddle).on_left(0)
    return join(body, lids, neck.at((0, 0, 0), X)).scaled(scale).named("wrist")


def _dial(plan: Plan) -> Mesh:
    d, r, h = plan.detail, 0.094, 0.036
    knob = lathe(
        d,
        *(BLACK, (0.05, 0), (r - 0.005, 0), (r - 0.005, h, 0.003), (0.052, h, 0.002), GUNMETAL, (0.048, h - 0.007)),
        *(screw(d, 0.007).around(3, 0.033), (0.018, h - 0.007), STEEL, (0.017, h + 0.002, 0.002), (0, h + 0.002)),
    )
    knurl = ribs(d, BLACK, 36, r - 0.005, r, 0.003, h - 0.005).named("knurl")
    ticks = join(
        tick(d, 0.02, 0.004, PAINT).moved(0.071).around(8),
        tick(d, 0.01, 0.003, PAINT).moved(0.076).turned(Z, np.pi / 12).paired().around(8),
    )
    return join(knob, knurl, ticks.moved(z=h)).named("dial")


def flange(plan: Plan) -> Mesh:
    d, r, h = plan.detail, FLANGE_RADIUS, FLANGE_THICKNESS
    screws = screw(d, 0.0075).around(8, r - 0.015)
    disc = lathe(d, STEEL, (0.07, 0), (r, 0, 0.004), (r, h, 0.003), screws, (0, h), sides=d.finer().sides(r))
    return disc.at((0, 0, 0), X).scaled(wrist_scale(plan.dimensions)).named("flange")
