"""The main job.

`make` on the demo ship, once at each quality, draft first and in a Blender that has done nothing else: two arms fitted,
checked, baked and exported for Unreal in both versions, with the showroom and a preview. Memory is the process's peak.
Most of the final run is Cycles, baking 2K maps and rendering.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from door_robot_arm.cli.main import main

from . import duration, peak_memory, seconds, table


def _row(quality: str) -> list[str]:
    with tempfile.TemporaryDirectory() as out:
        codes = []
        taken = seconds(lambda: codes.append(main(["make", "--out", out, "--quality", quality])), 1)
        assert codes == [0]
        written = sum(path.stat().st_size for path in Path(out).rglob("*") if path.is_file())
    return [quality, duration(taken), peak_memory(), f"{written / 1e6:.0f} MB"]


def run() -> Iterator[str]:
    yield table(["Quality", "Time", "Memory", "Output"], map(_row, ("draft", "final")))
