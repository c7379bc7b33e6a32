"""Small standard parts that many assemblies share. Each stands on z = 0 and faces up."""

from functools import lru_cache

import numpy as np

from ..kinematics.frames import Array
from ..mesh.data import ACCENT, BLACK, GUNMETAL, NOTHING, STEEL, Finish, Mesh, join
from ..mesh.detail import Detail
from ..mesh.faces import UNCUT, Cut, face
from ..mesh.loft import loft
from ..mesh.outlines import circle, polygon, rectangle, slot, spaced
from ..mesh.sheets import marking
from ..mesh.solids import Step, boss, flutes, inlay, lathe, pocket, stud
from ..mesh.vectors import lifted


def _head(detail: Detail, radius: float, start: tuple[float, float], foot: float, top: float) -> tuple[Mesh, Array]:
    """A socket head from a first ring (radius, z). Lengths are in radii. Also gives that ring."""
    fine = detail.tolerance < 0.001
    spokes = spaced(12 if fine else 6, radius)
    socket = spokes * (np.tile([0.5, 0.445], 6) if fine else 0.5)
    rings = [(spokes * start[0], start[1], BLACK)] if start != (1, foot) else []
    rings += [(spokes, foot, STEEL)]
    rings += [(spokes * 0.99, top - 0.16, STEEL)] if fine and detail.sides(radius) > 8 else []
    rings += [(spokes * 0.86, top, STEEL), (socket, top, BLACK)]
    rings += [(socket * 0.9, top - 0.5, BLACK)] if fine else []
    flat, heights, finishes = zip(*rings, strict=True)
    wall = loft(lifted(np.stack(flat), radius * np.array(heights)[:, None]), finishes[:-1])
    return join(wall, face(flat[-1], BLACK).moved(z=radius * heights[-1])).named("screw"), flat[0]


@lru_cache(128)
def screw(detail: Detail, radius: float = 0.012) -> Cut:
    """A socket screw in a counterbore, which is 1.3 times as wide."""
    if not detail.shows(2 * radius):
        return UNCUT
    lining, rim = _head(detail, radius, (1.3, 0), -0.7, -0.1)
    return inlay(Cut(rim[None], lining))


@lru_cache(128)
def bolt(detail: Detail, radius: float = 0.012) -> Mesh:
    """A socket head that stands proud."""
    if not detail.shows(2 * radius):
        return NOTHING
    head, rim = _head(detail, radius, (1, -0.2), -0.2, 0.8)
    return stud(head, len(rim))


@lru_cache(32)
def sunk_screw(detail: Detail, radius: float = 0.011) -> Mesh:
    """A screw in a dark seat, for a curved surface that no counterbore can be cut in."""
    if not detail.shows(2 * radius):
        return NOTHING
    head, rim = _head(detail, radius, (1.5, -0.15), 0.25, 0.68)
    return stud(head, len(rim))


def groove(detail: Detail, across: float, z: float, finish: Finish) -> tuple[Step, ...]:
    """Profile steps for a seam round an upright wall."""
    if not detail.shows(0.02):
        return ()
    return (across, z - 0.003), BLACK, (across - 0.006, z), (across, z + 0.003), finish


def pin(detail: Detail, radius: float) -> Mesh:
    """The end of a pivot pin: a steel washer under its retaining screw."""
    if not detail.shows(1.5 * radius):
        return NOTHING
    high = 0.25 * radius
    washer = lathe(detail, STEEL, (radius, 0), (radius, high, 0.08 * radius), screw(detail, 0.45 * radius), (0, high))
    return washer.named("pin")


@lru_cache(128)
def vent(detail: Detail, length: float, width: float, depth: float, wall: Finish = BLACK) -> Cut:
    """A round-ended slot along X, with a black floor."""
    if not detail.shows(1.25 * width):
        return UNCUT
    lip = min(0.002, width / 6)
    profile = (wall, (0, 0, lip), BLACK, (-lip / 4, -depth))
    return inlay(pocket(detail, slot(detail, length, width), *profile)).named("vent")


def seam(detail: Detail, outline: Array, finish: Finish, *cuts: Cut) -> Cut:
    """A groove round a flush cover, which may have cuts of its own."""
    if not detail.shows(0.025):
        return UNCUT
    channel = ((0, 0, 0.002), BLACK, (-0.002, -0.007), (-0.005, -0.007), finish, (-0.007, 0, 0.002))
    return pocket(detail, outline, finish, *channel, *cuts).named("seam")


