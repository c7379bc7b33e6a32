"""Run by the start-up benchmark: prints how long the tab takes to draw, in a small scene and a crowded one."""

import statistics
import time

import addon_utils
import bpy

from tests.scenery import link
from tests.window.hand import Hand, perform, sidebar, viewport


def redraws():
    from door_robot_arm import api
    from door_robot_arm.panel.base import Step

    spent, draw = [0.0], Step.draw

    def timed(panel, context):
        start = time.perf_counter()
        draw(panel, context)
        spent[-1] += time.perf_counter() - start

    Step.draw = timed
    hand, space = Hand(), viewport().spaces.active
    space.show_object_viewport_mesh = space.show_object_viewport_empty = False
    for x in (0, 6):
        api.build(api.Design(detail="LOW"), location=(x, 0, 0))
    yield from hand.open_tab()
    for extra in (0, 5000):
        for number in range(extra):
            link(f"Crate {number}")
        for _ in range(15):
            spent.append(0.0)
            sidebar().tag_redraw()
            yield
        print("drew", len(bpy.context.scene.objects), statistics.median(spent[-11:]))


addon_utils.enable("door_robot_arm", default_set=True)
perform(redraws())
