"""What turns the shoulder: a motor across the turret's rear, and a belt over two pulleys on the left."""

import numpy as np

from ..design import Dimensions
from ..kinematics.frames import Array, Frame, Y
from ..kinematics.skeleton import TURNTABLE_HEIGHT
from ..mesh.data import BLACK, GUNMETAL, PAINT, RUBBER, STEEL, Mesh, join
from ..mesh.outlines import belt
from ..mesh.solids import Step, band, flutes, lathe, slab
from .fittings import groove, motor, motor_cap, pin, screw, sunk_screw, vent
from .layout import CHEEK_OUTER, LINK_PLANE, Plan
from .turret import BEARING, SHOULDER, deck_height

LARGE_PULLEY, SMALL_PULLEY = 0.27, 0.09
BELT, BELT_HALF = 0.026, 0.031  # its thickness, and half its width
TOOTH, FLANGE = 0.007, 0.008  # of a pulley


def _motor_axis(dimensions: Dimensions) -> complex:
    """In the turret's side view. It stands back from a larger drum."""
    return complex(-0.41 - 0.45 * max(0, dimensions.shoulder_drum - 0.8), 0.47)


def motor_pulley_frame(dimensions: Dimensions) -> Frame:
    axis, ratio = _motor_axis(dimensions), LARGE_PULLEY / SMALL_PULLEY
    origin = (axis.real, LINK_PLANE, axis.imag + TURNTABLE_HEIGHT)
    return Frame("motor_pulley", "turret", origin, Y, lambda pose: pose["shoulder"] * ratio)


def motor_and_belt(plan: Plan) -> Mesh:
    """Part of the turret."""
    d, axis = plan.detail, _motor_axis(plan.dimensions)
    wheels = [(at.real, at.imag, r + plan.gap) for at, r in ((SHOULDER, LARGE_PULLEY), (axis, SMALL_PULLEY))]
    section = ((0, -BELT_HALF), (BELT, -BELT_HALF, 0.005), (BELT, BELT_HALF, 0.005), (0, BELT_HALF))
    strand = band(d, belt(d, *wheels), RUBBER, *section, section[0]).moved(z=LINK_PLANE).named("belt")
    return join(_rear_motor(plan).moved(axis.real, axis.imag), strand).on_left(0)


def _rear_motor(plan: Plan) -> Mesh:
    """In a cast gearbox and a strap, with a snout that carries the shaft out past the cheek."""
    d = plan.detail
    foot = complex(-0.22, deck_height(plan.dimensions) - 0.05) - _motor_axis(plan.dimensions)

    def cradle(radius: float) -> Array:
        return belt(d, (0, 0, radius), (foot.real, foot.imag, 0.11))

    gearbox = slab(d, cradle(0.155), PAINT, (0, 0.07, 0.016), *groove(d, 0, 0.135, PAINT), (0, 0.27, 0.03))
    strap = slab(d, cradle(0.142), PAINT, (0, -0.22, 0.008), (0, -0.15, 0.008))
    screws = [
        sunk_screw(d).at((radius * np.cos(angle), radius * np.sin(angle), y), (np.cos(angle), np.sin(angle), 0))
        for radius, y in ((0.155, 0.19), (0.142, -0.185))
        for angle in np.radians([100, 180])
    ]
    end = LINK_PLANE - BELT_HALF - FLANGE - 2 * plan.gap
    snout = lathe(
        d,
        *(GUNMETAL, (0.112, 0.27), (0.112, 0.292, 0.004), screw(d, 0.01).around(4, 0.093, 0.5), (0.074, 0.292)),
        *((0.058, end - 0.03), BLACK, (0.066, end - 0.03), (0.066, end, 0.003), (0, end)),
    )
    can = motor(d, 0.125, 0.45).mirrored(2).moved(z=0.07)
    return join(gearbox, strap, *screws, snout, can).named("rear motor")


def _pulley(plan: Plan, radius: float, hub: float, *face: Step) -> Mesh:
    """A toothed wheel between two flanges. `face` goes on inward from the outer flange."""
    d, half, rim = plan.detail, BELT_HALF + plan.gap, radius + FLANGE
    wheel = lathe(
        d,
        *(STEEL, (hub, -half - FLANGE), (rim, -half - FLANGE), (rim, -half), (radius - TOOTH, -half)),
        *((radius - TOOTH, half), (rim, half), (rim, half + FLANGE, 0.003), (radius - 0.01, half + FLANGE)),
        *face,
    )
    return join(wheel, flutes(d, STEEL, round(200 * radius), radius - TOOTH, radius - 0.002, -half, half))


def motor_pulley(plan: Plan) -> Mesh:
    d, web = plan.detail, BELT_HALF + plan.gap
    holes = vent(d, 0.03, 0.022, 0.02, STEEL).at(0, np.pi / 2).around(5, 0.054)
    wheel = _pulley(plan, SMALL_PULLEY, 0, (SMALL_PULLEY - 0.014, web), holes, (0, web))
    return join(wheel, pin(d, 0.03).moved(z=web)).on_left(0).named("small pulley")


def shoulder_pulley(plan: Plan) -> Mesh:
    """The large pulley and the left motor cap, which turn with the lower arm."""
    d, web = plan.detail, BELT_HALF + plan.gap - 0.006
    holes = vent(d, 0.075, 0.024, 0.03, STEEL).at(0, np.pi / 2).around(10, 0.226)
    wheel = _pulley(plan, LARGE_PULLEY, 0.17, (LARGE_PULLEY - 0.018, web), holes, (0.18, web))
    back = CHEEK_OUTER + BEARING + plan.gap - LINK_PLANE
    hub = lathe(d, GUNMETAL, (0, back), (0.19, back), (0.19, -BELT_HALF))
    cap = motor_cap(d, 0.195, 0.115).moved(z=web - 0.002)
    return join(join(wheel, hub).named("large pulley"), cap).on_left(LINK_PLANE)
