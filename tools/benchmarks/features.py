"""Each feature.

One run of each, at draft quality and high detail. The first table has the ways in, on a scene of three boxes: the
operator runs as a script calls it, and the command line's time includes starting Blender and reading and writing files.
The second has the API on the demo ship, and on the ship with ten times its triangles, its frames or its doors.
"""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import addon_utils
import bpy
from bpy_extras.anim_utils import action_get_channelbag_for_slot

from door_robot_arm import api
from tests.product import SCRIPT, blender, small_bay

from . import duration, seconds, table

FEATURES = ("build", "fit", "check", "switch", "bake", "export")


def _timed(calls: dict[str, Callable[[], object]]) -> list[str]:
    times = []
    for feature in FEATURES:
        times.append(duration(seconds(calls[feature], 1)))
        if feature == "build" and api.find():
            api.remove()
    return times


def through_api(out: Path) -> list[str]:
    calls = {feature: getattr(api, feature) for feature in FEATURES}
    return _timed(
        calls | {"bake": partial(api.bake, quality="draft"), "export": partial(api.export, out, quality="draft")}
    )


def through_operators(out: Path) -> list[str]:
    addon_utils.enable("door_robot_arm", default_set=True)
    settings = bpy.context.scene.door_robot_arm
    settings.quality, settings.out = "draft", str(out)
    return _timed({feature: getattr(bpy.ops.door_robot_arm, feature) for feature in FEATURES})


def through_command_line(out: Path) -> list[str]:
    def command(*arguments: object) -> None:
        result = blender("-b", "--factory-startup", "--python", SCRIPT, "--", *arguments, cwd=out)
        assert result.code == 0, result.err

    api.save(out / "bay.blend")
    lines = {
        "build": "--out built.blend",
        "fit": "bay.blend --out fitted.blend",
        "check": "fitted.blend",
        "switch": "fitted.blend --out fitted.blend",
        "bake": "fitted.blend --out . --quality draft",
        "export": "fitted_baked.blend --quality draft",
    }
    return _timed({verb: partial(command, verb, *line.split()) for verb, line in lines.items()})


def more_triangles() -> None:
    for obj in api.add_demo_ship().children:
        finer = obj.modifiers.new("Finer", "SUBSURF")
        finer.subdivision_type, finer.levels, finer.render_levels = "SIMPLE", 2, 2


def more_frames() -> None:
    for obj in api.add_demo_ship().children:
        if animation := obj.animation_data:
            for curve in action_get_channelbag_for_slot(animation.action, animation.action_slot).fcurves:
                for key in curve.keyframe_points:
                    key.co.x = 10 * key.co.x - 9
    bpy.context.scene.frame_end *= 10


def more_doors() -> None:
    for number in range(10):
        ship = api.add_demo_ship()
        ship.name, ship.location.y = f"Ship {number}", 20 * number


def _triangles() -> int:
    graph = bpy.context.evaluated_depsgraph_get()
    return sum(len(obj.data.loop_triangles) for obj in graph.objects if obj.type == "MESH")


def run() -> Iterator[str]:
    heads = [feature.title() for feature in FEATURES]
    ways = {"API": through_api, "Operator": through_operators, "Command line": through_command_line}
    scenes = {"The ship": api.add_demo_ship, "Triangles": more_triangles, "Frames": more_frames, "Doors": more_doors}
    with tempfile.TemporaryDirectory() as scratch:
        rows = []
        for name, way in ways.items():
            api.new_file()
            small_bay()
            rows.append([name, *way(Path(scratch, name))])
        yield table(["Through", *heads], rows)
        rows = []
        for name, add in scenes.items():
            api.new_file()
            add()
            sizes = [f"{_triangles():,}", bpy.context.scene.frame_end]
            times = through_api(Path(scratch, name))
            rows.append([name if add is api.add_demo_ship else f"More {name.lower()}", *sizes, len(api.find()), *times])
        yield table(["Scene", "Triangles", "Frames", "Doors", *heads], rows)
