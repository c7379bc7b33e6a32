"""A boom, from its pivot: two girders with the folded links between them, and the ram that pitches it."""

from cmath import phase

import numpy as np

from ...kinematics.frames import X, Y, Z
from ...mesh.data import ACCENT, BLACK, GUNMETAL, PAINT, STEEL, Mesh, join
from ...mesh.detail import Detail
from ...mesh.outlines import belt, circle, corners_of, grown, polygon, rectangle, rounded
from ...mesh.sheets import stroke
from ...mesh.solids import boss, lathe, opening, plate, pocket, slab
from ..fittings import bolt, cover, dot, motor_cap, pin, screw, slotted_cap, triangle, vent
from .cable_run import cable_run
from .girder import Girder
from .layout import ANCHOR, BEAM, EYE_HALF, GAP, HORN, LINK_RADIUS, ROOT_RADIUS, TIP_RADIUS, Plan

TIE = 0.028  # a cross-tie's thickness
BARREL, BORE = 0.645, 0.04  # the ram's length from its anchor, and its rod's radius


def boom(plan: Plan) -> Mesh:
    tip = plan.shoulder - plan.pivot
    length = abs(tip)
    girder = Girder(
        plan.detail, (0, 0.55, max(length - 0.42, 1.3), length), (ROOT_RADIUS, 0.228, 0.148, TIP_RADIUS), BEAM
    )
    ties = _ties(plan, girder)
    return join(join(_girders(girder), ties).turned(Y, -phase(tip)), _bridge(plan))


def _girders(girder: Girder) -> Mesh:
    d, length = girder.detail, girder.length
    split, end = max(0.26 + 0.22 * length, 0.74), length - 0.24
    window = girder.window(girder.field(split + 0.06, end, 0.062, 0.035))
    bays = 2 * max(1, round((end - split - 0.2) / 0.3))
    xs = np.linspace(split + 0.065, end - 0.03, bays + 1)
    zigzag = xs + 1j * (girder.depth(xs) - 0.078) * np.where(np.arange(bays + 1) % 2, 1, -1)
    triangles = (zigzag[i : i + 3][:: 1 if i % 2 else -1] for i in range(bays - 1) if d.shows(0.1))
    holes = [rounded(d, *corners_of(grown(corners, -0.012), 0.012)) for corners in triangles]
    studs = bolt(d, 0.008).repeated(zigzag[1:-1]).moved(z=-girder.thickness)

    middle = 0.12 + split / 2
    corners, sides = np.array([0.25, 0.305, split - 0.06, split - 0.005]), np.array([-1j, 1j, -1j, 1j])
    screws = screw(d, 0.009).at(corners + sides * (girder.depth(corners) - 0.104))
    slots = vent(d, 0.12, 0.016, 0.012, PAINT).at(middle + 0.005 + np.arange(5) * 0.032, np.radians(77))
    recess = pocket(
        d, girder.field(0.245, split, 0.072, 0.035), PAINT, (0, 0, 0.005), (-0.006, -0.01, 0.004), screws, slots
    )
    hexagon = stroke(polygon(d, 6, 0.056, 0.008), 0.012, ACCENT).moved(middle - 0.115, 0, -0.01)
    return girder.sides(
        [window, recess],
        holes,
        studs,
        hexagon.named("orange hexagon"),
        slotted_cap(d, 0.14, 0.052, PAINT, 14).named("joint cap"),
        motor_cap(d, 0.116, 0.105).moved(length),
        triangle(d, 0.03).turned(Z, np.pi).moved(length - 0.155),
        dot(d, 0.007).repeated(np.array([0.174, 0.174 * np.exp(0.16j), 0.174 * np.exp(-0.16j)])),
    )


def _bridge(plan: Plan) -> Mesh:
    """What joins the girders between the hub's drum and the folded elbow, with the horn for the ram."""
    d = plan.detail
    end = min((plan.shoulder - plan.pivot).real - plan.link - LINK_RADIUS - 0.03, 0.62)
    side = rounded(d, (0.22, -0.14, 0.03), (end, -0.14, 0.05), (end, 0.15, 0.03), (0.22, 0.15, 0.03))
    box = slab(d, side, BLACK, (0, -BEAM[0] - 0.002), (0, BEAM[0] + 0.002)).on_left(0)
    slots = vent(d, 0.1, 0.014, 0.007, GUNMETAL).at(np.arange(-3, 4) * 0.032j)
    screws = screw(d, 0.009).at([-0.145j, 0.145j])
    hatch = cover(d, rectangle(d, end - 0.3, 0.34, 0.02), GUNMETAL, 0.01, screws, slots).mirrored(2)
    ear = belt(d, (0.275, 0.13, 0.04), (0.385, 0.13, 0.04), (HORN.real, HORN.imag, 0.052))
    lightened = opening(d, circle(d, 0.026) + 0.3 + 0.225j, PAINT, 0.014, 0.004)
    inner = EYE_HALF + GAP
    ears = join(plate(d, ear, PAINT, 0.014, 0.006, lightened), pin(d, 0.034).moved(HORN.real, HORN.imag, 0.014))
    foot = boss(
        d,
        rectangle(d, 0.19, 0.25, 0.02),
        GUNMETAL,
        (0, -0.01),
        (0, 0.014, 0.004),
        screw(d, 0.01).at(np.add.outer([-0.06, 0, 0.06], [-0.098j, 0.098j])),
    )
    return join(
        box, hatch.moved((0.21 + end) / 2, 0, -0.14), ears.on_left(inner + 0.014).paired(), foot.moved(0.33, 0, 0.15)
    ).named("bridge")


