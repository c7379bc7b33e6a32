"""Bakes the masks: openness (ambient occlusion) in R, convex edges in G and crevices in B."""

from collections.abc import Iterable, Sequence
from functools import reduce
from math import cos, sin, tau

import bpy

from ..errors import BadInput
from ..kinematics.frames import Array
from ..mesh.sheets import INK
from ..progress import Steps, nth
from ..scene.files import safe_name
from ..scene.mechanism import Mechanism
from ..scene.removal import purge
from . import oven, pixels, shader, texels
from .materials import materials_of
from .nodes import Graph, Wire, blank
from .quality import Quality
from .workshop import Workshop

# Metres at size 1.
OCCLUSION_REACH = 0.25
EDGE_REACH, EDGE_DEPTH = 0.016, 0.001
CREVICE_REACH, CREVICE_HEIGHT = 0.028, 0.0018  # over painted markings
OCCLUSION_RAYS = 8
FEELERS = 5


def _nearness(graph: Graph, normal: Wire, height: float, slope: float, reach: float) -> Wire:
    """1 at the first thing met by feelers sent out along the surface, falling to 0 at their reach.

    A distance has next to no noise, where a share of rays that hit has much. And a feeler under the surface takes
    neither the back of a thin plate nor the housing under a cover for an edge, as inverted occlusion does.
    """
    place = graph.add("NewGeometry")["Position"]
    anywhere = graph.add("TexWhiteNoise", {"Vector": place})["Color"] - 0.5
    across = graph.vector("NORMALIZE", graph.vector("CROSS_PRODUCT", normal, anywhere))
    along = graph.vector("CROSS_PRODUCT", normal, across)
    start, rise = place + normal * height, normal * slope

    def feel(angle: float) -> Wire:
        heading = graph.vector(
            "MULTIPLY_ADD", across, cos(angle), graph.vector("MULTIPLY_ADD", along, sin(angle), rise)
        )
        ray = graph.add("Raycast", {"Position": start, "Direction": heading, "Length": reach})
        return (reach - ray["Hit Distance"]) * ray["Is Hit"]

    return reduce(Wire.max, (feel(tau * index / FEELERS) for index in range(FEELERS))) * (1 / reach)


def mask_shader(graph: Graph) -> tuple[Wire, Wire, Wire]:
    """Openness, edges and crevices."""
    geometry = graph.add("NewGeometry")
    openness = graph.add("AmbientOcclusion", {"Distance": OCCLUSION_REACH}, samples=OCCLUSION_RAYS)["AO"]
    edge = _nearness(graph, geometry["Normal"], -EDGE_DEPTH, -0.15, EDGE_REACH)  # sloping, to pass wide fillets
    crevice = _nearness(graph, geometry["True Normal"], CREVICE_HEIGHT, 0.08, CREVICE_REACH)
    # A marking is as thin as paint and would be all edge, so wear would eat it.
    under = {"Position": geometry["Position"] - geometry["Normal"] * (INK / 8), "Direction": geometry["Normal"] * -1.0}
    edge *= 1 - graph.add("Raycast", {**under, "Length": 1.5 * INK})["Is Hit"]
    # Under the surface, a feeler also meets the shank of a screw or the foot of a boss, and those make crevices.
    return openness, edge * (crevice - edge).ramp(-0.3, 0.05, 1, 0), crevice


def masks_steps(mechanism: Mechanism, side: int, samples: int, seed: int = 0) -> Steps[Array]:
    def bake(shop: Workshop, _parts: object, whole: bpy.types.Object) -> Array:
        shop.scene.cycles.seed = whole.location.x = seed  # the feelers take their turn from their place
        whole.data.materials.append(material := shop.own(bpy.data.materials.new("DRA Workshop")))
        graph = blank(material)
        graph.show(graph.add("Emission", {"Color": graph.join(*mask_shader(graph))})[0])
        return oven.bake(shop, whole, side)

    baked = yield from oven.atlas_steps(mechanism, bake, side, samples, f"Baking the masks of {mechanism.name}")
    baked[..., 0] = texels.smoothed(baked[..., 0], baked[..., 3], rounds=3)
    return texels.padded(baked)


def families(mechanisms: Iterable[Mechanism]) -> list[list[Mechanism]]:
    """Those that share their materials, and so their atlas."""
    found: dict[object, list[Mechanism]] = {}
    for mechanism in mechanisms:
        found.setdefault(tuple(materials_of(mechanism)) or mechanism, []).append(mechanism)
    return list(found.values())


def bake_steps(
    mechanisms: Sequence[Mechanism], quality: str = "final", size: int | None = None
) -> Steps[list[bpy.types.Image]]:
    """Gives each design one packed image, and its materials that image. The file changes only at the very end."""
    settings = Quality.named(quality)
    side = settings.side(size)
    designs = [family[0] for family in families(mechanisms)]
    for mechanism in designs:
        if any(material.library for material in materials_of(mechanism)):
            raise BadInput(f"{mechanism.name!r} is linked from another file. Bake it there.")
        if not materials_of(mechanism):
            raise BadInput(f"{mechanism.name!r} has none of its own materials left to take the masks. Rebuild it.")
    baked = []
    for number, mechanism in enumerate(designs):
        steps = masks_steps(mechanism, side, settings.bake_samples)
        baked.append(pixels.encode((yield from nth(steps, number, len(designs)))))
    images = []
    for mechanism, file in zip(designs, baked, strict=True):
        name = f"{safe_name(mechanism.name)}_masks"
        images.append(image := pixels.packed_image(f"{name}.png", file))
        for material in materials_of(mechanism):
            shader.use_masks(material, image)
        purge()
        image.name = name  # free again, now that the earlier bake has gone
    return images
