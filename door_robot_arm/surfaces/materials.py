"""Gives a mechanism its four materials, and keeps them in step with its look."""

import json
from dataclasses import asdict
from pathlib import Path

import bpy
import numpy as np

from ..design import Look
from ..kinematics.frames import Array
from ..mesh.data import Finish
from ..scene import tags
from ..scene.arrays import read, write
from ..scene.mechanism import Mechanism, mechanisms
from ..scene.removal import purge
from . import shader
from .finishes import MATERIALS, recipes
from .sets import chosen_sets

ROLE = "dra_material"  # a key of MATERIALS
SETS = "dra_sets"  # JSON: each finish's texture set, as its name and files
_SLOT_OF_FINISH = np.array(
    [next(slot for slot, held in enumerate(MATERIALS.values()) if finish in held) for finish in Finish], np.int32
)


def _meshes(mechanism: Mechanism) -> set[bpy.types.Mesh]:
    return {obj.data for obj in mechanism.objects() if obj.type == "MESH" and obj.get(tags.PART) != "hull"}


def face_finishes(mesh: bpy.types.Mesh) -> Array:
    stored = mesh.attributes.get(tags.FINISH)
    return read(stored.data, "value", np.int32) if stored else np.zeros(len(mesh.polygons), np.int32)


def materials_of(mechanism: Mechanism) -> list[bpy.types.Material]:
    """Our materials on its meshes; any that the user put there are left out."""
    used = {material for mesh in _meshes(mechanism) for material in mesh.materials if material and ROLE in material}
    return sorted(used, key=lambda material: material.name)


def masks_of(mechanism: Mechanism) -> bpy.types.Image | None:
    return next(filter(None, map(shader.mask_image, materials_of(mechanism))), None)


def sets_in_use(mechanism: Mechanism) -> dict[str, str]:
    """The names of the texture sets, by finish. Empty when only generated maps are in use."""
    stored = (json.loads(material[SETS]) for material in materials_of(mechanism))
    return {finish: files[0] for sets in stored for finish, files in sets.items()}


def describe(mechanism: Mechanism) -> str:
    """One line on its textures, for the panel and reports."""
    names = sorted(set(sets_in_use(mechanism).values()))
    return f"Texture sets: {', '.join(names)}" if names else "Generated maps only: no texture sets are in use"


def look_of(mechanism: Mechanism) -> Look:
    """Its stored look, with the wear that its slider has now."""
    stored = mechanism.record["look"]
    colours = {name: tuple(stored[name]) for name in ("paint", "accent") if name in stored}
    wear = min(max(mechanism.root.get(shader.WEAR, stored.get("wear", Look.wear)), 0.0), 1.0)
    return Look(**stored | colours | {"wear": wear})


def _add_slots(mesh: bpy.types.Mesh, materials: list[bpy.types.Material]) -> None:
    used, indices = np.unique(_SLOT_OF_FINISH[face_finishes(mesh)], return_inverse=True)
    for slot in used:
        mesh.materials.append(materials[slot])
    write(mesh.polygons, "material_index", indices)
    mesh.update()


def dress(mechanism: Mechanism, look: Look) -> None:
    """Mechanisms that share its materials take the same colours and sets, and keep their own wear.

    Bakes stay. A material's nodes are remade only when its sets change, so the user's edits stay too.
    """
    design = mechanism.root.get(tags.DESIGN)
    twins = [
        other
        for other in mechanisms(bpy.data.objects)
        if other == mechanism or (design and other.root.get(tags.DESIGN) == design and not other.library)
    ]
    known = {material[ROLE]: material for other in (*twins, mechanism) for material in materials_of(other)}
    stored = mechanism.record["look"]
    # The images are packed, so a file that has left its textures folder behind keeps them.
    left_behind = (
        len(known) > 0
        and (stored.get("textures"), stored.get("sets")) == (look.textures, look.sets)
        and not Path(look.textures).is_dir()
    )
    sets = {} if left_behind else chosen_sets(look)
    for texture_set in sets.values():
        texture_set.require_readable()

    by_finish, dressed = recipes(look), []
    for role, finishes in MATERIALS.items():
        material = known.get(role) or bpy.data.materials.new(f"DRA {role}")
        used = {finish: sets[finish] for finish in finishes if finish in sets}
        stamp = json.dumps({key.name: [found.name, *map(str, found.maps.values())] for key, found in used.items()})
        if SETS not in material or (material[SETS] != stamp and not left_behind):
            masks = shader.mask_image(material)
            shader.build(material, finishes, by_finish, used)
            material[ROLE], material[SETS], material[tags.OURS] = role, stamp, True
            if masks:
                shader.use_masks(material, masks)
        shader.recolour(material, finishes[0], by_finish[finishes[0]])
        dressed.append(material)
    for mesh in _meshes(mechanism):
        if not mesh.materials:
            _add_slots(mesh, dressed)
    purge()

    mechanism.set_control(shader.WEAR, float(look.wear))
    mechanism.root.id_properties_ui(shader.WEAR).update(
        min=0.0, max=1.0, default=Look.wear, subtype="FACTOR", description="Grime, scratches and worn edges"
    )
    for other in twins:
        other.remember(look=asdict(look) | {"wear": other.root.get(shader.WEAR, look.wear)})
