"""Takes the noise out of a render: with Cycles' denoiser, or in the compositor where Blender was built without one."""

import _cycles
import bpy

from ..surfaces.nodes import Graph, Input, Wire
from ..surfaces.workshop import Workshop

# For each kind of light: the radii, in pixels, of its rounds of blur. Reflections hold detail, so they get less.
FEW_SAMPLES, MANY_SAMPLES = {"Diffuse": (3, 3), "Glossy": (2, 2)}, {"Diffuse": (2, 2), "Glossy": (1, 1)}
SAME_SURFACE = 0.11  # how far the normals of pixels that are mixed may differ


def remove_noise(shop: Workshop) -> None:
    """Light is blurred within each smooth surface, apart from that surface's colour, so edges and marks stay sharp."""
    scene = shop.scene
    if _cycles.with_openimagedenoise:
        scene.cycles.use_denoising = True
        return
    layer = scene.view_layers[0]
    layer.use_pass_normal = layer.use_pass_z = True
    rounds = FEW_SAMPLES if scene.cycles.samples < 24 else MANY_SAMPLES
    for kind in rounds:
        for part in ("direct", "indirect", "color"):
            setattr(layer, f"use_pass_{kind.lower()}_{part}", True)
    scene.compositing_node_group = tree = shop.own(bpy.data.node_groups.new("DRA Workshop", "CompositorNodeTree"))
    scene.render.compositor_device = "CPU"
    tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    graph = Graph(tree)
    passes = graph.add("CompositorNodeRLayers", scene=scene)
    surface = passes["Normal"] + graph.math("LOGARITHM", passes["Depth"], 2.0)
    picture: Wire = passes["Image"]
    for kind, radii in rounds.items():
        noisy = light = passes[f"{kind} Direct"] + passes[f"{kind} Indirect"]
        for radius in radii:
            inputs: dict[str, Input] = {
                "Image": light,
                "Determinator": surface,
                "Size": radius,
                "Threshold": SAME_SURFACE,
            }
            light = graph.add("CompositorNodeBilateralblur", inputs)[0]
        picture += (light - noisy) * passes[f"{kind} Color"]
    graph.add("NodeGroupOutput", {0: picture})
