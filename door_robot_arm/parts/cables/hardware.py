"""What holds cables. Each piece has the cable along Z, and a pair lies side by side along X."""

from ...kinematics.frames import Array
from ...mesh.data import NOTHING, Finish, Mesh, join
from ...mesh.detail import Detail
from ...mesh.outlines import polygon, rectangle, slot, symmetric
from ...mesh.solids import Step, boss, lathe, slab


def gland(detail: Detail, radius: float, length: float) -> Mesh:
    """Stands on z = 0: a nut, a dome, and a ribbed boot whose lip closes on a cable of this radius."""
    nut, dome, wide = 0.17 * length, 0.4 * length, radius + 0.004 + 0.16 * radius
    ribs: list[Step] = []
    if detail.shows(0.01):
        for rib in range(3):
            z, crest = dome + (length - dome) * (0.08 + 0.27 * rib), wide - 0.001 * (rib + 1)
            ribs += [
                (radius + 0.002, z),
                (crest, z + 0.035 * length),
                (crest, z + 0.1 * length),
                (radius + 0.002, z + 0.135 * length),
            ]
    body = lathe(
        detail,
        *(Finish.STEEL, (wide, 0), (wide, dome, 0.004), (radius + 0.002, dome)),
        *(Finish.BLACK, *ribs, (radius + 0.002, length), (0.8 * radius, length)),
        sides=detail.sides(0.8 * radius),
    )
    return join(body, boss(detail, polygon(detail, 6, wide + 0.001), Finish.GUNMETAL, (0, 0), (0, nut, 0.002))).named(
        "cable glands"
    )


def collar(detail: Detail, outline: Array, finish: Finish, length: float) -> Mesh:
    """A bevelled sleeve, centred on z = 0."""
    return slab(detail, outline, finish, (0, -length / 2, 0.004), (0, length / 2, 0.004))


def clamp(detail: Detail, radius: float, apart: float, length: float, stand: float) -> Mesh:
    """A block round a pair, under a bolted steel plate. Its foot reaches `stand` toward -Y."""
    half, high = apart / 2 + radius + 0.012, radius + 0.01
    foot = min(half, 0.035)
    outline = symmetric(
        detail, (foot, -stand, 0), (foot, -high - 0.012, 0.004), (half, -high, 0.008), (half, high, 0.008)
    )
    cover = boss(
        detail, rectangle(detail, 2 * half - 0.016, length - 0.01, 0.005), Finish.STEEL, (0, 0), (0, 0.005, 0.0015)
    )
    return join(
        collar(detail, outline, Finish.BLACK, length), cover.on_left(high) if detail.shows(0.02) else NOTHING
    ).named("cable clamps")


def housing(detail: Detail, outline: Array, low: float, high: float) -> Mesh:
    """A box that glands are screwed into, with its lid at `high`."""
    lid = high - 0.016
    seam: list[Step] = [
        (0, lid - 0.003),
        (-0.003, lid - 0.002),
        (-0.003, lid + 0.002),
        (0, lid + 0.003),
    ] * detail.shows(0.005)
    return slab(detail, outline, Finish.BLACK, (0, low, 0.004), *seam, Finish.GUNMETAL, (0, high, 0.006)).named(
        "junction boxes"
    )


def spacer(detail: Detail, radius: float, apart: float) -> Mesh:
    """Keeps a pair side by side where it hangs free."""
    if not detail.shows(radius):
        return NOTHING
    return collar(
        detail, slot(detail, apart + 2 * radius + 0.012, 2 * radius + 0.012), Finish.GUNMETAL, 0.8 * radius + 0.008
    )
