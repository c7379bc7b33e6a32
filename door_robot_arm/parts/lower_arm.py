"""The lower arm, from the shoulder's axis: the drum, and two sculpted plates over dark liners and a spine."""

from math import pi

import numpy as np

from ..kinematics.frames import X, Y, Z
from ..mesh.data import BLACK, GUNMETAL, PAINT, STEEL, Mesh, join
from ..mesh.detail import Detail
from ..mesh.faces import Cut
from ..mesh.loft import sweep
from ..mesh.outlines import circle, grown, path, rectangle, symmetric
from ..mesh.sheets import perforated, wrapped
from ..mesh.solids import boss, flutes, lathe, opening, plate, pocket, slab
from ..mesh.vectors import ease, lifted
from .fittings import cover, dot, screw, slotted_cap, vent
from .layout import LINER, PLATE_INNER, PLATE_OUTER, Plan
from .plate_outline import FRONT, REAR, REVEAL, Field, plate_outline

PANEL_INSET = 0.088
RECESS = 0.012


def lower_arm(plan: Plan) -> Mesh:
    d, size, field = plan.detail, plan.dimensions, Field(plan.dimensions)
    cap = slotted_cap(d, size.elbow_drum / 2 - 0.066, 0.075, PAINT, 16).named("joint cap")
    seat = size.elbow_drum / 2 - 0.054
    bearing = lathe(d, BLACK, (seat, 0), (seat, 0.006, 0.003), (0.14, 0.006))
    return join(
        join(_plate(plan, field), _liner(plan, field)).on_left(0).paired(),
        cap.on_left(PLATE_OUTER, 0, size.lower_arm),
        bearing.on_right(PLATE_OUTER, 0, size.lower_arm),
        _drum(plan),
        _saddle(plan),
        _spine(plan),
        _handles(d, field),
    )


def _plate(plan: Plan, field: Field) -> Mesh:
    """Its chamfer widens toward the waist."""
    d, size = plan.detail, plan.dimensions
    outline = plate_outline(d, size, REVEAL, REVEAL)
    along = outline.imag / size.lower_arm
    spread = 1 + 0.9 * ease(along, 0.12, 0.45) * ease(along, 0.97, 0.7)
    edge = ((0, PLATE_INNER), (0, PLATE_INNER + 0.036, 0.012), (-0.032, PLATE_OUTER, 0.016))
    shell = boss(d, outline, PAINT, *edge, _window(d, field), _recess(d, field), spread=spread)
    dots = dot(d, 0.009).repeated(field.middle(0.86) + np.array([-0.032j, 0, 0.032j])).moved(z=PLATE_OUTER - RECESS)
    return join(shell.named("sculpted plate"), dots)


def _window(detail: Detail, field: Field) -> Cut:
    """A deep panel with a dark, louvred floor."""
    shares = np.linspace(0.15, 0.42, round(5 * field.length))
    widths = (field.edge(FRONT, shares, 0.14) - field.edge(REAR, shares, 0.14)).real.round(3)
    places = zip(widths, field.middle(shares), strict=True)
    louvres = [vent(detail, width, 0.02, 0.014, GUNMETAL).at(place) for width, place in places if width > 0.04]
    screws = screw(detail).at([field.edge(side, 0.055 / field.length, 0.15) for side in (FRONT, REAR)])
    walls = (PAINT, (0, 0, 0.005), (-0.012, -0.028), GUNMETAL, (-0.012, -0.04))
    outline = field.panel(detail, (0, 0.5), (0, 0.62), PANEL_INSET)
    return pocket(detail, outline, *walls, screws, *louvres).named("recessed panel")


def _recess(detail: Detail, field: Field) -> Cut:
    """A shallow white panel with a screw in each corner."""
    front, rear = (0.56, 1.0), (0.68, 1.0)
    corners = np.concatenate(
        [field.edge(FRONT, np.array(front), PANEL_INSET), field.edge(REAR, np.array(rear[::-1]), PANEL_INSET)]
    )
    screws = screw(detail, 0.009).at(grown(corners, -0.034))
    outline = field.panel(detail, front, rear, PANEL_INSET)
    return pocket(detail, outline, PAINT, (0, 0, 0.005), (-0.008, -RECESS, 0.004), screws).named("recessed panel")


def _liner(plan: Plan, field: Field) -> Mesh:
    """Seen from between the plates, it has milled bays and a row of screws down each edge."""
    d = plan.detail
    screws = screw(d, 0.011).at([field.edge(side, np.array([0.2, 0.47, 0.74]), 0.024) for side in (FRONT, REAR)])
    bay = pocket(d, field.panel(d, (0.12, 0.98), (0.12, 0.98), 0.06), GUNMETAL, (0, 0, 0.003), BLACK, (-0.008, -0.01))
    outline = plate_outline(d, plan.dimensions, 0, -0.012)
    # Drawn inside out, so that its cuts are on top.
    sheet = slab(d, outline, GUNMETAL, (0, -PLATE_INNER - 0.001), (0, -LINER, 0.004), screws, bay)
    return sheet.mirrored(2).named("inner plate")


