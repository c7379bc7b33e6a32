"""The side of a boom or a link: a sculpted white plate over a dark liner, between two round ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import pi

import numpy as np

from ...kinematics.frames import Array
from ...mesh.casting import smooth
from ...mesh.data import GUNMETAL, PAINT, Mesh, join
from ...mesh.detail import Detail
from ...mesh.faces import Cut
from ...mesh.outlines import arc, corners_of, rounded
from ...mesh.solids import boss, opening, plate, pocket


@dataclass(frozen=True)
class Girder:
    """It runs along X from 0, and is `depths` deep to either side at `stations`."""

    stations: tuple[float, ...]
    depths: tuple[float, ...]
    planes: tuple[float, float, float]

    @property
    def thickness(self) -> float:
        """Of the white plate."""
        return self.planes[2] - self.planes[1]

    def depth(self, x: Array) -> Array:
        knots = np.array([-1, *self.stations, self.stations[-1] + 1])
        return smooth(knots, np.pad(self.depths, 1, "edge")[:, None], x)[:, 0]

    def outline(self, detail: Detail, inset: float) -> Array:
        length = self.stations[-1]
        xs = np.linspace(0, length, detail.count(round(length / 0.1), 3) + 1)[1:-1]
        lower = xs - 1j * (self.depth(xs) - inset)
        root = arc(detail, self.depths[0] - inset, pi / 2, 3 * pi / 2)
        tip = length + arc(detail, self.depths[-1] - inset, -pi / 2, pi / 2)
        return rounded(detail, *corners_of(np.concatenate([root, lower, tip, lower[::-1].conj()])))

    def field(self, detail: Detail, start: float, end: float, inset: float, rake: float) -> Array:
        """A panel that follows the edges. Its ends lean by `rake` to either side."""
        steps = detail.count(max(2, round((end - start) / 0.2))) + 1
        low, high = (np.linspace(start + shift, end + shift, steps) for shift in (-rake, rake))
        lines = low - 1j * (self.depth(low) - inset), (high + 1j * (self.depth(high) - inset))[::-1]
        radii = np.pad(np.zeros(steps - 2), 1, constant_values=0.4 * self.thickness + 0.008)
        return rounded(detail, *((p.real, p.imag, r) for line in lines for p, r in zip(line, radii, strict=True)))

    def window(self, detail: Detail, outline: Array) -> Cut:
        """Through the white plate, onto the liner."""
        profile = (
            PAINT,
            (0, 0, 0.005),
            (-0.2 * self.thickness, -0.7 * self.thickness),
            (-0.2 * self.thickness, -self.thickness - 0.001),
        )
        return pocket(detail, outline, *profile, floor=False).named("recessed panel")

    def sides(self, detail: Detail, cuts: Sequence[Cut], holes: Sequence[Array], *trim: Mesh) -> Mesh:
        """Both sides, stood up. `holes` pierce the liner, and `trim` lies on the white plate's face."""
        inner, middle, outer = self.planes
        half, chamfer = (middle - inner) / 2, 0.5 * self.thickness
        pierced = (opening(detail, hole, GUNMETAL, half, 0.003).named("lightening hole") for hole in holes)
        liner = plate(detail, self.outline(detail, 0), GUNMETAL, half, 0.003, *pierced).moved(z=inner + half)
        profile = (PAINT, (0, middle - 0.001), (0, outer - chamfer, 0.35 * chamfer), (-chamfer, outer, 0.5 * chamfer))
        shell = boss(detail, self.outline(detail, 0.2 * self.thickness), *profile, *cuts)
        return (
            join(liner.named("inner plate"), shell.named("sculpted plate"), join(*trim).moved(z=outer))
            .on_left(0)
            .paired()
        )
