"""Tool A and its fixture, from the grip frame. A finger is a parallelogram, so its pad stays square to the boss.

Side views have X toward the door and Y away from the tool's axis.
"""

from collections.abc import Iterator
from math import tau

import numpy as np

from ..design import Dimensions
from ..kinematics.frames import Array, Frame, Vector, X, Y, Z, rotation
from ..kinematics.skeleton import FIXTURE_RIMS
from ..mesh.data import ACCENT, BLACK, GUNMETAL, PAINT, RUBBER, STEEL, Mesh, join
from ..mesh.detail import Detail
from ..mesh.outlines import belt, circle, divided, polygon, rectangle, rounded
from ..mesh.sheets import wrapped
from ..mesh.solids import boss, lathe, plate, pocket, slab
from .fittings import cover, groove, pin, screw, vent
from .layout import Plan
from .seating import BASE_HEIGHT, fixture_base
from .tool_mount import on_door, on_flange, tool_scale

FINGERS = 3
OPENING = 0.7  # radians
ROOT, KNUCKLE = complex(-0.315, 0.158), complex(-0.185, 0.205)
LINK = complex(-0.05, 0.04)  # from the finger's pivots to its side link's
HUB_RADIUS = 0.113
PAD = 0.072  # from the axis to a pad's ribs
HEEL = PAD + 0.016  # and to its back
PAD_ENDS = (-0.138, -0.062)
BONE_HALF, EAR, STRAP = 0.022, 0.016, 0.011  # across a finger: its first bone, the ears round it, the side links


def finger_frames(dimensions: Dimensions, grip: Vector) -> Iterator[Frame]:
    def hinge(key: str, parent: str, turn: Array, pivot: complex, way: int) -> Frame:
        origin = turn @ (pivot.real, 0, pivot.imag) * tool_scale(dimensions) + grip
        axis = tuple((turn @ Y * -way).round(15).tolist())
        return Frame(key, parent, tuple(origin.tolist()), axis, lambda pose: pose["open"] * OPENING, None, (0, OPENING))

    for number in range(FINGERS):
        turn, key = rotation(X, tau * number / FINGERS), f"finger_{number + 1}"
        yield hinge(key, "flange", turn, ROOT, 1)
        yield hinge(f"{key}_tip", key, turn, KNUCKLE, -1)
        yield hinge(f"{key}_link", "flange", turn, ROOT + LINK, 1)


def _ears(plan: Plan) -> float:
    """Where the ears on each side of a finger's first bone begin."""
    return BONE_HALF + plan.gap / tool_scale(plan.dimensions)


def _wheel(centre: complex, radius: float) -> tuple[float, float, float]:
    return centre.real, centre.imag, radius


def _shaft(plan: Plan, centre: complex) -> Mesh:
    """The side links' pin, where it shows between two ears."""
    inner = _ears(plan)
    return lathe(plan.detail, STEEL, (0.01, -inner), (0.01, inner)).moved(centre.real, centre.imag)


def hub(plan: Plan) -> Mesh:
    d, r, inner = plan.detail, HUB_RADIUS, _ears(plan)
    screws = screw(d, 0.008).around(6, 0.075, 0.5)
    body = lathe(
        d,
        *(GUNMETAL, (0.07, -0.424), (0.09, -0.422), (r, -0.4, 0.012)),
        *groove(d, r, -0.285, GUNMETAL),
        *((r, -0.262, 0.005), (0.096, -0.245, 0.005), screws, (0.054, -0.245)),
        *(STEEL, (0.05, -0.236, 0.002), (0.03, -0.236), (0.014, -0.187, 0.004), (0, -0.187)),
        sides=d.finer().sides(r),
    )
    slots = vent(d, 0.05, 0.009, 0.006, PAINT).at(np.arange(-1, 2) * 0.02, np.pi / 2)
    panel = cover(d, divided(rectangle(d, 0.084, 0.08, 0.014), 0.05 / d.count(3)), PAINT, 0.009, slots)
    panels = wrapped(panel.moved(y=-0.345), r).around(FINGERS, Z, 0.5)
    outline = belt(d, _wheel(ROOT + LINK, 0.025), (-0.385, 0.085, 0.016), (-0.285, 0.095, 0.016), _wheel(ROOT, 0.031))
    ear = slab(d, outline, GUNMETAL, (0, inner, 0.002), (0, inner + EAR, 0.004))
    lug = join(ear, pin(d, 0.017).moved(ROOT.real, ROOT.imag, inner + EAR)).paired(2)
    lugs = join(lug, _shaft(plan, ROOT + LINK)).at((0, 0, 0), Y, Z).around(FINGERS)
    return on_flange(plan, join(body, panels, lugs)).named("hub")