def cover(detail: Detail, outline: Array, finish: Finish, height: float, *cuts: Cut) -> Mesh:
    """A plate on a dark gasket, which reaches below z = 0 to meet a curved surface."""
    gasket = ((0.003, -0.008), (0.003, 0.003), (0, 0.003)) if detail.shows(0.01) else ((0, -0.008),)
    return boss(detail, outline, BLACK, *gasket, finish, (0, height, 0.004), *cuts).named("cover")


def tick(detail: Detail, length: float, width: float, finish: Finish) -> Mesh:
    """A line along X."""
    return marking(rectangle(detail, length, width), finish).named("tick") if detail.shows(3 * width) else NOTHING


def triangle(detail: Detail, size: float) -> Mesh:
    """An orange pointer toward -X."""
    return marking(polygon(detail, 3, size / 3), ACCENT).named("triangle") if detail.shows(size) else NOTHING


def dot(detail: Detail, radius: float) -> Mesh:
    return marking(circle(detail.finer().finer(), radius), ACCENT).named("dot") if detail.shows(2 * radius) else NOTHING


@lru_cache(32)
def motor(detail: Detail, radius: float, length: float) -> Mesh:
    """A servo motor: a flange, a finned body, and an encoder cap."""
    r, fins, cap = radius, 0.16 * length, 0.74 * length
    screws = screw(detail, 0.065 * r).around(3, 0.485 * r, 0.25) if r > 0.1 else UNCUT
    body = lathe(
        detail,
        *(GUNMETAL, (r, 0), (r, fins, 0.004), BLACK, (0.84 * r, fins), (0.84 * r, cap)),
        *(GUNMETAL, (0.98 * r, cap), (0.98 * r, 0.86 * length, 0.004), STEEL, (0.8 * r, 0.86 * length)),
        *(BLACK, (0.8 * r, 0.885 * length), (0.76 * r, length, 0.16 * r), screws, (0.36 * r, length)),
        *(GUNMETAL, (0.33 * r, length - 0.006), (0, length - 0.006)),
    )
    return join(body, flutes(detail, BLACK, 18, 0.84 * r, 0.94 * r, fins, cap)).named("motor")


@lru_cache(8)
def motor_cap(detail: Detail, radius: float, height: float) -> Mesh:
    """The end of a drive on a joint's axis, with an orange ring round its face."""
    r, h = radius, height
    screws = screw(detail, 0.012).around(6, 0.53 * r, 0.5)
    can = lathe(
        detail,
        *(GUNMETAL, (r, 0), (r, 0.2 * h, 0.004), BLACK, (0.9 * r, 0.2 * h), (0.9 * r, 0.66 * h)),
        *(GUNMETAL, (0.97 * r, 0.66 * h), (0.97 * r, 0.84 * h, 0.005), (0.86 * r, h, 0.005), (0.83 * r, h)),
        (0.82 * r, h - 0.006),
    )
    crown = ((0.81 * r, h + 0.004, 0.003), (0.71 * r, h + 0.004, 0.003))
    ring = lathe(detail, ACCENT, (0.82 * r, h - 0.006), *crown, (0.7 * r, h - 0.012))
    middle = lathe(
        detail,
        *(BLACK, (0.71 * r, h - 0.01), screws, (0.36 * r, h - 0.01)),
        *(GUNMETAL, (0.31 * r, h + 0.008, 0.004), screw(detail, 0.022), (0, h + 0.008)),
        sides=detail.sides(0.6 * r),
    )
    fins = flutes(detail, BLACK, 36, 0.9 * r, 0.95 * r, 0.2 * h, 0.66 * h)
    return join(can, fins, ring.named("orange ring"), middle).named("motor cap")


def slotted_cap(detail: Detail, radius: float, height: float, finish: Finish, slots: int) -> Mesh:
    """A joint's cover on a dark rim, with radial slots round a bolted hub."""
    r, h = radius, height
    wheel = vent(detail, 0.3 * r, 0.085 * r, 0.02, finish).around(slots, 0.63 * r)
    rim = lathe(detail, GUNMETAL, (r + 0.012, 0), (r + 0.012, 0.3 * h, 0.004), (r - 0.006, 0.3 * h))
    shell = lathe(
        detail,
        *(finish, (r, 0.3 * h), (r, 0.62 * h, 0.01), (0.87 * r, h, 0.014), wheel),
        *((0.42 * r, h, 0.003), BLACK, (0.41 * r, h - 0.014)),
    )
    hub = lathe(
        detail,
        *(BLACK, (0.42 * r, h - 0.014), GUNMETAL, (0.38 * r, h - 0.014), (0.38 * r, h + 0.004, 0.004)),
        *(screw(detail, 0.04 * r).around(6, 0.26 * r), (0.15 * r, h + 0.004), STEEL, (0.13 * r, h + 0.01, 0.003)),
        (0, h + 0.01),
    )
    return join(rim, shell, hub)
