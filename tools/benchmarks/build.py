"""Building an arm

One arm on its own rail, with both tools, cables, three levels of detail, the atlas, hulls, rig and materials.
"First" starts with nothing cached. "Another size" is what a fit pays for each further size or rail. Triangles are
those of version A at full detail, LOD1 and LOD2, guides aside. The long rail is 40 m, against 4 m.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count

from door_robot_arm.arm.build import build
from door_robot_arm.design import DETAILS, Design
from door_robot_arm.kinematics.skeleton import OWN_RAIL
from door_robot_arm.parts.arm import build_model
from door_robot_arm.scene.files import new_file

from . import duration, seconds, table


def _forget() -> None:
    """Empties the file and every cache of the add-on."""
    new_file()
    for name, module in list(sys.modules.items()):
        if name.startswith("door_robot_arm"):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()


def _row(detail: str) -> list[str]:
    design, steps = Design(detail=detail), count(1)
    first = seconds(partial(build, design), before=_forget)
    again = seconds(lambda: build(replace(design, size=1 + next(steps) / 20)), before=new_file)
    long = seconds(lambda: build_model(design, replace(OWN_RAIL, length=40 + next(steps) / 20)))
    parts = [part for part in build_model(design, OWN_RAIL).parts if part.role != "guide" and part.version != "B"]
    counts = (sum(2 * len(part.meshes[level].quads) for part in parts) for level in range(3))
    return [detail, " / ".join(f"{each:,}" for each in counts), *map(duration, (first, again, long))]


def run() -> Iterator[str]:
    header = ("Detail", "Triangles", "First", "Another size", "Mesh data on a long rail")
    yield table(header, map(_row, reversed(DETAILS)))
