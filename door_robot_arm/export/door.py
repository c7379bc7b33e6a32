"""The user's door as surfaces: what moves with it, by what carries it."""

from collections.abc import Iterator
from dataclasses import replace

import bpy
import numpy as np

from ..scene import tags
from ..scene.timeline import Carrier
from ..scene.visibility import is_solid, shown_objects
from .surface import Surface, armature_of, joined, weights_of


def door_surfaces(door: Carrier) -> dict[Carrier, Surface]:
    """As they stand now, in world space, with modifiers and instances. A handle has a carrier of its own."""

    def moves_with_door(carrier: Carrier) -> bool:
        return door in carrier.lineage()

    members = {
        obj
        for obj in shown_objects() | {door.obj}
        if is_solid(obj) and tags.OWNER not in obj
        if moves_with_door(Carrier(obj)) or armature_of(obj) == door.obj
    }
    found: dict[Carrier, list[Surface]] = {}
    for entry in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = (entry.parent if entry.is_instance else entry.object).original
        if obj not in members or entry.object.type != "MESH" or not entry.object.data.polygons:
            continue
        mesh, matrix = entry.object.data, np.array(entry.matrix_world)
        if not np.isfinite(matrix).all() or np.linalg.matrix_rank(matrix[:3, :3]) < 3:
            continue
        rendered = next((layer.name for layer in mesh.uv_layers if layer.active_render), "")
        materials = tuple(slot.material and slot.material.original for slot in entry.object.material_slots)
        surface = replace(Surface.read(mesh, {"UVMap": rendered}), materials=materials or (None,)).moved(matrix)
        armature = None if entry.is_instance else armature_of(obj)
        weights = weights_of(mesh, obj, armature) if armature else {}
        for carrier, piece in _by_bone(replace(surface, weights=weights), obj, armature):
            if moves_with_door(carrier) or obj == door.obj:
                found.setdefault(carrier, []).append(piece)
    return {carrier: joined(found[carrier]) for carrier in sorted(found, key=lambda carrier: carrier.name)}


def _by_bone(
    surface: Surface, obj: bpy.types.Object, armature: bpy.types.Object | None
) -> Iterator[tuple[Carrier, Surface]]:
    """Each face goes with the bone that pulls it most, or with the object if none does."""
    carriers = [Carrier(obj), *(Carrier(armature, bone) for bone in surface.weights)]
    pulls = np.array([np.full(len(surface.points), 1e-6), *surface.weights.values()])
    strongest = np.add.reduceat(pulls[:, surface.corners], np.cumsum(surface.sizes) - surface.sizes, axis=1).argmax(0)
    for index in np.unique(strongest):
        yield carriers[index], surface.only(strongest == index)
