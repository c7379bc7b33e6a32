"""A mechanism as engines need it: one tree of rigid joints with sampled motion, and the meshes that ride on them.

An asset's space is in metres, with the scene's axes.
"""

from dataclasses import dataclass

from ..kinematics.frames import Array
from .surface import Surface

ROOT = "root"  # the joint at the asset's origin
MOUNT = "mount_point"  # the joint at the mechanism's root
DOOR = "door"

# The flattened maps lie on the atlas, and engines look for maps and tangents on the first channel. The second is
# the atlas again, so that a lightmap may use or replace it.
UV_CHANNELS = {
    "AtlasUV": "The exported textures",
    "MaskUV": "The same layout, without overlaps: masks, or a lightmap",
    "UVMap": "Tiling, at even density, for materials of your own",
}


@dataclass(frozen=True)
class Pivot:
    motion: str  # "turn" or "slide"
    axis: tuple[float, ...]  # in the joint's own axes
    limits: tuple[float, ...] | None  # radians or metres


@dataclass(frozen=True, eq=False)
class Joint:
    name: str
    parent: str | None
    rest: Array  # (4, 4)
    track: Array  # (T, 4, 4)
    pivot: Pivot | None = None


@dataclass(frozen=True, eq=False)
class Shape:
    surface: Surface  # the same object wherever a mesh is shared
    matrix: Array  # into its joint's space, or for a skin into the asset's, at rest


@dataclass(frozen=True, eq=False)
class Piece:
    name: str
    role: str  # the `dra_part` value, or DOOR for the user's own meshes
    joint: str | None  # None for a skin
    levels: tuple[Shape, ...]  # full detail first
    hulls: tuple[Shape, ...] = ()
    version: str | None = None

    def at(self, level: int) -> Shape:
        """That level of detail, or the lowest that it has."""
        return self.levels[min(level, len(self.levels) - 1)]


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    samples: Array  # indices into the joints' tracks, one a frame


@dataclass(frozen=True, eq=False)
class Asset:
    name: str  # of its animated files
    stem: str  # of its links and textures, which later assets may share
    kind: str
    door: str | None
    origin: Array  # (3,) where its origin is in the scene, in metres
    frames: Array  # (T,) the scene's frame at each sample
    fps: float
    joints: tuple[Joint, ...]  # parents first
    pieces: tuple[Piece, ...]
    clips: tuple[Clip, ...]
    versions: tuple[str | None, ...]  # those to write; None alone where it has none

    def pieces_in(self, version: str | None) -> list[Piece]:
        return [piece for piece in self.pieces if piece.version in (None, version)]
