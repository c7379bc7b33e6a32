"""Texture sets and the bake."""

from pathlib import Path

import bpy

from .. import session
from ..errors import DoorArmError
from ..preferences import ADDON
from ..progress import Steps
from ..session import Message
from ..settings import use_textures
from .base import Button, Context, LongButton, api, current, needs


class Bake(LongButton):
    """Bake occlusion, edges and crevices into a mask that places grime and edge wear"""

    bl_idname = "door_robot_arm.bake"
    bl_label = "Bake masks"
    step = "surfaces"
    requires = (needs(),)

    def steps(self, context: Context) -> Steps[Message]:
        settings = context.scene.door_robot_arm
        images = yield from api.bake.steps(None, settings.quality, settings.maps())
        return Message(f"Baked at {images[0].size[0]} px. Material Preview shading shows the wear.")


def _needs_online_access(_context: Context) -> str | None:
    return None if bpy.app.online_access else "Allow online access first, in Preferences > System > Network"


class GetTextures(LongButton):
    """Download free texture sets from Poly Haven (polyhaven.com, CC0), and use them"""

    bl_idname = "door_robot_arm.get_textures"
    bl_label = "Get textures from Poly Haven"
    step = "surfaces"
    requires = (needs(), _needs_online_access)

    def steps(self, context: Context) -> Steps[Message]:
        cache = Path(bpy.utils.user_resource("DATAFILES"), ADDON.rpartition(".")[2], "poly_haven")
        folder = yield from api.get_textures.steps(cache)
        use_textures(str(folder))
        return Message("The texture sets from Poly Haven are in use.", folder=str(folder))


_BEST_MATCH = "*"
_offered: list[tuple[str, str, str]] = []  # Blender needs the texts of a dynamic list kept alive


def _sets(_operator: object, context: Context) -> list[tuple[str, str, str]]:
    from ..surfaces.sets import GENERATED, find_sets

    entry = session.current(context)
    folder = entry and entry.record.get("look", {}).get("textures")
    try:
        names = sorted(find_sets(Path(folder)), key=str.casefold) if folder else []
    except DoorArmError:  # the folder has gone
        names = []
    _offered[:] = [
        (_BEST_MATCH, "Best match", "Choose a set by its name and maps"),
        (GENERATED, "Generated", "Use no texture set"),
        *((name, name, "") for name in names),
    ]
    return _offered


class ChooseSet(Button):
    """Choose the texture set that gives this finish its grain, roughness and scratches"""

    bl_idname = "door_robot_arm.choose_set"
    bl_label = "Texture set"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012
    step = "surfaces"
    requires = (needs(),)

    finish: bpy.props.StringProperty()
    name: bpy.props.EnumProperty(items=_sets)

    def run(self, context: Context) -> None:
        sets = api.look_of(current(context)).sets | {self.finish: self.name}
        api.restyle(sets={finish: name for finish, name in sets.items() if name != _BEST_MATCH})


CLASSES = (Bake, GetTextures, ChooseSet)