def _placed(plan: Plan, piece: Mesh, pivot: complex) -> Mesh:
    """The first finger's piece, from its own pivot."""
    return piece.moved(-pivot.real, -pivot.imag).on_left(0).scaled(tool_scale(plan.dimensions))


def finger(plan: Plan) -> Mesh:
    d, way = plan.detail, KNUCKLE - ROOT
    milled = vent(d, 0.062, 0.022, 0.008, GUNMETAL).at((ROOT + KNUCKLE) / 2, np.angle(way))
    bone = plate(d, belt(d, _wheel(ROOT, 0.03), _wheel(KNUCKLE, 0.027)), BLACK, BONE_HALF, 0.005, milled)
    return _placed(plan, bone, ROOT).named("finger")


def finger_tip(plan: Plan) -> Mesh:
    """Two ears with a white guard between them, and the pad."""
    d, inner, (back, front), lobe = plan.detail, _ears(plan), PAD_ENDS, KNUCKLE + LINK
    outer = ((back, HEEL, 0.004), (front, HEEL, 0.004), (front + 0.004, 0.135, 0.03), (-0.15, 0.232, 0.06))
    horn = ((lobe.real, lobe.imag + 0.034, 0.024), (lobe.real - 0.034, lobe.imag - 0.006, 0.024))
    outline = rounded(d, *outer, *horn, (-0.2, 0.168, 0.03), (back - 0.006, 0.135, 0.02))
    fixing = screw(d, 0.009).at(-0.106 + 0.135j)
    ear = slab(d, outline, GUNMETAL, (0, inner, 0.002), (0, inner + EAR, 0.004), fixing)
    ears = join(ear, pin(d, 0.017).moved(KNUCKLE.real, KNUCKLE.imag, inner + EAR)).paired(2)
    nose = ((back + 0.004, HEEL), (front + 0.003, HEEL), (front + 0.008, 0.136, 0.034))
    shin = rounded(d, *nose, (-0.132, 0.221, 0.004), (-0.141, 0.214), (back + 0.002, 0.15, 0.01))
    guard = slab(d, shin, PAINT, (0, -inner - 0.003), (0, inner + 0.003))
    return _placed(plan, join(ears, guard, _shaft(plan, lobe), _pad(d, inner + EAR - 0.002)), KNUCKLE).named("finger")


def _pad(detail: Detail, half: float) -> Mesh:
    back, front = PAD_ENDS
    starts, pitch = np.linspace(back, front, 5, endpoint=False, retstep=True)
    sole = [(back + 0.004, PAD), (front - 0.004, PAD)]
    if detail.shows(pitch):
        rib = ((0.05, 0.006), (0.25, 0), (0.75, 0), (0.95, 0.006))
        sole = [(x + pitch * share, PAD + dip) for x in starts for share, dip in rib]
    outline = rounded(detail, *sole, (front, HEEL + 0.001), (back, HEEL + 0.001))
    return slab(detail, outline, RUBBER, (0, -half), (0, half)).named("ribbed pad")


def finger_link(plan: Plan) -> Mesh:
    d = plan.detail
    inner = 2 * _ears(plan) - BONE_HALF + EAR
    ends = ROOT + LINK, KNUCKLE + LINK
    outline = belt(d, *(_wheel(end, 0.018) for end in ends))
    strap = slab(d, outline, STEEL, (0, inner), (0, inner + STRAP, 0.003), screw(d, 0.009).at(ends))
    return _placed(plan, strap.paired(2), ROOT + LINK).named("side link")


def keyed_boss(plan: Plan, rest: float) -> Mesh:
    """Three flats that the pads can't turn on, between a shoulder and a head that they can't slide past."""
    d, scale = plan.detail, tool_scale(plan.dimensions)
    low, high = -PAD_ENDS[1] - 0.001, -PAD_ENDS[0] + 0.001
    outline = polygon(d, 3, PAD - rest / scale, 0.04)
    socket = pocket(d, circle(d, 0.04), STEEL, (0, 0, 0.003), BLACK, (-0.01, -0.025))
    key = boss(
        d,
        outline,
        *(GUNMETAL, (0.012, 0.038), (0.012, low - 0.014, 0.002)),
        *(STEEL, (0, low), (0, high), (0.014, high + 0.018, 0.003)),
        *(ACCENT, (0.014, high + 0.03), STEEL, (0.014, high + 0.042), (0.004, high + 0.052), socket),
    )
    base = fixture_base(d.finer(), FIXTURE_RIMS[0], screw(d, 0.014).around(6, 0.176, 0.5))
    plinth = lathe(d, BLACK, (0.146, BASE_HEIGHT), (0.142, 0.042, 0.003), (0, 0.042))
    return on_door(plan, join(key.named("keyed boss"), base, plinth))
