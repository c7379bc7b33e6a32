"""Bakes many parts to their atlas in one Cycles pass, as one mesh in which each lies far from the others."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from io import StringIO

import bpy
import numpy as np

from ..errors import BadInput
from ..kinematics.frames import Array
from ..progress import Progress, Steps
from ..scene import tags
from ..scene.arrays import add_normals, add_uv_map, corners_of, new_mesh, points_of, read, sizes_of, write
from ..scene.mechanism import Mechanism
from . import pixels
from .materials import face_finishes
from .nodes import Graph
from .workshop import Workshop, workshop

APART = 1.0  # metres at size 1: farther than any ray of a bake reaches
SAMPLES_PER_STEP = 5e6  # some seconds' work
MOST_STEPS = 5  # each costs a pass over the whole image
# Bakes some parts, given as they are and as one object.
type Job = Callable[[Workshop, Sequence[bpy.types.Object], bpy.types.Object], Array]


def atlas_parts(mechanism: Mechanism) -> list[bpy.types.Object]:
    """Both versions and the fixtures: one object for each mesh on the atlas."""
    parts = {part.data: part for part in mechanism.parts() if part.data.polygons}
    if not parts:
        raise BadInput(f"{mechanism.name!r} has no parts left to bake. Rebuild it.")
    for mesh, part in parts.items():
        for layer in (tags.TILING_UV, tags.MASK_UV):
            if layer not in mesh.uv_layers:
                raise BadInput(f"{part.name!r} has lost its UV map {layer!r}. Rebuild {mechanism.name!r}.")
    return list(parts.values())


def _spread(clouds: list[Array]) -> Iterable[Array]:
    columns = int(np.ceil(np.sqrt(len(clouds))))
    pitch = max(float(np.ptp(points, axis=0)[1:].max()) for points in clouds) + APART
    for index, points in enumerate(clouds):
        yield points - points.min(0) + pitch * np.array([0, *divmod(index, columns)])


def joined(shop: Workshop, parts: Sequence[bpy.types.Object], size: float) -> bpy.types.Object:
    """A copy of the parts as they are modelled, at size 1, with no materials."""
    meshes = [part.data for part in parts]

    def of_all(column: Callable[[bpy.types.Mesh], Array]) -> Array:
        return np.concatenate([column(mesh) for mesh in meshes])

    points = np.concatenate([*_spread([points_of(mesh) / size for mesh in meshes])])
    counts = np.array([len(mesh.vertices) for mesh in meshes])
    corners = of_all(corners_of) + np.repeat(counts.cumsum() - counts, [len(mesh.loops) for mesh in meshes])
    whole = shop.own(new_mesh("DRA Workshop", points, corners, of_all(sizes_of)))
    add_normals(whole, of_all(lambda mesh: read(mesh.corner_normals, "vector", np.float32, 3)))
    write(whole.attributes.new(tags.FINISH, "INT", "FACE").data, "value", of_all(face_finishes))
    for layer in (tags.TILING_UV, tags.MASK_UV):
        places = [read(mesh.uv_layers[layer].uv, "vector", np.float32, 2) for mesh in meshes]
        add_uv_map(whole, layer, np.concatenate(places))
    return shop.add(whole)


def bake(shop: Workshop, obj: bpy.types.Object, side: int, kind: str = "EMIT") -> Array:
    """Linear RGBA, all 0 where no face lies. The object's materials must be the workshop's own."""
    image = shop.own(bpy.data.images.new("DRA Workshop", side, side, alpha=True, float_buffer=True, is_data=True))
    image.generated_color = (0, 0, 0, 0)
    for material in obj.data.materials:
        material.cycles.emission_sampling = "NONE"
        target = Graph(material.node_tree).add("TexImage", image=image, select=True).node
        material.node_tree.nodes.active = target
    layer = shop.scene.view_layers[0]
    layer.update()
    obj.select_set(True, view_layer=layer)
    layer.objects.active = obj
    only_it = {"object": obj, "active_object": obj, "selected_objects": [obj]}
    with shop.current(**only_it), redirect_stdout(StringIO()):  # it says to save
        bpy.ops.object.bake(type=kind, uv_layer=tags.MASK_UV, margin=0, use_clear=False)
    values = pixels.image_pixels(image)
    image.buffers_free()
    return values


def atlas_steps(mechanism: Mechanism, job: Job, side: int, samples: int, text: str) -> Steps[Array]:
    """Bakes its parts in groups, so that the user can cancel between them. No data of ours outlives a step."""
    parts = sorted(atlas_parts(mechanism), key=lambda part: -len(part.data.polygons))
    count = min(len(parts), MOST_STEPS, math.ceil(side**2 * samples / SAMPLES_PER_STEP))
    baked = np.zeros((side, side, 4), np.float32)
    for number in range(count):
        yield Progress(text, number / count)
        with workshop(samples) as shop:
            group = parts[number::count]
            np.maximum(baked, job(shop, group, joined(shop, group, mechanism.record["size"])), out=baked)
    return baked
