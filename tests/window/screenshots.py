"""Run by `tools/run.py screenshots`: follows the tutorial in a real window, and takes its pictures."""

import os
import struct
import tempfile
from pathlib import Path

import addon_utils
import bpy
import numpy as np

from tests.product import CHECKOUT
from tests.scenery import box
from tests.window.hand import Hand, perform, show_only, sidebar, viewport

TAB_STRIP = 24


def screen():
    """RGB rows, bottom first, from Xvfb's XWD file: Blender's own screenshots are black there."""
    data = Path(os.environ["XVFB_SCREEN"]).read_bytes()
    width, height = struct.unpack_from(">2I", data, 16)
    return np.frombuffer(data[-4 * width * height :], np.uint8).reshape(height, width, 4)[::-1, :, 2::-1]


def save(name, picture):
    from door_robot_arm.surfaces.pixels import encode

    (folder := CHECKOUT / "docs" / "images").mkdir(exist_ok=True)
    (folder / f"panel_{name}.webp").write_bytes(encode(np.ascontiguousarray(picture), "WEBP", 85))


def sidebar_picture(hand, panels, *unfolded):
    show_only(panels, unfolded)
    yield from hand.open_tab()
    region = sidebar()
    picture = screen()[region.y : region.y + region.height, region.x : region.x + region.width - TAB_STRIP]
    drawn = np.flatnonzero(np.ptp(picture[:, 20:-20].astype(int), axis=1).max(axis=1) > 8)
    return picture[max(drawn[0] - 16, 0) :]


def side_by_side(*pictures):
    height = max(map(len, pictures))
    return np.hstack([np.pad(each, ((height - len(each), 0), (0, 0), (0, 0)), "edge") for each in pictures])


def tour(scratch):
    hand, buttons = Hand(), bpy.ops.door_robot_arm
    bpy.data.batch_remove(bpy.data.objects[:])
    yield from hand.move(500, 500)
    yield from hand.press("SPACE", ctrl=True)
    space = viewport().spaces.active
    space.show_region_toolbar = space.show_region_tool_header = space.overlay.show_overlays = space.show_gizmo = False
    yield from hand.open_tab()
    yield from hand.click(".add_demo_ship(")
    yield from hand.click(".fit(")
    bpy.context.scene.frame_set(24)
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(scratch, "ship.blend")))
    yield from hand.open_tab()
    area = viewport()
    save("fitted", screen()[area.y : area.y + area.height, area.x : area.x + area.width])

    space.show_object_viewport_mesh = False
    bpy.context.preferences.system.use_region_overlap = False
    box("Pipe", (-6.1, -8, -5.0), (-6.0, -3, -4.9))
    box("Water", (-9, -9, -9), (15, 0, -8.9))
    buttons.check()
    findings = yield from sidebar_picture(hand, ["Check"])
    buttons.list_add(which="ignore", name="Water")
    save("fit", side_by_side((yield from sidebar_picture(hand, ["Fit"], "Pins", "Obstacles")), findings))
    surfaces = yield from sidebar_picture(hand, ["Surfaces"], "Look", "Quality")
    save("export", side_by_side(surfaces, (yield from sidebar_picture(hand, ["Export"], "More"))))
    bpy.context.scene.door_robot_arm.detail = "LOW"
    buttons.build_hoist()
    save("hoist", (yield from sidebar_picture(hand, ["Hoist"])))


def tour_in_scratch():
    with tempfile.TemporaryDirectory() as scratch:
        yield from tour(scratch)


addon_utils.enable("door_robot_arm", default_set=True)
perform(tour_in_scratch())
