"""Finds texture sets by the file names that Poly Haven and ambientCG use, and matches them to finishes."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..design import Look
from ..errors import BadInput, suggestion
from ..kinematics.frames import Array
from ..mesh.data import Finish
from . import pixels
from .finishes import TEXTURED

GENERATED = "GENERATED"  # in Look.sets: this finish takes no set
FOLDER_DEPTH = 3
MOST_ENTRIES = 20_000
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".tga", ".exr")  # best first
_ROLES = {
    "colour": "diff|diffuse|col|color|colour|albedo|base_?color",
    "roughness": "rough|roughness",
    "metalness": "metal|metalness|metallic",
    "arm": "arm|orm",
    "normal_gl": "nor_?gl|normal_?gl|normal_opengl|nor|normal",
    "normal_dx": "nor_?dx|normal_?dx|normal_directx",
}
_SIZE = r"(?:_(?P<{}>\d+)k(?:_(?:jpg|png))?)?"
_MAP_NAME = re.compile(
    r"(?P<name>.+?)"
    + _SIZE.format("size_before")
    + "_(?:{})".format("|".join(f"(?P<{role}>{words})" for role, words in _ROLES.items()))
    + _SIZE.format("size_after"),
    re.IGNORECASE,
)
_UNFIT = "wood|brick|fabric|grass|ground|rock|stone|tile|concrete|rust|corrugated|grate|tread|diamond|walkway"


@dataclass(frozen=True)
class TextureSet:
    name: str
    maps: dict[str, Path]  # by role

    def require_readable(self) -> None:
        for role, path in self.maps.items():
            statistics(path, role == "colour")


@dataclass(frozen=True)
class Statistics:
    mean: Array  # RGB
    spread: Array


def statistics(path: Path, colour: bool = False) -> Statistics:
    """Of a map's values as the shader sees them."""
    return _statistics(path, path.stat().st_mtime_ns, colour)


@lru_cache(maxsize=256)
def _statistics(path: Path, _modified: int, colour: bool) -> Statistics:
    values = pixels.read(path)
    stride = max(1, len(values) // 200) | 1
    sample = values[::stride, ::stride].reshape(-1, 3).astype(float)
    sample = pixels.to_linear(sample) if is_srgb(path, colour) else sample
    return Statistics(sample.mean(0), sample.std(0))


def is_srgb(path: Path, colour: bool) -> bool:
    return colour and path.suffix.lower() != ".exr"


def _image_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise BadInput(f"The textures folder {folder} does not exist.")
    found: list[Path] = []
    seen = 0
    for parent, folders, files in folder.walk(follow_symlinks=True):
        seen += len(folders) + len(files)
        if seen > MOST_ENTRIES:
            raise BadInput(f"{folder} holds over {MOST_ENTRIES} files. Choose the folder of the texture sets itself.")
        deeper = len(parent.relative_to(folder).parts) < FOLDER_DEPTH
        folders[:] = [name for name in folders if deeper and not name.startswith(".")]
        found += (parent / name for name in files if name.lower().endswith(_SUFFIXES) and not name.startswith("."))
    return sorted(found)


def find_sets(folder: Path) -> dict[str, TextureSet]:
    """The sets in a folder and below it, by name. Of a map in several sizes, the one nearest 2K."""
    names: dict[str, str] = {}
    offers: defaultdict[str, list[tuple[int, int, str, Path]]] = defaultdict(list)
    for path in _image_files(folder):
        if match := _MAP_NAME.fullmatch(re.sub(r"[ .-]", "_", path.stem)):
            name = path.stem[: match.end("name")]
            role = next(role for role in _ROLES if match[role])
            size = int(match["size_before"] or match["size_after"] or 2)
            offer = (abs(size - 2), _SUFFIXES.index(path.suffix.lower()), role, path)
            offers[names.setdefault(name.casefold(), name)].append(offer)
    sets = (TextureSet(name, {role: path for *_, role, path in sorted(maps)[::-1]}) for name, maps in offers.items())
    # A lone "rusty_metal.png" is a preview, not the metalness of a set called "rusty".
    return {found.name: found for found in sets if set(found.maps) != {"metalness"}}


def _default_match(sets: dict[str, TextureSet]) -> dict[Finish, TextureSet]:
    """Names say little (Metal009, Metal029), so the metalness and brightness of the maps decide too."""

    def named(words: str, among: list[TextureSet]) -> list[TextureSet]:
        return [found for word in words.split() for found in among if word in found.name.lower()]

    def metallic(found: TextureSet) -> bool:
        path = found.maps.get("metalness") or found.maps.get("arm")
        return path is not None and statistics(path).mean[2] > 0.5

    def brightness(found: TextureSet) -> float:
        path = found.maps.get("colour")
        return float(np.dot(statistics(path, colour=True).mean, pixels.LUMINANCE)) if path else 0.2

    fit = [found for found in sets.values() if not re.search(_UNFIT, found.name, re.IGNORECASE)]
    # Only a few are opened, so that a large library stays quick.
    sheets = list({found.name: found for found in named("steel alumin iron metal", fit)}.values())[:8]
    metals = sorted(filter(metallic, sheets), key=brightness)
    coats = named("powder paint coat", fit) + [found for found in sheets if found not in metals]
    choices = {
        Finish.PAINT: coats,
        Finish.ACCENT: coats,
        Finish.GUNMETAL: metals,
        Finish.BLACK: metals[:1] + coats,
        Finish.STEEL: metals[::-1],
        Finish.RUBBER: named("rubber plastic", fit),
    }
    return {finish: found[0] for finish, found in choices.items() if found}


def chosen_sets(look: Look) -> dict[Finish, TextureSet]:
    """The set of each finish that has one: the user's choice, or else the best match."""
    sets = find_sets(Path(look.textures)) if look.textures else {}
    chosen = _default_match(sets)
    finishes = {finish.name.casefold(): finish for finish in TEXTURED}
    by_name = {name.casefold(): found for name, found in sets.items()}
    for finish_name, set_name in look.sets.items():
        finish = finishes.get(finish_name.casefold())
        if finish is None:
            raise BadInput(f"There is no finish {finish_name!r}. Choose from {', '.join(finishes)}.")
        if set_name.casefold() in by_name:
            chosen[finish] = by_name[set_name.casefold()]
        elif set_name.upper() == GENERATED:
            chosen.pop(finish, None)
        elif set_name:
            place = look.textures or "use, as no textures folder is chosen"
            raise BadInput(f"There is no texture set {set_name!r} in {place}.{suggestion(set_name, sets)}")
    return chosen


def textures_folder(chosen: str, blend: Path | None, remembered: str = "") -> str:
    """The folder to use: the chosen one, else a `textures` folder with sets beside the .blend, else the remembered."""
    if chosen:
        return chosen
    beside = sorted(blend.parent.glob("textures", case_sensitive=False)) if blend else []
    for folder in beside:
        # A scene's own textures folder may hold nothing that suits a machine.
        if folder.is_dir() and _default_match(find_sets(folder)):
            return str(folder)
    return remembered if remembered and Path(remembered).is_dir() else ""
