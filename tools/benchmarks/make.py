"""The main job.

`make --quality draft` on the demo ship, once, in a Blender that has done nothing else: two arms fitted, checked, baked
and exported for Unreal in both versions, with the showroom and a preview. Memory is the process's peak.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from door_robot_arm.cli.main import main

from . import duration, peak_memory, seconds, table


def run() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as out:
        codes = []
        taken = seconds(lambda: codes.append(main(["make", "--out", out, "--quality", "draft"])), 1)
        assert codes == [0]
        written = sum(path.stat().st_size for path in Path(out).rglob("*") if path.is_file())
    yield table(["Time", "Memory", "Output"], [[duration(taken), peak_memory(), f"{written / 1e6:.0f} MB"]])
