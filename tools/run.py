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
BENCHMARKS = CHECKOUT / "tools" / "benchmarks"


def in_blender(*arguments: str | Path) -> int:
    return subprocess.call([programs.blender(), "-b", "--factory-startup", "--python-exit-code", "3", *arguments])


def _with_libraries(group: str) -> str:
    """Python that puts a dependency group on Blender's path, behind its own NumPy."""
    return f"import sys; sys.path.append({str(libraries.for_blender(programs.blender(), group))!r})"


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
    prelude = _with_libraries("tests")
    # pytest-blender reads its settings in a way that pytest 10 removes.
    pytest = [str(libraries.tools()), "-W", "ignore:config.inicfg", "-m", "pytest"]
    pytest += ["--blender-executable", blender, *arguments]
    with virtual_display():
        return subprocess.call(
            [*pytest, "--", "--factory-startup", "--python-exit-code", "3", "--python-expr", prelude], cwd=CHECKOUT
        )


def benchmark(arguments: list[str]) -> int:
    """measure speed, of all topics or those named; --write updates docs/benchmarks.md"""
    topics = sorted(path.stem for path in BENCHMARKS.glob("[a-z]*.py"))
    parser = argparse.ArgumentParser(prog="run.py benchmark")
    parser.add_argument("topics", nargs="*", help=", ".join(topics))
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args(arguments)
    if not set(options.topics) <= set(topics):
        parser.error(f"the topics are {', '.join(topics)}")
    start = ["--python-expr", _with_libraries("benchmarks"), "--python", BENCHMARKS / "__main__.py", "--"]
    with virtual_display():
        return max(in_blender(*start, topic, *["--write"] * options.write) for topic in options.topics or topics)


def screenshots(arguments: list[str]) -> int:
    """take the tutorial's pictures of the panel again; needs Xvfb"""
    script = f"import sys; sys.path.insert(0, {str(CHECKOUT)!r}); import tests.window.screenshots"
    window = ["--factory-startup", "--enable-event-simulate", "-p", "0", "0", "1400", "1000", "--python-exit-code", "3"]
    with virtual_display():
        return subprocess.call([programs.blender(), *window, "--python-expr", script])


def gallery(arguments: list[str]) -> int:
    """render the pictures of the arm in docs/images"""
    return in_blender("--python", CHECKOUT / "tools" / "gallery.py", "--", *arguments)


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
    commands = {
        command.__name__: command for command in (demo, test, cli, package, benchmark, gallery, screenshots, lint)
    }
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:<13}{command.__doc__}" for name, command in commands.items()),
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
