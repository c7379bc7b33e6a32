"""Finds or installs what the project's commands need. Uses only the standard library of Python 3.9."""

import os
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]

_USER_CACHE = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME") or Path.home() / ".cache"
CACHE = Path(os.environ.get("DOOR_ROBOT_ARM_CACHE") or Path(_USER_CACHE, "door-robot-arm")).resolve()


class SetupError(Exception):
    """Something is missing that the user has to install."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def once(proof: Path, install: Callable[[], object]) -> None:
    """Installs unless `proof` is there. A second command waits for the first, whose files it would otherwise clear."""
    if proof.exists():
        return
    import sqlite3  # the standard library's one file lock that works on every system

    CACHE.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(CACHE / "lock", timeout=3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if not proof.exists():
            install()
            proof.touch()
