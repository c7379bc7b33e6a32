"""Bakes the masks: openness (ambient occlusion) in R, convex edges in G and crevices in B."""

from collections.abc import Iterable, Sequence
from functools import reduce
from math import cos, sin, tau

import bpy
import numpy as np

from ..errors import BadInput
from ..kinematics.frames import Array
from ..progress import Progress, Steps, nth
from ..scene.files import safe_name
from ..scene.mechanism import Mechanism
from . import oven, pixels, shader, texels
from .materials import drop_unused, materials_of
from .nodes import Graph, Wire, blank
from .quality import Quality
from .workshop import workshop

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
    # Under the surface, a feeler also meets the shank of a screw or the foot of a boss, and those make crevices.
    return openness, edge * (crevice - edge).ramp(-0.3, 0.05, 1, 0), crevice


def masks_steps(mechanism: Mechanism, side: int, samples: int, seed: int = 0) -> Steps[Array]:
    """The masks' texels. Nothing that this adds to the file outlives a step."""
    groups = oven.batches(oven.atlas_parts(mechanism), side**2 * samples * 2)
    baked = np.zeros((side, side, 4), np.float32)
    for number, parts in enumerate(groups):
        yield Progress(f"Baking the masks of {mechanism.name}", number / len(groups))
        with workshop(samples) as shop:
            obj = oven.joined(shop, parts, mechanism.record["size"])
            shop.scene.cycles.seed = obj.location.x = seed  # the feelers take their turn from their place
            obj.data.materials.append(material := shop.own(bpy.data.materials.new("DRA Workshop")))
            graph = blank(material)
            graph.show(graph.add("Emission", {"Color": graph.join(*mask_shader(graph))})[0])
            np.maximum(baked, oven.bake(shop, obj, side), out=baked)
    baked[..., 0] = texels.smoothed(baked[..., 0], baked[..., 3], rounds=3)
    return texels.padded(baked)


def families(mechanisms: Iterable[Mechanism]) -> list[list[Mechanism]]:
    """Those that share their materials, and so their atlas."""
    found: dict[object, list[Mechanism]] = {}
    for mechanism in mechanisms:
        found.setdefault(tuple(materials_of(mechanism)) or mechanism, []).append(mechanism)
    return list(found.values())


def masks_image(mechanism: Mechanism, masks: Array) -> bpy.types.Image:
    return pixels.packed_image(f"{safe_name(mechanism.name)}_masks.png", pixels.encode(masks))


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
        baked.append((yield from nth(steps, number, len(designs))))
    images = [masks_image(mechanism, masks) for mechanism, masks in zip(designs, baked, strict=True)]
    for mechanism, image in zip(designs, images, strict=True):
        for material in materials_of(mechanism):
            shader.use_masks(material, image)
    drop_unused()
    for mechanism, image in zip(designs, images, strict=True):
        image.name = f"{safe_name(mechanism.name)}_masks"  # free again, now that the earlier bake has gone
    return images
