"""The forearm, from its roll bearing: a dark collar, a tapered shell of white panels, and the wrist's fork."""

from math import pi

import numpy as np

from ..kinematics.frames import Array, X, Y
from ..kinematics.skeleton import roll_start
from ..mesh.casting import smooth
from ..mesh.data import ACCENT, BLACK, GUNMETAL, NOTHING, PAINT, Mesh, join
from ..mesh.detail import Detail
from ..mesh.outlines import divided, rounded
from ..mesh.sheets import marking, tile, wrapped
from ..mesh.solids import lathe
from ..mesh.vectors import ease
from .fittings import bolt, screw, sunk_screw
from .layout import Plan
from .wrist import FORK_LENGTH, FORK_NECK, fork, wrist_scale

COLLAR = 0.105
SHELL = 0.012  # the panels' thickness


def forearm(plan: Plan) -> Mesh:
    size, scale = plan.dimensions, wrist_scale(plan.dimensions)
    length = size.forearm - roll_start(size)
    tube = join(_collar(plan), _shell(plan, length - FORK_LENGTH * scale, FORK_NECK * scale))
    return join(tube.at((0, 0, 0), X, Y), fork(plan).moved(length))


def _collar(plan: Plan) -> Mesh:
    d, r = plan.detail, plan.dimensions.forearm_root / 2
    screws = screw(d, 0.009).around(10, r - 0.018, 0.5)
    return lathe(
        d,
        *(GUNMETAL, (0, 0), (r + 0.002, 0, 0.004), (r + 0.002, 0.04, 0.004), screws, (r - 0.036, 0.04)),
        *(BLACK, (r - 0.04, 0.05), (r - 0.04, COLLAR)),
    ).named("bearing collar")


def _shell(plan: Plan, end: float, neck: float) -> Mesh:
    """Upper and lower panels over a dark core. The seam between them opens into a channel near the root."""
    d, root = plan.detail, plan.dimensions.forearm_root / 2
    start, stop = COLLAR - 0.025, end - 0.05
    span, girth = stop - start, (root + neck) / 2
    knots = start + span * np.array([0, 0.025, 0.08, 0.62, 1])
    radii = np.array([root - 0.026, root - 0.009, root - 0.004, 0.56 * neck + 0.44 * root, neck + 0.008])

    def radius(heights: Array) -> Array:
        return smooth(knots, radii[:, None], heights)[:, 0]

    def parted(points: Array) -> Array:
        """Narrows a panel where the channel is."""
        x, y, z = points.T
        along = (y - start) / span
        opening = 0.003 + 0.03 * ease(along, 0.08, 0.14) * ease(along, 0.62, 0.54)
        return np.stack([x * (1 - opening / (pi / 2 * girth)), y, z], 1)

    across = np.linspace(-pi / 2, pi / 2, d.sides(root) // 2 + 1) * girth
    rear = np.array([0, 0.025, 0.05, 0.08, 0.1, 0.12, 0.14, 0.26, 0.4, 0.54, 0.565, 0.595, 0.62, 0.7])
    rows = (rear if d.shows(0.03) else rear[[0, 3, 6, 9, 12, 13]], np.linspace(0.7 + 0.005 / span, 1, d.count(3) + 1))
    panels = join(*(tile(d, across, start + span * shares, PAINT, SHELL, 0.004) for shares in rows)).warped(parted)
    side = join(panels.named("forearm shell").moved(pi / 2 * girth), _trim(d, start, span, girth))
    heights = start + span * np.array([0, 0.08, 0.26, 0.44, 0.62, 1])
    core = lathe(d, BLACK, *zip(radius(heights) - SHELL, heights, strict=True), sides=d.sides(root) // 4 * 2 + 4)
    cuff = lathe(
        d,
        *(BLACK, (neck - 0.01, stop - 0.01), (neck - 0.01, stop + 0.008)),
        *(GUNMETAL, (neck + 0.004, stop + 0.008, 0.003), (neck + 0.004, end - 0.008, 0.003)),
        *(BLACK, (neck - 0.016, end - 0.008), (neck - 0.016, end + 0.005)),
    )
    return join(wrapped(side, girth, radius).around(2), core, cuff).named("forearm shell")


def _trim(detail: Detail, start: float, span: float, girth: float) -> Mesh:
    """Flat, for one side: bolts in the channel and beside the cross seam, and stripes on the front panel."""
    room = min(1, span / 0.6)
    stripe = rounded(detail, (-0.1, -0.03), (0.1, 0.01), (0.1, 0.03), (-0.1, -0.01))
    stripe = stripe.real + 1j * room * stripe.imag
    places = pi / 2 * girth + 1j * (start + 0.79 * span + np.arange(3) * 0.04 * room)
    stripes = marking(divided(stripe, 0.1 / detail.count(6)), ACCENT).repeated(places)
    channel = 1j * (start + span * np.linspace(0.19, 0.49, max(2, round(6 * span))))
    seam = np.add.outer([-0.035, 0.035], 1j * (start + 0.7 * span + np.array([-0.022, 0.027]))).ravel()
    return join(
        stripes.named("stripe") if detail.shows(0.03) else NOTHING,
        bolt(detail, 0.009).repeated(channel).moved(z=-SHELL),
        sunk_screw(detail, 0.008).repeated(seam),
    )
