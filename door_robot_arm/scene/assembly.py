"""Makes a mechanism's objects from its model, at rest, and names them."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ..kinematics.frames import Frame
from ..parts.model import Model, Part
from ..rig.drivers import Holder
from ..rig.motion import add_bones, with_ancestors
from . import tags
from .carriers import Carrier, hang
from .mechanism import Mechanism, mechanisms
from .meshes import add_weights, hull_block, mesh_block
from .removal import remove

SKELETON = "skeleton"  # the armature's key
HIDDEN = "hulls_and_lods"  # the key of the collection that holds them


@contextmanager
def assemble(
    model: Model, name: str, kind: str, record: Mapping[str, Any], scene: bpy.types.Scene
) -> Iterator["Assembly"]:
    """Yields a new root to add the model to and rig, and removes it all if that fails.

    `record` holds `size` and `look`.
    """
    assembly = Assembly(model, free_name(name), kind, record, scene)
    try:
        yield assembly
        assembly.mechanism.allow_overrides()
    except BaseException:
        remove(assembly.mechanism)
        raise


def free_name(name: str) -> str:
    """A name that begins no other object's, so that no part gets a `.001` and loses its hulls."""
    taken = [block.name.removeprefix("UCX_") for block in (*bpy.data.objects, *bpy.data.collections)]
    candidates = (name if number == 1 else f"{name}{number}" for number in count(1))
    return next(new for new in candidates if not any(old == new or old.startswith(f"{new}_") for old in taken))


def name_for(root_name: str, key: str, role: str | None = None, level: int = 0) -> str:
    name = root_name if key == "root" else f"{root_name}_{key}"
    return f"UCX_{name}_{level:02}" if role == "hull" else f"{name}_LOD{level}" if role == "lod" else name


def rename(mechanism: Mechanism, name: str) -> None:
    for block in (*mechanism.objects(), *mechanism.collections()):
        block.name = name_for(name, block[tags.KEY], block.get(tags.PART), block.get(tags.LEVEL, 0))
        if getattr(block, "data", None) and block.data.users == 1:
            block.data.name = block.name


def add_object(mechanism: Mechanism, key: str, data: bpy.types.ID | None = None) -> bpy.types.Object:
    """One more object under the root, such as an empty of the rig."""
    obj = bpy.data.objects.new(name_for(mechanism.name, key), data)
    obj[tags.OWNER], obj[tags.KEY] = mechanism.root, key
    obj.parent = mechanism.root
    obj.empty_display_size = mechanism.root.empty_display_size / 10
    mechanism.root.users_collection[0].objects.link(obj)
    return obj


def add_armature(mechanism: Mechanism, key: str) -> bpy.types.Object:
    data = bpy.data.armatures.new(name_for(mechanism.name, key))
    data[tags.OURS] = True
    data.display_type = "WIRE"
    return add_object(mechanism, key, data)


def _design_key(model: Model, look: object) -> str:
    """That of a mechanism in the file with the same shapes and look, or else a new one."""
    digest = hashlib.sha256()
    for part in model.parts:
        if part.role != "fixture":
            digest.update(part.meshes[0].points.astype(np.float32).tobytes())
    shapes = digest.hexdigest()[:10]
    looks = {other.root[tags.DESIGN]: other.record["look"] for other in mechanisms(bpy.data.objects)}
    look = json.loads(json.dumps(look))
    return next(key for number in count() if looks.get(key := f"{shapes}{number}", look) == look)


