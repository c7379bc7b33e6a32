"""A pair of cables that lies along one rigid part."""

import numpy as np

from ...kinematics.frames import Array, X, Y
from ...mesh.data import BLACK, RUBBER, Mesh, join
from ...mesh.detail import Detail
from ...mesh.loft import sweep
from ...mesh.outlines import rectangle, spaced
from ...mesh.vectors import ease
from ..cables.hardware import cable_sides, clamp, gland, housing
from ..fittings import screw

CABLE, CABLES_APART = 0.016, 0.052


def cable_run(d: Detail, xs: Array, tops: Array) -> Mesh:
    """Along X, on supports at heights `tops`: from a box on the first to one on the last, clamped to the others."""
    high, reach = tops + 0.032, 0.05
    glands = gland(d, CABLE, 0.06).moved(CABLES_APART / 2).paired(0)
    screws = screw(d, 0.008).at([-0.03j, 0.03j])
    box = housing(d, rectangle(d, 2 * reach, 0.12, 0.016), BLACK, -0.012, 0.072, screws)
    found = [
        *(box.moved(xs[end], 0, tops[end]) for end in (0, -1)),
        *(glands.at((xs[end] + way * reach, 0, high[end]), (way, 0, 0), Y) for end, way in ((0, 1), (-1, -1))),
        *(
            clamp(d, CABLE, CABLES_APART, 0.04, 0.045).at((x, 0, z), X, Y)
            for x, z in zip(xs[1:-1], high[1:-1], strict=True)
        ),
    ]
    free = np.column_stack([xs[:-1] + 0.02, xs[1:] - 0.02])
    free[0, 0], free[-1, 1] = xs[0] + reach + 0.06, xs[-1] - reach - 0.06
    share = np.linspace(0, 1, d.count(8, 2) + 1)
    along = [xs[0], *(free[:, :1] + np.diff(free) * share).ravel(), xs[-1]]
    slack = (
        high[:-1, None]
        + np.diff(high)[:, None] * ease(share, 0, 1)
        + 0.035 * np.diff(free) * np.sin(np.pi * share) ** 2
    )
    line = np.column_stack([along, np.full(len(along), CABLES_APART / 2), [high[0], *slack.ravel(), high[-1]]])
    return join(*found, sweep(spaced(cable_sides(d, 1.5 * CABLE), CABLE), line, RUBBER).paired().named("cable"))
