"""What the panels share."""

from collections.abc import Iterator

import bpy

from .. import session
from ..session import Entry, state

type Context = bpy.types.Context
type Layout = bpy.types.UILayout


class Step(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Door Arm"

    @classmethod
    def poll(cls, _context: Context) -> bool:
        return state.progress is None  # a running job is changing what they would show

    def draw(self, context: Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        self.fill(self.layout, context, context.scene.door_robot_arm)

    def fill(self, layout: Layout, context: Context, settings: bpy.types.PropertyGroup) -> None:
        raise NotImplementedError


def section(layout: Layout, title: str) -> Layout | None:
    """Rare settings, folded away. It is None while they are."""
    header, body = layout.panel(f"door_robot_arm_{title}", default_closed=True)
    header.label(text=title)
    return body


def main_button(layout: Layout, operator: str, icon: str, text: str | None = None) -> None:
    row = layout.row()
    row.scale_y = 1.4
    row.operator(f"door_robot_arm.{operator}", icon=icon, text=text)


def _lines(text: str, width: float, points: float) -> Iterator[str]:
    import blf

    blf.size(0, points)
    for paragraph in text.splitlines():
        line = ""
        for word in paragraph.split():
            if line and blf.dimensions(0, f"{line} {word}")[0] > width:
                yield line
                line = ""
            line = f"{line} {word}".lstrip()
        yield line


def paragraph(layout: Layout, context: Context, text: str, icon: str = "NONE", taken: int = 0) -> None:
    """Text that wraps, as a label doesn't. `taken` is the width of what shares its row, in pixels at scale 1."""
    scale = context.preferences.system.ui_scale or 1
    width = context.region.width - (62 + taken + 22 * (icon != "NONE")) * scale
    column = layout.column(align=True)
    column.scale_y = 0.8
    for line in _lines(text, width, context.preferences.ui_styles[0].widget.points * scale):
        column.label(text=line, icon=icon, translate=False)
        icon = icon if icon == "NONE" else "BLANK1"


def message(layout: Layout, context: Context, step: str) -> None:
    """What that step's last button said."""
    if said := state.messages.get(step):
        box = layout.box()
        paragraph(box, context, said.text, "ERROR" if said.failed else "NONE", taken=12)
        if said.folder:
            box.operator("wm.path_open", text="Open folder", icon="FILE_FOLDER").filepath = said.folder


def chooser(layout: Layout, context: Context, kind: str) -> Entry | None:
    """The current mechanism of a kind, with buttons for choosing where there are several."""
    chosen, found = session.current(context, kind), session.entries(context.scene, kind)
    if len(found) > 1:
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for entry in found:
            name = entry.mechanism.name
            grid.operator("door_robot_arm.choose", text=name, depress=entry is chosen, translate=False).name = name
    return chosen


def control(layout: Layout, holder: bpy.types.Object, name: str, text: str, slider: bool = True) -> None:
    if name in holder:  # the user can delete it, and Check then says so
        layout.prop(holder, f'["{name}"]', text=text, slider=slider)
