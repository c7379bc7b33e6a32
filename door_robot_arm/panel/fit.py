"""Step 1: the door, the rail, and what the fit must respect."""

from dataclasses import fields

import bpy

from .. import session
from ..design import Dimensions
from ..operators.arms import arm_to_bind
from ..session import state
from .base import Context, Layout, Step, main_button, message, paragraph, section

_LISTS = {"ignore": "Ignore", "include": "Include though hidden"}


class Working(Step):
    bl_idname = "DOOR_ROBOT_ARM_PT_working"
    bl_label = "Working"

    @classmethod
    def poll(cls, _context: Context) -> bool:
        return state.progress is not None

    def fill(self, layout: Layout, context: Context, settings: bpy.types.PropertyGroup) -> None:
        assert state.progress
        layout.progress(factor=state.progress.fraction, text=f"{state.progress.fraction:.0%}")
        paragraph(layout, context, state.progress.text)
        paragraph(layout, context, "Esc cancels.")


class Fit(Step):
    bl_idname = "DOOR_ROBOT_ARM_PT_fit"
    bl_label = "1  Fit"

    def fill(self, layout: Layout, context: Context, settings: bpy.types.PropertyGroup) -> None:
        if context.mode != "OBJECT":
            paragraph(layout, context, "The buttons work in Object Mode.", "INFO")
        pickers = layout.column()
        pickers.prop(settings, "door", placeholder="Detect")
        if settings.door and settings.door.pose:
            pickers.prop_search(settings, "bone", settings.door.data, "bones")
        rail = pickers.row()
        rail.enabled = not settings.build_rail
        rail.prop(settings, "rail", placeholder="Detect")
        main_button(layout, "fit", "CON_KINEMATIC")
        if loose := arm_to_bind(context):
            paragraph(layout, context, f"This takes {loose.mechanism.name} to the door.")
        row = layout.row(align=True)
        row.operator("door_robot_arm.build")
        row.operator("door_robot_arm.add_demo_ship")
        message(layout, context, "fit")
        if body := section(layout, "Pins"):
            _pins(body, settings)
        if body := section(layout, "Obstacles"):
            _lists(body, settings)
            message(body, context, "obstacles")
        if body := section(layout, "Design"):
            _design(body, settings)
            if session.current(context, "arm"):
                body.operator("door_robot_arm.rebuild", icon="FILE_REFRESH")


def _pinned(layout: Layout, settings: bpy.types.PropertyGroup, name: str) -> None:
    row, is_pinned = layout.row(align=True), getattr(settings, f"pin_{name}")
    value = row.row(align=True)
    value.active = is_pinned
    value.prop(settings, name)
    row.prop(settings, f"pin_{name}", text="", icon="PINNED" if is_pinned else "UNPINNED")


def _pins(layout: Layout, settings: bpy.types.PropertyGroup) -> None:
    column = layout.column()
    _pinned(column, settings, "size")
    _pinned(column, settings, "clearance")
    column.prop(settings, "grip")
    if settings.grip == "OBJECT":
        column.prop(settings, "grip_object")
    column.prop(settings, "elbow")
    column.prop(settings, "build_rail")


def _lists(layout: Layout, settings: bpy.types.PropertyGroup) -> None:
    for which, title in _LISTS.items():
        header = layout.row(align=True)
        header.label(text=title)
        header.operator("door_robot_arm.list_add_selected", text="", icon="RESTRICT_SELECT_OFF").which = which
        header.operator("door_robot_arm.list_add", text="", icon="ADD").which = which
        if names := settings.listed(which):
            column = layout.box().column(align=True)
            for name in names:
                row = column.row()
                row.label(text=name, translate=False)
                button = row.operator("door_robot_arm.list_remove", text="", icon="X", emboss=False)
                button.which, button.name = which, name


def _design(layout: Layout, settings: bpy.types.PropertyGroup) -> None:
    layout.prop(settings, "size")
    layout.prop(settings, "detail")
    column = layout.column(align=True)
    for length in fields(Dimensions):
        column.prop(settings.lengths, length.name)


CLASSES = (Working, Fit)
