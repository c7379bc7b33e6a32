"""The rail that we build where the scene has none, from the root: a square tube on flanged, bolted posts."""

import numpy as np

from ..kinematics.frames import Array, X
from ..kinematics.skeleton import Track
from ..mesh.data import ACCENT, BLACK, GUNMETAL, NOTHING, PAINT, STEEL, Mesh, join
from ..mesh.detail import Detail
from ..mesh.outlines import grown, polygon, rectangle, rounded
from ..mesh.sheets import marking
from ..mesh.solids import band, boss, lathe, plate, slab
from .fittings import bolt, cover, screw, vent


def tube(detail: Detail, track: Track) -> Mesh:
    least, half = min(track.width, track.shows), track.length / 2
    if least < 0.02:
        return NOTHING
    corners = grown(rectangle(detail, track.width, track.shows), -0.05)
    screws = [screw(detail, 0.014).at(corners)] if least > 0.16 else []
    shell = boss(
        detail,
        rectangle(detail, track.width, track.shows, min(0.03, least / 4)),
        *(PAINT, (0, 0), (0, half - 0.024), BLACK, (-0.004, half - 0.021)),
        *(GUNMETAL, (0, half - 0.018), (0, half, min(0.006, least / 8))),
        *screws,
    )
    return shell.paired(2).at((0, 0, -track.shows / 2), X).named("rail tube")


def flank_trim(detail: Detail, track: Track, posts: Array) -> Mesh:
    """Under the guide strips: a bolted hatch over each post, and stripes between the outer posts and the next."""
    if track.shows < 0.3 or not detail.shows(0.04):
        return NOTHING
    slots = vent(detail, 0.07, 0.014, 0.007, PAINT).at(np.arange(-2, 3) * 0.032, np.radians(62))
    hatch = cover(detail, rectangle(detail, 0.32, 0.12, 0.022), PAINT, 0.01, slots, screw(detail).at([-0.125, 0.125]))
    stripe = marking(rounded(detail, (-0.042, -0.05), (-0.012, -0.05), (0.042, 0.05), (0.012, 0.05)), ACCENT)
    stripes = stripe.repeated(posts[-1] - 0.26 - np.arange(3) * 0.056).paired(0) if posts[-1] > 0.65 else NOTHING
    trim = join(hatch.repeated(posts + 0j), stripes.named("stripe"))
    return trim.on_left(track.width / 2, 0, 0.125 - track.shows).paired()


def post(detail: Detail, half_length: float, half_width: float, height: float) -> Mesh:
    """From the floor up."""
    if height < 0.004:
        return NOTHING
    long, wide, thick = half_length, max(half_width, 0.06), min(0.028, height / 3)
    under = height - thick
    foot = slab(detail, rectangle(detail, 2 * long, 2 * wide + 0.12, 0.04), GUNMETAL, (0, 0), (0, thick, thick / 5))
    head = slab(detail, rectangle(detail, 1.6 * long, 1.9 * wide, 0.02), GUNMETAL, (0, under, thick / 5), (0, height))
    column = band(detail, rectangle(detail, long, 1.3 * wide, 0.03), PAINT, (0, thick), (0, under))
    if height <= 0.1:
        return join(foot, head, column).named("post")
    anchor = _anchor_bolt(detail).moved(long - 0.045, wide + 0.015, thick)
    fixing = bolt(detail, 0.013).mirrored(2).moved(0.66 * long, 0.8 * wide, under)
    root, toe, rise = 0.6 * wide, wide + 0.04, min(under - thick - 0.01, 0.22)
    fin = rounded(detail, (root, 0), (toe, 0), (toe, 0.015), (0.65 * wide + 0.01, rise), (root, rise))
    gusset = plate(detail, fin, PAINT, 0.01, 0.003).at((0, 0, thick), X)
    return join(foot, head, column, join(join(anchor, fixing).paired(0), gusset).paired()).named("post")


def _anchor_bolt(detail: Detail) -> Mesh:
    if not detail.shows(0.04):
        return NOTHING
    washer = lathe(detail, BLACK, (0.028, 0), (0.028, 0.004), (0.015, 0.004))
    nut = boss(detail, polygon(detail, 6, 0.02), STEEL, (0, 0.004), (0, 0.022, 0.003))
    return join(washer, nut, lathe(detail, STEEL, (0.01, 0.022), (0.01, 0.034, 0.002), (0, 0.034)))
