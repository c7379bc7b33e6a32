"""Registration. All that is imported from here is light: the product itself loads when it is first used."""

from typing import Any

import bpy

from . import operators, panel, session, settings
from .preferences import Preferences

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (Preferences, *settings.CLASSES, *operators.CLASSES, *panel.CLASSES)
)
_commands: list[Any] = []


def _command_line(arguments: list[str]) -> int:
    from .cli.main import main

    return main(arguments)


def register() -> None:
    _register_classes()
    bpy.types.Scene.door_robot_arm = bpy.props.PointerProperty(type=settings.Settings)
    for handlers, handler in session.HANDLERS:
        handlers.append(handler)
    _commands.append(bpy.utils.register_cli_command("door_robot_arm", _command_line))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_commands.pop())
    for handlers, handler in session.HANDLERS:
        handlers.remove(handler)
    session.reset()
    del bpy.types.Scene.door_robot_arm
    _unregister_classes()
