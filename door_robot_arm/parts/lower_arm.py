"""The lower arm, from the shoulder's axis: the drum, and two sculpted plates over dark liners and a spine."""

from cmath import rect
from dataclasses import dataclass
from math import pi, radians

import numpy as np

from ..design import Dimensions
from ..kinematics.frames import Array, X, Y, Z
from ..mesh.data import BLACK, GUNMETAL, PAINT, STEEL, Mesh, join
from ..mesh.detail import FINEST, Detail
from ..mesh.faces import Cut
from ..mesh.loft import sweep
from ..mesh.outlines import arc, circle, corners_of, curve, path, rectangle, rounded
from ..mesh.sheets import perforated, wrapped
from ..mesh.solids import boss, flutes, lathe, opening, plate, pocket, slab
from ..mesh.vectors import ease, lifted
from .fittings import dot, screw, slotted_cap, vent
from .layout import CHEEK_SHARE, LINER, PLATE_INNER, PLATE_OUTER, Plan

REVEAL = 0.014  # of the dark liner, round the white plate


def lower_arm(plan: Plan) -> Mesh:
    d, size = plan.detail, plan.dimensions
    cap = slotted_cap(d, size.elbow_drum / 2 - 0.066, 0.075, PAINT, 16).named("joint cap")
    seat = size.elbow_drum / 2 - 0.054
    bearing = lathe(d, BLACK, (seat, 0), (seat, 0.006, 0.003), (0.14, 0.006))
    return join(
        _side(plan).on_left(0).paired(),
        cap.on_left(PLATE_OUTER, 0, size.lower_arm),
        bearing.on_right(PLATE_OUTER, 0, size.lower_arm),
        _drum(plan),
        _spine(plan),
        _handles(plan),
    )


def _edges(detail: Detail, size: Dimensions, inset: float, waist_inset: float) -> tuple[Array, Array, Array, Array]:
    """The side view as four lines: round the shoulder, up the front, round the elbow, down the rear."""
    low = arc(detail, size.shoulder_drum / 2 - inset, radians(162), radians(386))
    high = 1j * size.lower_arm + arc(detail, size.elbow_drum / 2 - inset, radians(-20), radians(190))
    girth, steps = (size.shoulder_drum + size.elbow_drum) / 1.35, detail.count(9, 2)
    front = complex(0.175 * min(girth, 1) - waist_inset, 0.58 * size.lower_arm)
    rear = complex(waist_inset - 0.232 * girth, 0.66 * size.lower_arm)

    def waisted(start: complex, leaving: float, waist: complex, end: complex, arriving: float) -> Array:
        way = 1j * np.sign((end - start).imag)
        before = curve(start, rect(1, radians(leaving + 90)), waist, way, steps)
        return np.concatenate([before, [waist], curve(waist, way, end, rect(1, radians(arriving + 90)), steps)])

    return low, waisted(low[-1], 26, front, high[0], -20), high, waisted(high[-1], 190, rear, low[0], 162)


@dataclass(frozen=True)
class _Field:
    """The flat of a plate between the cheek and the elbow's cap."""

    size: Dimensions

    def height(self, share: Array | float) -> Array:
        low, high = self.size.shoulder_drum * CHEEK_SHARE + 0.075, self.size.lower_arm - self.size.elbow_drum / 2 - 0.02
        return np.asarray(low + (high - low) * share)

    def edge(self, side: int, share: Array | float, inset: float) -> Array:
        """Points `inset` inside the plate's front (1) or rear (-1) edge."""
        _, front, _, rear = _edges(FINEST, self.size, REVEAL, REVEAL)
        line, heights = front if side > 0 else rear[::-1], self.height(share)
        return np.interp(heights, line.imag, line.real) - side * inset + 1j * heights

    def middle(self, share: Array | float) -> Array:
        return (self.edge(1, share, 0) + self.edge(-1, share, 0)) / 2

    def panel(self, detail: Detail, front: tuple[float, float], rear: tuple[float, float], inset: float) -> Array:
        steps = detail.count(5) + 1
        sides = self.edge(1, np.linspace(*front, steps), inset), self.edge(-1, np.linspace(*rear, steps), inset)[::-1]
        return rounded(
            detail,
            *(
                c
                for line in sides
                for c in (*corners_of(line[:1], 0.03), *corners_of(line[1:-1]), *corners_of(line[-1:], 0.03))
            ),
        )


def _side(plan: Plan) -> Mesh:
    d, size, field = plan.detail, plan.dimensions, _Field(plan.dimensions)
    outline = rounded(d, *corners_of(np.concatenate(_edges(d, size, REVEAL, REVEAL))))
    along = outline.imag / size.lower_arm
    spread = 1 + 0.9 * ease(along, 0.12, 0.45) * ease(along, 0.97, 0.7)
    shell = boss(
        d,
        outline,
        *(PAINT, (0, PLATE_INNER), (0, PLATE_INNER + 0.036, 0.012), (-0.032, PLATE_OUTER, 0.016)),
        *_panels(plan, field),
        spread=spread,
    )
    dark = rounded(d, *corners_of(np.concatenate(_edges(d, size, 0, -0.012))))
    liner = slab(d, dark, GUNMETAL, (0, LINER, 0.003), (0, PLATE_INNER + 0.001, 0.003))
    dots = dot(d, 0.009).repeated(field.middle(0.93) + np.array([-0.03, 0, 0.03])).moved(z=PLATE_OUTER - 0.012)
    return join(shell.named("sculpted plate"), liner.named("inner plate"), dots)


