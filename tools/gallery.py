"""Makes the pictures of the arm and the hoist in docs/images. Runs inside Blender: `python tools/run.py gallery`."""

import argparse
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(CHECKOUT))

from door_robot_arm.arm.build import build  # noqa: E402
from door_robot_arm.arm.fitting import fit_steps  # noqa: E402
from door_robot_arm.design import Look  # noqa: E402
from door_robot_arm.fit.request import Request  # noqa: E402
from door_robot_arm.hoist.build import build as build_hoist  # noqa: E402
from door_robot_arm.hoist.controls import booms  # noqa: E402
from door_robot_arm.hoist_design import LOWERED, HoistDesign, HoistDimensions  # noqa: E402
from door_robot_arm.progress import finish  # noqa: E402
from door_robot_arm.render.on_site import opening_frames  # noqa: E402
from door_robot_arm.render.run import clip_steps, site_picture  # noqa: E402
from door_robot_arm.render.sheets import side_by_side  # noqa: E402
from door_robot_arm.render.views import VIEWS, View, studio_picture  # noqa: E402
from door_robot_arm.scene.demo_ship import add_demo_ship  # noqa: E402
from door_robot_arm.scene.files import new_file  # noqa: E402
from door_robot_arm.scene.mechanism import Mechanism  # noqa: E402
from door_robot_arm.surfaces import pixels  # noqa: E402
from door_robot_arm.surfaces.bake import bake_steps  # noqa: E402
from door_robot_arm.surfaces.quality import QUALITIES  # noqa: E402


def pictures(look: Look, quality: str) -> dict[str, Callable[[], bytes]]:
    """By file name, in an order that needs each scene once."""
    shrink = 2 if quality == "draft" else 1

    @cache
    def arm() -> Mechanism:
        new_file()
        finish(bake_steps([built := build(look=look)], quality))
        return built

    @cache
    def ship() -> list[Mechanism]:
        new_file()
        add_demo_ship()
        arms = list(finish(fit_steps([Request()], look=look)).arms)
        finish(bake_steps(arms, "draft"))
        return arms

    @cache
    def hoist(count: int) -> Mechanism:
        new_file()
        finish(
            bake_steps(
                [built := build_hoist(HoistDesign(booms=count, props=True), look)], quality if count == 1 else "draft"
            )
        )
        return built

    def hoist_at(count: int, lowered: float, view: View, width: int) -> bytes:
        root = booms(hoist(count))[0]
        root[LOWERED] = lowered
        root.update_tag()
        return pixels.encode(studio_picture(hoist(count), view, width // shrink, 16 // shrink), "JPEG", 86)

    def studio(name: str, width: int, samples: int) -> bytes:
        picture = studio_picture(arm(), VIEWS[name], width // shrink, samples // shrink**2)
        return pixels.encode(picture, "JPEG", 76 if VIEWS[name].clay else 90)

    def at_work() -> bytes:
        frames = opening_frames(ship()[0])
        return pixels.encode(
            side_by_side([site_picture(ship(), frame, 960 // shrink, 14 // shrink) for frame in frames]), "JPEG", 86
        )

    jobs = {"hero.jpg": partial(studio, "versions", 1920, 40)}
    for name, view in VIEWS.items():
        if name != "versions":
            jobs[f"{name}.jpg"] = partial(studio, name, 900, 16 if view.clay else 32)
    jobs["ship.jpg"] = at_work
    jobs["opening.webp"] = lambda: finish(clip_steps(ship()[:1], 30 // shrink, 640 // shrink, 8, overview=False))
    for stop, lowered in HoistDimensions().stops.items():
        view = View(-104, 18, lens=50, roles=("guide",), fill=0.96)
        jobs[f"hoist_{stop.lower()}.jpg"] = partial(hoist_at, 3, lowered, view, 720)
    view = View(-68, -4, 1.4, roles=("hoist_hub", "hoist_boom", "hoist_head"), fill=0.84)
    jobs["hoist_boom.jpg"] = partial(hoist_at, 1, 2.6, view, 1300)
    return jobs


def main() -> None:
    parser = argparse.ArgumentParser(prog="run.py gallery")
    parser.add_argument("names", nargs="*", help="only the pictures whose names begin like this")
    parser.add_argument("--textures", default="", help="a folder of texture sets")
    parser.add_argument("--quality", choices=QUALITIES, default="final")
    parser.add_argument("--out", type=Path, default=CHECKOUT / "docs" / "images")
    options = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :])
    options.out.mkdir(parents=True, exist_ok=True)
    for name, make in pictures(Look(textures=options.textures), options.quality).items():
        if name.startswith(tuple(options.names) or ""):
            size = (options.out / name).write_bytes(make())
            print(f"{name}: {size // 1000} kB", flush=True)


main()
