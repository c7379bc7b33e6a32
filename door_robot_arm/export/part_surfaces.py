"""The meshes of our own parts as surfaces."""

from dataclasses import replace

import bpy

from ..scene import tags
from ..scene.carriers import Carrier, armature_of
from ..scene.visibility import stand_ins
from .asset import UV_CHANNELS
from .skeleton import joint_name
from .surface import Surface, weights_of

_UV_SOURCES = dict(zip(UV_CHANNELS, (tags.MASK_UV, tags.MASK_UV, tags.TILING_UV), strict=True))


class PartSurfaces:
    """Reads a mesh once, however many parts, booms and arms share it."""

    def __init__(self) -> None:
        self._known: dict[bpy.types.ID, Surface] = {}

    def of(self, obj: bpy.types.Object) -> Surface:
        """At rest, with any modifiers that the user has added."""
        modified = any(modifier.type != "ARMATURE" and modifier.show_viewport for modifier in obj.modifiers)
        source = obj if modified else obj.data
        if source not in self._known:
            self._known[source] = _read_modified(obj) if modified else _read(obj, obj.data)
        return self._known[source]


def _read(obj: bpy.types.Object, mesh: bpy.types.Mesh) -> Surface:
    surface = Surface.read(mesh, {} if obj[tags.PART] == "hull" else _UV_SOURCES)
    armature = armature_of(obj)
    weights = weights_of(mesh, obj, armature) if armature else {}
    return replace(surface, weights={joint_name(Carrier(armature, bone)): row for bone, row in weights.items()})


def _read_modified(obj: bpy.types.Object) -> Surface:
    with stand_ins([obj]) as copies:
        for modifier in copies[obj].modifiers:
            modifier.show_viewport &= modifier.type != "ARMATURE"
        return _read(obj, copies[obj].evaluated_get(bpy.context.evaluated_depsgraph_get()).data)
