"""The verbs and their options. A batch's job file uses the same ones."""

import argparse
import re
from collections.abc import Callable, Collection
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ..design import DETAILS, VERSIONS, Colour, Dimensions, Look
from ..errors import BadInput, suggestion
from ..export.choices import ENGINES, ORIGINS
from ..fit.request import ELBOW_SIDES
from ..hoist_design import RIGS, HoistDesign, HoistDimensions
from ..surfaces.pixels import to_linear
from ..surfaces.quality import QUALITIES, TEXTURE_SIZES

PROGRAM = "blender -b --command door_robot_arm"

type Option = dict[str, Any]  # argparse's keywords


class Verb(NamedTuple):
    help: str
    options: dict[str, Option]  # `scene` and `job-file` are positional


def path(text: str) -> Path:
    if not text.strip():
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text).expanduser().absolute()


def number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 0.5") from None


def count(text: str) -> int:
    if not re.fullmatch(r"0*[1-9]\d{0,8}", text.strip()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def colour(text: str) -> Colour:
    """From sRGB hex, as colour pickers show it, to linear."""
    digits = re.fullmatch(r"#?([0-9a-fA-F]{6})", text.strip())
    if not digits:
        raise argparse.ArgumentTypeError(f"{text!r} is not a hex colour such as F2F2EE")
    red, green, blue = to_linear(np.frombuffer(bytes.fromhex(digits[1]), np.uint8) / 255).tolist()
    return red, green, blue


def _one_of(choices: Collection[Any]) -> Callable[[str], Any]:
    by_text = {str(choice).casefold(): choice for choice in choices}

    def choose(text: str) -> Any:
        if (key := text.strip().casefold()) not in by_text:
            raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(map(str, choices))}")
        return by_text[key]

    return choose


def _choice(choices: Collection[Any], help: str, **more: Any) -> Option:
    return {"type": _one_of(choices), "metavar": "|".join(map(str, choices)), "help": help, **more}


def _pairs(metavar: str, help: str, name: Callable[[str], str], value: Callable[[str], Any]) -> Option:
    def pair(text: str) -> tuple[str, Any]:
        left, equals, right = text.partition("=")
        if not equals:
            raise argparse.ArgumentTypeError(f"{text!r} is not of the form {metavar}")
        return name(left), value(right)

    return {"type": pair, "action": "append", "default": [], "metavar": metavar, "help": help}


def _dimensions(kind: type, help: str) -> Option:
    names = [setting.name for setting in fields(kind)]
    return _pairs("NAME=M", f"{help}: {', '.join(names)}", _one_of(names), number)


def _names(help: str) -> Option:
    return {"action": "append", "default": [], "metavar": "NAME", "help": f"{help} (repeatable)"}


def _flag(help: str) -> Option:
    return {"action": "store_true", "help": help}


def _number(metavar: str, help: str, default: float | None = None) -> Option:
    return {"type": number, "metavar": metavar, "help": help, "default": default}


def _count(help: str, default: int) -> Option:
    return {"type": count, "metavar": "N", "help": f"{help}; by default {default}", "default": default}


def _path(metavar: str, help: str, **more: Any) -> Option:
    return {"type": path, "metavar": metavar, "help": help, **more}


_SCENE = {"scene": _path("SCENE", "a .blend, .fbx, .glb or .gltf file")}
_FILE = {
    "scene": _path("FILE.blend", "a file with arms or hoists"),
    "only": _names("the root of an arm or hoist to work on; by default all"),
}
_TO_BLEND = {"out": _path("FILE.blend", "the file to write", required=True)}
_TO_FOLDER = {"out": _path("DIR", "the folder to write in", required=True)}
_SHOWN = {"version": _choice(VERSIONS, "the version shown; both are in the file")}
_FIT = {
    "door": _names("an object, or Armature:Bone; detected if left out"),
    "rail": _names("paired with the doors in order; detected or built if left out"),
    "build-rail": _flag("build a rail even where the scene has one"),
    "ignore": _names("an object or collection that is no obstacle"),
    "include": _names("a hidden object or collection that is an obstacle"),
    "clearance": _number("M", "the margin to keep; by default 0.05 of the size"),
    "size": _number("N", "pins the arm's size; 1 suits a door of about 6 m"),
    "grip": _names("an empty that pins the grip point, paired with the doors in order"),
    "elbow": _choice([side.lower() for side in ELBOW_SIDES], "pins the elbow's side", default="auto"),
    "standalone": _flag("write only the arms, with doors, rails and near obstacles as context"),
}
_DETAIL = {"detail": _choice([level.lower() for level in DETAILS], "how fine the meshes are; by default high")}
_DESIGN = _DETAIL | {"dimension": _dimensions(Dimensions, "a length or diameter at size 1")}
_TEXTURES = {
    "textures": _path("DIR", "a folder of texture sets"),
    "set": _pairs("FINISH=SET", "the texture set of one finish (repeatable)", str.strip, str.strip),
}
_LOOK = {
    "paint": {"type": colour, "metavar": "HEX", "help": "the paint's colour"},
    "accent": {"type": colour, "metavar": "HEX", "help": "the markings' colour"},
    "wear": _number("N", f"grime and worn edges, from 0 to 1; by default {Look.wear}"),
} | _TEXTURES
_QUALITY = {"quality": _choice(QUALITIES, "by default final", default="final")}
_MAPS = _QUALITY | {"texture-size": _choice(TEXTURE_SIZES, "by default 1024 for draft and 2048 for final")}
_EXPORT = {
    "engine": _choice(ENGINES, "by default unreal (repeatable)", action="append", default=[]),
    "with-door": _flag("export the door too"),
    "origin": _choice(ORIGINS, "the scene's origin, or the mechanism's root; by default scene", default="scene"),
}

