"""What is fixed to the world, from the root: guide strips, rack and end stops, and a rail where there is none."""

from math import ceil, floor, radians, sin, sqrt, tan

import numpy as np

from ..kinematics.frames import Array, X
from ..kinematics.skeleton import Track
from ..mesh.data import ACCENT, BLACK, GUNMETAL, NOTHING, RUBBER, STEEL, Mesh, join
from ..mesh.detail import Detail
from ..mesh.loft import loft
from ..mesh.outlines import rectangle, rounded, slot
from ..mesh.solids import lathe, plate, slab
from ..mesh.vectors import lifted
from .fittings import bolt, screw
from .layout import Plan
from .own_rail import flank_trim, post, tube
from .running_gear import ADDENDUM, BUFFER, PINION, PINION_HALF, PITCH_RADIUS, STRIP_REACH, TOOTH_PITCH, Gauge

STOP_LENGTH = 0.11
PRESSURE_ANGLE = radians(22)
WIDEST_TIED = 1.6  # a wider rail is a slab
MOST_REPEATS = 64  # bolts or posts in a row: on a longer rail they spread out


def guides(plan: Plan, track: Track, rest: float) -> Mesh:
    d = plan.detail
    found = [_strips(d, track, rest), _rack(d, track, rest), _stop(d, track).moved(track.length / 2).paired(0)]
    if track.posts is None:
        found.append(_ties(d, track))
    else:
        half = min(0.2, track.length / 6)
        places = _row(track.length - 2 * half - min(0.3, track.length / 8), 1.7)
        posts = post(d, half, track.width / 2, track.posts).repeated(places + 0j)
        found += [tube(d, track), flank_trim(d, track, places), posts.moved(z=-track.shows - track.posts)]
    return join(*found)


def _row(length: float, spacing: float) -> Array:
    """At least two places along the rail, from end to end of `length`."""
    return np.linspace(-length / 2, length / 2, min(max(1, ceil(length / spacing)), MOST_REPEATS) + 1)


def _ties(detail: Detail, track: Track) -> Mesh:
    """Straps across the user's rail, which carry rack and strips where it is hollow or narrow."""
    gauge = Gauge.of(track)
    half = track.width / 2 - 0.004 if gauge.straddles else max(min(track.width, WIDEST_TIED) / 2, gauge.edge - 0.03)
    if half < 0.07:
        return NOTHING
    tie = slab(detail, rectangle(detail, 0.07, 2 * half, 0.008), GUNMETAL, (0, 0), (0, 0.004))
    return tie.repeated(_row(track.length - 0.08, 0.45) + 0j).named("tie")


def _strips(detail: Detail, track: Track, rest: float) -> Mesh:
    """V-edged, and as much smaller than the rollers' grooves as leaves `rest` between them."""
    gauge, half, places = Gauge.of(track), track.length / 2 - 0.004, _row(track.length - 0.16, 0.3)
    tip, blade = -rest * sqrt(2), 0.012
    edge = [(tip - blade, -blade), (tip, 0), (tip - blade, blade)]
    if gauge.straddles:
        root, face = -STRIP_REACH, 0.006 - STRIP_REACH
        wide = min(0.042, -gauge.height - 0.004, gauge.height - gauge.depth + 0.015)
        corners = [(face, blade), (face, wide), (root, wide), (root, -wide), (face, -wide), (face, -blade)]
        row = bolt(detail, 0.008).repeated(places - 0.5j * (wide + blade))
        bolts = row.on_left(gauge.edge + face, 0, gauge.height)
    else:
        corners = [(-0.075, blade), (-0.075, -gauge.height), (-0.036, -gauge.height), (-0.036, -blade)]
        bolts = bolt(detail, 0.01).repeated(places + 1j * (gauge.edge - 0.054)).moved(z=gauge.height + blade)
    strip = slab(detail, rounded(detail, *edge, *corners), STEEL, (0, -half), (0, half))
    return join(strip.at((0, gauge.edge, gauge.height), X), bolts).paired().named("guide strip")


def _rack(detail: Detail, track: Track, rest: float) -> Mesh:
    """A gap between two teeth lies under the pinion at rest. It sits low enough to leave `rest` at the flanks."""
    half, thick = track.length / 2 - STOP_LENGTH + 0.03, 0.012
    line = PINION[2] - PITCH_RADIUS - min(rest / sin(PRESSURE_ANGLE), 2 * ADDENDUM + rest)
    tip, root = line + ADDENDUM, line - ADDENDUM - 0.002
    if detail.shows(TOOTH_PITCH):
        first, last = ceil((-half - PINION[0]) / TOOTH_PITCH), floor((half - PINION[0]) / TOOTH_PITCH)
        low, high = (TOOTH_PITCH / 4 + (z - line) * tan(PRESSURE_ANGLE) for z in (root, tip))
        tooth = np.array([low, high, TOOTH_PITCH - high, TOOTH_PITCH - low]) + 1j * np.array([root, tip, tip, root])
        crest = np.add.outer(PINION[0] + TOOTH_PITCH * np.arange(first, last), tooth).ravel()
    else:
        crest = np.array([0.02 - half, half - 0.02]) + 1j * root
    ends = crest[[0, -1]].real + np.array([-0.002, 0.002]) + 1j * (thick - 0.001)
    crest = np.concatenate([ends[:1], crest, ends[1:]])
    foot, wide = crest.real + 0.5j * thick, PINION_HALF - 0.002
    rings = lifted(np.stack([foot, crest, crest, foot]), np.array([[wide], [wide], [-wide], [-wide]]))
    bed = slab(detail, rectangle(detail, 2 * half, 0.1), BLACK, (0, 0), (0, thick, 0.003))
    bolts = bolt(detail, 0.007).repeated(_row(2 * half - 0.1, 0.3) + 0.038j).paired().moved(z=thick)
    return join(bed, bolts, loft(rings, GUNMETAL, closed=False).on_left(0)).named("rack")


def _stop(detail: Detail, track: Track) -> Mesh:
    """At the track's +X end, which is its origin: two rubber buffers on a crossbar and its bracket."""
    half, height, face = min(max(track.width / 2 - 0.01, 0.06), 0.1), 0.147, -0.066
    back = ((-0.004, 0), (-0.004, 0.05, 0.01), (-0.034, 0.18, 0.01))
    side = rounded(detail, (face + 0.008, 0), *back, (face + 0.008, 0.18))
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
