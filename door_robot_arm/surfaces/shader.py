"""The node trees of the materials. This is the only statement of the look: engine maps are baked from it."""

from collections.abc import Callable
from functools import partial
from hashlib import sha256
from pathlib import Path

import bpy
import numpy as np

from ..mesh.data import Finish
from ..scene import tags
from . import generated, pixels
from .finishes import GLOW_COLOUR, GLOW_STRENGTH, Recipe
from .nodes import Graph, Input, Wire, blank
from .sets import TextureSet, is_srgb, statistics

WEAR = "wear"  # the slider on a mechanism's root
SOURCE = "dra_source"  # on images and node groups: equal where the content is
MASK_IMAGE, MASKS, SLIDER = "Mask image", "Masks", "Wear slider"  # node names
MARKS_TILE = 0.9
_UNBAKED = (1.0, 0.0, 0.0)
_WEATHERING_INPUTS = {
    **dict.fromkeys(("Colour", "Bare colour", "Dirt colour", "Masks", "Marks"), "Color"),
    **dict.fromkeys(("Tone", "Roughness", "Metallic", "Bare metallic", "Wear"), "Float"),
}


def _shared[T: bpy.types.ID](blocks: bpy.types.bpy_prop_collection, source: str, make: Callable[[], T]) -> T:
    block = next((block for block in blocks if block.get(SOURCE) == source and not block.library), None) or make()
    block[SOURCE], block[tags.OURS] = source, True
    return block


def _generated_image(name: str) -> bpy.types.Image:
    def make() -> bpy.types.Image:
        return pixels.packed_image(f"DRA_{name}.png", pixels.encode(generated.MAPS[name]()))

    return _shared(bpy.data.images, name, make)


def _set_image(path: Path, colour: bool) -> bpy.types.Image:
    data, srgb = path.read_bytes(), is_srgb(path, colour)
    make = partial(pixels.packed_image, path.name, data, srgb)
    return _shared(bpy.data.images, f"{sha256(data).hexdigest()} {srgb}", make)


def _weathering() -> bpy.types.NodeTree:
    """The group that ages a finish: chips on edges, grime in crevices, and scratches and a film all over."""
    tree = bpy.data.node_groups.new("DRA Weathering", "ShaderNodeTree")
    for name, kind in _WEATHERING_INPUTS.items():
        tree.interface.new_socket(name, socket_type=f"NodeSocket{kind}")
    for name in ("Colour", "Roughness", "Metallic"):
        tree.interface.new_socket(name, in_out="OUTPUT", socket_type=f"NodeSocket{_WEATHERING_INPUTS[name]}")
    graph = Graph(tree)
    given = graph.add("NodeGroupInput")
    wear = given["Wear"]
    openness, edge, crevice = given["Masks"].split()
    chips, clouds, scratches = given["Marks"].split()

    exposure = edge * openness.ramp(0.5, 0.92, 0.4, 1) * (chips * 1.1 + clouds * 0.9) + wear * 0.62
    chipped = exposure.ramp(1.15, 1.21) * wear.ramp(0, 0.1)
    scratched = (scratches + wear * 0.8).ramp(0.82, 1.5) * wear.ramp(0, 0.2, 0, 0.7) * scratches.ramp(0, 0.1)
    bare = chipped.max(scratched)
    sheltered = crevice * crevice * 1.5 + openness.ramp(0.9, 0.3, 0, 0.25)
    film = clouds.ramp(0.45, 0.95, 0, 0.3) * wear
    dirty = ((sheltered * (clouds + chips * 0.5).ramp(0.4, 1.1, 0.55, 1.15) + film) * wear).min(0.85)

    colour = graph.mix_colours(bare, given["Colour"] * given["Tone"], given["Bare colour"])
    results = {
        "Colour": graph.mix_colours(dirty, colour, given["Dirt colour"]),
        "Roughness": graph.mix(dirty, graph.mix(bare, given["Roughness"], 0.38), 0.8),
        "Metallic": graph.mix(bare, given["Metallic"], given["Bare metallic"]) * (1 - dirty),
    }
    graph.add("NodeGroupOutput", dict(results))
    graph.arrange()
    return tree


