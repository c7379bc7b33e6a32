"""Check, and going to what it found."""

import bpy

from ..progress import Steps
from ..scene import tags
from ..scene.mechanism import owner
from ..session import state
from .base import Button, Context, LongButton, api, needs, select


class Check(LongButton):
    """Prove grip, drivers, joint limits and clearance on the real meshes, between the frames too"""

    bl_idname = "door_robot_arm.check"
    bl_label = "Check"
    bl_options = {"REGISTER"}  # noqa: RUF012
    step = "check"
    requires = (needs(),)

    def steps(self, context: Context) -> Steps[None]:
        state.report = None
        report = state.report = yield from api.check.steps()
        self.report({"INFO" if report.passed else "WARNING"}, " ".join(report.summary()))


class ShowPair(Button):
    """Go to this frame, and select the objects"""

    bl_idname = "door_robot_arm.show"
    bl_label = "Show"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012
    step = "check"

    frame: bpy.props.FloatProperty(options={"SKIP_SAVE"})
    part: bpy.props.StringProperty(options={"SKIP_SAVE"})
    other: bpy.props.StringProperty(options={"SKIP_SAVE"})

    def run(self, context: Context) -> None:
        objects = context.scene.objects
        # What a bone carries is called Object:Bone.
        pair = [
            obj
            for name in (self.part, self.other)
            if (obj := objects.get(name) or objects.get(name.rpartition(":")[0]))
        ]
        for obj in pair:
            if (arm := owner(obj)) and tags.ONLY_IN in obj and not arm.library:
                api.switch(obj[tags.ONLY_IN], [arm])
        if self.properties.is_property_set("frame"):
            from ..scene.timeline import go

            go(self.frame)
        select(context, pair)


CLASSES = (Check, ShowPair)
