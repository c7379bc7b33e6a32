"""Start-up and panel.

Start-up is the median of 15 alternating runs of `blender -b` with an empty profile and with the zip installed, and the
time that enabling takes inside such a run. A start with a window takes longer, so the share is smaller there.
Drawing is the median time in the tab's `draw` functions, with their polls, in a real window with two arms in the scene.
"""

import re
import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tests.product import blender, build_package, in_window, install

from . import duration, seconds, table

ENABLE = """
import addon_utils, time
start = time.perf_counter()
addon_utils.enable("bl_ext.user_default.door_robot_arm", default_set=True)
print("took", time.perf_counter() - start)
"""


def run() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        empty, installed = Path(scratch, "empty"), Path(scratch, "installed")
        for folder in (empty, installed):
            folder.mkdir()
        blender("-b", "--python-expr", "import bpy; bpy.ops.wm.save_userpref()", profile=empty)
        install(build_package(Path(scratch)), installed)
        runs = [[seconds(partial(blender, "-b", profile=each), 1) for each in (empty, installed)] for _ in range(15)]
        bare, enabled = map(statistics.median, zip(*runs, strict=True))
        outputs = (blender("-b", "--factory-startup", "--python-expr", ENABLE, profile=installed).out for _ in range(5))
        enabling = statistics.median(float(re.findall(r"took (\S+)", output)[0]) for output in outputs)
        yield table(
            ["Blender alone", "With the add-on", "Enabling it", "Share of the start"],
            [[duration(bare), duration(enabled), duration(enabling), f"{enabling / bare:.1%}"]],
        )
        drawn = re.findall(r"drew (\d+) (\S+)", in_window("tests.window.draw_times", profile=empty).out)
        yield table(
            ["Objects in the scene", "Drawing the tab"], [[f"{int(n):,}", duration(float(t))] for n, t in drawn]
        )
