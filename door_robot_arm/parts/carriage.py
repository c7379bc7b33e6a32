"""The carriage, from the rail's face under the yaw axis: its block, drive, slewing ring and cheeks."""

import numpy as np

from ..kinematics.frames import X, Z
from ..kinematics.skeleton import CARRIAGE_REACH, CARRIAGE_SIDE, TURNTABLE_HEIGHT
from ..mesh.data import ACCENT, BLACK, GLOW, GUNMETAL, PAINT, RUBBER, STEEL, Mesh, join
from ..mesh.detail import Detail
from ..mesh.faces import UNCUT
from ..mesh.outlines import rectangle, rounded, slot, symmetric
from ..mesh.sheets import wrapped
from ..mesh.solids import block, boss, flutes, lathe, pocket, slab
from .fittings import bolt, cover, motor, screw, seam, tick, vent
from .layout import BELLY, DECK, Plan
from .running_gear import PINION, PINION_HALF, ROLLER_HALF, ROLLER_X, Gauge

HALF = CARRIAGE_SIDE / 2
CHAMFER = 0.085
BAY = 0.345  # the drive lies across the front, ahead of this
SIDE_MIDDLE = (BELLY + DECK) / 2 - 0.008


def body(plan: Plan) -> Mesh:
    """All that is the same on every rail."""
    return join(_block(plan), _panels(plan), _drive(plan), slewing_ring(plan.detail, plan.gap))


def _block(plan: Plan) -> Mesh:
    d, a, b = plan.detail, HALF, HALF - CHAMFER
    bay = -PINION_HALF - 0.05
    corners = ((-b, -a), (b, -a), (a, -b), (a, bay), (BAY, bay), (BAY, a), (-b, a), (-a, b), (-a, -b))
    lid = rounded(
        d, (0.455, 0.2, 0.012), (0.455, 0.395, 0.012), (0.395, 0.455, 0.012), (0.2, 0.455, 0.012), (0.35, 0.35, 0.2)
    )
    lids = seam(d, lid, BLACK, screw(d, 0.01).at([0.425 + 0.32j, 0.32 + 0.425j])).at(0, np.pi / 2 * np.arange(1, 4))
    outline = np.array([complex(*corner) for corner in corners])
    profile = ((-0.014, BELLY, 0.003), (0, BELLY + 0.014, 0.003), (0, DECK - 0.028, 0.004), (-0.028, DECK, 0.004))
    return block(d, outline, 0.01, BLACK, *profile, lids).named("carriage block")


def _panels(plan: Plan) -> Mesh:
    """Bolted covers on the flanks and the rear, a status light, and bumpers that meet the end stops."""
    d = plan.detail
    slots = vent(d, 0.064, 0.016, 0.007, GUNMETAL).at(np.arange(-3, 4) * 0.04, np.radians(62))
    screws = screw(d, 0.01).at([-0.21, 0.21])
    long = cover(d, rectangle(d, 0.49, 0.086, 0.012), GUNMETAL, 0.01, slots, screws)
    lens = boss(d, slot(d, 0.06, 0.014), GLOW, (0, 0.008), (0, 0.014, 0.003)).named("status light")
    light = join(cover(d, rectangle(d, 0.13, 0.05, 0.012), GUNMETAL, 0.01, screw(d, 0.006).at([-0.048, 0.048])), lens)
    flank = join(long.moved(-0.13), light.moved(0.23)).on_left(HALF, 0, SIDE_MIDDLE).paired()
    reach = CARRIAGE_REACH - HALF - 0.002
    bumper = lathe(
        d, STEEL, (0.042, 0), (0.042, 0.012, 0.003), RUBBER, (0.034, 0.012), (0.03, reach, 0.008), (0, reach)
    )
    rear = join(long, bumper.repeated([-0.32, 0.32])).at((-HALF, 0, SIDE_MIDDLE), (-1, 0, 0))
    short = cover(d, rectangle(d, 0.15, 0.086, 0.012), GUNMETAL, 0.01, screw(d, 0.01).at([-0.045, 0.045]))
    front = join(short.moved(-0.18), bumper.moved(-0.32)).at((HALF, 0, SIDE_MIDDLE), X)
    return join(flank, rear, front)


def _drive(plan: Plan) -> Mesh:
    """A motor and gearbox in the bay, and an outer bearing beyond the pinion."""
    d, (x, _, z) = plan.detail, PINION
    inner = PINION_HALF + plan.gap
    back = BAY - x - 0.01
    case = rounded(
        d,
        (back, -0.05),
        (0.075, -0.05, 0.02),
        (0.075, 0.06, 0.03),
        (0.03, DECK - z - 0.004, 0.02),
        (back, DECK - z - 0.004),
    )
    gearbox = slab(d, case, GUNMETAL, (0, inner, 0.004), (0, 0.15, 0.006))
    bolts = bolt(d, 0.01).repeated([0.03j + 0.07, 0.03j + 0.12, -0.02j + 0.07, -0.02j + 0.12]).at((x + 0.075, 0, z), X)
    bearing = lathe(d, GUNMETAL, (0.036, inner), (0.036, 0.08)).mirrored(2)
    can = motor(d, 0.072, 0.33).moved(y=0.02, z=0.15)
    return join(join(gearbox, bearing, can).on_left(0, x, z), bolts).named("drive motor")


