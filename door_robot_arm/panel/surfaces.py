"""Step 4: colours, texture sets and the bake."""

import bpy

from .. import session
from ..session import state
from .base import Context, Layout, Step, control, main_button, message, paragraph, section


class Surfaces(Step):
    bl_idname = "DOOR_ROBOT_ARM_PT_surfaces"
    bl_label = "4  Surfaces"

    def fill(self, layout: Layout, context: Context, settings: bpy.types.PropertyGroup) -> None:
        main_button(layout, "bake", "RENDER_STILL")
        message(layout, context, "surfaces")
        entry = session.current(context)
        if not entry:
            return
        if "surfaces" not in state.messages:
            sets = ", ".join(sorted(set(entry.sets.values())))
            textures = f"Sets: {sets}." if sets else "Generated maps only."
            paragraph(layout, context, f"{'Baked' if entry.is_baked else 'Not baked'}. {textures}")
        if body := section(layout, "Look"):
            column = body.column()
            column.prop(settings, "paint")
            column.prop(settings, "accent")
            control(column, entry.mechanism.root, "wear", "Wear")
            body.prop(settings, "textures", text="", placeholder="A folder of texture sets")
            body.operator("door_robot_arm.get_textures", text="Get from Poly Haven", icon="INTERNET")
            if settings.textures:
                _sets(body.column(), entry.sets)
        if body := section(layout, "Quality"):
            column = body.column()
            column.prop(settings, "quality")
            column.prop(settings, "texture_size")


def _sets(layout: Layout, in_use: dict[str, str]) -> None:
    from ..surfaces.finishes import TEXTURED

    for finish in TEXTURED:
        split = layout.split(factor=0.4)
        label = split.row()
        label.alignment = "RIGHT"
        label.label(text=finish.name.capitalize())
        text = in_use.get(finish.name, "Generated")
        split.operator_menu_enum("door_robot_arm.choose_set", "name", text=text, translate=False).finish = finish.name


CLASSES = (Surfaces,)
