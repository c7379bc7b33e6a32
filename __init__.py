"""Blender loads the extension from the folder that holds its manifest."""

from .door_robot_arm import register, unregister

__all__ = ["register", "unregister"]
