"""The glands, clamps and boxes that each link carries for the cables. Their feet are sunk into the link."""

from functools import lru_cache

import numpy as np

from ...design import Dimensions
from ...kinematics.frames import Array, Vector, X, Z
from ...kinematics.skeleton import Track, link_frames
from ...mesh.data import BLACK, GUNMETAL, NOTHING, PAINT, Mesh, join
from ...mesh.detail import Detail
from ...mesh.outlines import corners_of, grown, outward, rectangle, rounded, symmetric
from ...mesh.solids import boss, plate
from ...mesh.vectors import cross, unit
from .. import layout as at
from ..fittings import cover, screw, triangle, vent
from ..layout import Plan
from . import routes as way
from .hardware import clamp, gland, housing
from .route import Route

RIGHT: Vector = (0.0, -1.0, 0.0)
TO_PLATE = -way.LAYER - at.PLATE_INNER - 0.01  # a foot may stand in a recess


def holders(plan: Plan, link: str) -> Mesh:
    """Measured from the link's pivot."""
    return _by_link(plan.dimensions, plan.detail).get(link, NOTHING)


@lru_cache(16)
def _by_link(dimensions: Dimensions, detail: Detail) -> dict[str, Mesh]:
    bundle, thick, thin = way.routes(dimensions)
    origins = {frame.key: np.array(frame.origin) for frame in link_frames(dimensions, Track())}
    bundle_gland = gland(detail, way.BUNDLE, way.BUNDLE_GLAND)
    thick_glands = gland(detail, way.THICK, way.THICK_GLAND).moved(way.THICK_APART / 2).paired(0)
    thin_glands = gland(detail, way.THIN, way.THIN_GLAND).moved(way.THIN_APART / 2).paired(0)
    thick_clamp = clamp(detail, way.THICK, way.THICK_APART, way.CLAMP, TO_PLATE)

    def box(low: float, high: float, *corners: complex, mark: Mesh = NOTHING) -> Mesh:
        """Its lid faces +Y, with a screw in each square corner. Corners are x + iz, and glands stand on z = 0."""
        points = np.array(corners)
        screws = screw(detail, 0.006).at(grown(points, -0.028)[np.abs(outward(points)) > 1.2])
        lidded = housing(detail, rounded(detail, *corners_of(points, 0.024)), GUNMETAL, low, high, screws)
        return join(lidded, mark.moved(z=high)).on_left(0)

    def at_end(route: Route, end: int, lid: Vector | Array, *meshes: Mesh) -> Mesh:
        """With Z along the cable, out of its gland."""
        return _placed(route, route.ends[end], lid, *meshes, sense=-1 if end else 1)

    warning = triangle(detail, 0.04).turned(Z, np.pi / 2).moved(0.004, -0.085)
    on_deck = box(at.DECK - way.LOOP_LOW - 0.01, 0.064, -0.066 - 0.12j, 0.02 - 0.12j, 0.066 - 0.07j, 0.066, -0.066)
    on_skirt = box(-0.066, 0.066, -0.2 - 0.11j, -0.02 - 0.11j, 0.066 - 0.06j, 0.066, -0.2)
    slots = vent(detail, 0.042, 0.008, 0.004, PAINT).at(np.arange(-1, 2) * 0.016j)
    breather = (
        cover(detail, rectangle(detail, 0.062, 0.07, 0.01), PAINT, 0.006, slots) if detail.shows(0.03) else NOTHING
    )
    on_cheek = box(-0.048, 0.048, 0.088 - 0.16j, 0.088, -0.088, -0.088 - 0.11j, -0.04 - 0.2j, 0.04 - 0.2j, mark=warning)
    junction = box(-TO_PLATE, 0.048, -0.11 - 0.075j, -0.03 - 0.19j, 0.09 - 0.19j, 0.09, -0.11, mark=warning)
    room = origins["wrist"][0] - thin.spans[-1].line[-1, 0] - 0.75 * dimensions.wrist_drum  # before the folded wrist
    on_forearm = _cowl(detail, float(np.clip(room, 0.09, 0.155)))
    side = unit((thin.spans[-1].line[0] - origins["wrist"]) * (0, 1, 1))
    run = thick.ends[5] - thick.ends[4] - way.THICK_GLAND
    carried = {
        "carriage": [at_end(bundle, 0, Z, bundle_gland, on_deck, breather.mirrored(2).moved(-0.02, -0.012, -0.12))],
        "turret": [
            at_end(bundle, -1, Z, bundle_gland, on_skirt, breather.mirrored(2).moved(-0.064, -0.012, -0.11)),
            at_end(thick, 0, RIGHT, thick_glands, on_cheek.mirrored(0)),
        ],
        "lower_arm": [
            _placed(thick, thick.ends[3] - 0.003, RIGHT, thick_clamp),
            _placed(thick, thick.ends[4] + run / 2 - 0.03, RIGHT, thick_clamp) if run > 0.15 else NOTHING,
            at_end(thick, -1, RIGHT, thick_glands, junction),
            at_end(thin, 0, RIGHT, thin_glands),
        ],
        "elbow": [
            _placed(
                thin, thin.share(2, 0.5), Z, clamp(detail, way.THIN, way.THIN_APART, way.CLAMP, 0.05), _pedestal(detail)
            )
        ],
        "forearm": [at_end(thin, -1, side, thin_glands, on_forearm)],
    }
    return {link: join(*meshes).moved(*-origins[link]) for link, meshes in carried.items()}


def _pedestal(detail: Detail) -> Mesh:
    """A cast foot under a clamp, on the elbow's hub."""
    side = symmetric(detail, (0.08, -0.17, 0), (0.024, -0.04, 0.016))
    return plate(detail, side, GUNMETAL, 0.03, 0.008).at((0, 0, 0), X, (0, 0, -1)).named("cable clamp")


def _cowl(detail: Detail, long: float) -> Mesh:
    """Glands stand on z = 0, and its back sweeps down into the link, which lies toward -Y."""
    side = rounded(detail, (0, -0.11), (long, -0.05), (long, 0.05, 0.02), (0, 0.04, 0.024))
    shell = plate(detail, side, GUNMETAL, 0.064, 0.014)
    face = boss(detail, rectangle(detail, 0.108, 0.058, 0.024), BLACK, (0, -0.012), (0, 0.005, 0.002))
    return join(shell.at((0, 0, 0), X, (0, 0, -1)), face).named("junction box")


def _placed(route: Route, along: float, facing: Vector | Array, *meshes: Mesh, sense: int = 1) -> Mesh:
    """With its Z along the route, or against it, and its Y the way that it is `facing`."""
    (point,), (turn,) = route.axes(np.array([along]))
    return join(*meshes).at(point, sense * turn[:, 2], cross(np.asarray(facing), sense * turn[:, 2]))
