"""Clay with the mesh's own edges drawn on it. The Wireframe node would draw triangles."""

from collections.abc import Iterable

import bpy
import numpy as np

from ..scene.arrays import corners_of, points_of, sizes_of, write
from ..surfaces.nodes import Wire, blank
from ..surfaces.workshop import Workshop

SIDES = "dra_sides"  # a corner's distances from the four sides of its face
CLAY, INK = (0.62, 0.6, 0.57), (0.04, 0.05, 0.07)


def _measure_sides(mesh: bpy.types.Mesh, scale: float) -> None:
    places, counts = points_of(mesh)[corners_of(mesh)] * scale, sizes_of(mesh)
    ring = places[((counts.cumsum() - counts)[:, None] + np.arange(5) % counts[:, None]).repeat(counts, 0)]
    sides = np.diff(ring, axis=1)
    areas = np.linalg.norm(np.cross(sides, places[:, None] - ring[:, :4]), axis=-1)
    distances = areas / np.maximum(np.linalg.norm(sides, axis=-1), 1e-9)
    write(mesh.attributes.new(SIDES, "FLOAT_COLOR", "CORNER").data, "color", distances)


def turn_to_clay(shop: Workshop, stand_ins: Iterable[bpy.types.Object], line: float) -> None:
    """`line` is the width of an edge, as an angle from the camera."""
    graph = blank(material := shop.own(bpy.data.materials.new("DRA Workshop")))
    sides = graph.attribute(SIDES)
    nearest: Wire = sides["Alpha"]
    for distance in sides["Color"].split():
        nearest = nearest.min(distance)
    inked = graph.math("LESS_THAN", nearest, graph.add("CameraData")["View Z Depth"] * (line / 2))
    graph.show(graph.add("BsdfDiffuse", {"Color": graph.mix_colours(inked * 0.9, CLAY, INK)})[0])
    for obj in stand_ins:
        obj.data = shop.own(obj.data.copy())
        _measure_sides(obj.data, obj.scale.x)
        obj.data.materials.clear()
        obj.data.materials.append(material)