def slewing_ring(d: Detail, gap: float) -> Mesh:
    top = TURNTABLE_HEIGHT - gap
    first, second = DECK + 0.034, DECK + 0.078
    ring = lathe(
        d,
        *(
            GUNMETAL,
            (0.34, DECK - 0.001),
            (0.46, DECK - 0.001),
            (0.46, first, 0.005),
            screw(d, 0.012).around(20, 0.434, 0.5),
        ),
        *(
            (0.412, first),
            (0.412, second, 0.005),
            STEEL,
            (0.396, second),
            BLACK,
            (0.396, second + 0.006),
            (0.378, second + 0.006),
            (0.378, top - 0.004),
            (0.392, top - 0.004),
            (0.392, top),
        ),
    )
    teeth = flutes(d, GUNMETAL, 72, 0.378, 0.39, second + 0.006, top - 0.004)
    tall, short = (
        wrapped(tick(d, length, 0.005, PAINT).turned(Z, np.pi / 2).moved(y=second - 0.008 - length / 2), 0.412)
        for length in (0.028, 0.014)
    )
    ticks = join(tall.around(12), short.around(12, Z, 0.25), short.around(12, Z, 0.5), short.around(12, Z, 0.75))
    return join(ring, teeth, ticks).named("slewing ring")


def bogies(plan: Plan, gauge: Gauge) -> Mesh:
    """On each side, a cheek plate between two roller posts, with a wiper beyond each."""
    d, low = plan.detail, gauge.depth
    top, reach = BELLY + 0.004, ROLLER_X - 0.085
    rise = top - low
    cut = min(0.09, 0.5 * rise)
    outline = symmetric(d, (reach - cut, low, 0.012), (reach, low + cut, 0.012), (reach, top, 0))
    row = np.linspace(-0.24, 0.24, 5) + 1j * (top - 0.032)
    cuts = [screw(d, 0.013).at(row)]
    if rise > 0.15:
        height = rise - 0.105
        window = symmetric(
            d,
            (reach - 0.045 - 0.5 * height, low + 0.03, 0.012),
            (reach - 0.045, low + 0.03 + 0.5 * height, 0.012),
            (reach - 0.045, low + 0.03 + height, 0.012),
        )
        ribbing = (
            vent(d, round(height - 0.03, 3), 0.014, 0.01).at(
                np.arange(-3, 4) * 0.04 + 1j * (low + 0.03 + height / 2), np.pi / 2
            )
            if height > 0.06
            else UNCUT
        )
        cuts.append(pocket(d, window, GUNMETAL, (0, 0, 0.003), BLACK, (-0.006, -0.012), ribbing))
    cheek = (
        slab(d, outline, GUNMETAL, (0, -0.022, 0.004), (0, 0.04, 0.008), *cuts)
        .on_left(gauge.roller)
        .named("cheek plate")
    )

    stud = gauge.height + ROLLER_HALF + plan.gap
    post = lathe(d, STEEL, (0, stud), (0.03, stud), (0.03, stud + 0.006), (0.02, stud + 0.006), (0.02, top)).moved(
        ROLLER_X, gauge.roller
    )
    found = [post, _wiper(plan, gauge)]
    if top - stud > 0.04:
        rib = rounded(
            d,
            (reach - 0.01, -0.022),
            (CARRIAGE_REACH - 0.07, -0.022, 0.01),
            (CARRIAGE_REACH - 0.07, 0.034, 0.02),
            (reach - 0.01, 0.034),
        )
        found.append(slab(d, rib, BLACK, (0, stud + 0.012, 0.005), (0, top)).moved(y=gauge.roller))
    return join(cheek, join(*found).paired(0)).paired()


def _wiper(plan: Plan, gauge: Gauge) -> Mesh:
    """A felt holder with a notch for the strip's edge, drawn across the rail."""
    d, notch = plan.detail, 0.012
    low = max(-0.026, gauge.depth - gauge.height)
    lips = ((-notch, notch), (0, 0), (-notch, -notch))
    holder = rounded(
        d,
        *lips,
        (-notch, low),
        (0.06, low, 0.008),
        (0.06, BELLY - gauge.height + 0.004),
        (-notch, BELLY - gauge.height + 0.004),
    )
    felt = rounded(d, *lips, (-notch, low + 0.003), (0.045, low + 0.003, 0.006), (0.045, 0.026, 0.006), (-notch, 0.026))
    wiper = join(
        slab(d, holder, GUNMETAL, (0, 0), (0, 0.02)),
        boss(d, felt, ACCENT, (0, 0.02), (0, 0.032)),
        bolt(d, 0.009).moved(0.024, 0, 0.032),
    )
    return wiper.at((ROLLER_X + 0.075, gauge.edge, gauge.height), X).named("wiper")
