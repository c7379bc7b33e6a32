"""The turret's casting, from its place on the yaw axis: a round body that rises into two cheeks."""

from cmath import phase
from math import acos, tau

import numpy as np

from ..design import Dimensions
from ..kinematics.frames import Array, X, Z, rotation
from ..kinematics.skeleton import SHOULDER_AHEAD, SHOULDER_HEIGHT, TURNTABLE_HEIGHT
from ..mesh.data import BLACK, GUNMETAL, NOTHING, PAINT, RUBBER, STEEL, Mesh, join
from ..mesh.detail import Detail
from ..mesh.loft import sweep
from ..mesh.outlines import arc, corners_of, divided, path, rectangle, rounded, spaced
from ..mesh.sheets import wrapped
from ..mesh.solids import Step, boss, cushion, lathe, slab
from ..mesh.vectors import ease, lifted
from .cables.hardware import cable_sides, gland
from .fittings import cover, dot, screw, sunk_screw, vent
from .layout import CHEEK_INNER, CHEEK_OUTER, CHEEK_SHARE, Plan

SHOULDER = complex(SHOULDER_AHEAD, SHOULDER_HEIGHT - TURNTABLE_HEIGHT)  # in the side view
BODY_RADIUS = 0.41
DECK_SLOPE = 0.21
GLANDS, GLAND_PITCH = 5, 0.078
BEARING = 0.004  # how far the shoulder's bearing stands out of a cheek


def turret(plan: Plan) -> Mesh:
    return join(_body(plan), _cheek(plan).on_left(0).paired())


def deck_height(dimensions: Dimensions) -> float:
    """On the yaw axis, of the sloping top that passes under the shoulder drum."""
    clear = dimensions.shoulder_drum / 2 + 0.014
    return SHOULDER.imag + DECK_SLOPE * SHOULDER.real - clear * np.hypot(1, DECK_SLOPE)


def _body(plan: Plan) -> Mesh:
    d, deck, r = plan.detail, deck_height(plan.dimensions), BODY_RADIUS

    def sloped(points: Array) -> Array:
        x, _, z = points.T
        return points - np.outer(DECK_SLOPE * x * np.clip((z - 0.045) / (deck - 0.045), 0, None), Z)

    foot = lathe(d, GUNMETAL, (0, 0), (r + 0.012, 0, 0.004), (r + 0.012, 0.022, 0.004), BLACK, (r - 0.01, 0.022))
    drum = lathe(d, PAINT, (r - 0.006, 0.021), (r, 0.028), (r, 0.045), (r, deck, 0.06), (0, deck))
    front = deck - DECK_SLOPE * r
    height = min(0.118, front - 0.058)  # a larger drum leaves less wall
    return join(foot, drum.warped(sloped), _gland_row(d, height) if height > 0.085 else NOTHING).named("turret housing")


def _gland_row(detail: Detail, height: float) -> Mesh:
    """On a plate across the turret's front. Their cables turn down into a duct on its foot."""
    r, radius, reach, duct = BODY_RADIUS, 0.0135, 0.098, 0.05
    half, facet = GLANDS * GLAND_PITCH / 2, 0.25 / detail.count(6)
    screws = screw(detail, 0.008).at([-half - 0.012, half + 0.012])
    outline = divided(rectangle(detail, 2 * half + 0.066, 0.066, 0.016), facet)
    panel = boss(detail, outline, PAINT, (0, -0.03), (0, 0.012, 0.004), screws).moved(y=height)
    section = rounded(
        detail, (-0.01, 0.018), (reach + 0.026, 0.018, 0.005), (reach + 0.026, duct, 0.012), (-0.01, duct)
    )
    stations = np.linspace(-half, half, detail.count(8, 2) + 1)
    rows = [(-half - 0.006, -0.005), *((x, 0.0) for x in stations), (half + 0.006, -0.005)]
    ledge = slab(detail, section, GUNMETAL, *((inset, x) for x, inset in rows)).at((0, 0, 0), (-1, 0, 0), Z)
    line = path(detail, (0.03, height), (reach, height, 0.034), (reach, duct - 0.005))
    cable = sweep(spaced(cable_sides(detail, radius), radius), lifted(line, 0), RUBBER).on_left(0)
    lip = (radius + 0.006, duct - 0.002), (radius + 0.005, duct + 0.012), (radius - 0.002, duct + 0.016)
    ferrule = lathe(detail, STEEL, *lip, sides=cable_sides(detail, radius)) if detail.shows(0.02) else NOTHING
    entry = join(gland(detail, radius, 0.052).at((0.011, 0, height), X), cable, ferrule.moved(reach)).moved(r)
    angles = (np.arange(GLANDS) - (GLANDS - 1) / 2) * GLAND_PITCH / r
    return join(wrapped(join(panel, ledge), r), entry.copies(rotation(Z, angles)))


