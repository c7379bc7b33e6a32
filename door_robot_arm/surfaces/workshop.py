"""A scene of our own to bake and render in, so that the user's settings, selection and pose are never touched."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import bpy

from ..errors import BadInput


class Workshop:
    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene = scene
        self.blocks: list[bpy.types.ID] = [scene]

    def own[T: bpy.types.ID](self, block: T) -> T:
        """The block is removed with the workshop."""
        self.blocks.append(block)
        return block

    def add(self, data: bpy.types.ID) -> bpy.types.Object:
        obj = self.own(bpy.data.objects.new("DRA Workshop", data))
        self.scene.collection.objects.link(obj)
        return obj

    def current(self, **members: object) -> AbstractContextManager[object]:
        return bpy.context.temp_override(scene=self.scene, view_layer=self.scene.view_layers[0], **members)

    def evaluated(self, frame: int) -> bpy.types.Depsgraph:
        """Its own evaluation, which writes nothing back to the objects that it shares with the user's scene."""
        self.scene.frame_set(frame)
        return self.scene.view_layers[0].depsgraph


@contextmanager
def workshop(samples: int = 1) -> Iterator[Workshop]:
    """An empty scene set up for Cycles, on the GPU if the preferences name one."""
    addon = bpy.context.preferences.addons.get("cycles")
    if not addon:
        raise BadInput("Bakes and renders need Cycles. Turn it on in Preferences > Add-ons.")
    shop = Workshop(bpy.data.scenes.new("DRA Workshop"))
    try:
        shop.scene.render.engine = "CYCLES"
        cycles = shop.scene.cycles
        cycles.device = "GPU" if addon.preferences.has_active_device() else "CPU"
        cycles.samples, cycles.use_adaptive_sampling, cycles.use_denoising = samples, False, False
        yield shop
    finally:
        bpy.data.batch_remove(shop.blocks)
