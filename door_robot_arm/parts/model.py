"""A whole mechanism as data, ready to become objects."""

from collections.abc import Callable
from dataclasses import dataclass

from ..kinematics.frames import Array, Frame
from ..mesh.data import Hull, Mesh

# The door under a fixture: for points (N, 2) of Y and Z in the grip frame, the X of its surface, in metres.
type Seat = Callable[[Array], Array]


@dataclass(frozen=True, eq=False)
class Skin:
    bones: tuple[str, ...]  # keys of frames
    weights: tuple[Array, ...]  # (V, bones) for each of the part's meshes; rows sum to 1, with 4 bones at most


@dataclass(frozen=True, eq=False)
class Part:
    """One object. Its points are measured from its frame's origin.

    A part whose key is its frame's key is that frame's own object; any other is that object's child.
    A part with no frame is fixed to the root, and a fixture's frame is `grip`. A skinned part has no frame.
    """

    key: str
    role: str  # the `dra_part` value
    frame: str | None
    meshes: tuple[Mesh, ...]  # full detail, then LOD1 and LOD2
    hulls: tuple[Hull, ...] = ()
    version: str | None = None  # "A" or "B" where only that version has it
    neighbours: tuple[str, ...] = ()  # keys of parts that it runs close to by design; either side may say so
    skin: Skin | None = None


@dataclass(frozen=True, eq=False)
class Model:
    frames: tuple[Frame, ...]  # parents first
    parts: tuple[Part, ...]