def _panels(plan: Plan, field: _Field) -> tuple[Cut, Cut]:
    """A deep window onto the dark liner, and above it a shallow white recess."""
    d = plan.detail
    shares = np.linspace(0.16, 0.44, 6)
    widths = (field.edge(1, shares, 0.15) - field.edge(-1, shares, 0.15)).real
    louvres = [
        vent(d, round(width, 3), 0.02, 0.014, GUNMETAL).at(place)
        for width, place in zip(widths, field.middle(shares), strict=True)
        if width > 0.04 and field.height(1) - field.height(0) > 0.7
    ]
    bolts = screw(d).at([field.edge(1, 0.07, 0.16), field.edge(-1, 0.07, 0.16)])
    window = pocket(
        d,
        field.panel(d, (0, 0.5), (0, 0.62), 0.088),
        *(PAINT, (0, 0, 0.005), (-0.012, -0.028), GUNMETAL, (-0.012, -0.04), bolts),
        *louvres,
    )
    screws = screw(d, 0.01).at(
        [
            field.edge(1, 0.66, 0.125),
            field.edge(-1, 0.74, 0.125),
            field.edge(1, 0.93, 0.135),
            field.edge(-1, 0.93, 0.125),
        ]
    )
    recess = pocket(
        d, field.panel(d, (0.56, 1), (0.68, 1), 0.088), PAINT, (0, 0, 0.005), (-0.008, -0.012, 0.004), screws
    )
    return window.named("recessed panel"), recess.named("recessed panel")


def _drum(plan: Plan) -> Mesh:
    """Two perforated bands over a black core, between bright rims and a ribbed centre strip."""
    d, r = plan.detail, plan.dimensions.shoulder_drum / 2 - 0.028
    columns, rows, hidden = 42, 3, 5  # the spine's root covers the columns at the top
    pitch = complex(2 * pi * r / columns, 0.039)
    sheet = perforated(d, columns - hidden, rows, pitch, 0.0165, GUNMETAL).moved(y=0.11)
    bands = wrapped(sheet, r).turned(Z, -pi / 2).named("perforation")
    core = lathe(d, BLACK, (r - 0.018, 0), (r - 0.018, 0.18), sides=d.sides(r) // 4 * 2)
    rim = lathe(d, STEEL, (r - 0.004, 0.166), (r + 0.01, 0.166, 0.003), (r + 0.01, LINER))
    collar = lathe(
        d, PAINT, (r - 0.02, 0.034), (r + 0.014, 0.034, 0.003), (r + 0.014, 0.054, 0.005), (r - 0.004, 0.054)
    )
    strip = flutes(d, BLACK, 64, r - 0.002, r + 0.012, -0.034, 0.034).named("ribbed strip")
    return join(join(bands, core, rim, collar).paired(2), strip).on_left(0).named("shoulder drum")


def _spine(plan: Plan) -> Mesh:
    """A saddle on the drum, a pierced web, and tubes that keep the plates apart."""
    d, size = plan.detail, plan.dimensions
    r, top = size.shoulder_drum / 2, size.lower_arm - 0.66
    middle = -0.028
    foot = rounded(
        d,
        (-0.56 * r, 0.7 * r),
        (0.56 * r, 0.7 * r),
        (0.52 * r, 0.95 * r, 0.03),
        (middle + 0.07, r + 0.16, 0.04),
        (middle - 0.07, r + 0.16, 0.04),
        (-0.52 * r, 0.95 * r, 0.03),
    )
    saddle = slab(d, foot, PAINT, (0, -LINER + 0.004, 0.012), (0, LINER - 0.004, 0.012)).on_left(0)
    low = r + 0.15
    heights = np.linspace(top, low, max(1, round((top - low) / 0.33)) + 1)
    bay = heights[0] - heights[1]
    window = opening(d, rectangle(d, 0.105, bay - 0.15, 0.04), PAINT, 0.03, 0.006)
    windows = window.at(np.add.outer([-0.078, 0.078], 0.5j * (heights[1:] + heights[:-1])))
    web = plate(d, rectangle(d, 2 * LINER + 0.01, top - low) + 0.5j * (top + low), PAINT, 0.03, 0, windows)
    tube = lathe(d, GUNMETAL, (0.048, 0), (0.048, 0.15), STEEL, (0.048, 0.151), (0.062, 0.165, 0.003), (0.062, LINER))
    spacers = tube.paired(2).repeated(middle + 1j * heights[:-1]).on_left(0).named("spacer")
    return join(saddle, web.at((middle, 0, 0), X, Y), spacers).named("spine")


def _handles(plan: Plan) -> Mesh:
    """Two bent tubes on the right plate's rear edge. The cables have the front."""
    d, field = plan.detail, _Field(plan.dimensions)
    found = []
    for first, last in ((0.04, 0.34), (0.46, 0.76)):
        start, end = (complex(field.edge(-1, share, 0.03)) for share in (first, last))
        length = abs(end - start)
        line = path(d, (0, 0), (0, 0.125, 0.05), (length, 0.125, 0.05), (length, 0))
        tube = sweep(circle(d, 0.015), lifted(line, 0), STEEL)
        foot = lathe(d, BLACK, (0.026, -0.015), (0.026, 0.032, 0.005), (0.014, 0.038)).at((0, 0, 0), Y)
        way = (end - start) / length
        along, back = np.array([way.real, 0, way.imag]), np.array([-way.imag, 0, way.real])
        lean = np.cross(along, 0.7 * back - 0.7 * np.array(Y))
        found.append(
            join(tube, foot, foot.moved(length)).at((start.real, -PLATE_OUTER + 0.032, start.imag), lean, along)
        )
    return join(*found).named("handle")
