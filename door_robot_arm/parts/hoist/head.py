"""The level head, from the wrist: a block on two ears, and jaws that latch onto the bar of a load's saddle."""

import numpy as np

from ...hoist_design import SADDLE_DROP
from ...kinematics.frames import X, Z
from ...mesh.data import ACCENT, BLACK, GLOW, GUNMETAL, PAINT, RUBBER, STEEL, Mesh, join
from ...mesh.outlines import belt, rectangle, rounded, slot, symmetric
from ...mesh.solids import block, boss, lathe, opening, plate, ribs, slab
from ..fittings import cover, dot, motor, pin, screw, tick, triangle, vent
from .layout import EAR, GAP, SIZE, TOUCH, Plan

TOP, BOTTOM, HALF = -0.19, -0.28, 0.205  # of the block
JAW_PIVOT = complex(0.06, -0.335)
JAW_PLANES = (0.062, 0.094)
JAW_SWING = 0.55  # radians
BAR, BAR_HALF = -0.44, 0.023
UNDERSIDE = -SADDLE_DROP / SIZE
SADDLE_TOP = UNDERSIDE + 0.022
CORNERS = np.add.outer([-1, 1], [-1j, 1j]).ravel()


def head(plan: Plan) -> Mesh:
    return join(_ears(plan), _block(plan), _latch(plan))


def _ears(plan: Plan) -> Mesh:
    d, (inner, outer) = plan.detail, EAR
    outline = belt(d, (0, 0, 0.094), (-0.115, TOP - 0.005, 0.03), (0.115, TOP - 0.005, 0.03))
    screws = screw(d, 0.008).at(np.array([-0.08, 0, 0.08]) + 1j * (TOP + 0.032))
    ear = slab(d, outline, PAINT, (0, inner, 0.003), (0, outer, 0.009), screws)
    face = (0.064, 0.016, 0.003), (0.034, 0.016), GUNMETAL, (0.031, 0.011), screw(d, 0.012), (0, 0.011)
    dial = join(
        lathe(d, BLACK, (0.064, 0), *face),
        ribs(d, BLACK, 32, 0.064, 0.068, 0, 0.013),
        tick(d, 0.014, 0.003, PAINT).moved(0.049, 0, 0.016).around(12),
        triangle(d, 0.026).turned(Z, -np.pi / 2).moved(y=-0.098),
    )
    return join(ear, dial.named("dial").moved(z=outer)).on_left(0).paired()


def _block(plan: Plan) -> Mesh:
    d, a, b, middle = plan.detail, HALF, HALF - 0.05, (TOP + BOTTOM) / 2
    corners = np.outer([1, 1j, -1, -1j], [complex(a, -b), complex(a, b)]).ravel()
    profile = ((-0.012, BOTTOM, 0.003), (0, BOTTOM + 0.012, 0.003), (0, TOP - 0.018, 0.004), (-0.018, TOP, 0.004))
    body = block(d, corners, 0.008, BLACK, *profile, screw(d, 0.011).at(0.142 * CORNERS))
    slots = vent(d, 0.028, 0.008, 0.006, GUNMETAL).at(np.arange(-4, 5) * 0.018, np.radians(62))
    grille = cover(d, rectangle(d, 0.26, 0.044, 0.008), GUNMETAL, 0.008, slots, screw(d, 0.007).at([-0.112, 0.112]))
    lens = boss(d, slot(d, 0.05, 0.011), GLOW, (0, 0.006), (0, 0.012, 0.003)).named("status light")
    light = join(cover(d, rectangle(d, 0.13, 0.04, 0.008), GUNMETAL, 0.008, screw(d, 0.006).at([-0.048, 0.048])), lens)
    marks = join(light, dot(d, 0.007).repeated([-0.125, -0.1, 0.1, 0.125]))
    stop = SADDLE_TOP + TOUCH
    post = lathe(
        d,
        *(
            RUBBER,
            (0, stop),
            (0.028, stop, 0.006),
            (0.031, stop + 0.03),
            ACCENT,
            (0.034, stop + 0.03),
            (0.034, stop + 0.038, 0.002),
        ),
        *(
            STEEL,
            (0.014, stop + 0.038),
            (0.014, -0.4),
            GUNMETAL,
            (0.027, -0.4, 0.003),
            (0.027, -0.385, 0.002),
            PAINT,
            (0.024, -0.385),
        ),
        *((0.024, BOTTOM - 0.016), GUNMETAL, (0.034, BOTTOM - 0.014, 0.003), (0.034, BOTTOM + 0.002)),
    )
    return join(
        body.named("head block"),
        grille.on_left(a, 0, middle - 0.003).paired(),
        marks.at((a, 0, middle - 0.003), X).paired(0),
        post.repeated(0.145 * CORNERS).named("steady"),
    )


def _latch(plan: Plan) -> Mesh:
    """The gearbox between the jaws, and the motor that turns them."""
    d, half = plan.detail, JAW_PLANES[0] - GAP
    outline = symmetric(d, (0.07, -0.39, 0.02), (0.11, -0.35, 0.02), (0.11, BOTTOM + 0.002, 0))
    case = slab(d, outline, GUNMETAL, (0, -half, 0.006), (0, half, 0.006)).on_left(0)
    return join(case, motor(d, 0.036, 0.1).at((0.108, 0, -0.322), X)).named("latch")


def jaw(plan: Plan, side: int) -> Mesh:
    """From its pin: two hooks on one shaft. `side` is the sign of its X."""
    d, (inner, outer) = plan.detail, JAW_PLANES
    notch, seat = BAR_HALF + TOUCH, BAR - BAR_HALF - TOUCH
    hook = rounded(
        d,
        *(
            (0.002, -0.492, 0.006),
            (0.06, -0.492, 0.03),
            (0.102, -0.425, 0.04),
            (0.092, -0.303, 0.03),
            (0.028, -0.303, 0.03),
        ),
        *((0.034, -0.395, 0.02), (notch, -0.412, 0.004), (notch, seat), (0.002, seat)),
    )
    half = (outer - inner) / 2
    hooks = join(
        plate(
            d,
            hook - JAW_PIVOT,
            STEEL,
            half,
            0.004,
            opening(d, slot(d, 0.055, 0.022) * np.exp(1.4j) + 0.004 - 0.088j, GUNMETAL, half, 0.003),
        ),
        pin(d, 0.022).moved(z=half),
    )
    both = hooks.on_left(inner + half).paired().named("jaw")
    return both if side > 0 else both.mirrored(0)


def saddle(plan: Plan) -> Mesh:
    """What the jaws hold. A load is bolted to its underside."""
    d = plan.detail
    screws = screw(d, 0.01).at(
        [*(0.06 * CORNERS.real + 0.18j * CORNERS.imag), *(0.18 * CORNERS.real + 0.06j * CORNERS.imag)]
    )
    base = slab(d, rectangle(d, 0.42, 0.42, 0.05), GUNMETAL, (0, UNDERSIDE, 0.003), (0, SADDLE_TOP, 0.006), screws)
    outline = belt(d, (0, BAR, 0.042), (-0.06, SADDLE_TOP + 0.002, 0.014), (0.06, SADDLE_TOP + 0.002, 0.014))
    lug = join(slab(d, outline, ACCENT, (0, 0.112, 0.003), (0, 0.136, 0.005)), pin(d, 0.026).moved(0, BAR, 0.136))
    bar = slab(d, rectangle(d, 2 * BAR_HALF, 2 * BAR_HALF, 0.007) + 1j * BAR, STEEL, (0, -0.114), (0, 0.114))
    return join(base, join(lug.paired(2), bar).on_left(0)).named("saddle")
