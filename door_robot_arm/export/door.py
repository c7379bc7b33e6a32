"""The user's door as surfaces: what moves with it, by what carries it."""

from collections.abc import Iterator
from dataclasses import replace

import bpy
import numpy as np

from ..scene import tags
from ..scene.carriers import Carrier, armature_of
from ..scene.visibility import is_solid, shown_objects, stand_ins
from .surface import Surface, joined, weights_of


def door_surfaces(door: Carrier) -> dict[Carrier, Surface]:
    """As they stand now, in world space, with modifiers and instances. A handle has a carrier of its own."""
    shown = shown_objects()
    members = {
        obj
        for obj in shown | {door.obj}
        if is_solid(obj) and tags.OWNER not in obj
        if door in Carrier(obj).lineage() or armature_of(obj) == door.obj
    }
    found: dict[Carrier, list[Surface]] = {}
    with stand_ins(members - shown) as copies:
        originals = {copies.get(obj, obj): obj for obj in members}
        for entry in bpy.context.evaluated_depsgraph_get().object_instances:
            obj = originals.get((entry.parent if entry.is_instance else entry.object).original)
            for carrier, surface in _pieces(entry, obj) if obj else ():
                if obj == door.obj or door in carrier.lineage():
                    found.setdefault(carrier, []).append(surface)
    return {carrier: joined(found[carrier]) for carrier in sorted(found, key=lambda carrier: carrier.name)}


def _pieces(entry: bpy.types.DepsgraphObjectInstance, obj: bpy.types.Object) -> Iterator[tuple[Carrier, Surface]]:
    """Each face goes with the bone that pulls it most, or with the object if none does."""
    mesh, matrix = entry.object.data, np.array(entry.matrix_world)
    if entry.object.type != "MESH" or not mesh.polygons or not abs(np.linalg.det(matrix)) > 0:
        return
    rendered = next((layer.name for layer in mesh.uv_layers if layer.active_render), "")
    materials = tuple(slot.material and slot.material.original for slot in entry.object.material_slots)
    surface = replace(Surface.read(mesh, {"UVMap": rendered}), materials=materials or (None,)).moved(matrix)
    armature = None if entry.is_instance else armature_of(obj)
    weights = weights_of(mesh, obj, armature) if armature else {}
    carriers = [Carrier(obj), *(Carrier(armature, bone) for bone in weights)]
    pulls = np.array([np.full(len(surface.points), 1e-6), *weights.values()])[:, surface.corners]
    strongest = np.add.reduceat(pulls, surface.starts, axis=1).argmax(axis=0)
    sound = np.logical_and.reduceat(np.isfinite(surface.points[surface.corners]).all(axis=1), surface.starts)
    for index in np.unique(strongest[sound]):
        yield carriers[index], surface.only(sound & (strongest == index))
