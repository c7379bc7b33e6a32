"""Where Blender and Godot are."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from . import SetupError, debian, once, say

OLDEST = {"blender": (5, 2), "godot": (4, 4)}
INSTALL_LINES = {
    "win32": {"blender": "winget install BlenderFoundation.Blender", "godot": "winget install GodotEngine.GodotEngine"},
    "darwin": {"blender": "brew install --cask blender", "godot": "brew install --cask godot"},
    "linux": {"blender": "sudo snap install blender --classic", "godot": "sudo snap install godot4 --classic"},
}


def blender() -> str:
    found = _find("blender")
    if not found:
        raise SetupError(_how_to_install("blender"))
    return found


def godot() -> str | None:
    found = _find("godot")
    if not found:
        say(f"{_how_to_install('godot')}\nThe tests that need it are skipped.")
    return found


def _how_to_install(name: str) -> str:
    line = INSTALL_LINES.get(sys.platform, INSTALL_LINES["linux"])[name]
    return f"{_wanted(name)} was not found. Set {name.upper()} to its path, or install it:\n    {line}"


def _wanted(name: str) -> str:
    return "{} {}.{} or later".format(name.title(), *OLDEST[name])


def _find(name: str) -> str | None:
    chosen = os.environ.get(name.upper())
    if chosen:
        program = shutil.which(chosen.strip('"'))
        if not program or not is_recent(name, program):
            raise SetupError(f"{name.upper()} is set to {chosen}, which is not {_wanted(name)}.")
        return str(Path(program).absolute())
    for place in (name, *usual_places(name), debian.launcher(name)):
        program = shutil.which(str(place))
        if program and is_recent(name, program):
            return program
    if debian.is_host():
        debian.launcher(name).unlink(missing_ok=True)  # too old, or broken
        once(debian.launcher(name), debian.install_programs)
        return str(debian.launcher(name))
    return None


def is_recent(name: str, program: str) -> bool:
    answer = subprocess.run([program, "--version"], capture_output=True, text=True, errors="replace", check=False)
    version = re.search(r"^(?:Blender )?(\d+)\.(\d+)\.", answer.stdout, re.MULTILINE)
    return bool(version and (int(version[1]), int(version[2])) >= OLDEST[name])


def usual_places(name: str) -> Iterator[Path]:
    """Where installers and Steam put the program, newest first."""
    title = name.title()
    if sys.platform == "win32":
        program, roots = f"{name}*.exe", [Path(os.environ.get("PROGRAMFILES", "C:/Program Files"))]
        folder = f"{title}*/{title}*"
    elif sys.platform == "darwin":
        program, roots = f"{title}*.app/Contents/MacOS/{title}", [Path("/Applications"), Path.home() / "Applications"]
        folder = "."
    else:
        program, roots = name, [Path("/opt"), Path.home()]
        folder = f"{name}*"
    searches = [(root, folder) for root in roots]
    searches += [(library, f"steamapps/common/{title}*") for library in steam_libraries(_steam_folders())]
    for root, pattern in searches:
        found = sorted(root.glob(str(Path(pattern, program))), reverse=True)
        # blender-launcher.exe detaches from the terminal, so it gives neither output nor an exit code.
        yield from (path for path in found if "launcher" not in path.name)


def steam_libraries(steam_folders: list[Path]) -> Iterator[Path]:
    """Steam lists its libraries, on whatever drive, in its own folder."""
    for folder in steam_folders:
        listing = folder / "steamapps" / "libraryfolders.vdf"
        if listing.is_file():
            for path in re.findall(r'"path"\s+"(.+)"', listing.read_text("utf-8", "replace")):
                yield Path(path.replace("\\\\", "\\"))


def _steam_folders() -> list[Path]:
    if sys.platform != "win32":
        return [Path.home() / "Library/Application Support/Steam", Path.home() / ".steam/steam"]
    import winreg

    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Software\Valve\Steam") as key:
            return [Path(winreg.QueryValueEx(key, "SteamPath")[0])]
    except OSError:
        return []