class _Surface:
    """One material's tree while it is built."""

    def __init__(self, material: bpy.types.Material) -> None:
        self.graph = graph = blank(material)
        self.uv = graph.add("UVMap", uv_map=tags.TILING_UV)[0]
        graph.add("TexImage", {0: graph.add("UVMap", uv_map=tags.MASK_UV)[0]}, name=MASK_IMAGE, extension="EXTEND")
        self.masks = graph.add("VectorMath", {0: _UNBAKED, 1: 0.0}, name=MASKS, label=MASKS)[0]
        self.marks = self.tiled(_generated_image("marks"), MARKS_TILE)
        # Each object names its root, so arms that share a material keep their own slider, with no driver.
        self.wear = graph.attribute(f'["{tags.OWNER}"]["{WEAR}"]', "OBJECT")["Factor"]
        self.wear.socket.node.name = SLIDER

    def tiled(self, image: bpy.types.Image, tile: float) -> Wire:
        return self.graph.add("TexImage", {0: self.uv * (1 / tile)}, image=image)["Color"]

    def variation(self, path: Path, tile: float, weights: tuple[float, float, float], colour: bool = False) -> Wire:
        """A map in standard deviations from its mean: it gives its pattern and none of its own colour or gloss."""
        measured = statistics(path, colour)
        mean, spread = float(measured.mean @ weights), float(measured.spread @ weights)
        reach = 4 * max(spread, 0.02 * mean, 1e-4)
        return self.tiled(_set_image(path, colour), tile).dot(weights).ramp(mean - reach, mean + reach, -4, 4)

    def normal(self, recipe: Recipe, maps: dict[str, Path]) -> Wire:
        strength = recipe.grain_slope / generated.SLOPE
        tilt = (self.tiled(_generated_image(recipe.grain), recipe.grain_tile) - 0.5) * (strength, strength, 0)
        if path := maps.get("normal_gl") or maps.get("normal_dx"):
            measured = statistics(path)
            strength = min(1.0, recipe.set_slope / max(2 * float(np.hypot(*measured.spread[:2])), 1e-4))
            up = strength if "normal_gl" in maps else -strength
            relief = self.tiled(_set_image(path, False), recipe.set_tile) - measured.mean.tolist()
            tilt += relief * (strength, up, 0)
        return self.graph.add("NormalMap", {"Color": tilt + (0.5, 0.5, 1)}, uv_map=tags.TILING_UV)[0]  # noqa: RUF005

    def finish(self, finish: Finish, recipe: Recipe, texture_set: TextureSet | None) -> Wire:
        maps = texture_set.maps if texture_set else {}
        tone = gloss = (self.marks.split()[1] - 0.5) * (1 / generated.SPREAD)
        if "colour" in maps:
            tone = self.variation(maps["colour"], recipe.set_tile, pixels.LUMINANCE, colour=True)
        if path := maps.get("roughness") or maps.get("arm"):
            gloss = self.variation(path, recipe.set_tile, (0, 1, 0))
        inputs: dict[str, Input] = {
            "Colour": recipe.colour,
            "Bare colour": recipe.bare,
            "Dirt colour": recipe.dirt,
            "Masks": self.masks,
            "Marks": self.marks,
            # A mark on paint is darker than the paint, whichever it is on the set.
            "Tone": tone * recipe.mottling + 1 if recipe.metallic else 1 - abs(tone) * recipe.mottling,
            "Roughness": gloss * 0.03 + recipe.roughness,
            "Metallic": recipe.metallic,
            "Bare metallic": recipe.bare_metallic,
            "Wear": self.wear * recipe.ageing,
        }
        group = _shared(bpy.data.node_groups, "weathering", _weathering)
        aged = self.graph.add("Group", inputs, node_tree=group, name=finish.name, label=finish.name.title())
        shading = {"Base Color": aged["Colour"], "Roughness": aged["Roughness"], "Metallic": aged["Metallic"]}
        return self.graph.add("BsdfPrincipled", {**shading, "Normal": self.normal(recipe, maps)})[0]

    def glow(self) -> Wire:
        light: dict[str, Input] = {"Emission Color": GLOW_COLOUR, "Emission Strength": GLOW_STRENGTH}
        return self.graph.add("BsdfPrincipled", {"Base Color": (0.02, 0.05, 0.06), "Roughness": 0.2, **light})[0]


def build(
    material: bpy.types.Material,
    finishes: tuple[Finish, ...],
    recipes: dict[Finish, Recipe],
    sets: dict[Finish, TextureSet],
) -> None:
    """Fills the material with its finishes, told apart by each face's attribute."""
    surface = _Surface(material)
    graph = surface.graph
    shader, *others = (
        surface.glow() if finish == Finish.GLOW else surface.finish(finish, recipes[finish], sets.get(finish))
        for finish in finishes
    )
    for finish, other in zip(finishes[1:], others, strict=True):
        chosen = graph.math("COMPARE", graph.attribute(tags.FINISH)["Factor"], float(finish), 0.5)
        shader = graph.add("MixShader", {0: chosen, 1: shader, 2: other})[0]
    graph.show(shader)
    material.cycles.emission_sampling = "NONE"  # or every orange face would be sampled as a lamp


def recolour(material: bpy.types.Material, finish: Finish, recipe: Recipe) -> None:
    material.diffuse_color = (*recipe.colour, 1)
    material.roughness, material.metallic = recipe.roughness, recipe.metallic
    if node := material.node_tree.nodes.get(finish.name):
        Graph(material.node_tree).feed(node.inputs["Colour"], recipe.colour)


def mask_image(material: bpy.types.Material) -> bpy.types.Image | None:
    node = material.node_tree.nodes.get(MASK_IMAGE)
    return node.image if node else None


def use_masks(material: bpy.types.Material, image: bpy.types.Image) -> None:
    nodes = material.node_tree.nodes
    if MASK_IMAGE in nodes and MASKS in nodes:
        nodes[MASK_IMAGE].image = image
        nodes.active = nodes[MASK_IMAGE]
        material.node_tree.links.new(nodes[MASK_IMAGE].outputs["Color"], nodes[MASKS].inputs[0])


def fix_wear(material: bpy.types.Material, wear: float) -> None:
    """For a copy of a material on an object that has no root to read the slider from."""
    if slider := material.node_tree.nodes.get(SLIDER):
        for link in slider.outputs["Factor"].links:
            link.to_socket.default_value = wear
        material.node_tree.nodes.remove(slider)
