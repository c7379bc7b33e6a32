"""Step 5: files for the engine, pictures, and the standalone file."""

import bpy

from .. import session
from ..operators.output import needs_folder
from .base import Context, Layout, Step, main_button, message, paragraph, section


class Export(Step):
    bl_idname = "DOOR_ROBOT_ARM_PT_export"
    bl_label = "5  Export"

    def fill(self, layout: Layout, context: Context, settings: bpy.types.PropertyGroup) -> None:
        has_work = bool(session.entries(context.scene))
        if has_work:
            row = layout.row()
            row.use_property_split = False
            row.prop(settings, "engine", expand=True)
            layout.prop(settings, "out", text="", placeholder="Beside the .blend")
        main_button(layout, "export", "EXPORT", "Export GLB" if settings.engine == "godot" else None)
        if has_work and (reason := needs_folder(context)):
            paragraph(layout, context, f"{reason}.")
        message(layout, context, "export")
        if has_work and (body := section(layout, "More")):
            column = body.column()
            for name in ("versions", "origin", "with_door"):
                column.prop(settings, name)
            column = body.column(align=True)
            column.operator("door_robot_arm.render", icon="RENDER_ANIMATION")
            column.operator("door_robot_arm.save_standalone", icon="FILE_BLEND")


CLASSES = (Export,)
