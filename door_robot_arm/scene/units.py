"""The scene's unit of length."""

import bpy


def metres_per_unit() -> float:
    settings = bpy.context.scene.unit_settings
    return 1.0 if settings.system == "NONE" else round(settings.scale_length, 9)
