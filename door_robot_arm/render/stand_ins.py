"""Still copies of a mechanism's parts, upright and at size 1, that share its meshes, materials and bakes."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import bpy
import numpy as np
from mathutils import Matrix

from ..kinematics.frames import Array, transform
from ..scene import tags
from ..scene.arrays import points_of
from ..scene.mechanism import Mechanism
from ..surfaces import shader
from ..surfaces.materials import look_of
from ..surfaces.workshop import Workshop, workshop


def world_points(obj: bpy.types.Object) -> Array:
    return transform(np.array(obj.matrix_world), points_of(obj.data))


@contextmanager
def _controls_set(mechanism: Mechanism, controls: Mapping[str, float]) -> Iterator[None]:
    before = {name: mechanism.root[name] for name in controls if name in mechanism.root}
    try:
        for name in before:
            mechanism.set_control(name, controls[name])
        yield
    finally:
        for name, value in before.items():
            mechanism.set_control(name, value)


def stand_ins(shop: Workshop, mechanism: Mechanism, controls: Mapping[str, float]) -> list[bpy.types.Object]:
    """Posed by those of the controls that its root has. Each copy has its part's role."""
    copies = []
    slider = shop.own(bpy.data.objects.new("DRA Workshop", None))  # the materials read the wear from a part's owner
    slider[shader.WEAR] = look_of(mechanism).wear
    with _controls_set(mechanism, controls), workshop() as posing:
        for obj in mechanism.objects():
            posing.scene.collection.objects.link(obj)
        graph = posing.evaluated(bpy.context.scene.frame_current)
        to_studio = (
            mechanism.root.evaluated_get(graph).matrix_world @ Matrix.Scale(mechanism.record["size"], 4)
        ).inverted()
        for part in mechanism.parts(mechanism.version):
            if part[tags.PART] != "fixture":
                posed = part.evaluated_get(graph)
                copy = shop.add(shop.own(bpy.data.meshes.new_from_object(posed)) if part.modifiers else part.data)
                copy.matrix_world = to_studio @ posed.matrix_world
                copy[tags.PART], copy[tags.OWNER] = part[tags.PART], slider
                copies.append(copy)
    return copies
