"""The docking hoist."""

from dataclasses import fields

import bpy

from ..hoist_design import LATCH, LOWERED, REACH, SLEW, STOPS, HoistDimensions
from .base import Context, Layout, Step, chooser, control, main_button, message, section


class Hoist(Step):
    bl_idname = "DOOR_ROBOT_ARM_PT_hoist"
    bl_label = "Docking hoist"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def fill(self, layout: Layout, context: Context, settings: bpy.types.PropertyGroup) -> None:
        main_button(layout, "build_hoist", "ADD")
        message(layout, context, "hoist")
        if body := section(layout, "New hoist"):
            column = body.column()
            for name in ("booms", "reach", "rig", "detail", "tender"):
                column.prop(settings, name)
            column = body.column(align=True)
            for length in fields(HoistDimensions):
                column.prop(settings.hoist_lengths, length.name)
        if entry := chooser(layout, context, "hoist"):
            control(layout, entry.mechanism.root, SLEW, "Slew")
            for index, boom in enumerate(entry.booms):
                header, body = layout.panel(f"door_robot_arm_boom{index}", default_closed=index > 0)
                header.label(text=f"Boom {index + 1}")
                if body:
                    _boom(body, boom, index)
            row = layout.row(align=True)
            row.operator("door_robot_arm.rebuild_hoist")
            row.operator("door_robot_arm.remove").kind = "hoist"


def _boom(layout: Layout, boom: bpy.types.Object, index: int) -> None:
    row = layout.row(align=True)
    for stop in STOPS:
        button = row.operator("door_robot_arm.hoist_stop", text=stop)
        button.stop, button.boom = stop, index
    column = layout.column(align=True)
    for name, text in ((LOWERED, "Lowered"), (REACH, "Reach in"), (LATCH, "Latch")):
        control(column, boom, name, text)
    row = layout.row(align=True)
    row.operator("door_robot_arm.hoist_key").boom = index
    row.operator("door_robot_arm.hoist_hang").boom = index


CLASSES = (Hoist,)
