"""A plain tender and a deck with a well, which show the hoist at work."""

from dataclasses import replace

import numpy as np

from ...kinematics.frames import X, Y, Z, rotation
from ...kinematics.hoist import HANG, SUBMERGED
from ...mesh.data import ACCENT, BLACK, GUNMETAL, PAINT, STEEL, Mesh, join
from ...mesh.detail import Detail
from ...mesh.loft import sweep
from ...mesh.outlines import arc, belt, circle, corners_of, path, rectangle, rounded
from ...mesh.sheets import wrapped
from ...mesh.solids import boss, lathe, plate
from ...mesh.vectors import lifted
from ..fittings import cover
from .head import UNDERSIDE
from .layout import SIZE, TOUCH, Plan

HULL = 0.42  # its radius
ROOMY = 1.7  # a wrist that stays this far from the hub's axis has room for the whole tender


def _smooth(detail: Detail) -> Detail:
    """Props are large and seen from further off."""
    return replace(detail, tolerance=1.5 * detail.tolerance)


def tender(plan: Plan, innermost: float) -> Mesh:
    """From the wrist. It lies across the boom, and is smaller where it comes as near the axis as `innermost`."""
    d, r, centre = _smooth(plan.detail), HULL, -HULL - 0.03
    hull = lathe(
        d,
        *(
            GUNMETAL,
            (0, -1.06),
            (0.05, -1.04),
            (0.07, -0.93),
            PAINT,
            (0.1, -0.93, 0.02),
            (r, -0.42, 0.9),
            (r, -0.26, 0.004),
        ),
        *(
            BLACK,
            (r - 0.008, -0.255),
            ACCENT,
            (r - 0.008, -0.245),
            (r, -0.24),
            PAINT,
            (r, -0.2),
            (r, 0.72, 0.3),
            (r - 0.05, 0.84),
        ),
        *(
            GUNMETAL,
            (r - 0.035, 0.84),
            (r - 0.045, 0.875, 0.006),
            BLACK,
            *corners_of(0.72j + arc(d, 0.36, 0.445, 1.45)),
            (0, 1.077),
        ),
    )
    shroud = lathe(
        d, GUNMETAL, (0.2, -0.98), (0.195, -1.08), (0.215, -1.08), (0.235, -0.9, 0.02), (0.205, -0.9), (0.2, -0.98)
    )
    fin = plate(
        d, rounded(d, (0.07, -0.95), (0.33, -0.95, 0.02), (0.33, -0.8, 0.04), (0.2, -0.58)), PAINT, 0.012, 0.008
    )
    blade = plate(d, belt(d, (0.05, 0, 0.015), (0.145, 0, 0.038)), STEEL, 0.004, 0.003).turned(X, 0.5).moved(z=-1.01)
    port = lathe(d, GUNMETAL, (0.075, -0.02), (0.075, 0.012, 0.006), (0.055, 0.012), BLACK, (0.052, 0.004), (0, 0.004))
    body = join(hull, shroud, fin.on_left(0).around(4, Z, 0.5), blade.around(5)).at((0, 0, centre), Y)
    ports = port.repeated([0, 0.25, 0.5]).at((r * 0.985, 0, centre + r * 0.17), (0.985, 0, 0.17)).paired(0)

    top = -HANG / SIZE - UNDERSIDE
    sail = boss(d, belt(d, (0, 0.49, 0.1), (0, 0.58, 0.15)), PAINT, (0.02, -0.1), (-0.01, top - 0.03, 0.04))
    hatch = lathe(
        d,
        ACCENT,
        (0.105, top - 0.032),
        (0.105, top - 0.016, 0.004),
        GUNMETAL,
        (0.085, top - 0.016),
        (0.07, top, 0.02),
        (0, top),
    )
    window = cover(d, rectangle(d, 0.07, 0.045, 0.018), BLACK, 0.006).moved(y=top - 0.09)
    windows = wrapped(window, 0.148).turned(Z, np.pi / 2).copies(rotation(Z, np.array([-0.9, 0, 0.9]))).moved(y=0.58)
    seat = boss(d, rectangle(d, 0.4, 0.42, 0.05), BLACK, (0.02, -0.11), (0, -TOUCH, 0.004))
    runner = path(d, (-0.36, 0.22), (-0.46, 0, 0.06), (0.68, 0, 0.08), (0.56, 0.22))
    skid = sweep(circle(d, 0.02), lifted(runner, 0), GUNMETAL).at((0.2, 0, centre - r - 0.03), X).paired(0)
    drawn = join(body, ports, sail, windows, hatch.moved(y=0.58), seat, skid)
    scale = min(1, innermost / SIZE / ROOMY)
    return replace(drawn.scaled(scale), uv=drawn.uv * scale).moved(z=UNDERSIDE).named("tender")


def well(plan: Plan) -> Mesh:
    """A ring of deck round a well that every head can go down, however the hub is turned."""
    d, r = _smooth(_smooth(plan.detail)), plan.shoulder.real + HULL + 0.3
    deck = plan.shoulder.imag + (SUBMERGED - HANG - plan.dimensions.pool) / SIZE
    ring = lathe(
        d,
        *(BLACK, (r + 0.02, -1.2), (r + 0.06, -1.2), (r + 0.06, -0.12), (r + 0.9, -0.12), GUNMETAL, (r + 0.9, 0, 0.02)),
        *((r + 0.14, 0), PAINT, (r + 0.14, 0.06, 0.02), (r + 0.085, 0.06), ACCENT, (r + 0.055, 0.06), PAINT),
        *((r, 0.06, 0.02), (r, -0.2), GUNMETAL, (r + 0.02, -0.2), (r + 0.02, -1.2)),
    )
    return ring.moved(z=deck).named("deck well")
