"""Finds or installs what the project's commands need. Uses only the standard library of Python 3.9."""

import os
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]

_USER_CACHE = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME") or Path.home() / ".cache"
CACHE = Path(os.environ.get("DOOR_ROBOT_ARM_CACHE") or Path(_USER_CACHE, "door-robot-arm")).resolve()


class SetupError(Exception):
    """Something is missing that the user has to install."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
