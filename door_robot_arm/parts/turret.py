"""The turret, from its place on the yaw axis: a round casting that rises into two cheeks, and the shoulder's drive."""

from cmath import rect
from math import radians

import numpy as np

from ..design import Dimensions
from ..kinematics.frames import Array, Frame, Y, Z
from ..kinematics.skeleton import SHOULDER_AHEAD, SHOULDER_HEIGHT, TURNTABLE_HEIGHT
from ..mesh.data import BLACK, GUNMETAL, PAINT, RUBBER, STEEL, Mesh, join
from ..mesh.outlines import arc, belt, corners_of, divided, rectangle, rounded
from ..mesh.sheets import wrapped
from ..mesh.solids import band, cushion, flutes, lathe, slab
from ..mesh.vectors import ease
from .fittings import cover, dot, motor, motor_cap, pin, screw, triangle, vent
from .layout import CHEEK_INNER, CHEEK_OUTER, CHEEK_SHARE, LINK_PLANE, Plan

SHOULDER = complex(SHOULDER_AHEAD, SHOULDER_HEIGHT - TURNTABLE_HEIGHT)  # in the side view

BODY_RADIUS = 0.41
DECK_SLOPE = 0.21
LARGE_PULLEY, SMALL_PULLEY = 0.27, 0.09
BELT_HALF = 0.026


def _motor_axis(dimensions: Dimensions) -> complex:
    """In the side view. It stands back from a larger drum."""
    return complex(-0.41 - 0.45 * max(0, dimensions.shoulder_drum - 0.8), 0.47)


def motor_pulley_frame(dimensions: Dimensions) -> Frame:
    axis, ratio = _motor_axis(dimensions), LARGE_PULLEY / SMALL_PULLEY
    origin = (axis.real, LINK_PLANE, axis.imag + TURNTABLE_HEIGHT)
    return Frame("motor_pulley", "turret", origin, Y, lambda pose: pose["shoulder"] * ratio)


def turret(plan: Plan) -> Mesh:
    return join(_body(plan), _cheeks(plan), _drive(plan))


def _deck(plan: Plan) -> float:
    """The height, on the yaw axis, of the sloping top that passes under the shoulder drum."""
    clear = plan.dimensions.shoulder_drum / 2 + 0.014
    return SHOULDER.imag + DECK_SLOPE * SHOULDER.real - clear * np.hypot(1, DECK_SLOPE)


def _body(plan: Plan) -> Mesh:
    d, deck, r = plan.detail, _deck(plan), BODY_RADIUS

    def sloped(points: Array) -> Array:
        x, _, z = points.T
        return points - np.outer(DECK_SLOPE * x * np.clip((z - 0.045) / (deck - 0.045), 0, None), Z)

    foot = lathe(d, GUNMETAL, (0.38, 0), (r + 0.012, 0, 0.004), (r + 0.012, 0.022, 0.004), BLACK, (r - 0.01, 0.022))
    drum = lathe(d, PAINT, (r - 0.012, 0.022), (r, 0.028, 0.004), (r, 0.045), (r, deck, 0.06), (0, deck))
    front = deck - DECK_SLOPE * r
    marks = [triangle(d, 0.03).turned(Z, np.pi / 2).moved(y=0.052)] if front > 0.12 else []
    if front > 0.17:
        slots = vent(d, 0.04, 0.012, 0.008, GUNMETAL).at(np.arange(-2, 3) * 0.024, np.pi / 2)
        grille = cover(d, divided(rectangle(d, 0.15, 0.062, 0.014), 0.03), GUNMETAL, 0.011, slots)
        marks.append(grille.moved(0.135, 0.083).paired(0))
    return join(foot, drum.warped(sloped), wrapped(join(*marks), r)).named("turret housing")


def _cheek_face(x: Array, z: Array, radius: float) -> Array:
    """How far out a cheek's face lies: flat round the shoulder, crowned, and wrapped round the body lower down."""
    round_body = np.sqrt(np.logaddexp((CHEEK_OUTER**2 - x * x) * 80, 3.2) / 80)
    away = np.abs(x + 1j * z - SHOULDER)
    crowned = CHEEK_OUTER - 0.022 * ease(away, 0.22, radius + 0.1)
    wrap = ease(z, 0.46, 0.1) * ease(away, 0.24, radius + 0.2)
    return crowned + (round_body - crowned) * wrap


