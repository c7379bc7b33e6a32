"""Step 3: Check, and what it found."""

import bpy

from ..session import state
from .base import Context, Layout, Step, main_button, message, paragraph

MOST_FINDINGS = 12
_ICONS = {"error": "CANCEL", "warning": "ERROR"}


class Check(Step):
    bl_idname = "DOOR_ROBOT_ARM_PT_check"
    bl_label = "3  Check"

    def fill(self, layout: Layout, context: Context, settings: bpy.types.PropertyGroup) -> None:
        main_button(layout, "check", "VIEWZOOM")
        if report := state.report:
            from ..check.report import Topic

            for verdict in report.verdicts:
                least = next((each for each in verdict.clearances if each.against == "scene" and each.objects), None)
                passes = f"{verdict.length(least.distance)} clear" if least else "passes"
                text = f"{verdict.name}: {passes if verdict.passed else 'fails'}"
                row = _row(layout, context, text, "CHECKMARK" if verdict.passed else "CANCEL")
                if least:
                    _show_button(row, least.frame, least.objects)
            for finding in report.findings[:MOST_FINDINGS]:
                box = layout.box()
                _show_button(
                    _row(box, context, finding.message, _ICONS[finding.severity]), finding.frame, finding.objects
                )
                if finding.topic == Topic.HIDDEN and finding.objects[-1] not in settings.listed("include"):
                    box.operator("door_robot_arm.include").name = finding.objects[-1]
            if len(report.findings) > MOST_FINDINGS:
                paragraph(layout, context, f"The report has {len(report.findings) - MOST_FINDINGS} more.")
            layout.operator("door_robot_arm.save_report")
        message(layout, context, "check")


def _row(layout: Layout, context: Context, text: str, icon: str) -> Layout:
    row = layout.row()
    paragraph(row, context, text, icon, taken=34)
    return row


def _show_button(row: Layout, frame: float | None, objects: tuple[str, ...]) -> None:
    if objects:
        button = row.operator("door_robot_arm.show", text="", icon="RESTRICT_SELECT_OFF")
        button.part, button.other = objects[0], objects[-1]
        if frame is not None:
            button.frame = frame


CLASSES = (Check,)