VERBS = {
    "make": Verb(
        "the main job: fit, check, bake, export and preview",
        {"scene": _SCENE["scene"] | {"nargs": "?", "help": f"{_SCENE['scene']['help']}; by default the demo ship"}}
        | _TO_FOLDER | _FIT | _SHOWN | _DESIGN | _LOOK | _MAPS | _EXPORT,
    ),
    "build": Verb(
        "an arm on its own floor rail, with joint sliders",
        _TO_BLEND | {"size": _number("N", "by default 1")} | _SHOWN | _DESIGN | _LOOK,
    ),
    "fit": Verb("build an arm for each door, and fit it", _SCENE | _TO_BLEND | _FIT | _SHOWN | _DESIGN | _LOOK),
    "refit": Verb("fit arms again with their own settings", _FILE | _TO_BLEND),
    "remove": Verb("take arms and hoists out of a file", _FILE | _TO_BLEND),
    "switch": Verb(
        "change version", _FILE | _TO_BLEND | {"version": _choice(VERSIONS, "by default the other version")}
    ),
    "check": Verb(
        "grip, drivers, limits, clearance and game-readiness",
        _FILE | {
            "json": _path("FILE.json", "write the report as JSON"),
            "html": _path("FILE.html", "write the report as a page with plots"),
        },
    ),
    "bake": Verb("masks, engine textures and a baked copy of the file", _FILE | _TO_FOLDER | _MAPS | _LOOK),
    "render": Verb("pictures and a clip", _FILE | _TO_FOLDER | _QUALITY | _LOOK),
    "export": Verb(
        "files for Unreal, Unity or Godot",
        _FILE | {
            "out": _path("DIR", "the folder to write in; by default beside the file"),
            "version": _choice(VERSIONS, "by default both (repeatable)", action="append", default=[]),
        } | _EXPORT | _MAPS,
    ),
    "hoist": Verb(
        "the docking hoist",
        _TO_BLEND | {
            "reach": _number("M", "how far the head moves in by BOARD; by default %(default)s", HoistDesign.reach),
            "booms": _count("from 1 to 6", HoistDesign.booms),
            "rig": _choice(RIGS, f"by default {HoistDesign.rig}", default=HoistDesign.rig),
            "tender": _flag("add a plain tender and a deck with a well"),
            "dimension": _dimensions(HoistDimensions, "in metres"),
        } | _DETAIL | _LOOK,
    ),
    "textures": Verb("get texture sets from Poly Haven; needs Blender's online access", _TO_FOLDER),
    "batch": Verb(
        "run the jobs of a TOML file",
        {
            "job-file": _path("JOBS.toml", "the jobs"),
            "jobs": _count("how many Blenders run at once", 1),
            "again": _flag("also run the jobs that are finished and unchanged"),
        },
    ),
}  # fmt: skip
POSITIONAL = ("scene", "job-file")
OUTPUTS = ("out", "json", "html")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message.removeprefix('argument ')}.")


def overview() -> str:
    verbs = "\n".join(f"  {name:<10}{verb.help}" for name, verb in VERBS.items())
    return f"usage: {PROGRAM} VERB ...\n\n{verbs}\n\nVERB --help lists its options."


def parse(arguments: list[str]) -> argparse.Namespace:
    name, *rest = arguments
    if name not in VERBS:
        raise BadInput(f"There is no verb {name!r}.{suggestion(name, VERBS) or f' Choose from {", ".join(VERBS)}.'}")
    verb = VERBS[name]
    parser = _Parser(f"{PROGRAM} {name}", description=f"{verb.help[0].upper()}{verb.help[1:]}.", allow_abbrev=False)
    for key, option in verb.options.items():
        parser.add_argument(key.replace("-", "_") if key in POSITIONAL else f"--{key}", **option)
    flags = [f"--{key}" for key in (*verb.options, "help") if key not in POSITIONAL]
    for flag in (word.partition("=")[0] for word in rest if re.match(r"--\w", word)):
        if flag not in flags:
            raise BadInput(f"{name} has no option {flag}.{suggestion(flag, flags)}")
    options, extra = parser.parse_known_args(rest, argparse.Namespace(verb=name))
    if extra:
        raise BadInput(f"{name} does not expect {extra[0]!r}. Put quotes around a name or path that has spaces.")
    # Said now, not after minutes of work. It also keeps a report from replacing the file that it is about.
    for key in OUTPUTS:
        if target := getattr(options, key, None):
            suffix = Path(verb.options[key]["metavar"]).suffix
            if suffix and target.suffix.lower() != suffix:
                raise BadInput(f"--{key}: {target} must end in {suffix}.")
    return options
