"""The buttons that write files."""

from pathlib import Path

import bpy

from ..errors import BadInput
from ..export.choices import folder_beside
from ..progress import Steps
from ..session import Message, state
from .base import Button, Context, LongButton, api, needs


def _typed_folder(context: Context) -> str:
    return context.scene.door_robot_arm.out.strip().strip('"')  # Explorer's "Copy as path" adds the quotes


def needs_folder(context: Context) -> str | None:
    typed = _typed_folder(context)
    is_absolute = not typed.startswith("//") and Path(typed).expanduser().is_absolute()
    return None if bpy.data.filepath or is_absolute else "Save the file first, or choose a folder"


def _folder(context: Context) -> Path:
    if not (typed := _typed_folder(context)):
        return folder_beside(bpy.data.filepath)
    return Path(bpy.data.filepath).parent / Path(bpy.path.abspath(typed)).expanduser()


class Export(LongButton):
    """Check, then write meshes, hulls, LODs, motion and textures for the chosen engine"""

    bl_idname = "door_robot_arm.export"
    bl_label = "Export FBX"
    bl_options = {"REGISTER"}  # noqa: RUF012
    step = "export"
    requires = (needs(), needs_folder)

    def steps(self, context: Context) -> Steps[Message]:
        settings = context.scene.door_robot_arm
        exported = yield from api.export.steps(
            _folder(context),
            engines=[settings.engine],
            versions=tuple(settings.versions),
            with_door=settings.with_door,
            origin=settings.origin,
            quality=settings.quality,
            texture_size=settings.maps(),
        )
        said = f"Wrote {len(exported.files)} files. README.md there says how to import them."
        return Message("\n".join([said, *exported.notes]), folder=str(exported.folder / settings.engine))


class Render(LongButton):
    """Render studio views, views in the scene, a contact sheet and a clip"""

    bl_idname = "door_robot_arm.render"
    bl_label = "Render views"
    bl_options = {"REGISTER"}  # noqa: RUF012
    step = "export"
    requires = (needs(), needs_folder)

    def steps(self, context: Context) -> Steps[Message]:
        written = yield from api.render.steps(_folder(context), quality=context.scene.door_robot_arm.quality)
        return Message(f"Wrote {len(written)} pictures.", folder=str(written[0].parent))


def _needs_report(_context: Context) -> str | None:
    return None if state.report else "Run Check first"


class SaveReport(Button):
    """Write the last check as a page with plots of clearance and joint angles, and as JSON"""

    bl_idname = "door_robot_arm.save_report"
    bl_label = "Save report"
    bl_options = {"REGISTER"}  # noqa: RUF012
    step = "check"
    requires = (_needs_report, needs_folder)

    def run(self, context: Context) -> Message:
        assert state.report
        api.write_report(state.report, folder := _folder(context))
        return Message("Wrote check.html and check.json.", folder=str(folder))


class SaveStandalone(Button):
    """Write a new .blend with only the arms, and their doors, rails and near obstacles as context"""

    bl_idname = "door_robot_arm.save_standalone"
    bl_label = "Save standalone"
    bl_options = {"REGISTER"}  # noqa: RUF012
    step = "export"
    requires = (needs("arm"),)

    filepath: bpy.props.StringProperty(subtype="FILE_PATH", options={"PATH_SUPPORTS_BLEND_RELATIVE"})
    check_existing: bpy.props.BoolProperty(default=True, options={"HIDDEN"})
    filter_blender: bpy.props.BoolProperty(default=True, options={"HIDDEN"})
    filter_folder: bpy.props.BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: Context, _event: bpy.types.Event) -> set[str]:
        blend = Path(bpy.data.filepath or "door")
        self.filepath = str(blend.with_name(f"{blend.stem}_arms.blend"))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, _context: Context) -> bool:
        """Adds .blend while the file browser is open, so that it can warn of a file that is there."""
        typed, self.filepath = self.filepath, bpy.path.ensure_ext(self.filepath, ".blend")
        return typed != self.filepath

    def run(self, context: Context) -> Message:
        path = Path(bpy.path.abspath(self.filepath))
        if bpy.data.filepath and path.resolve() == Path(bpy.data.filepath).resolve():
            raise BadInput("That is the open file, and all but the arms would be lost. Choose another name.")
        api.save_standalone(path)
        return Message(f"Wrote {path.name}.", folder=str(path.parent))


CLASSES = (Export, Render, SaveReport, SaveStandalone)
