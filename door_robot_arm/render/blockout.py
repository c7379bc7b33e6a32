"""Greys for scenery that has no look of its own yet. Blender shows it white, and a white arm is lost against that."""

from collections.abc import Collection, Iterable, Iterator

import bpy

from ..design import Colour
from ..surfaces.nodes import Graph, blank
from ..surfaces.workshop import Workshop

WALLS, DOORS = (0.2, 0.21, 0.23), (0.13, 0.18, 0.24)
UNTOUCHED = 0.8  # the base colour of a new material


def _is_untouched(material: bpy.types.Material) -> bool:
    shaders = [node for node in material.node_tree.nodes if any(socket.type == "SHADER" for socket in node.outputs)]
    if [node.type for node in shaders] != ["BSDF_PRINCIPLED"] or any(socket.links for socket in shaders[0].inputs):
        return False
    return all(abs(channel - UNTOUCHED) < 1e-3 for channel in shaders[0].inputs["Base Color"].default_value[:3])


def _is_blockout(obj: bpy.types.Object) -> bool:
    if obj.type != "MESH" or obj.is_instancer or any(modifier.type == "NODES" for modifier in obj.modifiers):
        return False
    return all(not slot.material or _is_untouched(slot.material) for slot in obj.material_slots)


def _coat(shop: Workshop, colour: Colour) -> bpy.types.NodeTree:
    """A modifier's nodes, since a material in a slot would change the user's mesh."""
    graph = blank(material := shop.own(bpy.data.materials.new("DRA Workshop")))
    graph.show(graph.add("BsdfPrincipled", {"Base Color": colour, "Roughness": 0.55})[0])
    tree = shop.own(bpy.data.node_groups.new("DRA Workshop", "GeometryNodeTree"))
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    graph = Graph(tree)
    coated = graph.add("GeometryNodeSetMaterial", {0: graph.add("NodeGroupInput")[0]})
    coated.node.inputs["Material"].default_value = material
    graph.add("NodeGroupOutput", {0: coated[0]})
    return tree


def greyed(
    shop: Workshop, objects: Iterable[bpy.types.Object], doors: Collection[bpy.types.Object]
) -> Iterator[bpy.types.Object]:
    """Each object, or a grey copy of it that belongs to the workshop."""
    walls, leaves = _coat(shop, WALLS), _coat(shop, DOORS)
    for obj in objects:
        shown = obj
        if _is_blockout(obj):
            shown = shop.own(obj.copy())
            shown.modifiers.new("Grey", "NODES").node_group = leaves if obj in doors else walls
        yield shown
