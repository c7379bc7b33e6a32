"""Lays assets out as each engine's files."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import bpy
import numpy as np

from ..kinematics.frames import Array
from ..progress import Progress, Steps
from ..scene.carriers import Carrier, hang
from ..surfaces.flatten import Maps
from . import godot
from .asset import DOOR, Asset, Piece, Shape
from .engines import GODOT, UNITY, UNREAL, Engine
from .formats import write_fbx, write_gltf
from .materials import FOLDER, Coat, Wardrobe
from .stage import Stage, skin, staged
from .surface import Surface, joined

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
        """Every version has the whole skeleton, so that versions can share it and its clips."""
        yield Progress(f"Writing textures for {self.engine.title}", 0)
        written = Written(asset, self.wardrobe.coat(maps, asset.stem))
        links = [piece for piece in asset.pieces if piece.joint and piece.version in (None, *asset.versions)]
        share = 0.6 if self.engine == UNREAL else 1
        for number, version in enumerate(asset.versions):
            file = self._free(f"{self.engine.prefix}{asset.name}", f"_{version}" if version else "")
            yield Progress(f"Writing {file} for {self.engine.title}", share * number / len(asset.versions))
            write = self._write_scene if self.engine == GODOT else self._write_skinned
            write(written, version, self.folder / file)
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

    def _add(self, stage: Stage, written: Written, name: str, shape: Shape, role: str | None) -> bpy.types.Object:
        users = [self.wardrobe.users(stage, material, written.asset.stem) for material in shape.surface.materials]
        return stage.add_mesh(name, shape, users or [self.wardrobe.baked(stage, written.coat)], role)

    def _write_skinned(self, written: Written, version: str | None, path: Path) -> None:
        """One skin for the mechanism and one for the door. Unity makes a LOD group of siblings, so they stand alone."""
        asset = written.asset
        ours = [piece for piece in asset.pieces_in(version) if piece.role != DOOR]
        if self.engine == UNITY:
            levels = range(max(len(piece.levels) for piece in ours))
            skins = {f"{path.stem}_LOD{level}": _one_skin(asset, ours, level) for level in levels}
        else:
            skins = {path.stem: _one_skin(asset, ours, 0)}
        if door := [piece for piece in asset.pieces if piece.role == DOOR]:
            skins[f"{DOOR}_mesh"] = _one_skin(asset, door, 0)
        with staged(path.stem, self.engine.space) as stage:
            armature = stage.add_skeleton(asset)
            for name, surface in skins.items():
                skin(self._add(stage, written, name, Shape(surface, np.eye(4)), None), armature, surface.weights)
            write_fbx(stage, path, self.engine.up, self.engine.unit)

    def _write_scene(self, written: Written, version: str | None, path: Path) -> None:
        """A mesh and a body for each part, on its bone. Godot makes its own levels of detail."""
        with staged(path.stem, self.engine.space) as stage:
            armature = stage.add_skeleton(written.asset)
            for piece in written.asset.pieces_in(version):
                obj = self._add(stage, written, f"{piece.name}_mesh", piece.levels[0], piece.role)
                if not piece.joint:
                    skin(obj, armature, piece.levels[0].surface.weights)
                    continue
                hang(obj, Carrier(armature, piece.joint))
                if piece.hulls or piece.role == DOOR:
                    hang(_add_body(stage, piece), Carrier(armature, piece.joint))
            write_gltf(stage, path.with_suffix(".gltf"), FOLDER)
        godot.pack(path.with_suffix(".gltf"))
        godot.write_import_settings(path, self._destination / path.name, written.asset.fps)

    def _write_link(self, written: Written, piece: Piece, path: Path) -> None:
        """One part a file, since older importers take only the first mesh's hulls."""
        path.parent.mkdir(exist_ok=True)
        with staged(path.stem, self.engine.space) as stage:
            group = None
            if len(piece.levels) > 1:
                group = stage.add(path.stem)
                group["fbx_type"] = "LodGroup"
            names = [f"{path.stem}_LOD{level}" for level in range(len(piece.levels))] if group else [path.stem]
            for name, shape in zip(names, piece.levels, strict=True):
                self._add(stage, written, name, shape, piece.role).parent = group
            for number, hull in enumerate(piece.hulls):  # outside the group, where each would be a level
                stage.add_mesh(f"UCX_{names[0]}_{number:02}", hull, (), "hull")
            write_fbx(stage, path, self.engine.up, self.engine.unit)


def _one_skin(asset: Asset, pieces: Sequence[Piece], level: int) -> Surface:
    """At rest in the asset's space, each rigid piece bound wholly to its joint."""
    rests = {joint.name: joint.rest for joint in asset.joints}

    def placed(piece: Piece) -> Surface:
        surface, matrix = piece.at(level).surface, piece.at(level).matrix
        if not piece.joint:
            return surface.moved(matrix)
        return replace(surface.moved(rests[piece.joint] @ matrix), weights={piece.joint: np.ones(len(surface.points))})

    return joined([placed(piece) for piece in pieces])


def _add_body(stage: Stage, piece: Piece) -> bpy.types.Object:
    """A door has no hulls and may be concave, so its own faces serve."""
    body = stage.add(f"{piece.name}_body")
    door = piece.levels[0]
    shapes = piece.hulls or [replace(door, surface=replace(door.surface, uvs={}, materials=()))]
    for number, shape in enumerate(shapes):
        obj = stage.add_mesh(f"{piece.name}_hull{number:02}", shape, (), "hull")
        obj.parent, obj[godot.SHAPE] = body, "convex" if piece.hulls else "trimesh"
    return body


def _same(one: Piece, other: Piece) -> bool:
    def matrices(piece: Piece) -> Array:
        return np.array([shape.matrix for shape in (*piece.levels, *piece.hulls)])

    surfaces = [[shape.surface for shape in (*piece.levels, *piece.hulls)] for piece in (one, other)]
    return surfaces[0] == surfaces[1] and np.allclose(matrices(one), matrices(other), rtol=0, atol=1e-5)
