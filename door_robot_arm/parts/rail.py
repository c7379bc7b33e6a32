"""What is fixed to the world, from the root: guide strips, rack and end stops, and a rail where there is none."""

from math import ceil, floor, radians, sin, sqrt, tan

import numpy as np

from ..kinematics.frames import Array, X
from ..kinematics.skeleton import Track
from ..mesh.data import ACCENT, BLACK, GUNMETAL, NOTHING, PAINT, RUBBER, STEEL, Mesh, join
from ..mesh.detail import Detail
from ..mesh.loft import loft
from ..mesh.outlines import polygon, rectangle, rounded, slot
from ..mesh.solids import band, boss, lathe, plate, slab
from .fittings import bolt, screw
from .layout import Plan
from .running_gear import ADDENDUM, BUFFER, PINION, PINION_HALF, PITCH_RADIUS, STRIP_REACH, TOOTH_PITCH, Gauge

STOP_LENGTH = 0.11
PRESSURE_ANGLE = radians(22)
MOST_REPEATS = 64  # bolts or posts in a row: on a longer rail they spread out


def guides(plan: Plan, track: Track, rest: float) -> Mesh:
    d = plan.detail
    found = [_strips(d, track, rest), _rack(d, track, rest), _stop(d, track).moved(track.length / 2).paired(0)]
    if track.posts is not None:
        found += [_tube(d, track), _posts(d, track, track.posts)]
    return join(*found)


def _row(length: float, spacing: float) -> Array:
    """At least two places along the rail, from end to end of `length`."""
    return np.linspace(-length / 2, length / 2, min(max(1, ceil(length / spacing)), MOST_REPEATS) + 1)


def _strips(detail: Detail, track: Track, rest: float) -> Mesh:
    """V-edged, and as much smaller than the rollers' grooves as leaves `rest` between them."""
    gauge, half = Gauge.of(track), track.length / 2 - 0.004
    tip, blade = -rest * sqrt(2), 0.012
    places = _row(track.length - 0.16, 0.3)
    if gauge.straddles:
        root = -STRIP_REACH
        wide = min(0.042, -gauge.height - 0.004, gauge.height - gauge.depth + 0.015)
        foot = [(root, -wide), (root + 0.006, -wide), (root + 0.006, -blade)]
        corners = [*foot, (max(tip - blade, root + 0.008), -blade), (tip, 0)]
        corners += [(x, -y) for x, y in corners[-2::-1]]
        bolts = (
            bolt(detail, 0.008)
            .repeated(places - 1j * (wide + blade) / 2)
            .on_left(gauge.edge + root + 0.006, 0, gauge.height)
        )
    else:
        low = -gauge.height
        corners = [
            (-0.075, low),
            (-0.036, low),
            (-0.036, -blade),
            (tip - blade, -blade),
            (tip, 0),
            (tip - blade, blade),
            (-0.075, blade),
        ]
        bolts = bolt(detail, 0.01).repeated(places + 1j * (gauge.edge - 0.054)).moved(z=gauge.height + blade)
    strip = slab(detail, rounded(detail, *corners), STEEL, (0, -half), (0, half)).at((0, gauge.edge, gauge.height), X)
    return join(strip, bolts).paired().named("guide strip")


def _rack(detail: Detail, track: Track, rest: float) -> Mesh:
    """A gap between two teeth lies under the pinion at rest. It sits low enough to leave `rest` at the flanks."""
    half = track.length / 2 - STOP_LENGTH + 0.03
    line = PINION[2] - PITCH_RADIUS - min(rest / sin(PRESSURE_ANGLE), 2 * ADDENDUM + rest)
    tip, root = line + ADDENDUM, line - ADDENDUM - 0.002
    bed = slab(detail, rectangle(detail, 2 * half, 0.1), GUNMETAL, (0, 0), (0, 0.012, 0.003))
    bolts = (
        bolt(detail, 0.007).repeated(np.add.outer(_row(2 * half - 0.1, 0.3), [-0.038j, 0.038j]).ravel()).moved(z=0.012)
    )
    if detail.shows(TOOTH_PITCH):
        first, last = ceil((-half - PINION[0]) / TOOTH_PITCH), floor((half - PINION[0]) / TOOTH_PITCH)
        gaps = PINION[0] + TOOTH_PITCH * np.arange(first, last + 1)
        at_root, at_tip = (TOOTH_PITCH / 4 + (z - line) * tan(PRESSURE_ANGLE) for z in (root, tip))
        x = np.add.outer(gaps[:-1], [at_root, at_tip, TOOTH_PITCH - at_tip, TOOTH_PITCH - at_root]).ravel()
        z = np.tile([root, tip, tip, root], len(gaps) - 1)
    else:
        x, z = np.array([-half + 0.01, -half + 0.02, half - 0.02, half - 0.01]), np.array([0.013, root, root, 0.013])
    y, foot = PINION_HALF - 0.002, np.full(len(x), 0.01)
    rings = np.stack(
        [
            np.stack([x, np.full(len(x), side * y), height], 1)
            for side, height in ((-1, foot), (-1, z), (1, z), (1, foot))
        ]
    )
    return join(bed, bolts, loft(rings, STEEL, closed=False)).named("rack")


