"""What the add-on remembers between files."""

import os

import bpy

# As an extension, the add-on is the folder above this package; installed with pip, it is this package.
ADDON = __package__.rpartition(".")[0] or __package__
TEXTURES_VARIABLE = "DOOR_ROBOT_ARM_TEXTURES"  # stands in where there are no preferences, as in a batch's jobs


class Preferences(bpy.types.AddonPreferences):
    bl_idname = ADDON

    textures: bpy.props.StringProperty(
        name="Textures",
        description="The folder of texture sets for new arms, where the .blend has no textures folder beside it",
        subtype="DIR_PATH",
    )

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "textures")


def remembered_textures() -> str:
    addon = bpy.context.preferences.addons.get(ADDON)
    return addon.preferences.textures if addon else os.environ.get(TEXTURES_VARIABLE, "")


def remember_textures(folder: str) -> None:
    if addon := bpy.context.preferences.addons.get(ADDON):
        addon.preferences.textures = folder
        bpy.context.preferences.is_dirty = True
