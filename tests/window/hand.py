"""A user's hand. Each action is a generator that yields while Blender handles its events and redraws."""

import os
import sys
import time
import traceback

import bpy

ROW = 18  # pixels; less than a button's height
SLIDE_SECONDS = 0.6  # twice as long as a panel takes


def window():
    return bpy.context.window_manager.windows[0]


def viewport():
    return next(area for area in window().screen.areas if area.type == "VIEW_3D")


def sidebar():
    return next(region for region in viewport().regions if region.type == "UI")


def is_working():
    return any(operator.bl_idname.startswith("DOOR_ROBOT_ARM") for operator in window().modal_operators)


def show_only(panels, unfolded):
    """Shows these panels open, with these of their sections unfolded."""
    from door_robot_arm import panel
    from door_robot_arm.panel import base

    def section(layout, title):
        header, body = layout.panel(f"{title}{title in unfolded}", default_closed=title not in unfolded)
        header.label(text=title)
        return body

    for module in (base, panel.fit, panel.surfaces, panel.export, panel.hoist):
        module.section = section
    for each in panel.CLASSES[1:]:
        if each.is_registered:
            bpy.utils.unregister_class(each)
        if each.__name__ in panels:
            each.bl_options, each.bl_idname = set(), f"{each.bl_idname}X"  # a new name, or it would stay folded
            bpy.utils.register_class(each)


def perform(script):
    """Runs a generator between Blender's redraws, then quits: with code 0 only if it got to its end."""

    def advance():
        try:
            next(script)
            return 0.005
        except StopIteration:
            code = 0
        except BaseException:
            traceback.print_exc()
            code = 1
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)

    bpy.context.preferences.view.show_splash = False
    bpy.context.preferences.view.show_tooltips = False
    bpy.context.preferences.view.smooth_view = 0
    bpy.app.timers.register(advance, first_interval=0.2, persistent=True)


class Hand:
    def __init__(self):
        self.x = self.y = 0

    def wait(self, ticks=3):
        yield from range(ticks)

    def settle(self):
        """Panels slide to new places by the clock, from the first redraw after a change."""
        yield from self.wait()
        end = time.monotonic() + SLIDE_SECONDS
        while time.monotonic() < end:
            yield
        yield from self.wait()

    def move(self, x, y):
        self.x, self.y = int(x), int(y)
        for nudge in (1, 0):  # the first only leaves the last button
            window().event_simulate("MOUSEMOVE", "NOTHING", x=self.x + nudge, y=self.y)
        yield

    def press(self, key, then=None, **modifiers):
        """`then` is a key that follows at once, before any job can get far."""
        window().event_simulate(key, "PRESS", x=self.x, y=self.y, **modifiers)
        yield
        window().event_simulate(key, "RELEASE", x=self.x, y=self.y, **modifiers)
        yield from self.press(then) if then else self.wait()

    def open_tab(self):
        area = viewport()
        yield from self.move(area.x + area.width / 2, area.y + area.height / 2)
        if not area.spaces.active.show_region_ui:
            yield from self.press("N")
        while sidebar().is_property_readonly("active_panel_category"):
            yield
        sidebar().active_panel_category = "Door Arm"
        sidebar().tag_redraw()
        yield from self.wait()

    def under(self):
        """The operator call or the property that the mouse is over."""
        with bpy.context.temp_override(window=window(), area=viewport(), region=sidebar()):
            if bpy.ops.ui.copy_python_command_button.poll():
                bpy.ops.ui.copy_python_command_button()
                return bpy.context.window_manager.clipboard
            return bpy.context.property[1] if bpy.context.property else ""

    def find(self, wanted):
        """Moves down the sidebar until it is over a button whose call or property path has this text."""
        region, seen = sidebar(), {}
        yield from self.move(region.x - ROW, region.y)
        yield from self.settle()
        for share in (0.6, 0.25, 0.8):
            for y in range(region.y + region.height - ROW, region.y, -ROW):
                yield from self.move(region.x + region.width * share, y)
                seen[found := self.under()] = None
                if wanted in found:
                    yield from self.settle()
                    if wanted in self.under():
                        return
        raise AssertionError(f"No {wanted!r} among {list(seen)}")

    def click(self, wanted, finish=True):
        yield from self.find(wanted)
        yield from self.press("LEFTMOUSE")
        if finish:
            yield from self.wait_for_job()

    def wait_for_job(self):
        deadline = time.monotonic() + 900
        while is_working():
            assert time.monotonic() < deadline, "the job never ends"
            yield
        yield from self.wait()
