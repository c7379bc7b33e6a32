"""The project's commands. Each sets up what it needs. Runs on Python 3.9 and later, on any system."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from launcher import CHECKOUT, SetupError, libraries, programs
from launcher.display import virtual_display

COMMAND_LINE = CHECKOUT / "door_robot_arm" / "__main__.py"


def in_blender(*arguments: str | Path) -> int:
    return subprocess.call([programs.blender(), "-b", "--factory-startup", "--python-exit-code", "3", *arguments])


def cli(arguments: list[str]) -> int:
    """run any verb of the add-on's command line"""
    return in_blender("--python", COMMAND_LINE, "--", *arguments)


def demo(arguments: list[str]) -> int:
    """fit arms to the demo ship, then check, bake and export them into out/demo"""
    return cli(["make", "--out", str(CHECKOUT / "out" / "demo"), "--quality", "draft", *arguments])


def test(arguments: list[str]) -> int:
    """run the tests inside Blender; further arguments go to pytest"""
    blender = programs.blender()
    godot = programs.godot()
    if godot:
        os.environ["GODOT"] = godot
    prelude = f"import sys; sys.path.insert(0, {str(libraries.for_blender(blender))!r})"
    # pytest-blender reads its settings in a way that pytest 10 removes.
    pytest = [str(libraries.tools()), "-W", "ignore:config.inicfg", "-m", "pytest"]
    pytest += ["--blender-executable", blender, *arguments]
    with virtual_display():
        return subprocess.call(
            [*pytest, "--", "--factory-startup", "--python-exit-code", "3", "--python-expr", prelude], cwd=CHECKOUT
        )


def lint(arguments: list[str]) -> int:
    """check style and types"""
    checks = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy", "-p", "door_robot_arm"])
    codes = [subprocess.call([str(libraries.tools()), "-m", *check], cwd=CHECKOUT) for check in checks]
    return max(codes)


def package(arguments: list[str]) -> int:
    """build the extension's zip in out/"""
    out = CHECKOUT / "out"
    out.mkdir(exist_ok=True)
    return in_blender("--command", "extension", "build", "--source-dir", CHECKOUT, "--output-dir", out, *arguments)


def main() -> int:
    commands = {command.__name__: command for command in (demo, test, cli, package, lint)}
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:<11}{command.__doc__}" for name, command in commands.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=commands)
    command = commands[parser.parse_args(sys.argv[1:2]).command]
    # A scratch profile keeps the user's preferences and extensions out of reach.
    with tempfile.TemporaryDirectory(prefix="door-robot-arm-") as profile:
        os.environ["BLENDER_USER_RESOURCES"] = profile
        try:
            return command(sys.argv[2:])
        except (SetupError, subprocess.CalledProcessError) as error:
            print(error, file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            return 130


if __name__ == "__main__":
    sys.exit(main())
