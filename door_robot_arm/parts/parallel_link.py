"""The crank on the shoulder's axis, and the link from it to the elbow's lever: a truss, then a steel rod."""

import numpy as np

from ..kinematics.frames import Y
from ..kinematics.skeleton import CRANK
from ..mesh.data import ACCENT, BLACK, GUNMETAL, PAINT, STEEL, Finish, Mesh, join
from ..mesh.detail import Detail
from ..mesh.outlines import belt, corners_of, grown, polygon, rectangle, rounded
from ..mesh.solids import boss, lathe, opening, plate, pocket, slab
from .fittings import motor_cap, pin, screw, sunk_screw
from .layout import CHEEK_OUTER, LINK_HALF, LINK_PLANE, Plan
from .turret import BEARING

SIDE = 0.021  # the thickness of a truss plate or a clevis ear
ROD_RADIUS = 0.024
ROD_FOOT = 0.52  # from the crank's pin; nearer, the crank would meet it when the elbow unfolds


def lever(detail: Detail, finish: Finish) -> Mesh:
    """An I-section arm from a joint's axis to a pin at -X, in the side view. The crank and the elbow share it."""
    outline = belt(detail, (0, 0, 0.2), (-CRANK, 0, 0.066))
    eye = opening(detail, belt(detail, (-0.31, 0, 0.052), (-0.46, 0, 0.026)), finish, LINK_HALF - 0.012, 0.003)
    bay = belt(detail, (-0.31, 0, 0.098), (-0.51, 0, 0.058))
    web = pocket(detail, bay, finish, (0, 0, 0.004), (-0.008, -0.012), eye)
    return plate(detail, outline, finish, LINK_HALF, 0.008, web)


def crank(plan: Plan) -> Mesh:
    d = plan.detail
    back = CHEEK_OUTER + BEARING + plan.gap - LINK_PLANE
    hub = lathe(d, STEEL, (0, back), (0.18, back), (0.18, -LINK_HALF))
    cap = motor_cap(d, 0.195, 0.115).moved(z=LINK_HALF - 0.002)
    return join(lever(d, GUNMETAL), hub, cap).on_right(LINK_PLANE).named("crank")


def rod(plan: Plan) -> Mesh:
    """From the crank's pin, up."""
    d, length = plan.detail, plan.dimensions.lower_arm
    inner, end, fork = LINK_HALF + plan.gap, 0.64 * length, length - 0.3
    screws = screw(d).at(1j * (fork + 0.035)), screw(d, 0.022).at(1j * length)
    outline = belt(d, (0, length, 0.06), (0, fork + 0.03, 0.04))
    ear = slab(d, outline, GUNMETAL, (0, inner, 0.002), (0, inner + SIDE, 0.005), *screws)
    yoke = slab(d, rectangle(d, 0.074, 0.06, 0.014), GUNMETAL, (0, -inner), (0, inner)).moved(y=fork + 0.02)
    clevis = join(ear.paired(2), yoke).named("clevis")
    pins = pin(d, 0.038).repeated([0, 1j * length]).moved(z=inner + SIDE)
    link = join(_truss(d, end, inner), _steel_rod(d, end, fork).at((0, 0, 0), Y), clevis, pins)
    return link.on_right(LINK_PLANE).named("rod")


def _steel_rod(detail: Detail, end: float, fork: float) -> Mesh:
    """Along Z, through a collar at the truss's `end`, to a lock nut under the clevis at `fork`."""
    shaft = lathe(detail, STEEL, (ROD_RADIUS, ROD_FOOT), (ROD_RADIUS, fork)).named("steel rod")
    lip = ((0.038, end + 0.06), (0.038, end + 0.074, 0.003), (0.02, end + 0.074))
    collar = lathe(detail, BLACK, (0.044, end - 0.02), (0.044, end + 0.06, 0.006), ACCENT, *lip)
    nut = slab(detail, polygon(detail, 6, 0.036, 0.004), GUNMETAL, (0, 0, 0.004), (0, 0.034, 0.004))
    socket = lathe(detail, GUNMETAL, (0.02, fork - 0.042), (0.034, fork - 0.042, 0.004), (0.036, fork))
    return join(shaft, collar, nut.moved(z=fork - 0.075), socket)


def _truss(detail: Detail, end: float, inner: float) -> Mesh:
    """Two pierced plates, which straddle the crank as its clevis. Their belly is to the rear, clear of the hub."""
    belly, half = 0.42 * end, SIDE / 2
    outline = belt(detail, (0, 0, 0.07), (0, end - 0.03, 0.066), (-0.09, belly, 0.11))
    heights = np.linspace(0.11, end - 0.15, 9)
    rear = np.interp(heights, [0, belly, end], [-0.052, -0.182, -0.042])
    zigzag = np.where(np.arange(9) % 2, 0.05, rear) + 1j * heights
    holes = []
    for i in range(7 if detail.shows(0.06) else 0):
        corners = zigzag[i : i + 3][:: 1 if i % 2 == 0 else -1]
        shape = rounded(detail, *corners_of(grown(corners, -0.015), 0.015))
        holes.append(opening(detail, shape, PAINT, half, 0.005).named("lightening hole"))
    edge = ((0, inner + half), (0, inner + SIDE, 0.007))
    outer = boss(detail, outline, PAINT, *edge, *holes, screw(detail, 0.022))
    side = join(outer, boss(detail, outline, PAINT, *edge, *holes).mirrored(2).moved(z=2 * inner + SIDE))
    posts = zigzag[[4, 6]] + 0.006
    spacers = lathe(detail, BLACK, (0.016, -inner), (0.016, inner)).repeated(posts)
    heads = sunk_screw(detail).repeated([*posts, 1j * (end - 0.03), 1j * (end - 0.09)]).moved(z=inner + SIDE).paired(2)
    block = slab(detail, rectangle(detail, 0.11, 0.15, 0.02), BLACK, (0, -inner - half), (0, inner + half))
    proud = inner + SIDE + 0.006
    anchor = lathe(detail, GUNMETAL, (0.044, 0), (0.044, proud, 0.004), screw(detail, 0.016), (0, proud)).paired(2)
    return join(side.paired(2), spacers, heads, block.moved(y=end - 0.06), anchor.moved(y=ROD_FOOT)).named("truss")
