"""The part of the carriage that follows the rail's section: cheek plates, roller posts and wipers."""

import numpy as np

from ..kinematics.frames import X
from ..mesh.data import ACCENT, BLACK, GUNMETAL, STEEL, Mesh, join
from ..mesh.detail import Detail
from ..mesh.faces import Cut
from ..mesh.outlines import rounded, symmetric
from ..mesh.solids import boss, lathe, pocket, slab
from .fittings import bolt, screw, vent
from .layout import BELLY, Plan
from .running_gear import ROLLER_HALF, ROLLER_X, Gauge

TOP = BELLY + 0.006
CHEEK_REACH = ROLLER_X - 0.085
WIPER_X = ROLLER_X + 0.078


def bogies(plan: Plan, gauge: Gauge) -> Mesh:
    d, stud = plan.detail, gauge.height + ROLLER_HALF + plan.gap
    post = lathe(d, STEEL, (0, stud), (0.03, stud), (0.03, stud + 0.006), (0.02, stud + 0.006), (0.02, TOP + 0.002))
    found = [_cheek(d, gauge.depth).on_left(gauge.roller)]
    found.append(join(post.moved(ROLLER_X, gauge.roller), _wiper(d, gauge)).paired(0))
    if gauge.straddles:
        low, end = stud + 0.012, WIPER_X + 0.004
        screws = screw(d, 0.013).at(np.array([-1, 1]) * ROLLER_X + 0.5j * (low + TOP))
        outline = symmetric(d, (end, low, 0.008), (end, TOP - 0.002, 0))
        beam = slab(d, outline, BLACK, (0, -0.018, 0.004), (0, 0.03, 0.006), screws)
        found.append(beam.on_left(gauge.roller))
    return join(*found).paired().named("bogie")


def _cheek(detail: Detail, low: float) -> Mesh:
    chamfer = min(0.09, 0.5 * (TOP - low))
    half = ((CHEEK_REACH - chamfer, low, 0.012), (CHEEK_REACH, low + chamfer, 0.012), (CHEEK_REACH, TOP, 0))
    screws = screw(detail, 0.013).at(np.linspace(-0.24, 0.24, 5) + 1j * (TOP - 0.033))
    cuts = [screws, _ribbed_panel(detail, low + 0.03)] if TOP - low > 0.15 else [screws]
    sheet = slab(detail, symmetric(detail, *half), GUNMETAL, (0, -0.024, 0.004), (0, 0.044, 0.008), *cuts)
    return sheet.named("cheek plate")


def _ribbed_panel(detail: Detail, low: float) -> Cut:
    reach, height = CHEEK_REACH - 0.045, TOP - 0.075 - low
    chamfer = min(0.5 * height, 0.075)
    half = ((reach - chamfer, low, 0.012), (reach, low + chamfer, 0.012), (reach, low + height, 0.012))
    places = np.arange(-3, 4) * 0.044 + 1j * (low + height / 2)
    slots = [vent(detail, round(height - 0.04, 3), 0.016, 0.01).at(places, np.pi / 2)] if height > 0.065 else []
    return pocket(detail, symmetric(detail, *half), GUNMETAL, (0, 0, 0.003), BLACK, (-0.006, -0.012), *slots)


def _wiper(detail: Detail, gauge: Gauge) -> Mesh:
    """A blade and its holder, notched for the strip's edge. It is drawn across the rail."""
    notch, low, high = 0.012, max(-0.026, gauge.depth - gauge.height), min(0.085, TOP - gauge.height)
    lips = ((-notch, notch), (0, 0), (-notch, -notch))
    holder = rounded(detail, *lips, (-notch, low), (0.066, low, 0.01), (0.066, high, 0.01), (-notch, high))
    inner = [(x + 0.001, y) for x, y in (*lips, (-notch, low + 0.003))]
    blade = rounded(detail, *inner, (0.05, low + 0.003, 0.006), (0.05, 0.026, 0.006), (inner[0][0], 0.026))
    wiper = join(
        slab(detail, holder, GUNMETAL, (0, 0), (0, 0.02)),
        boss(detail, blade, ACCENT, (0, 0.02), (0, 0.032)),
        bolt(detail, 0.009).moved(0.026, 0, 0.032),
    )
    return wiper.at((WIPER_X, gauge.edge, gauge.height), X).named("wiper")
