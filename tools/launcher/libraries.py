"""The Python libraries of pyproject.toml's dependency groups, kept in the cache."""

from __future__ import annotations

import hashlib
import importlib.util
import re
import subprocess
import sys
from pathlib import Path

from . import CACHE, CHECKOUT, debian, once, say

PYPROJECT = CHECKOUT / "pyproject.toml"


def _folder(name: str, python: str) -> Path:
    """A new folder whenever the groups or the Python that they are for change."""
    groups = PYPROJECT.read_text("utf-8").partition("[dependency-groups]")[2].partition("\n[")[0]
    return CACHE / f"{name}-{hashlib.sha256((groups + python).encode()).hexdigest()[:12]}"


def _pip_install(python: Path, *arguments: str) -> None:
    subprocess.run([str(python), "-m", "pip", "install", "--quiet", "--upgrade", *arguments], check=True, cwd=CHECKOUT)


def tools() -> Path:
    """The Python of a virtual environment with the tools that run outside Blender."""
    folder = _folder("tools", sys.version)
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

    def install() -> None:
        say(f"Installing the test tools into {folder}.")
        if debian.is_host() and not importlib.util.find_spec("ensurepip"):
            debian.install_packages("python3-venv")
        subprocess.run([sys.executable, "-m", "venv", "--clear", str(folder)], check=True)
        _pip_install(python, "pip")
        _pip_install(python, "--group", "tools")

    once(folder / "ready", install)
    return python


def for_blender(blender: str, group: str) -> Path:
    """A folder for Blender's sys.path, with builds of the group's libraries that match its Python."""
    ask = "import sys; print('python', *sys.version_info[:2])"
    answer = subprocess.check_output([blender, "-b", "--factory-startup", "--python-expr", ask], text=True)
    version = ".".join(re.findall(r"^python (\d+) (\d+)", answer, re.MULTILINE)[0])
    folder, python = _folder(group, version), tools()

    def install() -> None:
        say(f"Installing libraries for Blender's Python {version} into {folder}.")
        target = ["--target", str(folder), "--python-version", version, "--only-binary", ":all:"]
        _pip_install(python, *target, "--group", group)

    once(folder / "ready", install)
    return folder
