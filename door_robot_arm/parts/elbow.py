"""The elbow, from its axis: a cast housing with the wrist's motors behind it, and the lever on its right."""

import numpy as np

from ..kinematics.frames import X, Y, Z
from ..kinematics.skeleton import roll_start
from ..mesh.casting import casting
from ..mesh.data import ACCENT, BLACK, GUNMETAL, PAINT, STEEL, Mesh, join
from ..mesh.laying import Surface
from ..mesh.outlines import divided, polygon, rectangle
from ..mesh.sheets import INK, stroke
from ..mesh.solids import boss, flutes, lathe
from .fittings import cover, motor, screw, slotted_cap, sunk_screw, vent
from .layout import LINER, LINK_HALF, LINK_PLANE, PLATE_OUTER, Plan
from .parallel_link import lever

REAR = -0.42
COLLAR = 0.085  # the length of the roll bearing's fixed half


def elbow(plan: Plan) -> Mesh:
    housing = _housing(plan)
    return join(housing, _trim(plan, Surface(housing)), _motors(plan), _roll_bearing(plan), _lever(plan))


def _housing(plan: Plan) -> Mesh:
    size = plan.dimensions
    r, root, half = size.elbow_drum / 2, size.forearm_root / 2, LINER - plan.gap - INK
    nose = roll_start(size) - COLLAR
    neck = min(half, root)
    stations = (  # x, half width, bottom, top, corner radius
        (REAR, half - 0.018, -0.165, 0.205, 0.085),
        (-0.25, half, -0.8 * r, 1.0 * r, 0.09),
        (0.0, half, -1.0 * r, 1.13 * r, 0.1),
        (0.26, half, -0.45 * r - 0.5 * root, 0.55 * r + 0.55 * root, 0.11),
        (nose - 0.08, neck, -root - 0.002, root + 0.004, 0.82 * neck),
        (nose, root, -root, root, root),
    )
    body = casting(plan.detail, stations, PAINT, 0.02, seams=(-0.29, nose - 0.06))
    return body.named("elbow housing")


def _trim(plan: Plan, housing: Surface) -> Mesh:
    d, size = plan.detail, plan.dimensions
    x = (size.elbow_drum / 2 + roll_start(size) - COLLAR - 0.06) / 2 + 0.004
    hexagon = stroke(divided(polygon(d, 6, 0.064, 0.01), 0.1 / d.count(4)), 0.013, ACCENT).named("orange hexagon")
    slots = vent(d, 0.13, 0.016, 0.01, GUNMETAL).at(np.arange(-3, 4) * 0.034, np.pi / 2)
    screws = screw(d, 0.009).at([x + y * 1j for x in (-0.15, 0.15) for y in (-0.055, 0.055)])
    grille = cover(d, divided(rectangle(d, 0.36, 0.17, 0.035), 0.2 / d.count(6)), GUNMETAL, 0.014, slots, screws)
    return join(
        housing.lay(hexagon, (x, 1, 0.005), Y).paired(),
        housing.lay(grille, (-0.04, 0, 1), Z),
        housing.lay(sunk_screw(d).repeated([-0.07j, 0.07j]), (-0.35, 0, 1), Z),
        housing.lay(sunk_screw(d).repeated([-0.06j, 0.1j]), (-0.355, 1, 0), Y, (-1, 0, 0)).paired(),
    )


def _motors(plan: Plan) -> Mesh:
    """Three cans on a plate across the rear."""
    d = plan.detail
    screws = screw(d, 0.01).at([-0.115 - 0.08j, 0.115 - 0.08j])
    mount = boss(d, rectangle(d, 0.312, 0.335, 0.07) + 0.02j, GUNMETAL, (0, -0.01), (0, 0.022, 0.006), screws)
    upper = motor(d, 0.072, 0.3).repeated([-0.077 + 0.1j, 0.077 + 0.1j])
    cans = join(upper, motor(d, 0.08, 0.24).moved(y=-0.05)).moved(z=0.02)
    return join(mount, cans).at((REAR, 0, 0), (-1, 0, 0), (0, -1, 0))


def _roll_bearing(plan: Plan) -> Mesh:
    d, r = plan.detail, plan.dimensions.forearm_root / 2
    end = COLLAR - plan.gap
    ring = lathe(
        d,
        *(BLACK, (r - 0.03, -0.005), (r - 0.03, 0.008), GUNMETAL, (r + 0.002, 0.008, 0.004), (r + 0.002, 0.03, 0.003)),
        *(BLACK, (r - 0.018, 0.03), (r - 0.018, end - 0.012)),
        *(STEEL, (r - 0.004, end - 0.012), (r - 0.004, end, 0.002), (0, end)),
    )
    teeth = flutes(d, GUNMETAL, 44, r - 0.018, r - 0.008, 0.03, end - 0.012)
    return join(ring, teeth).at((roll_start(plan.dimensions) - COLLAR, 0, 0), X).named("roll bearing")


def _lever(plan: Plan) -> Mesh:
    d, start, end = plan.detail, PLATE_OUTER + 0.006 + plan.gap, LINK_PLANE - LINK_HALF
    r = min(0.2, plan.dimensions.elbow_drum / 2 - 0.066)
    screws, barrel = screw(d, 0.01).around(6, r - 0.022, 0.5), r - 0.056
    hub = lathe(
        d,
        *(GUNMETAL, (0, start), (r, start), (r, start + 0.026, 0.004), screws, (barrel + 0.01, start + 0.026)),
        *((barrel, start + 0.04), (barrel, end - 0.05), BLACK, (barrel - 0.006, end - 0.046)),
        *((barrel - 0.006, end - 0.036), PAINT, (barrel + 0.006, end - 0.034), (0.185, end)),
    )
    cap = slotted_cap(d, 0.172, 0.06, GUNMETAL, 12).moved(z=LINK_HALF).named("slotted cap")
    return join(hub.on_right(0), join(lever(d, PAINT), cap).on_right(LINK_PLANE)).named("elbow lever")
