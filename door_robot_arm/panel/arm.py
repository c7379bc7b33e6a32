"""Step 2: the current arm's state and controls."""

import bpy

from .. import session
from ..operators.arms import way_back
from ..scene import tags
from ..scene.mechanism import Mechanism
from .base import Context, Layout, Step, chooser, control, message, paragraph


class Arm(Step):
    bl_idname = "DOOR_ROBOT_ARM_PT_arm"
    bl_label = "2  Arm"

    def fill(self, layout: Layout, context: Context, settings: bpy.types.PropertyGroup) -> None:
        if names := session.leftover_names(context.scene):
            box = layout.box()
            paragraph(box, context, f"Parts of the deleted {' and '.join(names)} are left.", "ERROR", taken=12)
            box.operator("door_robot_arm.remove_leftovers")
        if entry := chooser(layout, context, "arm"):
            arm, size = entry.mechanism, entry.record.get("size", 1)
            if arm.door:
                bone = arm.root.get(tags.DOOR_BONE)
                rail = arm.rail.name if arm.rail else "its own rail"
                paragraph(layout, context, f"Moves {bone or arm.door.name} from {rail}. Size {size:.2f}.")
            else:
                paragraph(layout, context, f"{arm.name} has no door. Size {size:.2f}.")
            _controls(layout.column(), arm)
        row = layout.row(align=True)
        row.operator("door_robot_arm.switch")
        row.operator("door_robot_arm.showroom", text="Back" if way_back(context) else None)
        if entry:
            row = layout.row(align=True)
            row.operator("door_robot_arm.refit")
            row.operator("door_robot_arm.rebuild", text="Rebuild")
            row.operator("door_robot_arm.remove").kind = "arm"
        message(layout, context, "arm")


def _controls(layout: Layout, arm: Mechanism) -> None:
    control(layout, arm.root, tags.VERSION, "Version", slider=False)
    control(layout, arm.root, tags.MODE, "Motion", slider=False)
    if arm.root.get(tags.MODE) == tags.MANUAL:
        from ..kinematics.skeleton import JOINTS

        column = layout.column(align=True)
        for joint in JOINTS:
            control(column, arm.root, joint, joint.capitalize())
    if arm.root.get(tags.VERSION) == 0:
        control(layout, arm.root, "open", "Fingers")


CLASSES = (Arm,)
