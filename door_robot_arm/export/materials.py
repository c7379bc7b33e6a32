"""One engine's textures, and materials that its format can carry."""

from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from bpy_extras.node_shader_utils import PrincipledBSDFWrapper

from ..surfaces import pixels
from ..surfaces.finishes import GLOW_STRENGTH
from ..surfaces.flatten import Maps
from ..surfaces.nodes import Input, Outputs, blank
from .engines import GODOT, UNITY, Engine
from .names import plain_name
from .stage import Stage

FOLDER = "Textures"
_READ_EVERYWHERE = {b"\x89PNG": ".png", b"\xff\xd8": ".jpg"}  # by their first bytes
_GLTF_GROUP = "glTF Material Output"  # where the glTF exporter looks for occlusion


@dataclass(frozen=True, eq=False)
class Coat:
    """The one material of all mechanisms that look alike."""

    name: str
    files: dict[str, Path]


class Wardrobe:
    """Writes each texture once, however many files use it."""

    def __init__(self, engine: Engine, folder: Path) -> None:
        self._engine = engine
        self._folder = folder / FOLDER
        self._taken: list[str] = []
        self._coats: dict[Maps, Coat] = {}
        self._names: dict[bpy.types.Material | None, str] = {}
        self._copies: dict[tuple[bpy.types.Image, bool], Path | None] = {}
        self.notes: list[str] = []

    def coat(self, maps: Maps, stem: str) -> Coat:
        if maps not in self._coats:
            stem = plain_name(stem, self._taken)
            files = maps.write(self._folder, f"T_{stem}", self._engine.directx)
            if self._engine == UNITY:
                occlusion, roughness, metallic = np.moveaxis(maps.orm, -1, 0)
                files["mask_map"] = files.pop("orm").replace(self._folder / f"T_{stem}_MaskMap.png")
                packed = np.dstack([metallic, occlusion, np.zeros_like(metallic), 255 - roughness])
                files["mask_map"].write_bytes(pixels.encode(packed))
            self._coats[maps] = Coat(f"M_{stem}", files)
        return self._coats[maps]

    def baked(self, stage: Stage, coat: Coat) -> bpy.types.Material:
        return stage.once(coat, lambda: self._baked(stage, coat))

    def _baked(self, stage: Stage, coat: Coat) -> bpy.types.Material:
        material = stage.own(bpy.data.materials.new(coat.name), coat.name)
        material.use_backface_culling = True
        graph = blank(material)

        def texture(name: str) -> Outputs:
            return graph.add("TexImage", image=_load(stage, coat.files[name], name in ("base_colour", "emission")))

        normal = graph.add("NormalMap", {"Color": texture("normal")[0]})[0]
        inputs: dict[str, Input] = {"Base Color": texture("base_colour")[0], "Normal": normal, "Roughness": 0.4}
        if self._engine == GODOT:  # FBX has no packed map, and importers disagree on what its glow means
            orm = graph.add("SeparateColor", {0: texture("orm")[0]})
            inputs |= {"Roughness": orm[1], "Metallic": orm[2]}
            inputs |= {"Emission Color": texture("emission")[0], "Emission Strength": GLOW_STRENGTH}
            group = stage.own(bpy.data.node_groups.new(_GLTF_GROUP, "ShaderNodeTree"), _GLTF_GROUP)
            group.interface.new_socket("Occlusion", socket_type="NodeSocketFloat")
            graph.add("Group", {"Occlusion": orm[0]}, node_tree=group)
        graph.show(graph.add("BsdfPrincipled", inputs)[0])
        return material

    def users(self, stage: Stage, material: bpy.types.Material | None, owner: str) -> bpy.types.Material:
        """A copy of a door's material under a safe name, whose images lie with the others."""
        if material not in self._names:
            self._names[material] = plain_name(f"{material.name} {owner}" if material else owner, self._taken)
        return stage.once(material, lambda: self._users(stage, material, self._names[material]))

    def _users(self, stage: Stage, original: bpy.types.Material | None, stem: str) -> bpy.types.Material:
        material = stage.own(original.copy() if original else bpy.data.materials.new(stem), f"M_{stem}")
        normal_map = PrincipledBSDFWrapper(material).normalmap_texture
        for node in material.node_tree.nodes:
            if node.type == "TEX_IMAGE" and node.image:
                flipped = self._engine.directx and bool(normal_map) and normal_map.node_image == node
                if (node.image, flipped) not in self._copies:
                    self._copies[node.image, flipped] = self._copy(stage, node.image, flipped, stem)
                path = self._copies[node.image, flipped]
                node.image = path and _load(stage, path, not node.image.colorspace_settings.is_data)
        return material

    def _copy(self, stage: Stage, image: bpy.types.Image, flipped: bool, stem: str) -> Path | None:
        data = b"" if flipped else _stored(image)
        suffix = next((suffix for magic, suffix in _READ_EVERYWHERE.items() if data.startswith(magic)), None)
        if not suffix:
            source = image if image.has_data else stage.own(image.copy(), "DRA Copy")  # the user's stays unloaded
            if not source.size[0]:
                self.notes.append(f"The door's image {image.name!r} is missing, so its material goes without it.")
                return None
            data, suffix = _as_png(source, flipped), ".png"
        path = self._folder / f"T_{plain_name(f'{Path(image.name).stem} {stem}', self._taken)}{suffix}"
        path.write_bytes(data)
        return path


def _stored(image: bpy.types.Image) -> bytes:
    """Its file, if that is what it shows."""
    if image.source != "FILE" or image.is_dirty:
        return b""
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    return image.packed_file.data if image.packed_file else path.read_bytes() if path.is_file() else b""


def _as_png(image: bpy.types.Image, flipped: bool) -> bytes:
    values = pixels.image_pixels(image)
    if image.is_float and not image.colorspace_settings.is_data:
        values[..., :3] = pixels.to_srgb(values[..., :3])
    if flipped:
        values[..., 1] = 1 - values[..., 1]
    return pixels.encode(values)


def _load(stage: Stage, path: Path, colour: bool) -> bpy.types.Image:
    def load() -> bpy.types.Image:
        image = stage.own(bpy.data.images.load(str(path)), path.stem)
        image.colorspace_settings.name = "sRGB" if colour else "Non-Color"
        return image

    return stage.once(path, load)
