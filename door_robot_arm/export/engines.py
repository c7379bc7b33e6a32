"""What each engine expects of a file."""

from dataclasses import dataclass

import numpy as np

from ..kinematics.frames import Array

_Z_UP_TO_Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


@dataclass(frozen=True)
class Engine:
    key: str
    title: str
    suffix: str
    up: str
    unit: float  # in metres
    handed: tuple[int, int, int]  # the importer's own change of handedness: a sign for each of the file's axes
    directx: bool = False  # normal maps
    prefix: str = ""  # of the animated file

    @property
    def space(self) -> Array:
        """From an asset's space to the file's. Both are right-handed."""
        space = np.eye(4)
        space[:3, :3] = (_Z_UP_TO_Y_UP if self.up == "Y" else np.eye(3)) / self.unit
        return space

    @property
    def world(self) -> Array:
        """From an asset's space to the engine's own, after import."""
        return np.diag([*self.handed, 1]) @ self.space


UNREAL = Engine("unreal", "Unreal", ".fbx", "Z", 0.01, (1, -1, 1), directx=True, prefix="SK_")
UNITY = Engine("unity", "Unity", ".fbx", "Y", 1.0, (-1, 1, 1))
GODOT = Engine("godot", "Godot", ".glb", "Y", 1.0, (1, 1, 1))
BY_KEY = {engine.key: engine for engine in (UNREAL, UNITY, GODOT)}
