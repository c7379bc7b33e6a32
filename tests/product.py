"""The product as its users reach it: the command line, the buttons, and Blenders of their own."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

import bpy

from tests.scenery import animate, box

CHECKOUT = Path(__file__).resolve().parents[1]
SCRIPT = CHECKOUT / "door_robot_arm" / "__main__.py"
_KINDS = (
    "objects", "meshes", "curves", "armatures", "actions", "materials", "node_groups", "images", "collections",
    "scenes", "cameras", "lights", "worlds",
)  # fmt: skip


class Result(NamedTuple):
    code: int
    out: str
    err: str


def blender(*arguments, profile=None, cwd=None, **variables):
    """Runs another Blender. Without a profile of its own it has the tests' scratch one."""
    environment = os.environ | variables | ({"BLENDER_USER_RESOURCES": str(profile)} if profile else {})
    environment.pop("PYTHONPATH", None)
    done = subprocess.run(
        [bpy.app.binary_path, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=environment,
        cwd=cwd,
        timeout=1500,
        check=False,
    )
    return Result(done.returncode, done.stdout, done.stderr)


def build_package(folder):
    path = folder / "door_robot_arm.zip"
    result = blender("--command", "extension", "build", "--source-dir", CHECKOUT, "--output-filepath", path)
    assert result.code == 0, result
    return path


def install(package, profile):
    result = blender("--command", "extension", "install-file", "-r", "user_default", "-e", package, profile=profile)
    assert result.code == 0, result
    return profile


def in_window(module, *arguments, profile, size=(900, 1000)):
    """Imports a module of the checkout in a Blender that has a window and takes simulated events."""
    window = ("--factory-startup", "--enable-event-simulate", "-p", 0, 0, *size, "--python-exit-code", 1)
    script = f"import sys; sys.path.insert(0, {str(CHECKOUT)!r}); import {module}"
    return blender(*window, *arguments, "--python-expr", script, profile=profile)


def small_bay(door_name="Panel"):
    """The quickest scene that an arm fits: a door that slides 1 m in 6 frames, and a floor rail."""
    bpy.context.scene.frame_end = 6
    box("Floor", (-8, -8, -0.2), (8, 1, 0))
    box("Beam", (-1.5, -2.8, 0), (2.5, -2.45, 0.25))
    door = box(door_name, (-1.2, -0.1, 0.05), (1.2, 0, 3))
    animate(door, "location", {1: (0, 0, 0), 6: (1, 0, 0)})
    return door


def inventory():
    """The names of all the file's blocks."""
    return {kind: sorted(block.name for block in getattr(bpy.data, kind)) for kind in _KINDS}


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
