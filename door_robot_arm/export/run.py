"""Export from end to end: check, read, flatten the textures, write."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import bpy

from ..check.report import Report
from ..check.run import check_steps
from ..check.subject import listed
from ..design import VERSIONS, require_choice
from ..errors import BadInput, Refusal
from ..progress import Steps, within
from ..scene import tags
from ..scene.files import staged_folder
from ..scene.mechanism import Mechanism
from ..scene.visibility import is_solid
from ..surfaces.flatten import flatten_steps
from ..surfaces.quality import Quality
from .asset import Asset
from .choices import ENGINES, ORIGINS
from .engines import BY_KEY
from .manifest import manifest
from .presets import Preset
from .reading import read_steps
from .readme import readme

MOST_REASONS = 5


@dataclass(frozen=True)
class Exported:
    folder: Path
    files: list[Path]
    notes: list[str]


def export_steps(
    mechanisms: Sequence[Mechanism],
    out: Path | None = None,
    engines: Sequence[str] = ("unreal",),
    versions: Sequence[str] = VERSIONS,
    with_door: bool = False,
    origin: str = "scene",
    quality: str = "final",
    texture_size: int | None = None,
    report: Report | None = None,
) -> Steps[Exported]:
    """Writes a folder for each engine under `out`, by default beside the .blend.

    `report` is a check of these mechanisms as they stand, to save making another.
    """
    mechanisms = list(dict.fromkeys(mechanisms))
    engines, versions = _chosen("engine", engines, ENGINES), _chosen("version", versions, VERSIONS)
    require_choice("origin", origin, ORIGINS)
    Quality.named(quality).side(texture_size)
    if not mechanisms:
        raise BadInput("There is no arm or hoist to export.")
    out = (out or _beside_blend()).absolute()

    with staged_folder(out, _purpose(mechanisms, engines)) as work:
        if not report or {mechanism.name for mechanism in mechanisms} - {verdict.name for verdict in report.verdicts}:
            report = yield from within(check_steps(mechanisms, curves=False), 0, 0.2)
        _require_passed(report, mechanisms)
        assets = yield from within(read_steps(mechanisms, versions, with_door, origin), 0.2, 0.25)
        notes = [note for mechanism, asset in assets.items() for note in _notes(mechanism, asset)]
        maps = yield from within(flatten_steps(mechanisms, quality, texture_size), 0.25, 0.55)
        share, done = 0.45 / (len(engines) * len(assets)), 0.55
        for key in engines:
            preset, written = Preset(BY_KEY[key], work / key, out / key), []
            for mechanism in mechanisms:
                steps = preset.write_steps(assets[mechanism], maps[mechanism])
                written.append((yield from within(steps, done, done := done + share)))
            facts = manifest(preset.engine, written)
            (preset.folder / "export.json").write_text(json.dumps(facts, indent=1), "utf-8")
            (preset.folder / "README.md").write_text(readme(facts), "utf-8")
            notes += preset.wardrobe.notes
        files = [out / path.relative_to(work) for path in sorted(work.rglob("*")) if path.is_file()]
    return Exported(out, files, list(dict.fromkeys(notes)))


def _chosen(name: str, values: Sequence[str], choices: tuple[str, ...]) -> list[str]:
    values = [values] if isinstance(values, str) else values
    for value in values:
        require_choice(name, value, choices)
    if not values:
        raise BadInput(f"Choose at least one {name}: {', '.join(choices)}.")
    return [choice for choice in choices if choice in values]


def _beside_blend() -> Path:
    if not bpy.data.filepath:
        raise BadInput("Save the file first, or choose a folder to export to.")
    blend = Path(bpy.data.filepath)
    return blend.with_name(f"{blend.stem}_export")


def _purpose(mechanisms: Sequence[Mechanism], engines: Sequence[str]) -> str:
    """An export clears away only the files of an earlier one of the same mechanisms for the same engines."""
    names = json.dumps([sorted(mechanism.name for mechanism in mechanisms), engines])
    return f"export-{hashlib.sha256(names.encode()).hexdigest()[:8]}"


def _require_passed(report: Report, mechanisms: Sequence[Mechanism]) -> None:
    names = {mechanism.name for mechanism in mechanisms}
    if errors := Report([verdict for verdict in report.verdicts if verdict.name in names]).errors:
        more = [f"Check lists {len(errors) - MOST_REASONS} more."] if len(errors) > MOST_REASONS else []
        reasons = [error.message for error in errors[:MOST_REASONS]]
        raise Refusal("\n".join(["Nothing was exported, because Check fails.", *reasons, *more]))


def _notes(mechanism: Mechanism, asset: Asset) -> Iterator[str]:
    if not asset.clips:
        yield f"{mechanism.name!r} has no clips, since nothing moves it. Key its controls to get some."
    if hung := [obj for obj in mechanism.root.children_recursive if tags.OWNER not in obj and is_solid(obj)]:
        yield f"What you hung from {mechanism.name!r} is not in its files: {listed(hung)}. Attach it to its bone."