def _ties(plan: Plan, girder: Girder) -> Mesh:
    """Straps over the folded links, and the shoulder drives' cables along them."""
    d, length = plan.detail, girder.length
    slope = phase(plan.shoulder - plan.pivot)
    first, last = min(0.78, length - plan.link + 0.1), length - 0.12
    xs = np.linspace(first, last, max(2, round((last - first) / 0.42)) + 1)
    edges = girder.depth(xs)
    undersides = np.maximum(edges + 0.002, LINK_RADIUS + 0.012 + np.tan(slope) * (length - xs))
    found = []
    for x, edge, under in zip(xs, edges, undersides, strict=True):
        inside, half, width = BEAM[0] - 0.001, BEAM[1] + 0.008, 0.15 if x in (first, last) else 0.085
        arch = rounded(
            d,
            *((half, edge - 0.016), (half, under + TIE, 0.02), (-half, under + TIE, 0.02), (-half, edge - 0.016)),
            *(
                (-inside, edge - 0.016),
                (-inside, under),
                (inside, under),
                (inside, edge - 0.016),
            ),
        )
        strap = slab(d, arch, GUNMETAL, (0, -width / 2, 0.004), (0, width / 2, 0.004)).at((x, 0, 0), X, Y)
        heads = bolt(d, 0.01).repeated([-0.185j, 0.185j])
        found += [strap.named("cross-tie"), heads.moved(x, 0, under + TIE)]
    return join(*found, cable_run(d, xs, undersides + TIE))


def _eye(d: Detail, radius: float) -> Mesh:
    """About Y."""
    return (
        lathe(
            d,
            GUNMETAL,
            (radius, 0),
            (radius, EYE_HALF - 0.004, 0.005),
            STEEL,
            (0.03, EYE_HALF - 0.004),
            (0.03, EYE_HALF),
            (0, EYE_HALF),
        )
        .paired(2)
        .on_left(0)
    )


def _aimed(mesh: Mesh, way: complex) -> Mesh:
    return mesh.at((0, 0, 0), (way.real, 0, way.imag), (way.imag, 0, -way.real))


def ram(plan: Plan) -> Mesh:
    """The barrel, from its anchor."""
    d, r = plan.detail, 0.078
    barrel = lathe(
        d,
        *(
            GUNMETAL,
            (0.026, 0.02),
            (0.032, 0.062),
            (r + 0.006, 0.075, 0.008),
            (r + 0.006, 0.125, 0.003),
            (r, 0.125),
            PAINT,
        ),
        *((r, BARREL - 0.11), ACCENT, (r, BARREL - 0.09), PAINT, (r, BARREL - 0.065), GUNMETAL),
        *(
            (r + 0.008, BARREL - 0.065, 0.003),
            (r + 0.008, BARREL - 0.014, 0.004),
            screw(d, 0.0075).around(4, r - 0.01, 0.5),
        ),
        *(
            BLACK,
            (BORE + 0.012, BARREL - 0.014),
            (BORE + 0.01, BARREL, 0.003),
            (BORE + GAP / 2, BARREL),
            (BORE + GAP / 2, BARREL - 0.03),
        ),
    )
    ports = boss(d, rectangle(d, 0.04, 0.036, 0.006), GUNMETAL, (0, -0.012), (0, 0.034, 0.004), screw(d, 0.008))
    pipe = lathe(d, STEEL, (0.008, 0.1), (0.008, BARREL - 0.04)).moved(-r - 0.02)
    ports = join(*(ports.at((-r, 0, z), (-1, 0, 0)) for z in (0.1, BARREL - 0.04)))
    return _aimed(join(barrel, pipe, ports, _eye(d, 0.045)), HORN - ANCHOR).named("ram")


def ram_rod(plan: Plan) -> Mesh:
    """From the horn's pin."""
    d, end = plan.detail, BARREL - 0.02
    shank = (0.031, 0.02), (0.031, 0.06), (BORE + 0.004, 0.068), (BORE + 0.004, 0.082, 0.003)
    rod = lathe(d, GUNMETAL, *shank, STEEL, (BORE, 0.082), (BORE, end), (0, end))
    return _aimed(join(rod, _eye(d, 0.042)), ANCHOR - HORN).named("ram rod")
