"""The hub, from its axis: a waisted casting with a drum for each boom, hanging from a slewing ring under a block."""

from dataclasses import replace
from math import pi

import numpy as np

from ...kinematics.frames import X, Z
from ...kinematics.skeleton import TURNTABLE_HEIGHT
from ...mesh.casting import casting
from ...mesh.data import ACCENT, BLACK, GUNMETAL, NOTHING, PAINT, RUBBER, STEEL, Mesh, join
from ...mesh.detail import Detail
from ...mesh.loft import sweep
from ...mesh.outlines import belt, divided, path, rectangle, rounded, spaced, symmetric
from ...mesh.sheets import perforated, wrapped
from ...mesh.solids import block, flutes, lathe, slab
from ...mesh.vectors import lifted
from ..cables.hardware import cable_sides, gland, housing
from ..carriage import slewing_ring
from ..fittings import bolt, cover, dot, motor, motor_cap, pin, screw, triangle, vent
from ..layout import DECK
from .cable_run import CABLE, CABLES_APART
from .layout import ANCHOR, BEAM, EYE_HALF, GAP, Plan

CROWN = 1.06  # the hub's top, above the booms' pivots
DRAWN_FOR = 0.75  # the pivot's distance from the axis; a wider hub hangs from a larger mount


def hub(plan: Plan, booms: int) -> Mesh:
    return join(_body(plan), _covers(plan, booms), _station(plan).around(booms)).moved(z=plan.pivot.imag)


def _radii(plan: Plan) -> tuple[float, float]:
    """Of the drum and of the column."""
    return plan.pivot.real - 0.245, plan.pivot.real - 0.47


def _body(plan: Plan) -> Mesh:
    d, (drum, column), crown = plan.detail, _radii(plan), plan.pivot.real - 0.2
    sides = d.sides(1.6 * drum)
    belly = lathe(
        d,
        *(GUNMETAL, (0.24, -0.335), (0.345, -0.335, 0.005), (0.345, -0.31), BLACK, (0.33, -0.31), (0.33, -0.3)),
        sides=sides,
    )
    shell = lathe(
        d,
        *(PAINT, (0.32, -0.302), (drum - 0.13, -0.302, 0.03), (drum, -0.21, 0.06), (drum, 0.17, 0.003)),
        *(
            BLACK,
            (drum - 0.01, 0.17),
            (drum - 0.01, 0.18),
            PAINT,
            (drum, 0.18, 0.003),
            (drum, 0.25, 0.06),
            (column, 0.36, 0.12),
        ),
        *(
            (column, 0.7, 0.004),
            BLACK,
            (column - 0.016, 0.7),
            (column - 0.016, 0.79),
            ACCENT,
            (column + 0.002, 0.79),
            PAINT,
        ),
        *((column + 0.002, 0.802), (column + 0.002, 0.965, 0.07), (crown, 0.985, 0.02), (crown, CROWN - 0.02, 0.012)),
        *(GUNMETAL, (crown - 0.04, CROWN - 0.02), (crown - 0.04, CROWN, 0.004), (0.2, CROWN)),
        sides=sides,
    )
    fins = flutes(d, GUNMETAL, 48, column - 0.016, column - 0.003, 0.7, 0.79)
    below = join(motor_cap(d, 0.25, 0.12), bolt(d, 0.013).moved(0.297).around(16, Z, 0.5))
    return join(belly, shell, fins, below.mirrored(2).moved(z=-0.335)).named("hub housing")


def _covers(plan: Plan, booms: int) -> Mesh:
    """Between the booms."""
    d, (drum, column), count = plan.detail, _radii(plan), booms if booms > 1 else 3
    slots = vent(d, 0.12, 0.014, 0.008, GUNMETAL).at(np.arange(-1, 2) * 0.032, pi / 2)
    grille = cover(
        d,
        divided(rectangle(d, 0.14, 0.2, 0.025), 0.15 / d.count(5)),
        GUNMETAL,
        0.012,
        slots,
        screw(d, 0.008).at([-0.08j, 0.08j]),
    )
    found = [wrapped(grille.moved(y=0.57), column)]
    if booms < 5:
        slots = vent(d, 0.1, 0.014, 0.008, PAINT).at(np.arange(-2, 3) * 0.034 - 0.035j, pi / 2)
        screws = screw(d, 0.009).at(np.add.outer([-0.12, 0.12], [-0.1j, 0.1j]))
        hatch = cover(d, divided(rectangle(d, 0.3, 0.26, 0.035), 0.2 / d.count(5)), PAINT, 0.014, slots, screws)
        marks = dot(d, 0.009).repeated(np.arange(-1, 2) * 0.034 + 0.065j).moved(z=0.014)
        found.append(wrapped(join(hatch, marks).moved(y=-0.01), drum))
    return join(*found).around(count, Z, 0.5)


