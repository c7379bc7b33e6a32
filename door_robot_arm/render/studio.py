"""A photographer's studio: a floor that fades into the backdrop, and lamps that go round with the camera."""

import bpy
import numpy as np

from ..kinematics.frames import Array
from ..surfaces.nodes import Graph, Wire, blank
from ..surfaces.workshop import Workshop
from .camera import add_lamp, direction

BACKDROP_MIDDLE, BACKDROP_CORNERS = (0.14, 0.158, 0.188), (0.014, 0.016, 0.021)
FLOOR = (0.155, 0.157, 0.163)
# Degrees round from the camera and up, distance in radii of the subject, shape, strength and colour.
LAMPS = (
    (-42, 36, 2.8, (0.6, 0.6), 1.2, (1.0, 0.97, 0.945)),  # key
    (62, 12, 3.2, (0.7, 0.9), 0.14, (0.86, 0.91, 1.0)),  # fill
    (-12, 4, 3.4, (0.9, 0.45), 0.16, (1.0, 1.0, 1.0)),  # what the metal of the base mirrors
    (122, 24, 3.0, (0.3, 0.9), 0.65, (0.84, 0.9, 1.0)),  # rims
    (-130, 14, 3.0, (0.25, 0.9), 0.3, (1.0, 0.93, 0.85)),
)


def _backdrop(graph: Graph) -> Wire:
    """A pool of light behind the subject, wherever the camera points."""
    offset = (graph.add("TexCoord")["Window"] - (0.5, 0.55, 0)) * (1, 0.8, 0)
    return graph.mix_colours(graph.math("POWER", 0.004, offset.dot(offset)), BACKDROP_CORNERS, BACKDROP_MIDDLE)


def add_world(shop: Workshop) -> None:
    """The camera sees the backdrop; metal mirrors a room whose walls are bright."""
    shop.scene.world = world = shop.own(bpy.data.worlds.new("DRA Workshop"))
    world.cycles.sampling_method = "NONE"  # it is smooth, so the lamps need the samples more
    graph = blank(world)
    height = graph.add("TexCoord")["Generated"].split()[2]
    room = graph.vector("MULTIPLY", (0.94, 0.95, 1.0), height.ramp(-0.05, 0.3, 0.16, 0.36))
    seen = graph.mix_colours(graph.add("LightPath")["Is Camera Ray"], room, _backdrop(graph))
    graph.add("OutputWorld", {"Surface": graph.add("Background", {"Color": seen})[0]})


def _add_floor(shop: Workshop, middle: Array, radius: float) -> None:
    mesh = shop.own(bpy.data.meshes.new("DRA Workshop"))
    mesh.from_pydata([(x, y, 0) for x in (-4, 4) for y in (-4, 4)], [], [(0, 2, 3, 1)])
    mesh.materials.append(material := shop.own(bpy.data.materials.new("DRA Workshop")))
    material.cycles.emission_sampling = "NONE"
    floor = shop.add(mesh)
    floor.location, floor.scale = middle, (radius,) * 3
    graph = blank(material)
    place = graph.add("TexCoord")["Object"]
    fade = graph.math("POWER", 0.62, place.dot(place)).ramp(0.85, 0.01)
    lit, far = graph.add("BsdfDiffuse", {"Color": FLOOR})[0], graph.add("Emission", {"Color": _backdrop(graph)})[0]
    graph.show(graph.add("MixShader", {0: fade, 1: lit, 2: far})[0])


def add_studio(shop: Workshop, subject: Array, floor: float, azimuth: float) -> None:
    low, high = subject.min(0), subject.max(0)
    middle, radius = (low + high) / 2, float(np.linalg.norm(high - low)) / 2
    add_world(shop)
    _add_floor(shop, np.array([*middle[:2], floor]), radius)
    for round_, up, distance, shape, strength, colour in LAMPS:
        place = middle + direction(azimuth + round_, up) * distance * radius
        add_lamp(shop, place, middle, shape, strength).data.color = colour
