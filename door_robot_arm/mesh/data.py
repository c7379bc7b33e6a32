"""Mesh data as arrays: what the kit makes and what the scene is given."""

from dataclasses import dataclass
from enum import IntEnum

from ..kinematics.frames import Array


class Finish(IntEnum):
    """What a face is made of. Stored in files, so values never change."""

    PAINT = 0
    GUNMETAL = 1
    BLACK = 2
    RUBBER = 3
    STEEL = 4
    ACCENT = 5
    GLOW = 6


@dataclass(frozen=True, eq=False)
class Mesh:
    points: Array  # (V, 3)
    quads: Array  # (F, 4) indices of points, anticlockwise from outside
    normals: Array  # (F, 4, 3) unit shading normals
    uv: Array  # (F, 4, 2) the tiling map: one unit is a metre of surface at size 1
    island: Array  # (F,) faces with the same number form one flat chart of `uv` that doesn't overlap itself
    finish: Array  # (F,)
    atlas: Array | None = None  # (F, 4, 2) the second map, once the whole model is packed


@dataclass(frozen=True, eq=False)
class Hull:
    """A closed convex shape of at most 64 points."""

    points: Array  # (V, 3)
    triangles: Array  # (T, 3)
