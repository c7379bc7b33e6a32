"""Mesh data as arrays: what the kit makes and what the scene is given."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from ..kinematics.frames import Array, Vector, Z, rotation
from .vectors import basis, cross, lifted, unit


class Finish(IntEnum):
    """What a face is made of. Stored in files, so values never change."""

    PAINT = 0
    GUNMETAL = 1
    BLACK = 2
    RUBBER = 3
    STEEL = 4
    ACCENT = 5
    GLOW = 6


PAINT, GUNMETAL, BLACK, RUBBER, STEEL, ACCENT, GLOW = Finish


@dataclass(frozen=True, eq=False)
class Mesh:
    points: Array  # (V, 3)
    quads: Array  # (F, 4) indices of points, anticlockwise from outside
    normals: Array  # (F, 4, 3) unit shading normals
    uv: Array  # (F, 4, 2) the tiling map: one unit is a metre of surface at size 1
    island: Array  # (F,) faces with the same number form one flat chart of `uv` that doesn't overlap itself
    finish: Array  # (F,)
    atlas: Array | None = None  # (F, 4, 2) the second map, once the whole model is packed
    piece: Array | None = None  # (F,) the name of the piece that each face belongs to

    def named(self, name: str) -> "Mesh":
        """Gives the name to every face that has none yet."""
        names = np.full(len(self.quads), name, object)
        return replace(self, piece=names if self.piece is None else np.where(self.piece == "", names, self.piece))

    def copies(self, turns: ArrayLike, offsets: ArrayLike = (0, 0, 0)) -> "Mesh":
        """One copy for each rotation or reflection (K, 3, 3) and offset (K, 3). One of the two may be shared."""
        matrices = np.reshape(turns, (-1, 3, 3)).swapaxes(1, 2)
        points = self.points @ matrices + np.reshape(offsets, (-1, 1, 3))
        count = len(points)
        if not count or not len(self.quads):
            return NOTHING
        source = self.reversed() if np.linalg.det(matrices[0]) < 0 else self
        normals = source.normals.reshape(-1, 3) @ matrices
        index = np.arange(count)[:, None]
        return Mesh(
            points.reshape(-1, 3),
            (source.quads.ravel() + index * len(self.points)).reshape(-1, 4),
            np.concatenate([normals] * (count // len(matrices))).reshape(-1, 4, 3),
            np.concatenate([source.uv] * count),
            (self.island + index * (self.island.max() + 1)).ravel(),
            np.concatenate([self.finish] * count),
            piece=None if self.piece is None else np.concatenate([self.piece] * count),
        )

    def reversed(self) -> "Mesh":
        """Wound the other way, as a reflection needs. The diagonal stays, and the charts stay unmirrored."""
        order = [0, 3, 2, 1]
        return replace(self, quads=self.quads[:, order], normals=self.normals[:, order], uv=self.uv[:, order] * (-1, 1))

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Mesh":
        return replace(self, points=self.points + np.array([x, y, z]))

    def scaled(self, factor: float) -> "Mesh":
        return replace(self, points=self.points * factor)

    def turned(self, axis: Vector, angle: float) -> "Mesh":
        return self.copies(rotation(axis, angle))

    def at(self, origin: ArrayLike, axis: ArrayLike = Z, across: ArrayLike | None = None) -> "Mesh":
        """With its Z along `axis` and its X toward `across`: by default X, or Y where the axis is near X."""
        return self.copies(basis(axis, across), origin)

    def on_left(self, y: float, x: float = 0, z: float = 0) -> "Mesh":
        """A side view stood up: its X stays, its Y becomes Z, and it faces +Y from the plane `y`."""
        return self.copies([[1, 0, 0], [0, 0, 1], [0, 1, 0]], (x, y, z))

    def on_right(self, y: float, x: float = 0, z: float = 0) -> "Mesh":
        """The mirror image of `on_left`."""
        return self.copies([[1, 0, 0], [0, 0, -1], [0, 1, 0]], (x, -y, z))

    def mirrored(self, axis: int = 1) -> "Mesh":
        return self.copies(np.diag(1 - 2 * np.eye(3)[axis]))

    def paired(self, axis: int = 1) -> "Mesh":
        """Itself and its mirror image."""
        return join(self, self.mirrored(axis))

    def around(self, count: int, axis: Vector = Z, start: float = 0) -> "Mesh":
        """A radial array, `start` steps on."""
        return self.copies(rotation(axis, (np.arange(count) + start) * 2 * np.pi / count))

    def repeated(self, places: ArrayLike) -> "Mesh":
        """A copy at each place: offsets (K, 3), or points of the XY plane as complex numbers (K,)."""
        return self.copies(np.eye(3), places if np.ndim(places) == 2 else lifted(np.asarray(places), 0))

    def warped(self, bend: Callable[[Array], Array]) -> "Mesh":
        """Bent by a smooth function of points (N, 3) that doesn't mirror. The normals follow it exactly."""
        step = 1e-5
        probes = bend((self.points + np.vstack([np.zeros(3), np.eye(3) * step])[:, None]).reshape(-1, 3))
        points, *others = probes.reshape(4, -1, 3)
        x, y, z = ((other - points) / step for other in others)
        cofactors = np.stack([cross(y, z), cross(z, x), cross(x, y)], 1)
        return replace(
            self, points=points, normals=unit(np.einsum("fci,fcij->fcj", self.normals, cofactors[self.quads]))
        )

    def mapped_flat(self) -> "Mesh":
        """As one chart, seen from above. No face may be upright."""
        return replace(self, uv=self.points[self.quads][..., :2], island=self.island * 0)

    def welded(self) -> "Mesh":
        """With the points that coincide made one."""
        cells = np.rint(self.points * 1e6 + 0.123).astype(np.int64)
        keys = cells @ np.array([1, 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D])  # wraps round: a 64-bit hash
        used, quads = np.unique(keys[self.quads.ravel()], return_inverse=True)
        points = np.empty((len(used), 3))
        points[quads] = self.points[self.quads.ravel()]
        return replace(self, points=points, quads=quads.reshape(-1, 4))


NOTHING = Mesh(
    np.empty((0, 3)),
    np.empty((0, 4), int),
    np.empty((0, 4, 3)),
    np.empty((0, 4, 2)),
    np.empty(0, int),
    np.empty(0, int),
)


def join(*meshes: Mesh) -> Mesh:
    found = [mesh for mesh in meshes if len(mesh.quads)]
    if len(found) < 2:
        return found[0] if found else NOTHING

    def numbered(indices: Iterable[Array], counts: list[int]) -> Array:
        return np.concatenate([each + start for each, start in zip(indices, np.cumsum([0, *counts[:-1]]), strict=True)])

    names = None
    if any(mesh.piece is not None for mesh in found):
        names = np.concatenate([np.full(len(m.quads), "", object) if m.piece is None else m.piece for m in found])
    return Mesh(
        np.concatenate([mesh.points for mesh in found]),
        numbered((mesh.quads for mesh in found), [len(mesh.points) for mesh in found]),
        np.concatenate([mesh.normals for mesh in found]),
        np.concatenate([mesh.uv for mesh in found]),
        numbered((mesh.island for mesh in found), [mesh.island.max() + 1 for mesh in found]),
        np.concatenate([mesh.finish for mesh in found]),
        piece=names,
    )


@dataclass(frozen=True, eq=False)
class Hull:
    """A closed convex shape of at most 64 points."""

    points: Array  # (V, 3)
    triangles: Array  # (T, 3)