def _drum(plan: Plan) -> Mesh:
    """Two perforated bands over a black core, between bright rims and a ribbed centre strip."""
    d, r = plan.detail, plan.dimensions.shoulder_drum / 2 - 0.028
    columns, rows, hidden = 42, 3, 7  # the saddle covers the columns at the top
    pitch = complex(2 * pi * r / columns, 0.039)
    sheet = perforated(d, columns - hidden, rows, pitch, 0.0165, GUNMETAL).moved(y=0.11)
    bands = wrapped(sheet, r).turned(Z, -pi / 2).named("perforation")
    core = lathe(d, BLACK, (r - 0.018, -0.18), (r - 0.018, 0.18), sides=d.sides(r) // 4 * 2)
    rim = lathe(d, STEEL, (r - 0.004, 0.166), (r + 0.01, 0.166, 0.003), (r + 0.01, LINER))
    collar = lathe(
        d, PAINT, (r - 0.02, 0.036), (r + 0.014, 0.036, 0.003), (r + 0.014, 0.054, 0.005), (r - 0.004, 0.054)
    )
    strip = flutes(d, BLACK, 64, r - 0.002, r + 0.012, -0.036, 0.036).named("ribbed strip")
    return join(join(bands, rim, collar).paired(2), core, strip).on_left(0).named("shoulder drum")


def _saddle(plan: Plan) -> Mesh:
    """A cast cowl that carries the spine on the drum, with a grille on each slope."""
    d, r = plan.detail, plan.dimensions.shoulder_drum / 2
    toe, crest = complex(0.6 * r, 0.8 * r), complex(0.06, r + 0.15)
    outline = symmetric(d, (0.5 * r, 0.62 * r, 0), (toe.real, toe.imag, 0.016), (crest.real, crest.imag, 0.04))
    cowl = slab(d, outline, PAINT, (0, -LINER + 0.004, 0.014), (0, LINER - 0.004, 0.014)).on_left(0)
    slots = vent(d, 0.17, 0.014, 0.008, GUNMETAL).at(np.arange(-1, 2) * 0.03j)
    grille = cover(d, rectangle(d, 0.28, 0.12, 0.02), GUNMETAL, 0.01, slots, screw(d, 0.009).at([-0.115, 0.115]))
    middle, normal = (toe + crest) / 2, (crest - toe) * -1j
    return join(cowl, grille.at((middle.real, 0, middle.imag), (normal.real, 0, normal.imag), Y).paired(0)).named(
        "spine"
    )


def _spine(plan: Plan) -> Mesh:
    """A pierced web, and tubes that keep the plates apart."""
    d, size = plan.detail, plan.dimensions
    low, top = size.shoulder_drum / 2 + 0.1, size.lower_arm - 0.66
    heights = np.linspace(top, low, max(1, round((top - low) / 0.36)) + 1)
    window = opening(d, rectangle(d, 0.105, heights[0] - heights[1] - 0.16, 0.04), PAINT, 0.03, 0.008)
    windows = window.at(np.add.outer([-0.078, 0.078], 0.5j * (heights[1:] + heights[:-1])))
    web = plate(d, rectangle(d, 2 * PLATE_INNER - 0.01, top - low) + 0.5j * (top + low), PAINT, 0.03, 0, windows)
    flange = (STEEL, (0.062, 0.165, 0.003), (0.062, PLATE_INNER))
    tube = lathe(d, GUNMETAL, (0.048, 0), (0.048, 0.15), *flange)
    spacers = tube.paired(2).repeated(1j * heights[:-1]).on_left(0).named("spacer")
    return join(web.at((0, 0, 0), X, Y), spacers).named("spine")


def _handles(detail: Detail, field: Field) -> Mesh:
    """Two bent tubes on the right plate's rear edge. The cables have the front."""
    foot = lathe(detail, BLACK, (0.028, -0.015), (0.028, 0.032, 0.005), (0.016, 0.038)).at((0, 0, 0), Y)
    found = []
    for shares in ((0.18, 0.46), (0.57, 0.85)):
        start, end = field.edge(REAR, np.array(shares), 0.03)
        length = abs(end - start)
        line = path(detail, (0, 0), (0, 0.125, 0.05), (length, 0.125, 0.05), (length, 0))
        handle = join(sweep(circle(detail, 0.017), lifted(line, 0), STEEL), foot, foot.moved(length))
        way = (end - start) / length
        along, lean = (way.real, 0, way.imag), (-way.imag, -1, way.real)
        found.append(handle.at((start.real, 0.032 - PLATE_OUTER, start.imag), np.cross(along, lean), along))
    return join(*found).named("handle")
