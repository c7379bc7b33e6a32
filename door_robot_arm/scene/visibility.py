"""Which of the scene's objects count as obstacles."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import bpy

from ..errors import BadInput, suggestion
from . import tags
from .timeline import time_dependent

SURFACE_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


class Obstacle(NamedTuple):
    original: bpy.types.Object
    evaluated: bpy.types.Object  # the original, or its visible stand-in
    hidden: bool  # and not included
    changes: bool  # over time
    reshapes: bool  # and not only by moving as a whole


def is_solid(obj: bpy.types.Object) -> bool:
    return obj.type in SURFACE_TYPES or obj.is_instancer


def glows(obj: bpy.types.Object) -> bool:
    """Whether all of its materials give light all over."""

    def emits(node: bpy.types.Node) -> bool:
        if node.type != "BSDF_PRINCIPLED":
            return node.type == "EMISSION"
        colour, strength = node.inputs["Emission Color"], node.inputs["Emission Strength"]
        return (
            not (colour.is_linked or strength.is_linked) and strength.default_value * max(colour.default_value[:3]) >= 1
        )

    def shaders(material: bpy.types.Material | None) -> list[bpy.types.Node]:
        links = material.node_tree.links if material else ()
        return [link.from_node for link in links if link.to_node.type == "OUTPUT_MATERIAL"]

    return bool(obj.material_slots) and all(any(map(emits, shaders(slot.material))) for slot in obj.material_slots)


def shown_objects() -> set[bpy.types.Object]:
    """Those seen in the viewport, unless their own render switch is off. A viewport's local view hides nothing."""
    with bpy.context.temp_override(area=None, region=None):
        return {obj for obj in bpy.context.scene.objects if not obj.hide_render and obj.visible_get()}


def named(names: Iterable[str]) -> set[bpy.types.Object]:
    """The objects of these names with their children, and those in collections of these names."""
    wanted = set(names)
    found = {obj for group in bpy.data.collections if group.name in wanted for obj in group.all_objects}
    for obj in bpy.context.scene.objects:
        if obj.name in wanted:
            found.update((obj, *obj.children_recursive))
    return found


def require_names(names: Iterable[str]) -> None:
    scene = bpy.context.scene
    known = {block.name for block in (*scene.objects, *scene.collection.children_recursive)}
    for name in names:
        if name not in known:
            raise BadInput(f"The scene has no object or collection named {name!r}.{suggestion(name, known)}")


@contextmanager
def stand_ins(objects: Iterable[bpy.types.Object]) -> Iterator[dict[bpy.types.Object, bpy.types.Object]]:
    """Blender doesn't evaluate hidden objects, so visible copies stand in for them while this is open."""
    copies: dict[bpy.types.Object, bpy.types.Object] = {}
    try:
        for obj in objects:
            copy = copies[obj] = obj.copy()
            copy.driver_remove("hide_viewport")
            copy.hide_viewport = False
            for tag in (tags.OWNER, tags.KIND):
                copy.pop(tag, None)
            bpy.context.scene.collection.objects.link(copy)
        yield copies
    finally:
        if copies:
            bpy.data.batch_remove(copies.values())


def hidden_helpers() -> set[bpy.types.Object]:
    """Boolean cutters and bone shapes, which are hidden because they are not really there."""
    found: set[bpy.types.Object] = set()
    for obj in bpy.context.scene.objects:
        for cut in (modifier for modifier in obj.modifiers if modifier.type == "BOOLEAN"):
            found.update([cut.object] if cut.operand_type == "OBJECT" else getattr(cut.collection, "all_objects", ()))
        found.update(bone.custom_shape for bone in (obj.pose.bones if obj.pose else ()))
    return found - shown_objects()


@contextmanager
def obstacles(
    skip: Collection[bpy.types.Object] = (), include: Collection[bpy.types.Object] = (), hidden_too: bool = False
) -> Iterator[list[Obstacle]]:
    """What is shown or included, and on request what else is hidden."""
    shown = shown_objects()
    found = [
        obj
        for obj in sorted(filter(is_solid, bpy.context.scene.objects), key=lambda obj: obj.name)
        if obj not in skip and obj.get(tags.PART) not in ("hull", "lod")
        if obj in shown or (tags.OWNER not in obj and (hidden_too or obj in include))
    ]
    with stand_ins(obj for obj in found if obj not in shown) as copies:
        changing, evaluated = time_dependent(), {obj: copies.get(obj, obj) for obj in found}
        yield [
            Obstacle(obj, seen, seen != obj and obj not in include, seen in changing, changing.get(seen, False))
            for obj, seen in evaluated.items()
        ]
