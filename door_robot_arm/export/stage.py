"""A scratch scene that holds one file's objects, already in the engine's axes and units.

Blender's exporters then have nothing to convert, so no node gets a scale of 100 or a quarter turn.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..kinematics.frames import Array
from ..rig.motion import edit_bones
from ..scene import tags
from ..scene.arrays import write
from ..scene.meshes import add_weights
from ..surfaces.workshop import Workshop, workshop
from .asset import Asset, Clip, Shape

ARMATURE = "Armature"  # under any other name, Unreal makes it a bone


@contextmanager
def staged(name: str, space: Array) -> Iterator["Stage"]:
    """Never open across a yield of progress: while it is, the user's blocks may have lent their names."""
    lenders: list[tuple[bpy.types.ID, str]] = []
    try:
        with workshop() as shop:
            stage = Stage(shop, space, lenders)
            stage.name(shop.scene, name)
            yield stage
    finally:
        for block, own_name in lenders:
            block.name = own_name


class Stage:
    def __init__(self, shop: Workshop, space: Array, lenders: list[tuple[bpy.types.ID, str]]) -> None:
        """`space` takes an asset's space to the file's."""
        self.space = space
        self.shop = shop
        self.scene = shop.scene
        self._lenders = lenders
        self._made: dict[object, bpy.types.ID] = {}

    def once(self, key: object, make: Callable[[], bpy.types.ID]) -> Any:
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def own(self, block: Any, name: str) -> Any:
        self.name(self.shop.own(block), name)
        return block

    def name(self, block: bpy.types.ID, name: str) -> None:
        """Exactly that name: a `.001` would part hulls from their mesh, or add a root bone."""
        holder = getattr(bpy.data, _COLLECTIONS[block.id_type]).get((name, None))
        if holder and holder not in self.shop.blocks:
            self._lenders.append((holder, name))
        block.rename(name, mode="ALWAYS")

    def add(self, name: str, data: bpy.types.ID | None = None) -> bpy.types.Object:
        obj = self.own(bpy.data.objects.new(name, data), name)
        self.scene.collection.objects.link(obj)
        return obj

    def add_mesh(
        self, name: str, shape: Shape, materials: Sequence[bpy.types.Material], role: str | None = None
    ) -> bpy.types.Object:
        """Shapes that are alike, such as those of a hoist's booms, share one mesh."""

        def make() -> bpy.types.Mesh:
            mesh = self.own(shape.surface.moved(self.space @ shape.matrix).to_mesh(name), name)
            for material in materials:
                mesh.materials.append(material)
            return mesh

        obj = self.add(name, self.once((shape.surface, *shape.matrix.round(6).flat), make))
        if role:
            obj[tags.PART] = role
        return obj

    def add_skeleton(self, asset: Asset) -> bpy.types.Object:
        """A bone for each joint, bound at rest and standing at the first frame, with a track for each clip."""
        self.scene.render.fps = round(asset.fps)
        self.scene.render.fps_base = round(asset.fps) / asset.fps
        self.scene.frame_start = self.scene.frame_current = 0
        armature = self.add(ARMATURE, self.own(bpy.data.armatures.new(ARMATURE), ARMATURE))
        self._add_bones(armature, asset)
        tracks = {joint.name: self._converted(joint.track) for joint in asset.joints}
        curves: dict[tuple[str, int], Array] = {}
        for joint in asset.joints:
            posed = armature.pose.bones[joint.name]
            rest, track = np.array(posed.bone.matrix_local), tracks[joint.name]
            if joint.parent:
                rest = np.linalg.inv(posed.parent.bone.matrix_local) @ rest
                track = np.linalg.inv(tracks[joint.parent]) @ track
            basis = np.linalg.inv(rest) @ track
            for channel, values in (("location", basis[:, :3, 3]), ("rotation_quaternion", _quaternions(basis))):
                setattr(posed, channel, values[0])
                if np.ptp(values, axis=0).max() > _NOISE * (np.abs(self.space).max() if channel == "location" else 1):
                    curves |= {(posed.path_from_id(channel), index): each for index, each in enumerate(values.T)}
        for piece in asset.pieces:
            if piece.name == piece.joint:
                armature.pose.bones[piece.name][tags.PART] = piece.role
        for clip in reversed(asset.clips):  # the cycle on top, so that it sets the pose
            self._add_clip(armature, clip, curves)
        return armature

    def _converted(self, matrices: Array) -> Array:
        return self.space @ matrices @ np.linalg.inv(self.space)

    def _add_bones(self, armature: bpy.types.Object, asset: Asset) -> None:
        rests = self._converted(np.array([joint.rest for joint in asset.joints]))
        length = max(np.abs(rests[:, :3, 3]).max() / 4, 1e-3)  # a short bone far out has no precise direction
        with edit_bones(armature) as bones:
            for joint, rest in zip(asset.joints, rests, strict=True):
                bone = bones.new(joint.name)
                bone.tail = (0, length, 0)
                bone.matrix = Matrix(rest.tolist())
                bone.parent = bones[joint.parent] if joint.parent else None

    def _add_clip(self, armature: bpy.types.Object, clip: Clip, curves: dict[tuple[str, int], Array]) -> None:
        action = self.own(bpy.data.actions.new(clip.name), clip.name)
        slot = action.slots.new("OBJECT", ARMATURE)
        channels = action.layers.new("Layer").strips.new(type="KEYFRAME").channelbags.new(slot)
        frames = np.arange(len(clip.samples))
        for (path, index), values in curves.items():
            keys = channels.fcurves.new(path, index=index).keyframe_points
            keys.add(len(frames))
            write(keys, "co", np.column_stack([frames, values[clip.samples]]))
            write(keys, "interpolation", np.full(len(frames), _LINEAR))
        track = armature.animation_data_create().nla_tracks.new()
        track.name = track.strips.new(clip.name, 0, action).name = clip.name


def skin(obj: bpy.types.Object, armature: bpy.types.Object, weights: dict[str, Array]) -> None:
    modifier = obj.modifiers.new(ARMATURE, "ARMATURE")
    obj.parent = modifier.object = armature
    modifier.show_viewport = False  # or the skin is deformed at every frame that the exporter samples
    add_weights(obj, tuple(weights), np.column_stack([*weights.values()]))


_NOISE = 2e-6
_LINEAR = 1  # a keyframe's interpolation
_COLLECTIONS = {
    "SCENE": "scenes",
    "OBJECT": "objects",
    "MESH": "meshes",
    "ARMATURE": "armatures",
    "ACTION": "actions",
    "MATERIAL": "materials",
    "IMAGE": "images",
    "NODETREE": "node_groups",
}


def _quaternions(matrices: Array) -> Array:
    """Each on the side of the one before, so that nothing spins the long way round between frames."""
    found = np.array([Matrix(matrix).to_quaternion() for matrix in matrices[:, :3, :3].tolist()])
    flips = np.where((found[1:] * found[:-1]).sum(axis=1) < 0, -1, 1)
    found[1:] *= np.cumprod(flips)[:, None]
    return found
