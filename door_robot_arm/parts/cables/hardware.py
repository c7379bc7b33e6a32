"""What holds cables. Each piece has the cable along Z, and a pair lies side by side along X."""

from ...kinematics.frames import Array
from ...mesh.data import BLACK, GUNMETAL, NOTHING, STEEL, Finish, Mesh, join
from ...mesh.detail import Detail
from ...mesh.faces import Cut
from ...mesh.outlines import polygon, rectangle, slot, symmetric
from ...mesh.solids import Step, boss, lathe, slab
from ..fittings import bolt


def cable_sides(detail: Detail, radius: float) -> int:
    return detail.sides(0.8 * radius)


def gland(detail: Detail, radius: float, length: float) -> Mesh:
    """Stands on z = 0: a nut, a dome, and a ribbed boot whose lip closes on a cable of this radius."""
    nut, dome, wide, snug = 0.17 * length, 0.4 * length, 1.16 * radius + 0.004, radius + 0.003
    ribs: list[Step] = []
    for rib in range(2 * detail.shows(0.005)):
        z, crest = length * (0.48 + 0.24 * rib), wide - 0.001 * (rib + 1)
        ribs += [(snug, z), (crest, z + 0.04 * length), (crest, z + 0.12 * length), (snug, z + 0.16 * length)]
    sides = cable_sides(detail, radius)
    if not detail.shows(2 * radius):
        return lathe(detail, GUNMETAL, (wide, 0), (snug, length), (0.6 * radius, length), sides=sides).named(
            "cable gland"
        )
    profile = (
        STEEL,
        (wide, 0),
        (wide, dome, 0.004),
        (snug, dome),
        BLACK,
        *ribs,
        (snug, length),
        (0.6 * radius, length),
    )
    hexagon = boss(detail, polygon(detail, 6, wide + 0.0015), GUNMETAL, (0, -0.002), (0, nut, 0.002))
    return join(lathe(detail, *profile, sides=sides), hexagon).named("cable gland")


def collar(detail: Detail, outline: Array, finish: Finish, length: float) -> Mesh:
    """A bevelled sleeve, centred on z = 0."""
    return slab(detail, outline, finish, (0, -length / 2, 0.002), (0, length / 2, 0.002))


def clamp(detail: Detail, radius: float, apart: float, length: float, stand: float) -> Mesh:
    """A block round a pair, under a bolted steel plate. Its foot reaches `stand` toward -Y."""
    half, high = apart / 2 + radius + 0.012, radius + 0.008
    foot = 0.55 * half
    corners = ((foot, -stand, 0), (foot, -high - 0.012, 0), (half, -high + 0.006, 0.004), (half, high, 0.008))
    block = collar(detail, symmetric(detail, *corners), BLACK, length)
    if not detail.shows(0.03):
        return block.named("cable clamp")
    plate = boss(detail, rectangle(detail, 2 * half - 0.022, length - 0.012, 0.005), STEEL, (0, -0.002), (0, 0.004))
    return join(block, join(plate, bolt(detail, 0.009).moved(z=0.004)).on_left(high)).named("cable clamp")


def housing(detail: Detail, outline: Array, finish: Finish, low: float, high: float, *cuts: Cut) -> Mesh:
    """A box that glands are screwed into, with its lid at `high`."""
    lid = high - 0.018
    seam = ((0, lid - 0.008), BLACK, (-0.005, lid - 0.004), (0, lid)) * detail.shows(0.01)
    profile = (finish, (0, low, 0.008), *seam, GUNMETAL, (0, high, 0.008))
    return slab(detail, outline, *profile, *cuts).named("junction box")


def spacer(detail: Detail, radius: float, apart: float) -> Mesh:
    """Keeps a pair side by side where it hangs free."""
    if not detail.shows(radius):
        return NOTHING
    across = 2 * radius + 0.012
    return collar(detail, slot(detail, apart + across, across), GUNMETAL, 0.8 * radius + 0.008)
