"""The materials as plain maps on the atlas, for engines. They are baked from the nodes, so the user's edits count."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import bpy
import numpy as np

from ..kinematics.frames import Array
from ..progress import Steps, nth, within
from ..scene import tags
from ..scene.arrays import read, write
from ..scene.files import safe_name, staged_folder
from ..scene.mechanism import Mechanism
from . import oven, pixels, shader, texels
from .bake import families, masks_steps
from .finishes import GLOW_COLOUR
from .materials import look_of, masks_of
from .nodes import Graph, Input, Wire
from .quality import Quality
from .workshop import Workshop

SUFFIXES = {"base_colour": "BaseColor", "orm": "ORM", "normal": "Normal", "emission": "Emission", "masks": "masks"}
type Inputs = Callable[[str], Input]  # of a Principled BSDF, by name
type Formula = Callable[[Graph, Inputs], Input]


@dataclass(frozen=True, eq=False)
class Maps:
    """Bytes of (rows, columns, RGB). Base colour and emission are sRGB; the normal map is OpenGL's way up."""

    base_colour: Array
    orm: Array
    normal: Array
    emission: Array
    masks: Array
    _files: dict[tuple[str, bool], bytes] = field(default_factory=dict)

    def write(self, folder: Path, stem: str, directx: bool = False) -> dict[str, Path]:
        folder.mkdir(parents=True, exist_ok=True)
        paths = {name: folder / f"{stem}_{suffix}.png" for name, suffix in SUFFIXES.items()}
        for name, path in paths.items():
            flipped = directx and name == "normal"
            if (name, flipped) not in self._files:
                values = getattr(self, name) ^ np.array([0, 255 * flipped, 0], np.uint8)
                self._files[name, flipped] = pixels.encode(values)
            path.write_bytes(self._files[name, flipped])
        return paths


def _colour(graph: Graph, given: Inputs) -> Input:
    return given("Base Color")


def _glow_roughness_metallic(graph: Graph, given: Inputs) -> Input:
    glow = graph.vector("MULTIPLY", given("Emission Color"), given("Emission Strength")).dot(1.0).min(1)
    return graph.join(glow, given("Roughness"), given("Metallic"))


def _emit(material: bpy.types.Material, formula: Formula) -> None:
    """Puts the light of a formula of its inputs in the place of each Principled BSDF."""
    graph = Graph(material.node_tree)

    def replace(node: bpy.types.Node) -> None:
        def given(name: str) -> Input:
            socket = node.inputs[name]
            if socket.links:
                return Wire(socket.links[0].from_socket)
            return socket.default_value if socket.type == "VALUE" else tuple(socket.default_value)

        light = graph.add("Emission", {"Color": formula(graph, given)})[0]
        for reader in [link.to_socket for link in node.outputs[0].links]:
            graph.feed(reader, light)

    for node in [node for node in graph.tree.nodes if node.type == "BSDF_PRINCIPLED"]:
        replace(node)


def _copy_materials(shop: Workshop, parts: Sequence[bpy.types.Object], whole: bpy.types.Mesh) -> None:
    originals: list[bpy.types.Material | None] = []
    indices = []
    for part in parts:
        slots = [slot.material for slot in part.material_slots] or [None]
        originals += (material for material in dict.fromkeys(slots) if material not in originals)
        own = read(part.data.polygons, "material_index", np.int32)
        indices.append(np.take([originals.index(material) for material in slots], own, mode="clip"))
    for material in originals:
        whole.materials.append(shop.own(material.copy() if material else bpy.data.materials.new("DRA Workshop")))
    write(whole.polygons, "material_index", np.concatenate(indices))


def _map_steps(mechanism: Mechanism, masks: bytes, formula: Formula | None, side: int, samples: int) -> Steps[Array]:
    """The formula's values, or with none the normals."""

    def bake(shop: Workshop, parts: Sequence[bpy.types.Object], whole: bpy.types.Object) -> Array:
        _copy_materials(shop, parts, whole.data)
        image = masks_of(mechanism) or shop.own(pixels.packed_image("DRA Workshop.png", masks))
        for material in whole.data.materials:
            shader.use_masks(material, image)
            shader.fix_wear(material, look_of(mechanism).wear)
            if formula:
                _emit(material, formula)
        return oven.bake(shop, whole, side, "EMIT" if formula else "NORMAL")

    text = f"Flattening the materials of {mechanism.name}"
    return texels.padded((yield from oven.atlas_steps(mechanism, bake, side, samples, text)))


def _maps_steps(mechanism: Mechanism, masks: Array, side: int, samples: int) -> Steps[Maps]:
    """Each map becomes bytes at once, since at 4K a map of floats is 200 MB."""
    baked = partial(
        _map_steps, mechanism, b"" if masks_of(mechanism) else pixels.encode(masks), side=side, samples=samples
    )
    colour = pixels.as_bytes(pixels.to_srgb((yield from nth(baked(_colour), 0, 3))))
    orm = pixels.as_bytes((yield from nth(baked(_glow_roughness_metallic), 1, 3)))
    normal = pixels.as_bytes((yield from nth(baked(None), 2, 3)))
    emission = pixels.as_bytes(orm[..., :1] * (pixels.to_srgb(np.array(GLOW_COLOUR, np.float32)) / 255))
    orm[..., 0] = masks[..., 0]
    return Maps(colour, orm, normal, emission, masks)


def _flattened(mechanism: Mechanism, side: int, samples: int) -> Steps[Maps]:
    if image := masks_of(mechanism):
        masks = pixels.resized(pixels.image_pixels(image)[..., :3], side, side)
    else:
        masks = yield from within(masks_steps(mechanism, side, samples), 0, 0.5)
    return (yield from within(_maps_steps(mechanism, pixels.as_bytes(masks), side, samples), 0 if image else 0.5, 1))


def flatten_steps(
    mechanisms: Sequence[Mechanism], quality: str = "final", size: int | None = None
) -> Steps[dict[Mechanism, Maps]]:
    """Mechanisms that look the same get the same object. Masks that are missing are baked, but not kept."""
    settings = Quality.named(quality)
    side = settings.side(size)
    alike: dict[object, list[Mechanism]] = {}
    for family in families(mechanisms):
        for mechanism in family:
            slots = {(part[tags.KEY], slot.material) for part in mechanism.parts() for slot in part.material_slots}
            alike.setdefault((family[0], look_of(mechanism).wear, frozenset(slots)), []).append(mechanism)
    found: dict[Mechanism, Maps] = {}
    for number, twins in enumerate(alike.values()):
        steps = _flattened(twins[0], side, settings.bake_samples)
        found |= dict.fromkeys(twins, (yield from nth(steps, number, len(alike))))
    return found


def textures_steps(
    mechanisms: Sequence[Mechanism], out: Path, quality: str = "final", size: int | None = None
) -> Steps[list[Path]]:
    """Writes the maps and masks in `textures` under `out`, named after the first mechanism of each look."""
    stems: dict[Maps, str] = {}
    with staged_folder(out, "textures") as stage:
        for mechanism, maps in (yield from flatten_steps(mechanisms, quality, size)).items():
            stems.setdefault(maps, safe_name(mechanism.name, stems.values()))
        written = [path for maps, stem in stems.items() for path in maps.write(stage / "textures", stem).values()]
    return [out / path.relative_to(stage) for path in written]