def _cheeks(plan: Plan) -> Mesh:
    d, radius = plan.detail, plan.dimensions.shoulder_drum * CHEEK_SHARE
    thickness = CHEEK_OUTER - CHEEK_INNER
    start, end = radians(-42), radians(128)
    crown = SHOULDER + arc(d, radius, start, end)

    def run_on(point: complex, angle: float, x: float) -> float:
        heading = rect(1, angle) * 1j
        return point.imag + heading.imag * (x - point.real) / heading.real

    rear, front = -0.335, 0.295
    outline = rounded(
        d,
        *corners_of(crown),
        (rear, run_on(crown[-1], end, rear), 0.3),
        (rear, 0.03, 0.055),
        (front, 0.03, 0.055),
        (front, run_on(crown[0], start, front), 0.2),
    )
    blank = cushion(d, divided(outline, 0.35 / d.count(7)), PAINT, thickness, 0.048, 0.06 + 0.42j)

    def cast(points: Array) -> Array:
        x, z, across = points.T
        outer = _cheek_face(x, z, radius)
        inner = -np.logaddexp(-CHEEK_INNER * 150, (0.045 - outer) * 150) / 150
        return np.stack([x, z, inner + (outer - inner) * across / thickness], 1)

    def laid(points: Array) -> Array:
        return points + np.outer(_cheek_face(points[:, 0], points[:, 1], radius), Z)

    hatch = rounded(
        d, (-0.19, 0.075, 0.025), (0.13, 0.075, 0.025), (0.13, 0.2, 0.025), (0.0, 0.3, 0.04), (-0.19, 0.3, 0.025)
    )
    screws = screw(d, 0.009).at([-0.163 + 0.102j, 0.103 + 0.102j, 0.103 + 0.185j, -0.012 + 0.273j, -0.163 + 0.273j])
    slots = vent(d, 0.11, 0.015, 0.009, PAINT).at(np.arange(6) * 0.031 - 0.115 + 0.175j, np.pi / 2)
    access = cover(d, divided(hatch, 0.2 / d.count(6)), PAINT, 0.012, screws, slots).named("access cover")
    dots = dot(d, 0.009).repeated(SHOULDER + (radius - 0.06) * np.exp(1j * np.radians([8, 16, 24])))
    bearing = lathe(
        d, BLACK, (0.235, CHEEK_OUTER - 0.01), (0.235, CHEEK_OUTER + 0.004, 0.003), (0.17, CHEEK_OUTER + 0.004)
    )
    side = join(
        blank.warped(cast).named("cheek"), join(access, dots).warped(laid), bearing.moved(SHOULDER.real, SHOULDER.imag)
    )
    return side.on_left(0).paired()


def _drive(plan: Plan) -> Mesh:
    """A motor across the rear, in a cast gearbox and a strap, and its belt to the shoulder."""
    d, axis = plan.detail, _motor_axis(plan.dimensions)
    foot = complex(-0.24, _deck(plan) - 0.04) - axis

    def cradle(radius: float) -> Array:
        return belt(d, (0, 0, radius), (foot.real, foot.imag, 0.09))

    gearbox = slab(d, cradle(0.155), PAINT, (0, 0.07, 0.02), (0, 0.27, 0.035))
    strap = slab(d, cradle(0.14), PAINT, (0, -0.215, 0.01), (0, -0.155, 0.01))
    end = LINK_PLANE - BELT_HALF - 0.008 - 2 * plan.gap
    snout = lathe(
        d,
        *(GUNMETAL, (0.112, 0.27), (0.112, 0.292, 0.004), screw(d, 0.009).around(6, 0.093), (0.074, 0.292)),
        *((0.058, end - 0.03), BLACK, (0.066, end - 0.03), (0.066, end, 0.003), (0, end)),
    )
    can = motor(d, 0.125, 0.45).mirrored(2).moved(z=0.07)
    drive = join(gearbox, strap, snout, can).moved(axis.real, axis.imag).named("rear motor")
    wheels = [(at.real, at.imag, r + plan.gap) for at, r in ((SHOULDER, LARGE_PULLEY), (axis, SMALL_PULLEY))]
    loop = ((0, 0), (0, -BELT_HALF), (0.012, -BELT_HALF, 0.003), (0.012, BELT_HALF, 0.003), (0, BELT_HALF), (0, 0))
    strand = band(d, belt(d, *wheels), RUBBER, *loop).moved(z=LINK_PLANE).named("belt")
    return join(drive, strand).on_left(0)


def motor_pulley(plan: Plan) -> Mesh:
    d, r, half = plan.detail, SMALL_PULLEY, BELT_HALF + plan.gap
    holes = vent(d, 0.03, 0.022, 0.02, STEEL).at(
        0.054 * np.exp(0.4j * np.pi * np.arange(5)), 0.4 * np.pi * np.arange(5) + np.pi / 2
    )
    wheel = lathe(
        d,
        *(
            STEEL,
            (0, -half - 0.008),
            (r + 0.008, -half - 0.008),
            (r + 0.008, -half),
            (r - 0.007, -half),
            (r - 0.007, half),
        ),
        *(
            (r + 0.008, half),
            (r + 0.008, half + 0.008, 0.003),
            GUNMETAL,
            (r - 0.008, half + 0.008),
            (r - 0.012, half),
            holes,
            (0, half),
        ),
    )
    teeth = flutes(d, STEEL, 18, r - 0.007, r - 0.002, -half, half)
    return join(wheel, teeth, pin(d, 0.03).moved(z=half)).on_left(0).named("small pulley")


def shoulder_pulley(plan: Plan) -> Mesh:
    """The large pulley and the left motor cap, which turn with the lower arm."""
    d, r, half = plan.detail, LARGE_PULLEY, BELT_HALF + plan.gap
    back = CHEEK_OUTER + 0.004 + plan.gap - LINK_PLANE
    holes = vent(d, 0.075, 0.024, 0.03, GUNMETAL).at(
        0.226 * np.exp(np.pi / 5 * 1j * np.arange(10)), np.pi / 5 * np.arange(10) + np.pi / 2
    )
    wheel = lathe(
        d,
        *(
            GUNMETAL,
            (0.19, back),
            (0.19, -half - 0.008),
            STEEL,
            (r + 0.008, -half - 0.008),
            (r + 0.008, -half),
            (r - 0.007, -half),
        ),
        *((r - 0.007, half), (r + 0.008, half), (r + 0.008, half + 0.008, 0.003), (r - 0.012, half + 0.008)),
        *(GUNMETAL, (r - 0.018, half - 0.006), holes, (0.18, half - 0.006)),
    )
    teeth = flutes(d, STEEL, 54, r - 0.007, r - 0.002, -half, half)
    cap = motor_cap(d, 0.195, 0.115).moved(z=half - 0.008)
    return join(join(wheel, teeth).named("large pulley"), cap).on_left(LINK_PLANE)
