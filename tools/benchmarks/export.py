"""Export

Both arms of the demo ship at full detail, in versions A and B, with masks baked and 2K textures, one run a row.
"Exporters" is the time inside Blender's FBX and glTF operators during that run. "Files" is all the work from reading
the motion to the files in place, those operators and PNG encoding included; its target is 1.5x the exporters. Check and
flattening the textures are shown apart, since they cost the same for one engine as for three.
"""

import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from door_robot_arm.arm.fitting import fit_steps
from door_robot_arm.export import formats
from door_robot_arm.export import run as exporting
from door_robot_arm.export.choices import ENGINES, Choices
from door_robot_arm.fit.request import Request
from door_robot_arm.progress import finish
from door_robot_arm.scene.demo_ship import add_demo_ship
from door_robot_arm.surfaces.bake import bake_steps

from . import duration, ratio, table


def _timed_export(arms, engines):
    spent = Counter()

    @contextmanager
    def clock(name):
        start = time.perf_counter()
        yield
        spent[name] += time.perf_counter() - start

    def timed(name, steps):
        def timed_steps(*arguments, **settings):
            with clock(name):
                return (yield from steps(*arguments, **settings))

        return timed_steps

    @contextmanager
    def timed_exporter(*arguments, untimed=formats._exporting):
        with untimed(*arguments), clock("exporters"):
            yield

    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(formats, "_exporting", timed_exporter),
        patch.object(exporting, "check_steps", timed("check", exporting.check_steps)),
        patch.object(exporting, "flatten_steps", timed("flatten", exporting.flatten_steps)),
        clock("all"),
    ):
        finish(exporting.export_steps(arms, Path(folder), Choices(engines, quality="draft", texture_size=2048)))
    return spent


def run():
    add_demo_ship()
    arms = finish(fit_steps([Request()])).arms
    finish(bake_steps(arms, "draft"))
    rows = []
    for label, engines in (("All three", ENGINES), ("Unreal", ["unreal"])):
        spent = _timed_export(arms, engines)
        files = spent["all"] - spent["check"] - spent["flatten"]
        times = [duration(value) for value in (spent["exporters"], files, spent["check"], spent["flatten"])]
        ratios = [ratio(value / spent["exporters"]) for value in (files, spent["all"])]
        rows.append((label, *times[:2], ratios[0], *times[2:], ratios[1]))
    yield table(("Presets", "Exporters", "Files", "Ratio", "Check", "Flattening", "Ratio with those"), rows)