def _cheek_outline(detail: Detail, radius: float) -> Array:
    """Round the shoulder, then down its tangents to the body."""
    throat, back = complex(0.295, 0.17), complex(-0.335, 0.61)
    start = phase(throat - SHOULDER) + acos(radius / abs(throat - SHOULDER))
    end = phase(back - SHOULDER) % tau - acos(radius / abs(back - SHOULDER))
    crown = corners_of(SHOULDER + arc(detail, radius, start, end))
    foot = ((back.real, 0.028, 0.075), (throat.real, 0.028, 0.075))
    outline = rounded(detail, *crown, (back.real, back.imag, 0.3), *foot, (throat.real, throat.imag, 0.12))
    return divided(outline, 0.35 / detail.count(6))


def _cheek_face(x: Array, z: Array, radius: float) -> Array:
    """How far out a cheek's face lies: flat round the shoulder, crowned, and wrapped round the body lower down."""
    round_body = np.sqrt(np.logaddexp((CHEEK_OUTER**2 - x * x) * 80, 3.2) / 80)
    away = np.abs(x + 1j * z - SHOULDER)
    crowned = CHEEK_OUTER - 0.022 * ease(away, 0.22, radius + 0.1)
    wrap = ease(z, 0.46, 0.1) * ease(away, 0.24, radius + 0.2)
    return crowned + (round_body - crowned) * wrap


def _cheek(plan: Plan) -> Mesh:
    d, radius = plan.detail, plan.dimensions.shoulder_drum * CHEEK_SHARE
    high = CHEEK_OUTER - CHEEK_INNER

    def cast(points: Array) -> Array:
        x, z, across = points.T
        outer = _cheek_face(x, z, radius)
        inner = -np.logaddexp(-CHEEK_INNER * 150, (0.045 - outer) * 150) / 150
        return np.stack([x, z, inner + (outer - inner) * across / high], 1)

    def laid(points: Array) -> Array:
        return points + np.outer(_cheek_face(points[:, 0], points[:, 1], radius), Z)

    rim: list[Step] = [PAINT, (0, 0, 0.008), (0, high, 0.036)]
    if d.shows(0.02):
        rim += [(-0.045, high), BLACK, (-0.048, high - 0.008), (-0.051, high), PAINT]
    blank = cushion(d, _cheek_outline(d, radius), 0.06 + 0.42j, *rim).named("cheek")
    screws = sunk_screw(d).repeated([-0.1 + 0.68j, -0.24 + 0.53j, -0.248 + 0.36j, -0.248 + 0.14j])
    dots = dot(d, 0.008).repeated(SHOULDER + (radius - 0.073) * np.exp(1j * np.radians([12, 19, 26])))
    top = CHEEK_OUTER + BEARING
    bearing = lathe(d, BLACK, (0.22, CHEEK_OUTER - 0.01), (0.22, top, 0.003), (0.17, top))
    trim = join(_access_cover(d), screws, dots if radius > 0.31 else NOTHING)
    return join(blank.warped(cast), trim.warped(laid), bearing.moved(SHOULDER.real, SHOULDER.imag))


def _access_cover(detail: Detail) -> Mesh:
    corners = np.array([-0.19 + 0.105j, 0.13 + 0.105j, 0.13 + 0.21j, 0.0 + 0.31j, -0.19 + 0.31j])
    outline = divided(rounded(detail, *corners_of(corners, 0.025)), 0.2 / detail.count(6))
    screws = screw(detail, 0.009).at([-0.163 + 0.132j, 0.103 + 0.132j, 0.103 + 0.196j, -0.01 + 0.283j, -0.163 + 0.283j])
    slots = vent(detail, 0.1, 0.015, 0.009, PAINT).at(np.arange(6) * 0.031 - 0.115 + 0.195j, np.pi / 2)
    return cover(detail, outline, PAINT, 0.012, screws, slots)
