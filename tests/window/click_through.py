"""Run by test_window.py in a Blender with a window, on a saved scene with a door."""

from pathlib import Path

import addon_utils
import bpy

from tests.product import inventory
from tests.scenery import box, rig_with_bone
from tests.window.hand import Hand, is_working, perform, show_only, viewport


def clicks():
    from door_robot_arm import api
    from door_robot_arm.session import state

    hand, settings = Hand(), bpy.context.scene.door_robot_arm
    settings.detail, settings.quality, settings.texture_size = "LOW", "draft", "512"
    # Software drawing is slow, and it is the sidebar that is under test.
    viewport().spaces.active.show_object_viewport_mesh = viewport().spaces.active.overlay.show_overlays = False
    yield from hand.open_tab()

    yield from hand.click(".build(")
    assert [arm.door for arm in api.find()] == [None]

    before = inventory()
    yield from hand.find(".fit(")
    yield from hand.press("LEFTMOUSE", then="ESC")
    assert not is_working()
    assert (inventory(), api.find()[0].door, state.progress) == (before, None, None)

    yield from hand.click(".fit(")
    assert [arm.door and arm.door.name for arm in api.find()] == ["Panel"], state.messages
    assert state.report.passed

    yield from hand.click(".switch(")
    assert api.find()[0].version == "B"
    yield from hand.press("Z", ctrl=True)
    assert api.find()[0].version == "A"
    yield from hand.press("Z", ctrl=True, shift=True)
    assert api.find()[0].version == "B"

    yield from hand.click('["version"]')
    yield from hand.press("ONE")
    (arm,) = api.find()
    assert {obj.get("dra_version") for obj in arm.parts() if obj.visible_get()} == {None, "A"}

    yield from hand.click(".bake(")
    assert any("mask" in image.name.lower() for image in bpy.data.images), state.messages

    yield from hand.click(".export(")
    assert list(Path(bpy.data.filepath).parent.glob("*_export/unreal/*.fbx")), state.messages

    # A fault in drawing any part of the tab prints a traceback, which fails the test.
    box("Deck", (-8, -1.3, 0.5), (8, -1.25, 9)).hide_set(True)
    bpy.ops.door_robot_arm.check()
    bpy.ops.door_robot_arm.list_add(which="ignore", name="Floor")
    settings = bpy.context.scene.door_robot_arm  # undo has freed the earlier one
    settings.booms, settings.grip, settings.door, settings.textures = 1, "OBJECT", rig_with_bone(), "//"
    bpy.ops.door_robot_arm.build_hoist()
    sections = ("Pins", "Obstacles", "Design", "Look", "Quality", "More", "New hoist")
    show_only(("Fit", "Arm", "Check", "Surfaces", "Export", "Hoist"), sections)
    yield from hand.open_tab()


addon_utils.enable("door_robot_arm", default_set=True)
perform(clicks())
