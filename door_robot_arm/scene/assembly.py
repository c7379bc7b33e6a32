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
from mathutils import Matrix, Vector

from ..kinematics.frames import Frame
from ..parts.model import Model, Part
from ..rig.drivers import Holder
from ..rig.motion import add_bones, with_ancestors
from . import tags
from .mechanism import Mechanism, mechanisms
from .meshes import add_weights, hull_block, mesh_block
from .removal import remove

SKELETON = "skeleton"  # the armature's key
HIDDEN = "hulls_and_lods"  # the key of the collection that holds them


@contextmanager
def assemble(
    model: Model, name: str, kind: str, record: Mapping[str, Any], scene: bpy.types.Scene, on_bones: bool = False
) -> Iterator["Assembly"]:
    """Yields the new objects for rigging, and removes them if that fails. `record` holds `size` and `look`.

    Rigid parts hang from each other, or from the bones of one armature if `on_bones`.
    """
    assembly = Assembly(model, free_name(name), kind, record, scene)
    try:
        assembly.add_parts(on_bones)
        yield assembly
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
    """`objects` has the parts and frames by key, and `holders` each frame with every object and bone that it moves."""

    def __init__(self, model: Model, name: str, kind: str, record: Mapping[str, Any], scene: bpy.types.Scene) -> None:
        self._model = model
        self._size = record["size"]
        self._design = _design_key(model, record["look"])
        self._shared = {mesh.get(tags.DESIGN): mesh for mesh in bpy.data.meshes if not mesh.library}
        root = bpy.data.objects.new(name, None)
        root.empty_display_type, root.empty_display_size = "ARROWS", self._size
        root[tags.KIND], root[tags.FORMAT], root[tags.DESIGN] = kind, tags.FORMAT_VERSION, self._design
        root[tags.RECORD] = json.dumps({**record, "keys": [part.key for part in model.parts]})
        root[tags.OWNER], root[tags.KEY] = root, "root"
        self.mechanism = Mechanism(root)
        self.objects: dict[str, bpy.types.Object] = {}
        self.holders: list[tuple[Frame, Holder]] = []
        self._collection = self._add_collection("root", scene.collection)
        self._collection.objects.link(root)
        self._hidden = self._add_collection(HIDDEN, self._collection)
        self._hidden.hide_viewport = self._hidden.hide_render = True

    def _add_collection(self, key: str, parent: bpy.types.Collection) -> bpy.types.Collection:
        group = bpy.data.collections.new(name_for(self.mechanism.name, key))
        group[tags.OWNER], group[tags.KEY] = self.mechanism.root, key
        parent.children.link(group)
        return group

    def add_parts(self, on_bones: bool) -> None:
        frames, parts = self._model.frames, self._model.parts
        skinned = [bone for part in parts if part.skin for bone in part.skin.bones]
        if bones := with_ancestors(frames, [frame.key for frame in frames] if on_bones else skinned):
            self._add_skeleton(bones)
        for part in parts:
            self._add_part(part)
        if on_bones:
            for part in parts:
                if part.frame:
                    self._hang_from_bone(self.objects[part.key], part.frame)
            return
        origins = {None: Vector()} | {frame.key: Vector(frame.origin) for frame in frames}
        for frame in with_ancestors(frames, [part.frame for part in parts]):
            obj = self.objects[frame.key] = self.objects.get(frame.key) or add_object(self.mechanism, frame.key)
            obj.parent = self.objects[frame.parent] if frame.parent else self.mechanism.root
            obj.location = origins[frame.key] - origins[frame.parent]
            self.holders.append((frame, obj))
        for part in parts:
            if part.frame not in (None, part.key):
                self.objects[part.key].parent = self.objects[str(part.frame)]

    def _add_skeleton(self, frames: list[Frame]) -> None:
        data = bpy.data.armatures.new(name_for(self.mechanism.name, SKELETON))
        data[tags.OURS] = True
        data.display_type = "WIRE"
        skeleton = self.objects[SKELETON] = add_object(self.mechanism, SKELETON, data)
        add_bones(skeleton, frames, 0.05 * self._size)
        self.holders += [(frame, skeleton.pose.bones[frame.key]) for frame in frames]

    def _hang_from_bone(self, obj: bpy.types.Object, bone: str) -> None:
        obj.parent, obj.parent_type, obj.parent_bone = self.objects[SKELETON], "BONE", bone
        obj.matrix_parent_inverse = Matrix.Translation((0, -obj.parent.data.bones[bone].length, 0))  # tail to head

    def _add_part(self, part: Part) -> None:
        def shaped(role: str, level: int, make: Callable[[str], bpy.types.Mesh]) -> bpy.types.Object:
            name = name_for(self.mechanism.name, part.key, role, level)
            signature = f"{self._design}/{part.key}/{role}/{level}"
            block = self._shared.get(signature) or make(name)
            if part.role != "fixture":  # each follows its own door
                block[tags.DESIGN] = signature
            obj = bpy.data.objects.new(name, block)
            obj[tags.OWNER], obj[tags.KEY], obj[tags.PART] = self.mechanism.root, part.key, role
            if part.version:
                obj[tags.ONLY_IN] = part.version
            if role == part.role:
                obj.parent = self.objects[SKELETON] if part.skin else self.mechanism.root
                obj[tags.NEIGHBOURS] = " ".join(part.neighbours)
                self._collection.objects.link(obj)
                self.objects[part.key] = obj
            else:
                obj.parent, obj.hide_render, obj[tags.LEVEL] = self.objects[part.key], True, level
                self._hidden.objects.link(obj)
            return obj

        for level, mesh in enumerate(part.meshes):
            obj = shaped("lod" if level else part.role, level, partial(mesh_block, mesh=mesh, bends=bool(part.skin)))
            if part.skin:
                obj.modifiers.new("Armature", "ARMATURE").object = self.objects[SKELETON]
                if not obj.vertex_groups:
                    add_weights(obj, part.skin.bones, part.skin.weights[level])
        for number, hull in enumerate(part.hulls):
            shaped("hull", number, partial(hull_block, hull=hull)).display_type = "WIRE"
