"""The lists of what to ignore and what to include. The scene's arms store them too, so that Check and Refit agree."""

from collections.abc import Iterable

import bpy

from .. import session
from ..errors import BadInput
from ..scene import tags
from .base import Button, Context, api


def _set_list(context: Context, which: str, names: Iterable[str]) -> None:
    unique = list(dict.fromkeys(names))
    items = getattr(context.scene.door_robot_arm, which)
    items.clear()
    for name in unique:
        items.add().name = name
    arms = [arm.mechanism for arm in session.entries(context.scene, "arm") if not arm.mechanism.library]
    api.set_obstacles(arms, **{which: unique})


class _ListButton(Button):
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012
    step = "obstacles"

    def listed(self, context: Context) -> tuple[str, ...]:
        return context.scene.door_robot_arm.listed(self.which)


_WHICH = bpy.props.EnumProperty(items=[("ignore", "Ignore", ""), ("include", "Include", "")])
_NAME = bpy.props.StringProperty(options={"SKIP_SAVE"})
_offered: list[tuple[str, str, str, str, int]] = []  # Blender needs the texts of a dynamic list kept alive


def _offers(_operator: object, context: Context) -> list[tuple[str, str, str, str, int]]:
    scene = context.scene
    blocks = [(group, "OUTLINER_COLLECTION") for group in scene.collection.children_recursive]
    blocks += [(obj, "OBJECT_DATA") for obj in scene.objects]
    names = {block.name: icon for block, icon in blocks if tags.OWNER not in block}
    _offered[:] = [(name, name, "", icon, number) for number, (name, icon) in enumerate(names.items())]
    return _offered


class ListByName(_ListButton):
    """Add an object or a collection to this list"""

    bl_idname = "door_robot_arm.list_add"
    bl_label = "Add"
    bl_property = "name"

    which: _WHICH
    name: bpy.props.EnumProperty(items=_offers)

    def invoke(self, context: Context, _event: bpy.types.Event) -> set[str]:
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> None:
        _set_list(context, self.which, (*self.listed(context), self.name))


class ListSelected(_ListButton):
    """Add the selected objects to this list"""

    bl_idname = "door_robot_arm.list_add_selected"
    bl_label = "Add selected"

    which: _WHICH

    def run(self, context: Context) -> None:
        names = [obj.name for obj in context.view_layer.objects.selected if tags.OWNER not in obj]
        if not names:
            raise BadInput("Select some of the scene's own objects first.")
        _set_list(context, self.which, (*self.listed(context), *names))


class Include(_ListButton):
    """Count this hidden object as an obstacle from now on"""

    bl_idname = "door_robot_arm.include"
    bl_label = "Count as an obstacle"
    which = "include"

    name: _NAME

    def run(self, context: Context) -> None:
        _set_list(context, self.which, (*self.listed(context), self.name))


class Unlist(_ListButton):
    """Take this off the list"""

    bl_idname = "door_robot_arm.list_remove"
    bl_label = "Take off the list"

    which: _WHICH
    name: _NAME

    def run(self, context: Context) -> None:
        _set_list(context, self.which, (name for name in self.listed(context) if name != self.name))


CLASSES = (ListByName, ListSelected, Include, Unlist)
