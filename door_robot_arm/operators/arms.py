"""Making, fitting, switching and removing arms."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import bpy

from .. import session
from ..design import Look
from ..errors import BadInput
from ..preferences import remembered_textures
from ..progress import Steps
from ..scene import tags
from ..session import Message, state
from .base import Button, Context, LongButton, api, current, needs, select

if TYPE_CHECKING:
    from ..arm.fitting import Fitted


def new_look(context: Context) -> Look:
    """That of the scene's mechanisms, or else the default with the textures that are at hand."""
    if entry := session.current(context):
        return api.look_of(entry.mechanism)
    blend = Path(bpy.data.filepath) if bpy.data.filepath else None
    return Look(textures=api.textures_folder("", blend, remembered_textures()))


def arm_to_bind(context: Context) -> session.Entry | None:
    arms = (session.current(context, "arm"), *session.entries(context.scene, "arm"))
    return next((arm for arm in arms if arm and arm.is_loose), None)


def _fitted(context: Context, fitted: "Fitted") -> Message:
    state.report = fitted.report
    select(context, [arm.root for arm in fitted.arms])
    # The Arm panel already says what each one moves, and from where.
    names = tuple(f"{arm.name}," for arm in fitted.arms)
    count = f"{len(names)} arms" if len(names) > 1 else fitted.arms[0].name
    notes = (note for note in fitted.notes if not note.startswith(names) or "Also considered" in note)
    return Message("\n".join((f"Fitted {count}. Play the animation.", *notes)))


class AddDemoShip(Button):
    """Add a slice of a ship, with two animated doors and their rails, to try the arm on"""

    bl_idname = "door_robot_arm.add_demo_ship"
    bl_label = "Demo ship"
    step = "fit"

    def run(self, context: Context) -> Message:
        from ..scene.demo_ship import VIEW

        api.add_demo_ship(context.scene)
        if context.area and context.area.type == "VIEW_3D":
            view = context.area.spaces.active.region_3d
            view.view_perspective = "PERSP"
            view.view_location, view.view_rotation, view.view_distance = VIEW
        return Message("Now press Fit to door.")


class Build(Button):
    """Add an arm on its own floor rail at the 3D cursor, with a slider for each joint"""

    bl_idname = "door_robot_arm.build"
    bl_label = "Build arm"
    step = "fit"

    def run(self, context: Context) -> None:
        place = context.scene.cursor.location.to_tuple()
        select(context, [api.build(context.scene.door_robot_arm.design(), new_look(context), location=place).root])


class Fit(LongButton):
    """Find a size and place for an arm that moves the door and clears the scene. With no door picked, fit all doors"""

    bl_idname = "door_robot_arm.fit"
    bl_label = "Fit to door"
    step = "fit"

    def steps(self, context: Context) -> Steps[Message]:
        settings, loose = context.scene.door_robot_arm, arm_to_bind(context)
        arm, version = (loose.mechanism, loose.mechanism.version) if loose else (None, None)
        fitted = yield from api.fit.steps([settings.request()], settings.design(), new_look(context), version, arm)
        return _fitted(context, fitted)


def _needs_door(context: Context) -> str | None:
    arm = session.current(context, "arm")
    return None if arm and "request" in arm.record else "Fit the arm to a door first"


class Refit(LongButton):
    """Fit this arm again with its own settings, after the door or the scene has changed"""

    bl_idname = "door_robot_arm.refit"
    bl_label = "Refit"
    step = "arm"
    requires = (_needs_door,)

    def steps(self, context: Context) -> Steps[Message]:
        return _fitted(context, (yield from api.refit.steps(current(context, "arm"))))


class Rebuild(LongButton):
    """Make the current arm anew, with the proportions and the detail under Design. That also mends a damaged one"""

    bl_idname = "door_robot_arm.rebuild"
    bl_label = "Rebuild arm"
    step = "arm"
    requires = (needs("arm"),)

    def steps(self, context: Context) -> Steps[Message]:
        settings, arm = context.scene.door_robot_arm, current(context, "arm")
        design = settings.design()
        if arm.door and not settings.pin_size:
            design = replace(design, size=api.design_of(arm).size)
        arm = yield from api.rebuild.steps(arm, design)
        state.report = None
        select(context, [arm.root])
        return Message(f"Rebuilt {arm.name}.")


class Switch(Button):
    """Change every arm to its other version: A grips with fingers, B is bolted to the door"""

    bl_idname = "door_robot_arm.switch"
    bl_label = "Switch A/B"
    step = "arm"
    requires = (needs("arm"),)

    def run(self, context: Context) -> None:
        api.switch()


class Choose(Button):
    """Select this one, and show its controls"""

    bl_idname = "door_robot_arm.choose"
    bl_label = "Select"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012
    step = "arm"

    name: bpy.props.StringProperty()

    def run(self, context: Context) -> None:
        root = api.find([self.name])[0].root
        if root not in context.view_layer.objects.values():
            raise BadInput(f"{root.name!r} is in a collection that this view layer excludes.")
        select(context, [root])
        context.view_layer.objects.active = root  # even if it is hidden


class Remove(Button):
    """Take this out of the file, with all that was made for it. Your own objects stay"""

    bl_idname = "door_robot_arm.remove"
    bl_label = "Remove"
    step = "arm"
    requires = (needs(),)

    kind: bpy.props.EnumProperty(items=[("arm", "Arm", ""), ("hoist", "Hoist", "")], options={"HIDDEN", "SKIP_SAVE"})

    def run(self, context: Context) -> None:
        entry = session.current(context, self.kind)
        api.remove([entry.mechanism] if entry else [])
        session.reset()


class RemoveLeftovers(Button):
    """Take out all that is left of an arm or hoist that was deleted by hand, hidden hulls and LODs included"""

    bl_idname = "door_robot_arm.remove_leftovers"
    bl_label = "Remove the rest"
    step = "arm"
    requires = (lambda context: None if session.leftover_names(context.scene) else "Nothing is left over",)

    def run(self, context: Context) -> None:
        api.remove(api.leftovers())


class Showroom(Button):
    """Show versions A and B side by side, in a scene of their own; from there, go back"""

    bl_idname = "door_robot_arm.showroom"
    bl_label = "Side by side"
    step = "arm"

    def run(self, context: Context) -> None:
        arm = session.current(context, "arm")
        target = way_back(context) or api.showroom(arm.mechanism if arm else None)
        if context.window:
            context.window.scene = target


def way_back(context: Context) -> bpy.types.Scene | None:
    """From the showroom, the user's own scene."""
    if tags.OURS not in context.scene:
        return None
    return next((scene for scene in bpy.data.scenes if tags.OURS not in scene), None)


CLASSES = (AddDemoShip, Build, Fit, Refit, Rebuild, Switch, Choose, Remove, RemoveLeftovers, Showroom)
