"""Baking the masks

Masks of 1024 texels for arms at full detail, both versions and fixtures included. The alternative is what an artist
does in Blender: select an arm's objects and run three Cycles bakes, each of one Ambient Occlusion node (far, inverted
inside, inverted near) at the node's default 16 rays and one sample. Neither side's time includes set-up by hand.
Noise is the standard deviation between two bakes with different seeds, in steps of 255, for R, G and B. The
alternative is left with more noise than ours, so the ratios at equal noise are higher than these.
"""

import bpy
import numpy as np

from door_robot_arm.arm.build import build
from door_robot_arm.progress import finish
from door_robot_arm.scene import tags
from door_robot_arm.surfaces import bake, pixels
from door_robot_arm.surfaces.flatten import flatten_steps
from door_robot_arm.surfaces.nodes import blank
from door_robot_arm.surfaces.oven import atlas_parts
from door_robot_arm.surfaces.workshop import workshop

from . import duration, ratio, seconds, table

SIDE = 1024


def three_bakes(arm, seed):
    channels = []
    with workshop() as shop:
        shop.scene.cycles.seed = seed
        material = shop.own(bpy.data.materials.new("Ordinary"))
        material.cycles.emission_sampling = "NONE"
        objects = [shop.add(shop.own(part.data.copy())) for part in atlas_parts(arm)]
        layer = shop.scene.view_layers[0]
        layer.update()
        for obj in objects:
            obj.data.materials.clear()
            obj.data.materials.append(material)
            obj.select_set(True, view_layer=layer)
        for reach, inside in ((bake.OCCLUSION_REACH, False), (bake.EDGE_REACH, True), (bake.CREVICE_REACH, False)):
            graph = blank(material)
            value = graph.add("AmbientOcclusion", {"Distance": reach}, inside=inside, only_local=True)["AO"]
            graph.show(graph.add("Emission", {"Color": 1 - value if channels else value})[0])
            image = shop.own(bpy.data.images.new("Ordinary", SIDE, SIDE, is_data=True))
            material.node_tree.nodes.active = graph.add("TexImage", image=image, select=True).node
            with shop.current(active_object=objects[0], selected_objects=objects):
                bpy.ops.object.bake(type="EMIT", uv_layer=tags.MASK_UV, margin=1, margin_type="EXTEND")
            channels.append(pixels.image_pixels(image)[..., 0])
    return np.dstack(channels)


def noise(first, second):
    return ", ".join(f"{value:.1f}" for value in 255 * (first - second).std((0, 1)) / np.sqrt(2))


def run():
    arms, theirs = [build(), build()], []
    ordinary = [seconds(lambda arm=arm: theirs.append(three_bakes(arm, len(theirs))), repeat=1) for arm in arms]
    ours = [seconds(lambda count=count: finish(bake.bake_steps(arms[:count], "draft", SIDE)), 1) for count in (1, 2)]
    own_noise = noise(*(finish(bake.masks_steps(arms[0], SIDE, 1, seed)) for seed in (0, 1)))
    yield table(
        ("Job", "Door Robot Arm", "Three Cycles bakes", "Faster by", "Our noise", "Their noise"),
        (
            (job, duration(own), duration(other), ratio(other / own), own_noise, noise(*theirs))
            for job, own, other in zip(("One arm", "Two arms of one design"), ours, np.cumsum(ordinary), strict=True)
        ),
    )
    flatten = seconds(lambda: finish(flatten_steps(arms, "draft", SIDE)), repeat=1)
    yield f"Flattening both arms to engine maps of the same size takes {duration(flatten)}."