class Assembly:
    """A mechanism in the making. Parts of one key and one design share their meshes, here and with other mechanisms."""

    def __init__(self, model: Model, name: str, kind: str, record: Mapping[str, Any], scene: bpy.types.Scene) -> None:
        self._size = record["size"]
        self._design = _design_key(model, record["look"])
        self._shared = {mesh.get(tags.DESIGN): mesh for mesh in bpy.data.meshes if not mesh.library}
        root = bpy.data.objects.new(name, None)
        root.empty_display_type, root.empty_display_size = "ARROWS", self._size
        root[tags.KIND], root[tags.FORMAT], root[tags.DESIGN] = kind, tags.FORMAT_VERSION, self._design
        root[tags.RECORD] = json.dumps({**record, "keys": []})
        root[tags.OWNER], root[tags.KEY] = root, "root"
        self.mechanism = Mechanism(root)
        self._collection = self._add_collection("root", scene.collection)
        self._collection.objects.link(root)
        self._hidden = self._add_collection(HIDDEN, self._collection)
        self._hidden.hide_viewport = self._hidden.hide_render = True

    def _add_collection(self, key: str, parent: bpy.types.Collection) -> bpy.types.Collection:
        group = bpy.data.collections.new(name_for(self.mechanism.name, key))
        group[tags.OWNER], group[tags.KEY] = self.mechanism.root, key
        parent.children.link(group)
        return group

    def add(self, model: Model, base: bpy.types.Object | None = None) -> list[tuple[Frame, Holder]]:
        """Makes the model's objects, and returns each frame with every object and bone that it moves.

        They stand under the root, or else under `base`, whose key then begins theirs. Rigid parts hang from each
        other, or from bones if the base is an armature.
        """
        prefix = f"{base[tags.KEY]}_" if base else ""
        base = base or self.mechanism.root
        frames, parts = model.frames, model.parts
        on_bones = base.type == "ARMATURE"
        skinned = [bone for part in parts if part.skin for bone in part.skin.bones]
        skeleton, holders = base, []
        if bones := with_ancestors(frames, [frame.key for frame in frames] if on_bones else skinned):
            skeleton = base if on_bones else add_armature(self.mechanism, SKELETON)
            add_bones(skeleton, bones, 0.05 * self._size)
            holders += [(frame, skeleton.pose.bones[frame.key]) for frame in bones]
        objects = {part.key: self._add_part(part, prefix, skeleton if part.skin else base) for part in parts}
        self.mechanism.remember(keys=self.mechanism.record["keys"] + [obj[tags.KEY] for obj in objects.values()])
        if on_bones:
            for part in parts:
                if part.frame:
                    hang(objects[part.key], Carrier(base, part.frame))
            return holders
        origins = {None: Vector()} | {frame.key: Vector(frame.origin) for frame in frames}
        for frame in with_ancestors(frames, [part.frame for part in parts]):
            obj = objects[frame.key] = objects.get(frame.key) or add_object(self.mechanism, prefix + frame.key)
            obj.parent = objects[frame.parent] if frame.parent else base
            obj.location = origins[frame.key] - origins[frame.parent]
            holders.append((frame, obj))
        for part in parts:
            if part.frame not in (None, part.key):
                objects[part.key].parent = objects[str(part.frame)]
        return holders

    def _add_part(self, part: Part, prefix: str, parent: bpy.types.Object) -> bpy.types.Object:
        key = prefix + part.key

        def shaped(role: str, level: int, make: Callable[[str], bpy.types.Mesh]) -> bpy.types.Object:
            name = name_for(self.mechanism.name, key, role, level)
            signature = f"{self._design}/{part.key}/{role}/{level}"
            block = self._shared.get(signature) or make(name)
            if part.role != "fixture":  # each follows its own door
                block[tags.DESIGN], self._shared[signature] = signature, block
            obj = bpy.data.objects.new(name, block)
            obj[tags.OWNER], obj[tags.KEY], obj[tags.PART] = self.mechanism.root, key, role
            if part.version:
                obj[tags.ONLY_IN] = part.version
            return obj

        levels = [
            shaped("lod" if level else part.role, level, partial(mesh_block, mesh=mesh, bends=bool(part.skin)))
            for level, mesh in enumerate(part.meshes)
        ]
        hulls = [shaped("hull", number, partial(hull_block, hull=hull)) for number, hull in enumerate(part.hulls)]
        full = levels[0]
        full.parent = parent
        # A neighbour that begins with a slash stands outside the base.
        neighbours = (other[1:] if other.startswith("/") else prefix + other for other in part.neighbours)
        full[tags.NEIGHBOURS] = " ".join(neighbours)
        self._collection.objects.link(full)
        for level, obj in (*enumerate(levels[1:], 1), *enumerate(hulls)):
            obj.parent, obj.hide_render, obj[tags.LEVEL] = full, True, level
            self._hidden.objects.link(obj)
        for obj in hulls:
            obj.display_type = "WIRE"
        if part.skin:
            for obj, weights in zip(levels, part.skin.weights, strict=True):
                obj.modifiers.new("Armature", "ARMATURE").object = parent
                if not obj.vertex_groups:
                    add_weights(obj, part.skin.bones, weights)
        return full
