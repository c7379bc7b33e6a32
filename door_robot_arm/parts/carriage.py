"""The carriage's body, from the rail's face under the yaw axis: its block, drive and slewing ring."""

import numpy as np

from ..kinematics.frames import X, Z
from ..kinematics.skeleton import CARRIAGE_SIDE, TURNTABLE_HEIGHT
from ..mesh.data import BLACK, GLOW, GUNMETAL, PAINT, STEEL, Mesh, join
from ..mesh.detail import Detail
from ..mesh.outlines import corners_of, rectangle, rounded, slot
from ..mesh.sheets import wrapped
from ..mesh.solids import block, boss, flutes, lathe, slab
from .fittings import cover, motor, screw, seam, tick, vent
from .layout import BELLY, DECK, Plan
from .running_gear import BUFFER, PINION, PINION_HALF

HALF = CARRIAGE_SIDE / 2
CHAMFER = 0.085
BAY = 0.345  # the drive lies across the front, ahead of this
SIDE_MIDDLE = (BELLY + DECK) / 2 - 0.008


def body(plan: Plan) -> Mesh:
    """All that is the same on every rail."""
    return join(_block(plan.detail), _panels(plan.detail), _drive(plan), slewing_ring(plan.detail, plan.gap))


def _block(d: Detail) -> Mesh:
    a, b, bay = HALF, HALF - CHAMFER, -PINION_HALF - 0.035
    corners = ((-b, -a), (b, -a), (a, -b), (a, bay), (BAY, bay), (BAY, a), (-b, a), (-a, b), (-a, -b))
    tips = np.array([0.455 + 0.2j, 0.455 + 0.395j, 0.395 + 0.455j, 0.2 + 0.455j])
    lid = rounded(d, *corners_of(tips, 0.012), (0.35, 0.35, 0.2))
    lids = seam(d, lid, BLACK, screw(d, 0.01).at([0.425 + 0.32j, 0.32 + 0.425j])).at(0, np.pi / 2 * np.arange(1, 4))
    outline = np.array([complex(*corner) for corner in corners])
    profile = ((-0.014, BELLY, 0.003), (0, BELLY + 0.014, 0.003), (0, DECK - 0.028, 0.004), (-0.028, DECK, 0.004))
    tray = rounded(d, (BAY - 0.03, 0.14), (a, 0.14), (a, b, 0.01), (b, a - 0.004, 0.01), (BAY - 0.03, a - 0.004))
    floor = slab(d, tray, BLACK, (0, BELLY + 0.002, 0.003), (0, BELLY + 0.015, 0.003))
    return join(block(d, outline, 0.01, BLACK, *profile, lids), floor).named("carriage block")


def _panels(d: Detail) -> Mesh:
    """Bolted covers all round, a status light on each flank, and plates for the end stops to strike."""

    def louvred(length: float) -> Mesh:
        count = round(length / 0.07)
        slots = vent(d, 0.064, 0.016, 0.007, GUNMETAL).at((np.arange(count) - (count - 1) / 2) * 0.04, np.radians(62))
        screws = screw(d, 0.01).at(np.array([-1, 1]) * (length / 2 - 0.03))
        return cover(d, rectangle(d, length, 0.086, 0.012), GUNMETAL, 0.01, slots, screws)

    lens = boss(d, slot(d, 0.06, 0.014), GLOW, (0, 0.008), (0, 0.014, 0.003)).named("status light")
    bezel = cover(d, rectangle(d, 0.13, 0.05, 0.012), GUNMETAL, 0.01, screw(d, 0.006).at([-0.048, 0.048]))
    flank = join(louvred(0.49).moved(-0.13), join(bezel, lens).moved(0.23)).on_left(HALF, 0, SIDE_MIDDLE)
    screws = screw(d, 0.008).at([-0.026j, 0.026j])
    strike = boss(d, rectangle(d, 0.06, 0.088, 0.012), STEEL, (0, -0.004), (0, 0.022, 0.004), screws)
    end = join(louvred(0.21).moved(-0.285), strike.repeated([-BUFFER, BUFFER]))
    rear = join(end, louvred(0.21).moved(0.285)).at((-HALF, 0, SIDE_MIDDLE), (-1, 0, 0))
    return join(flank.paired(), rear, end.at((HALF, 0, SIDE_MIDDLE), X))


def _drive(plan: Plan) -> Mesh:
    """A motor and gearbox in the bay, and an outer bearing beyond the pinion."""
    d, (x, _, z) = plan.detail, PINION
    inner, low, top = PINION_HALF + plan.gap, BELLY + 0.004, DECK - 0.004
    side = ((BAY - 0.01, low), (HALF + 0.004, low, 0.016), (HALF + 0.004, top - 0.028, 0.01), (HALF - 0.024, top, 0.01))
    gearbox = slab(d, rounded(d, *side, (BAY - 0.01, top)), GUNMETAL, (0, inner, 0.004), (0, 0.16, 0.006))
    bearing = lathe(d, GUNMETAL, (0.036, inner), (0.036, 0.08)).mirrored(2).moved(x, z)
    can = motor(d, 0.066, 0.31).moved(0.425, 0.16, 0.16)
    return join(gearbox, bearing, can).on_left(0).named("drive motor")


def slewing_ring(d: Detail, gap: float) -> Mesh:
    top, first, second = TURNTABLE_HEIGHT - gap, DECK + 0.034, DECK + 0.078
    bolts = screw(d, 0.012).around(20, 0.434, 0.5)
    ring = lathe(
        d,
        *(GUNMETAL, (0.34, DECK - 0.001), (0.46, DECK - 0.001), (0.46, first, 0.005), bolts, (0.412, first)),
        *((0.412, second, 0.005), STEEL, (0.396, second), (0.396, second + 0.006), BLACK, (0.378, second + 0.006)),
        *((0.378, top - 0.004), (0.392, top - 0.004), (0.392, top), (0, top)),
    )
    teeth = flutes(d, GUNMETAL, 72, 0.378, 0.39, second + 0.006, top - 0.004)

    def mark(length: float) -> Mesh:
        return wrapped(tick(d, length, 0.005, PAINT).turned(Z, np.pi / 2).moved(y=second - 0.008 - length / 2), 0.412)

    ticks = join(mark(0.028).around(12), *(mark(0.014).around(12, Z, step / 4) for step in (1, 2, 3)))
    return join(ring, teeth, ticks).named("slewing ring")
