"""Export from end to end: check, read, flatten the textures, write."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..check.report import Report
from ..check.run import check_steps
from ..errors import Refusal, listed
from ..progress import Steps, within
from ..scene import tags
from ..scene.files import staged_folder
from ..scene.mechanism import Mechanism
from ..scene.visibility import is_solid
from ..surfaces.flatten import flatten_steps
from .asset import Asset
from .choices import Choices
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
    mechanisms: Sequence[Mechanism], out: Path, choices: Choices, report: Report | None = None
) -> Steps[Exported]:
    """Writes a folder for each engine under `out`. `report` is a check of them as they stand, to save another."""
    mechanisms, out, engines = list(dict.fromkeys(mechanisms)), out.absolute(), choices.engines
    with staged_folder(out, _purpose(mechanisms, engines)) as work:
        _require_passed(report or (yield from within(check_steps(mechanisms, curves=False), 0, 0.2)))
        assets = yield from within(read_steps(mechanisms, choices), 0.2, 0.25)
        notes = [note for mechanism, asset in assets.items() for note in _notes(mechanism, asset)]
        maps = yield from within(flatten_steps(mechanisms, choices.quality, choices.texture_size), 0.25, 0.55)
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


def _purpose(mechanisms: Sequence[Mechanism], engines: Sequence[str]) -> str:
    """An export clears away only the files of an earlier one of the same mechanisms for the same engines."""
    names = json.dumps([sorted(mechanism.name for mechanism in mechanisms), engines])
    return f"export-{hashlib.sha256(names.encode()).hexdigest()[:8]}"


def _require_passed(report: Report) -> None:
    if errors := report.errors:
        more = [f"Check lists {len(errors) - MOST_REASONS} more."] if len(errors) > MOST_REASONS else []
        reasons = [error.message for error in errors[:MOST_REASONS]]
        raise Refusal("\n".join(["Nothing was exported, because Check fails.", *reasons, *more]))


def _notes(mechanism: Mechanism, asset: Asset) -> Iterator[str]:
    if not asset.clips:
        yield f"{mechanism.name!r} has no clips, since nothing moves it. Key its controls to get some."
    if hung := [obj.name for obj in mechanism.root.children_recursive if tags.OWNER not in obj and is_solid(obj)]:
        yield f"What you hung from {mechanism.name!r} is not in its files: {listed(hung)}. Attach it to its bone."
