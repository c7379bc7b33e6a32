"""Tool B and its fixture: a neck and a gusseted plate, bolted to a pad on the door."""

import numpy as np

from ..kinematics.frames import Y, Z
from ..mesh.data import ACCENT, BLACK, GUNMETAL, PAINT, STEEL, Mesh, join
from ..mesh.outlines import rectangle, rounded, spaced
from ..mesh.solids import boss, lathe, opening, plate, slab
from .fittings import bolt, screw, triangle
from .gripper import coupling, facing_door, tool_scale
from .layout import Plan
from .seating import fixture_base

PAD_HEIGHT = 0.1
PLATE_SIDE, PLATE_THICKNESS = 0.38, 0.034


def neck_and_plate(plan: Plan) -> Mesh:
    d = plan.detail
    back = -PAD_HEIGHT - PLATE_THICKNESS
    neck = lathe(
        d,
        *(
            GUNMETAL,
            (0.07, -0.41),
            (0.122, -0.41, 0.005),
            (0.122, -0.382, 0.004),
            BLACK,
            (0.116, -0.381),
            (0.116, -0.376),
        ),
        *(PAINT, (0.122, -0.375, 0.004), (0.122, -0.35, 0.005), screw(d, 0.009).around(8, 0.103, 0.5), (0.086, -0.35)),
        *(
            (0.08, -0.34),
            (0.08, -0.325),
            ACCENT,
            (0.08, -0.324),
            (0.08, -0.31),
            PAINT,
            (0.08, -0.309),
            (0.088, back - 0.03, 0.04),
            (0.115, back + 0.002),
        ),
    )
    outline = rectangle(d, PLATE_SIDE, PLATE_SIDE, 0.07)
    sheet = slab(d, outline, GUNMETAL, (0, back, 0.008), (0, -PAD_HEIGHT, 0.003))
    places = np.outer(spaced(4, 1), [0.148 + 0.062j, 0.148 - 0.062j]).ravel()
    washer = lathe(d, BLACK, (0.026, 0), (0.026, 0.005, 0.002), (0.012, 0.005))
    bolts = join(washer, bolt(d, 0.018).moved(z=0.006)).repeated(places).mirrored(2).moved(z=back)
    fin = rounded(
        d, (-0.3, 0.07), (back + 0.004, 0.07), (back + 0.004, 0.222), (back - 0.028, 0.222, 0.012), (-0.3, 0.094, 0.012)
    )
    eye = opening(
        d, rounded(d, (-0.232, 0.112, 0.008), (-0.16, 0.112, 0.01), (-0.16, 0.182, 0.008)), PAINT, 0.011, 0.003
    )
    gussets = plate(d, fin, PAINT, 0.011, 0.004, eye).at((0, 0, 0), Y, Z).around(4, Z, 0.5).named("gusset")
    marks = triangle(d, 0.036).turned(Z, np.pi).moved(0.148).around(4).mirrored(2).moved(z=back)
    tool = join(
        coupling(plan, -0.405, 0.074), neck.named("neck"), join(sheet, bolts).named("bolted plate"), gussets, marks
    )
    return facing_door(plan, tool).named("neck")


def door_pad(plan: Plan, rest: float) -> Mesh:
    d, scale = plan.detail, tool_scale(plan.dimensions)
    top = PAD_HEIGHT - rest / scale
    places = np.outer(spaced(4, 1), [0.238 + 0.07j, 0.238 - 0.07j]).ravel()
    base = fixture_base(d.finer(), 0.29, screw(d, 0.014).at(places))
    pad = boss(
        d,
        rectangle(d, PLATE_SIDE, PLATE_SIDE, 0.07),
        BLACK,
        (0.012, 0.03),
        (0.012, 0.048, 0.004),
        (-0.014, 0.056),
        (-0.014, top - 0.016),
        STEEL,
        (0.004, top - 0.016),
        (0.004, top, 0.003),
    )
    return join(base, pad.named("pad")).scaled(scale).at((0, 0, 0), (-1, 0, 0), Z)
