"""Runs one topic inside Blender: prints its section and, with --write, puts it in docs/benchmarks.md."""

import importlib
import re
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PAGE = CHECKOUT / "docs" / "benchmarks.md"


def section(topic: str) -> str:
    from door_robot_arm.scene.files import new_file

    module = importlib.import_module(f"tools.benchmarks.{topic}")
    title, _, method = str(module.__doc__).strip().partition("\n")
    new_file()
    parts = [f"## {title.rstrip('.')}", f"`python tools/run.py benchmark {topic}`", method.strip(), *module.run()]
    return "\n\n".join(filter(None, parts))


def write(topic: str, text: str) -> None:
    marker = f"<!-- {topic} -->"
    page = PAGE.read_text("utf-8")
    page = page if marker in page else f"{page.rstrip()}\n\n{marker}\n"
    page = re.sub(rf"{marker}.*?(?=<!-- \w+ -->|\Z)", lambda _: f"{marker}\n{text}\n\n", page, flags=re.DOTALL)
    PAGE.write_text(f"{page.rstrip()}\n", "utf-8")


if __name__ == "__main__":
    sys.path.insert(0, str(CHECKOUT))
    topic, *options = sys.argv[sys.argv.index("--") + 1 :]
    text = section(topic)
    print(f"\n{text}\n", flush=True)
    if "--write" in options:
        write(topic, text)
