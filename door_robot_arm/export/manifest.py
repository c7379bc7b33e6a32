"""The facts about an export, as export.json holds them. Places and axes are the engine's own, after import."""

from collections.abc import Sequence
from math import degrees
from typing import Any

import numpy as np

from ..kinematics.frames import Array
from .asset import DOOR, UV_CHANNELS, Asset, Joint, Piece
from .engines import UNITY, Engine
from .materials import FOLDER
from .presets import Written

FORMAT = 1

type Facts = dict[str, Any]


def manifest(engine: Engine, assets: Sequence[Written]) -> Facts:
    axes = np.sign(engine.world[:3, :3])
    return {
        "format": FORMAT,
        "engine": engine.key,
        "unit": "cm" if engine.unit == 0.01 else "m",
        "scale": 1,
        "up": engine.up,
        "axes": {name: _axis_name(column) for name, column in zip("XYZ", axes.T, strict=True)},
        "normal_maps": "DirectX" if engine.directx else "OpenGL",
        "uv_maps": [{"name": name, "use": use} for name, use in UV_CHANNELS.items()],
        "materials": {
            written.coat.name: {name: f"{FOLDER}/{path.name}" for name, path in written.coat.files.items()}
            for written in assets
        },
        "assets": [_asset(engine, written) for written in assets],
    }


def _axis_name(direction: Array) -> str:
    index = int(np.argmax(np.abs(direction)))
    return f"{'+' if direction[index] > 0 else '-'}{'XYZ'[index]}"


def _numbers(values: Array | Sequence[float]) -> list[float]:
    return [round(float(value), 5) + 0.0 for value in values]


def _asset(engine: Engine, written: Written) -> Facts:
    asset = written.asset
    return {
        "name": asset.name,
        "kind": asset.kind,
        "door": asset.door,
        "position": _numbers(engine.world[:3, :3] @ asset.origin),
        "fps": round(asset.fps, 3),
        "files": [
            {"version": version, "file": file, "triangles": _triangles(engine, asset.pieces_in(version))}
            for version, file in written.animated.items()
        ],
        "clips": [
            {
                "name": clip.name,
                "scene_frames": asset.frames[[clip.samples[0], clip.samples[: len(asset.frames)][-1]]].tolist(),
                "returns": len(clip.samples) > len(asset.frames),  # by playing those frames backward
                "frames": len(clip.samples),
                "seconds": round((len(clip.samples) - 1) / asset.fps, 4),
            }
            for clip in asset.clips
        ],
        "joints": [_joint(engine, asset, joint) for joint in asset.joints],
        "parts": [
            {
                "name": piece.name,
                "role": piece.role,
                "joint": piece.joint,
                "version": piece.version,
                "material": None if piece.role == DOOR else written.coat.name,
                "triangles": _triangles(engine, [piece], piece in written.links),
                "hulls": 0 if engine == UNITY else len(piece.hulls),
                "file": written.links.get(piece),
            }
            for piece in asset.pieces
            if piece.version in (None, *asset.versions)
        ],
    }


def _triangles(engine: Engine, pieces: Sequence[Piece], static: bool = False) -> list[int]:
    """For each level of detail that their file holds."""
    levels = range(max(len(piece.levels) for piece in pieces) if static or engine == UNITY else 1)
    return [sum(piece.at(level).surface.triangles for piece in pieces) for level in levels]


def _joint(engine: Engine, asset: Asset, joint: Joint) -> Facts:
    above = next((other.rest for other in asset.joints if other.name == joint.parent), np.eye(4))
    local = engine.world @ np.linalg.inv(above) @ joint.rest @ np.linalg.inv(engine.world)
    facts = {
        "name": joint.name,
        "parent": joint.parent,
        "position": _numbers(local[:3, 3]),
        "rest_axes": [_numbers(column) for column in local[:3, :3].T],
        "motion": None,
        "axis": None,
        "range": None,
    }
    if pivot := joint.pivot:
        axis = np.sign(engine.world[:3, :3]) @ pivot.axis
        if pivot.motion == "turn":  # so that the engine's own angle-axis rotation gives the same turn
            axis, limits = axis * np.prod(engine.handed), [degrees(limit) for limit in pivot.limits or ()]
        else:
            limits = [limit / engine.unit for limit in pivot.limits or ()]
        facts |= {"motion": pivot.motion, "axis": _numbers(axis), "range": _numbers(limits) or None}
    return facts
