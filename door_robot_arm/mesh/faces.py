"""Flat faces of quads, with real holes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from mathutils.geometry import delaunay_2d_cdt
from numpy.typing import ArrayLike

from ..kinematics.frames import Array, Z, rotation
from .data import NOTHING, Finish, Mesh, join
from .vectors import flattened, following, lifted


@dataclass(frozen=True, eq=False)
class Cut:
    """Openings in a face at z = 0, and what lines them."""

    rims: Array  # (K, N) outlines
    lining: Mesh = NOTHING
    inlaid: bool = False  # the lining's chart lies inside the rim, as part of the face's chart

    def at(self, places: ArrayLike, angles: ArrayLike = 0.0) -> "Cut":
        """A copy at each point of the plane, turned by its angle."""
        spots, turns = np.broadcast_arrays(np.ravel(places), angles)
        spins = np.exp(1j * turns)[:, None, None]
        lining = self.lining.copies(rotation(Z, turns), lifted(spots, 0))
        if self.inlaid:
            uv = flattened(self.lining.uv) * spins + spots[:, None, None]
            lining = replace(lining, uv=lifted(uv, 0)[..., :2].reshape(-1, 4, 2))
        return Cut((self.rims * spins + spots[:, None, None]).reshape(-1, self.rims.shape[1]), lining, self.inlaid)

    def around(self, count: int, radius: float, start: float = 0) -> "Cut":
        """A radial array, with each copy's X pointing outward."""
        angles = (np.arange(count) + start) * 2 * np.pi / count
        return self.at(radius * np.exp(1j * angles), angles)

    def named(self, name: str) -> "Cut":
        return replace(self, lining=self.lining.named(name))


UNCUT = Cut(np.empty((0, 2), complex))


def face(outline: Array, finish: Finish, *cuts: Cut) -> Mesh:
    """At z = 0, facing up."""
    holes = [rim for cut in cuts for rim in cut.rims]
    sides = following(outline) - outline
    convex = not holes and ((following(sides) / sides).imag > 1e-6).all()
    flat, quads = (outline, _ladder(outline)) if convex else _quadrangulate([outline, *holes])
    points = lifted(flat, 0)
    count = len(quads)
    normals = np.full((count, 4, 3), Z)
    sheet = Mesh(points, quads, normals, points[quads][..., :2], np.zeros(count, int), np.full(count, finish, int))
    sheet = join(sheet, *(cut.lining for cut in cuts if cut.inlaid))
    return join(replace(sheet, island=sheet.island * 0), *(cut.lining for cut in cuts if not cut.inlaid))


def _ladder(outline: Array) -> Array:
    """Rungs across a convex outline, from one end of its length to the other."""
    count = len(outline)
    middles = outline + following(outline)
    start = np.argmax(np.abs(middles - middles.mean()).round(6))
    rung = np.arange(count // 2 - 1)
    return (start + np.stack([-rung, rung + 1, rung + 2, -rung - 1], 1)) % count


def _quadrangulate(loops: Sequence[Array]) -> tuple[Array, Array]:
    """Fills the first loop, outside the others, with quads only.

    The loops' points are coloured black and white in turn, and triangulated. A triangle of one colour gets a
    point of the other in its middle. Every triangle then has just one edge that joins like colours, never on a
    loop, so taking those edges out pairs them all. Each such edge stays as its quad's first diagonal.
    """
    points = np.concatenate(loops)
    ends = np.cumsum([len(loop) for loop in loops]).tolist()
    rings = [list(range(start, end)) for start, end in zip([0, *ends], ends, strict=False)]
    centred = (points - points.mean()) / np.abs(points - points.mean()).max()
    _, _, found, sources, _, within = delaunay_2d_cdt(lifted(centred, 0)[:, :2].tolist(), [], rings, 1, 1e-6)
    if any(len(source) != 1 for source in sources):
        raise ValueError("The outlines of a face cross or touch.")
    triangles = np.ravel(sources)[[each for each, inside in zip(found, within, strict=True) if inside == [0]]]
    if len(triangles) != len(points) + 2 * len(loops) - 4:
        raise ValueError("A hole lies outside its face, or inside another hole.")

    colours = np.arange(len(points)) % 2
    plain = colours[triangles].sum(1) % 3 == 0
    split = triangles[plain]
    middles = len(points) + np.arange(len(split))
    fans = [np.stack([split[:, i], split[:, (i + 1) % 3], middles], 1) for i in range(3)]
    mixed = triangles[~plain]
    first = np.argmax(colours[mixed] == colours[mixed[:, [1, 2, 0]]], axis=1)
    halves = np.vstack([np.take_along_axis(mixed, (first[:, None] + np.arange(3)) % 3, 1), *fans])
    halves = halves[np.lexsort(np.sort(halves[:, :2]).T)]
    one, other = halves[::2], halves[1::2]
    quads = np.stack([one[:, 0], other[:, 2], one[:, 1], one[:, 2]], 1)
    return np.concatenate([points, points[split].mean(1)]), quads
