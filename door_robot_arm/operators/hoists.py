"""Building the docking hoist, and working it."""

import bpy

from ..errors import BadInput
from ..hoist_design import STOPS
from ..scene import tags
from .arms import new_look
from .base import Button, Context, api, current, needs, select


class BuildHoist(Button):
    """Add a docking hoist at the 3D cursor: booms that lower a tender into the moon pool"""

    bl_idname = "door_robot_arm.build_hoist"
    bl_label = "Build hoist"
    step = "hoist"

    def run(self, context: Context) -> None:
        design, place = context.scene.door_robot_arm.hoist_design(), context.scene.cursor.location.to_tuple()
        select(context, [api.build_hoist(design, new_look(context), place).root])


class RebuildHoist(Button):
    """Make this hoist anew as it was designed, which mends a damaged one"""

    bl_idname = "door_robot_arm.rebuild_hoist"
    bl_label = "Rebuild"
    step = "hoist"
    requires = (needs("hoist"),)

    def run(self, context: Context) -> None:
        select(context, [api.rebuild(current(context, "hoist")).root])


class _BoomButton(Button):
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012
    step = "hoist"
    requires = (needs("hoist"),)


_BOOM = bpy.props.IntProperty(name="Boom", min=0)


class GoToStop(_BoomButton):
    """Move this boom's handle to the stop"""

    bl_idname = "door_robot_arm.hoist_stop"
    bl_label = "Go to stop"

    boom: _BOOM
    stop: bpy.props.EnumProperty(items=[(stop, stop, "") for stop in STOPS])

    def run(self, context: Context) -> None:
        api.go_to(current(context, "hoist"), self.stop, self.boom)


class KeyCycle(_BoomButton):
    """Key this boom's handle from STOWED to BOARD to POOL and back. That is the clip that is exported"""

    bl_idname = "door_robot_arm.hoist_key"
    bl_label = "Key a cycle"

    boom: _BOOM

    def run(self, context: Context) -> None:
        api.key_cycle(current(context, "hoist"), context.scene, self.boom)


class Hang(_BoomButton):
    """Hang the active object from this boom's head"""

    bl_idname = "door_robot_arm.hoist_hang"
    bl_label = "Hang object"

    boom: _BOOM

    def run(self, context: Context) -> None:
        load = context.view_layer.objects.active
        if not load or not load.select_get() or tags.OWNER in load:
            raise BadInput("Select the object to hang first.")
        api.hang(current(context, "hoist"), load, self.boom)


CLASSES = (BuildHoist, RebuildHoist, GoToStop, KeyCycle, Hang)