def _stop(detail: Detail, track: Track) -> Mesh:
    """At the track's +X end, which is its origin: two rubber buffers on a crossbar and its bracket."""
    half, height, face = min(max(track.width / 2 - 0.01, 0.06), 0.1), 0.147, -0.066
    side = rounded(
        detail, (face + 0.008, 0), (-0.004, 0), (-0.004, 0.05, 0.01), (-0.034, 0.18, 0.01), (face + 0.008, 0.18)
    )
    screws = screw(detail, 0.011).at(-0.031 + 0.03j)
    bracket = plate(detail, side, GUNMETAL, half, 0.006, screws).on_left(0)
    bar = slab(detail, slot(detail, 2 * BUFFER + 0.096, 0.096), ACCENT, (0, -0.016, 0.004), (0, 0, 0.004))
    reach = STOP_LENGTH + face
    buffer = lathe(
        detail,
        *(STEEL, (0.04, 0), (0.04, 0.008, 0.002), RUBBER, (0.034, 0.008), (0.036, 0.4 * reach), (0.03, 0.55 * reach)),
        *((0.033, 0.7 * reach), (0.028, reach, 0.008), (0, reach)),
    )
    fixings = bolt(detail, 0.011).repeated([-0.035, 0.035])
    head = join(bar, buffer.repeated([-BUFFER, BUFFER]), fixings).at((face, 0, height), (-1, 0, 0))
    return join(bracket, head).named("end stop")


def _tube(detail: Detail, track: Track) -> Mesh:
    if track.shows < 0.02:
        return NOTHING
    half, radius = track.length / 2, min(0.03, track.shows / 4, track.width / 4)
    section = rectangle(detail, track.width, track.shows, radius)
    corners = np.array(
        [x * (track.width / 2 - 0.05) + 1j * y * (track.shows / 2 - 0.05) for x in (-1, 1) for y in (-1, 1)]
    )
    screws = [screw(detail, 0.014).at(corners)] if min(track.width, track.shows) > 0.16 else []
    end = (
        (0, half - 0.024),
        BLACK,
        (-0.005, half - 0.023),
        (-0.005, half - 0.019),
        GUNMETAL,
        (0, half - 0.018),
        (0, half, 0.006),
    )
    return (
        boss(detail, section, PAINT, (0, 0), *end, *screws).paired(2).at((0, 0, -track.shows / 2), X).named("rail tube")
    )


def _posts(detail: Detail, track: Track, height: float) -> Mesh:
    if height < 0.004:
        return NOTHING
    wide, thick = max(track.width / 2, 0.06), min(0.028, height / 3)
    long = min(0.2, track.length / 6)
    foot = slab(detail, rectangle(detail, 2 * long, 2 * wide + 0.12, 0.04), GUNMETAL, (0, 0), (0, thick, thick / 5))
    head = slab(
        detail, rectangle(detail, 1.6 * long, 1.9 * wide, 0.02), GUNMETAL, (0, height - thick, thick / 5), (0, height)
    )
    column = band(detail, rectangle(detail, long, 1.3 * wide, 0.03), PAINT, (0, thick), (0, height - thick))
    found = [foot, head, column]
    if height > 0.1:
        nut = join(
            lathe(detail, BLACK, (0.028, 0), (0.028, 0.004), (0.015, 0.004)),
            boss(detail, polygon(detail, 6, 0.02), STEEL, (0, 0.004), (0, 0.022, 0.003)),
            lathe(detail, STEEL, (0.01, 0.022), (0.01, 0.034, 0.002), (0, 0.034)),
        )
        found.append(nut.moved(long - 0.045, wide + 0.015, thick).paired(0).paired())
        found.append(bolt(detail, 0.013).mirrored(2).moved(0.66 * long, 0.8 * wide, height - thick).paired(0).paired())
        rise = min(height - 2 * thick - 0.01, 0.22)
        fin = rounded(
            detail,
            (0.6 * wide, 0),
            (wide + 0.04, 0),
            (wide + 0.04, 0.015),
            (0.65 * wide + 0.01, rise),
            (0.6 * wide, rise),
        )
        found.append(plate(detail, fin, PAINT, 0.01, 0.003).at((0, 0, thick), X).paired())
    places = _row(track.length - 2 * long - min(0.3, track.length / 8), 1.7)
    return join(*found).moved(z=-track.shows - height).repeated(places + 0j).named("post")
