"""The side of a boom or a link: a sculpted white plate over a dark liner, between two round ends."""

from collections.abc import Sequence
from dataclasses import replace
from math import pi

import numpy as np

from ...kinematics.frames import Array
from ...mesh.casting import smooth
from ...mesh.data import BLACK, GUNMETAL, PAINT, Mesh, join
from ...mesh.detail import Detail
from ...mesh.faces import UNCUT, Cut
from ...mesh.outlines import Corner, arc, corners_of, rounded
from ...mesh.solids import boss, opening, pocket, slab


class Girder:
    """It runs along X from 0, and is `depths` deep to either side at `stations`."""

    def __init__(
        self, detail: Detail, stations: Sequence[float], depths: Sequence[float], planes: tuple[float, float, float]
    ) -> None:
        self.detail, self.length, self._planes = detail, stations[-1], planes
        self.thickness = planes[2] - planes[1]  # of the white plate
        self._xs = np.linspace(0, self.length, detail.count(round(self.length / 0.1), 3) + 1)
        knots = np.array([-1, *stations, self.length + 1])  # level at both ends
        self._depths = smooth(knots, np.pad(depths, 1, "edge")[:, None], self._xs)[:, 0]

    def depth(self, x: Array) -> Array:
        return np.interp(x, self._xs, self._depths)

    def _outline(self, inset: float) -> Array:
        lower = (self._xs - 1j * (self._depths - inset))[1:-1]
        fine = replace(self.detail, tolerance=self.detail.tolerance / 2)  # the ends are the silhouette
        root = arc(fine, self._depths[0] - inset, pi / 2, 3 * pi / 2)
        tip = self.length + arc(fine, self._depths[-1] - inset, -pi / 2, pi / 2)
        return rounded(self.detail, *corners_of(np.concatenate([root, lower, tip, lower[::-1].conj()])))

    def field(self, start: float, end: float, inset: float, rake: float) -> Array:
        """A panel that follows the edges. Its ends lean by `rake` to either side."""
        corners: list[Corner] = []
        for side in (-1, 1):
            first, last = start + side * rake, end + side * rake
            xs = np.array([first, *self._xs[(self._xs > first + 0.06) & (self._xs < last - 0.06)], last])[::-side]
            line, radius = xs + 1j * side * (self.depth(xs) - inset), 0.4 * self.thickness + 0.008
            corners += [*corners_of(line[:1], radius), *corners_of(line[1:-1]), *corners_of(line[-1:], radius)]
        return rounded(self.detail, *corners)

    def window(self, outline: Array) -> Cut:
        """Through the white plate, onto the liner."""
        slope = -0.2 * self.thickness
        profile = ((0, 0, 0.005), (slope, -0.7 * self.thickness), (slope, -self.thickness - 0.001))
        return pocket(self.detail, outline, PAINT, *profile, floor=False).named("recessed panel")

    def sides(self, cuts: Sequence[Cut], holes: Sequence[Array], *trim: Mesh, inside: Cut = UNCUT) -> Mesh:
        """Both sides, stood up. `holes` pierce the liner, `inside` opens its back, and `trim` lies on the white."""
        d, (inner, middle, outer) = self.detail, self._planes
        depth, chamfer = middle - inner, 0.5 * self.thickness
        below = (opening(d, hole, GUNMETAL, depth, 0.0).named("lightening hole") for hole in holes)
        above = (Cut(hole[None]) for hole in holes)
        liner = slab(d, self._outline(0), BLACK, *below, inside, (0, inner, 0.003), (0, middle, 0.003), PAINT, *above)
        profile = (PAINT, (0, middle - 0.001), (0, outer - chamfer, 0.35 * chamfer), (-chamfer, outer, 0.5 * chamfer))
        shell = boss(d, self._outline(0.2 * self.thickness), *profile, *cuts).named("sculpted plate")
        return join(liner.named("inner plate"), shell, join(*trim).moved(z=outer)).on_left(0).paired()
