"""Tool B and its fixture: a neck and a gusseted plate, bolted to a pad on the door."""

import numpy as np

from ..kinematics.frames import Y, Z
from ..kinematics.skeleton import FIXTURE_RIMS
from ..mesh.data import ACCENT, BLACK, GUNMETAL, PAINT, STEEL, Mesh, join
from ..mesh.detail import Detail
from ..mesh.outlines import circle, rectangle, rounded, spaced
from ..mesh.solids import boss, lathe, opening, plate, pocket, slab
from .fittings import bolt, screw, triangle, vent
from .layout import Plan
from .seating import fixture_base
from .tool_mount import on_door, on_flange, tool_scale

PAD_HEIGHT = 0.1
PLATE_SIDE = 0.38
BACK = -PAD_HEIGHT - 0.036  # of the plate


def neck_and_plate(plan: Plan) -> Mesh:
    d = plan.detail.finer()
    neck = lathe(
        d,
        *(GUNMETAL, (0.07, -0.424), (0.092, -0.422), (0.126, -0.402, 0.008), (0.126, -0.378)),
        *(ACCENT, (0.122, -0.377), (0.122, -0.365), PAINT, (0.126, -0.364), (0.126, -0.34, 0.006)),
        *(screw(d, 0.008).around(8, 0.107, 0.5), (0.092, -0.34), (0.092, BACK - 0.012, 0.02), (0.118, BACK + 0.002)),
    )
    return on_flange(plan, join(neck, _plate(d), _gussets(d))).named("neck")


def _plate(detail: Detail) -> Mesh:
    """Its face has the bolts' holes, and a recess that centres it on the pad."""
    places = np.outer(spaced(4, 1), [0.148 + 0.062j, 0.148 - 0.062j]).ravel()
    holes = pocket(detail, circle(detail, 0.013), STEEL, (0, 0, 0.002), BLACK, (0, -0.02)).at(places)
    keys = vent(detail, 0.05, 0.016, 0.008, STEEL).around(3, 0.056)
    recess = pocket(detail, circle(detail, 0.105), STEEL, (0, 0, 0.003), ACCENT, (-0.008, -0.008), BLACK, keys)
    edge = ((0, BACK, 0.008), (0, -PAD_HEIGHT, 0.004))
    sheet = slab(detail, rectangle(detail, PLATE_SIDE, PLATE_SIDE, 0.07), GUNMETAL, *edge, holes, recess)
    washer = lathe(detail, BLACK, (0.026, 0), (0.025, 0.005), (0.012, 0.005))
    bolts = join(washer, bolt(detail, 0.018).moved(z=0.006)).repeated(places)
    marks = triangle(detail, 0.036).turned(Z, np.pi).moved(0.148).around(4)
    return join(sheet, join(bolts, marks).mirrored(2).moved(z=BACK)).named("bolted plate")


def _gussets(detail: Detail) -> Mesh:
    heel, toe = ((-0.31, 0.08), (BACK + 0.004, 0.08)), ((BACK + 0.004, 0.222), (BACK - 0.028, 0.222, 0.014))
    outline = rounded(detail, *heel, *toe, (-0.31, 0.106, 0.014))
    window = rounded(detail, (-0.245, 0.118, 0.009), (-0.164, 0.118, 0.012), (-0.164, 0.188, 0.009))
    fin = plate(detail, outline, PAINT, 0.014, 0.005, opening(detail, window, PAINT, 0.014, 0.003))
    return fin.at((0, 0, 0), Y, Z).around(4, Z, 0.5).named("gusset")


def door_pad(plan: Plan, rest: float) -> Mesh:
    d, top = plan.detail.finer(), PAD_HEIGHT - rest / tool_scale(plan.dimensions)
    places = np.outer(spaced(4, 1), [0.238 + 0.07j, 0.238 - 0.07j]).ravel()
    pad = boss(
        d,
        rectangle(d, PLATE_SIDE, PLATE_SIDE, 0.07),
        *(BLACK, (0.012, 0.03), (0.012, 0.048, 0.004), (-0.014, 0.056), (-0.014, top - 0.016)),
        *(STEEL, (0.004, top - 0.016), (0.004, top, 0.003)),
    )
    return on_door(plan, join(fixture_base(d, FIXTURE_RIMS[1], screw(d, 0.014).at(places)), pad.named("pad")))