def _station(plan: Plan) -> Mesh:
    """What carries one boom: a neck with a perforated drum, and the ears for its ram."""
    d, out = plan.detail, plan.pivot.real
    neck = casting(
        d,
        (
            (out - 0.33, 0.19, -0.185, 0.16, 0.06),
            (out - 0.2, 0.172, -0.15, 0.14, 0.05),
            (out - 0.06, 0.17, -0.14, 0.135, 0.04),
        ),
        PAINT,
        0.004,
    )
    anchor = out + ANCHOR
    ear = belt(
        d,
        (anchor.real, anchor.imag, 0.056),
        (anchor.real - 0.01, 0.985, 0.05),
        (anchor.real - 0.23, 0.97, 0.03),
        (anchor.real - 0.23, 0.85, 0.03),
    )
    inner = EYE_HALF + GAP
    ears = join(
        slab(d, ear, GUNMETAL, (0, inner, 0.003), (0, inner + 0.028, 0.007)),
        pin(d, 0.034).moved(anchor.real, anchor.imag, inner + 0.028),
    )
    return join(neck.named("neck"), _drum(d).on_left(0, out), ears.on_left(0).paired(), _feed(plan))


def _feed(plan: Plan) -> Mesh:
    """The cables of a boom's drive, from a box on the column down into the housing."""
    d, (drum, column) = plan.detail, _radii(plan)
    if not d.shows(0.06):
        return NOTHING
    wall, foot = column + 0.036, drum - 0.066
    screws = screw(d, 0.008).at([-0.035j, 0.035j])
    box = housing(d, rectangle(d, 0.11, 0.13, 0.016), BLACK, -0.02, 0.074, screws).at((column, 0, 0.625), X, Z)
    bends = ((wall, 0.58), (wall, 0.47, 0.05), (foot, 0.4, 0.05), (foot, 0.27))
    cable = sweep(spaced(cable_sides(d, CABLE), CABLE), lifted(path(d, *bends), 0), RUBBER).on_left(0)
    entry = gland(d, CABLE, 0.055).mirrored(2).moved(wall, 0, 0.57)
    socket = lathe(d, GUNMETAL, (0.026, 0.25), (0.026, 0.315), (0.012, 0.33)).moved(foot)
    run = join(cable.named("cable"), entry, socket)
    return join(box, run.moved(y=CABLES_APART / 2 + 0.002).paired())


def _drum(d: Detail) -> Mesh:
    r, half, columns, hidden = 0.172, BEAM[0] - GAP, 20, 6  # the neck covers some columns
    sheet = perforated(d, columns - hidden, 2, complex(2 * pi * r / columns, 0.06), 0.0155, GUNMETAL).moved(y=0.11)
    core = lathe(d, BLACK, (r - 0.015, 0.04), (r - 0.015, 0.18), sides=d.sides(r / 4))
    rim = lathe(d, STEEL, (r - 0.02, 0.168), (r + 0.012, 0.168, 0.003), (r + 0.012, half, 0.003), (0, half))
    collar = lathe(
        d, BLACK, (r, 0), (r, 0.033), PAINT, (r + 0.012, 0.033, 0.003), (r + 0.012, 0.052, 0.004), (r - 0.02, 0.052)
    )
    strip = flutes(d, BLACK, 32, r, r + 0.011, -0.033, 0.033)
    return join(join(wrapped(sheet, r).named("perforation"), core, rim, collar).paired(2), strip).named("boom drum")


def mount(plan: Plan) -> Mesh:
    """What is bolted to the ceiling. It is drawn upside down, as the arm's carriage stands."""
    d, a, b, top = plan.detail, 0.58, 0.44, 0.03
    corners = np.outer([1, 1j, -1, -1j], [complex(a, -b), complex(a, b)]).ravel()
    body = block(d, corners, 0.012, BLACK, (0, top), (0, DECK - 0.03, 0.004), (-0.03, DECK, 0.004))
    holes = screw(d, 0.016).at(np.outer([1, 1j, -1, -1j], 0.635 + 1j * np.linspace(-0.42, 0.42, 4)))
    flange = slab(
        d,
        symmetric(d, (0.5, -0.69, 0.02), (0.69, -0.5, 0.02), (0.69, 0.5, 0.02), (0.5, 0.69, 0.02)),
        GUNMETAL,
        (0, 0),
        (0, top + 0.002, 0.006),
        holes,
    )
    slots = vent(d, 0.075, 0.014, 0.007, GUNMETAL).at(np.arange(-5, 6) * 0.032, np.radians(62))
    panel = cover(d, rectangle(d, 0.6, 0.11, 0.014), GUNMETAL, 0.01, slots, screw(d, 0.011).at([-0.265, 0.265]))
    marks = triangle(d, 0.04).turned(Z, pi).moved(-0.36).paired(0)
    worm = slab(
        d,
        rounded(
            d, (0.43, DECK - 0.002), (0.555, DECK - 0.002), (0.555, DECK + 0.105, 0.035), (0.43, DECK + 0.105, 0.01)
        ),
        GUNMETAL,
        (0, -0.09, 0.008),
        (0, 0.09, 0.008),
        screw(d, 0.012).at(0.5 + 1j * (DECK + 0.055)),
    )
    drive = join(worm, motor(d, 0.046, 0.22).mirrored(2).moved(0.5, DECK + 0.055, -0.09)).on_left(0).turned(Z, pi / 4)
    drawn = (
        join(
            body.named("mount block"),
            flange,
            join(panel, marks).on_left(a, 0, 0.12).around(4),
            drive.around(2),
            slewing_ring(d, GAP),
        )
        .mirrored(2)
        .moved(z=TURNTABLE_HEIGHT)
    )
    scale = plan.pivot.real / DRAWN_FOR
    return replace(drawn.scaled(scale), uv=drawn.uv * scale).moved(z=plan.pivot.imag + CROWN)
