"""Lays assets out as each engine's files."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import bpy
import numpy as np

from ..kinematics.frames import Array
from ..progress import Progress, Steps
from ..surfaces.flatten import Maps
from . import godot
from .asset import DOOR, Asset, Piece, Shape
from .engines import GODOT, UNITY, UNREAL, Engine
from .formats import write_fbx, write_gltf
from .materials import FOLDER, Coat, Wardrobe
from .stage import Stage, hang, skin, staged

LINKS = "Links"


@dataclass
class Written:
    """One asset's files, relative to its engine's folder."""

    asset: Asset
    coat: Coat
    animated: dict[str | None, str] = field(default_factory=dict)  # by version
    links: dict[Piece, str] = field(default_factory=dict)


class Preset:
    def __init__(self, engine: Engine, folder: Path, destination: Path) -> None:
        """It writes in `folder`, whose files will then move to `destination`."""
        self.engine = engine
        self._destination = destination
        self.folder = folder
        self.wardrobe = Wardrobe(engine, folder)
        self._files: set[str] = set()
        self._links: list[tuple[Coat, Piece, str]] = []

    def write_steps(self, asset: Asset, maps: Maps) -> Steps[Written]:
        yield Progress(f"Writing textures for {self.engine.title}", 0)
        written = Written(asset, self.wardrobe.coat(maps, asset.stem))
        links = [piece for piece in asset.pieces if piece.joint and piece.version in (None, *asset.versions)]
        share = 0.6 if self.engine == UNREAL else 1
        for number, version in enumerate(asset.versions):
            file = self._free(f"{self.engine.prefix}{asset.name}", f"_{version}" if version else "")
            yield Progress(f"Writing {file} for {self.engine.title}", share * number / len(asset.versions))
            self._write_animated(written, version, self.folder / file)
            written.animated[version] = file
        for number, piece in enumerate(links if self.engine == UNREAL else ()):
            file = next((file for coat, other, file in self._links if coat == written.coat and _same(piece, other)), "")
            if not file:
                file = self._free(f"{LINKS}/SM_{asset.stem}", f"_{piece.name}")
                yield Progress(f"Writing {file} for {self.engine.title}", share + (1 - share) * number / len(links))
                self._write_link(written, piece, self.folder / file)
                self._links.append((written.coat, piece, file))
            written.links[piece] = file
        return written

    def _free(self, start: str, end: str) -> str:
        """A file name that differs from the others in more than letter case."""
        names = (f"{start}{number or ''}{end}{self.engine.suffix}" for number in range(len(self._files) + 1))
        name = next(name for name in names if name.casefold() not in self._files)
        self._files.add(name.casefold())
        return name

    def _materials(self, stage: Stage, written: Written, shape: Shape) -> list[bpy.types.Material]:
        users = [self.wardrobe.users(stage, material, written.asset.stem) for material in shape.surface.materials]
        return users or [self.wardrobe.baked(stage, written.coat)]

    def _write_animated(self, written: Written, version: str | None, path: Path) -> None:
        """Every version has the whole skeleton, so that versions can share it and its clips."""
        asset, engine = written.asset, self.engine
        rests = {joint.name: joint.rest for joint in asset.joints}
        with staged(path.stem, engine.space) as stage:
            armature = stage.add_skeleton(asset)
            for piece in asset.pieces_in(version):
                for name, shape in _levels(engine, piece).items():
                    # Unreal's skeletal mesh is all skin. Elsewhere a rigid link costs less as its bone's child.
                    place = rests[piece.joint] if piece.joint and engine == UNREAL else None
                    obj = stage.add_mesh(name, shape, piece.role, self._materials(stage, written, shape), place)
                    if not piece.joint:
                        skin(obj, armature, shape.surface.weights)
                    elif engine == UNREAL:
                        skin(obj, armature, {piece.joint: np.ones(len(shape.surface.points))})
                    else:
                        hang(obj, armature, piece.joint)
                if engine == GODOT and piece.joint and (piece.hulls or piece.role == DOOR):
                    hang(_add_body(stage, piece), armature, piece.joint)
            if engine == GODOT:
                write_gltf(stage, path.with_suffix(".gltf"), FOLDER)
                godot.pack(path.with_suffix(".gltf"))
                godot.write_import_settings(path, self._destination / path.name, asset.fps)
            else:
                write_fbx(stage, path, engine.up, engine.unit)

    def _write_link(self, written: Written, piece: Piece, path: Path) -> None:
        """One part a file, since older importers take only the first mesh's hulls."""
        with staged(path.stem, self.engine.space) as stage:
            group = None
            if len(piece.levels) > 1:
                group = stage.add(path.stem)
                group["fbx_type"] = "LodGroup"
            names = [f"{path.stem}_LOD{level}" for level in range(len(piece.levels))] if group else [path.stem]
            for name, shape in zip(names, piece.levels, strict=True):
                stage.add_mesh(name, shape, piece.role, self._materials(stage, written, shape)).parent = group
            for number, hull in enumerate(piece.hulls):  # outside the group, where each would be a level
                stage.add_mesh(f"UCX_{names[0]}_{number:02}", hull, "hull", ())
            path.parent.mkdir(exist_ok=True)
            write_fbx(stage, path, self.engine.up, self.engine.unit)


def _levels(engine: Engine, piece: Piece) -> dict[str, Shape]:
    """By node name, which is never a bone's. Godot makes its own levels of detail."""
    if engine == UNITY and len(piece.levels) > 1:
        return {f"{piece.name}_LOD{level}": shape for level, shape in enumerate(piece.levels)}
    return {f"{piece.name}_mesh": piece.levels[0]}


def _add_body(stage: Stage, piece: Piece) -> bpy.types.Object:
    """A door has no hulls and may be concave, so its own faces serve."""
    body = stage.add(f"{piece.name}_body")
    for number, shape in enumerate(piece.hulls or piece.levels):
        bare = replace(shape, surface=replace(shape.surface, uvs={}, materials=()))
        obj = stage.add_mesh(f"{piece.name}_hull{number:02}", bare, "hull", ())
        obj.parent, obj[godot.SHAPE] = body, "convex" if piece.hulls else "trimesh"
    return body


def _same(one: Piece, other: Piece) -> bool:
    def matrices(piece: Piece) -> Array:
        return np.array([shape.matrix for shape in (*piece.levels, *piece.hulls)])

    surfaces = [[shape.surface for shape in (*piece.levels, *piece.hulls)] for piece in (one, other)]
    return surfaces[0] == surfaces[1] and np.allclose(matrices(one), matrices(other), rtol=0, atol=1e-5)
