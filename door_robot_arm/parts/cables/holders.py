"""The glands, clamps and boxes that each link carries for the cables. Their feet are sunk into the link."""

from functools import lru_cache

import numpy as np

from ...design import Dimensions
from ...kinematics.frames import Array, Vector, Z
from ...kinematics.skeleton import Track, link_frames
from ...mesh.data import NOTHING, Mesh, join
from ...mesh.detail import Detail
from ...mesh.outlines import rounded
from ...mesh.vectors import cross, unit
from .. import layout as at
from ..layout import Plan
from . import routes as way
from .hardware import clamp, gland, housing
from .route import Route

RIGHT: Vector = (0.0, -1.0, 0.0)
TO_PLATE = -way.LAYER - at.PLATE_OUTER + 0.02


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

    def box(low: float, high: float, *corners: tuple[float, float]) -> Mesh:
        """Its lid faces +Y. The corners are x and z."""
        return housing(detail, rounded(detail, *((x, z, 0.014) for x, z in corners)), low, high).on_left(0)

    def at_end(route: Route, end: int, lid: Vector | Array, *meshes: Mesh) -> Mesh:
        """With Z along the cable, out of its gland."""
        return _placed(route, route.ends[end], lid, join(*meshes), -1 if end else 1)

    on_deck = box(
        at.DECK - way.LOOP.low - 0.01, 0.064, (-0.068, -0.13), (0.03, -0.13), (0.068, -0.09), (0.068, 0), (-0.068, 0)
    )
    on_skirt = box(-0.066, 0.066, (-0.19, -0.12), (-0.02, -0.12), (0.068, -0.04), (0.068, 0), (-0.19, 0))
    on_cheek = box(-0.048, 0.054, (-0.086, -0.13), (0.086, -0.13), (0.086, 0), (-0.086, 0))
    junction = box(-TO_PLATE, 0.05, (-0.11, -0.075), (-0.03, -0.19), (0.096, -0.19), (0.096, 0), (-0.11, 0))
    on_forearm = box(-0.14, 0.034, (-0.04, -0.1), (0.04, -0.1), (0.06, -0.06), (0.06, 0), (-0.06, 0), (-0.06, -0.06))
    side = unit((thin.spans[-1].line[0] - origins["wrist"]) * (0, 1, 1))
    run = thick.ends[5] - thick.ends[4] - way.THICK_GLAND
    carried = {
        "carriage": [at_end(bundle, 0, Z, bundle_gland, on_deck)],
        "turret": [at_end(bundle, -1, Z, bundle_gland, on_skirt), at_end(thick, 0, RIGHT, thick_glands, on_cheek)],
        "lower_arm": [
            _placed(thick, thick.share(2, 0.5), RIGHT, thick_clamp),
            _placed(thick, thick.ends[4] + 0.04, RIGHT, thick_clamp) if run > 0.12 else NOTHING,
            at_end(thick, -1, RIGHT, thick_glands, junction),
            at_end(thin, 0, RIGHT, thin_glands),
        ],
        "elbow": [_placed(thin, thin.share(2, 0.5), Z, clamp(detail, way.THIN, way.THIN_APART, way.CLAMP, 0.18))],
        "forearm": [at_end(thin, -1, side, thin_glands, on_forearm)],
    }
    return {link: join(*meshes).moved(*-origins[link]) for link, meshes in carried.items()}


def _placed(route: Route, along: float, outward: Vector | Array, mesh: Mesh, sense: int = 1) -> Mesh:
    """With its Z along the route, or against it, and its Y outward."""
    (point,), (turn,) = route.axes(np.array([along]))
    return mesh.at(point, sense * turn[:, 2], cross(np.asarray(outward), sense * turn[:, 2]))
