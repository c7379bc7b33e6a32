"""Reads a TOML job file into command lines. Its keys are the command line's options."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import BadInput, suggestion
from ..scene.files import require_file
from . import options
from .options import OUTPUTS, POSITIONAL, VERBS

FORMAT = 1
MOST_BYTES = 1_000_000
_VERBS = {name: verb for name, verb in VERBS.items() if name not in ("batch", "textures")}
_KEYS = {"verb", *(key for verb in _VERBS.values() for key in verb.options)}

type Table = dict[str, Any]


@dataclass(frozen=True)
class Job:
    name: str
    arguments: tuple[str, ...]
    scene: Path | None
    outputs: tuple[Path, ...]

    def needs(self, other: "Job") -> bool:
        """Whether it reads what the other writes."""
        return any(self.scene and self.scene.is_relative_to(output) for output in other.outputs)

    def touches(self, other: "Job") -> bool:
        """Whether the two can't run at once."""
        nested = (a.is_relative_to(b) or b.is_relative_to(a) for a in self.outputs for b in other.outputs)
        return self.needs(other) or other.needs(self) or any(nested)


def read(path: Path) -> list[Job]:
    content = _parse(path)
    try:
        return _jobs(_tidy(content, {"format", "defaults", "job"}, "the top level"), path.parent)
    except BadInput as error:
        raise BadInput(f"{path.name}: {error}") from None


def _parse(path: Path) -> Table:
    require_file(path)
    if path.stat().st_size > MOST_BYTES:
        raise BadInput(f"{path} is over {MOST_BYTES // 10**6} MB, too large for a job file.")
    try:
        text = path.read_text("utf-8-sig")
        return tomllib.loads(text)
    except OSError as error:
        raise BadInput(f"Can't read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text. Save it with the encoding UTF-8.") from None
    except RecursionError:
        raise BadInput(f"{path} is nested too deeply for a job file.") from None
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path} is not valid TOML: {error}.{_likely_cause(text, str(error))}") from None


_BACKSLASHES = " In double quotes a backslash starts an escape: write a path in single quotes, or with /."
_CAUSES = {
    "\0": " Save it with the encoding UTF-8.",
    r'"[^"]*\\': _BACKSLASHES,
    "[\u2018\u2019\u201c\u201d]": " Use straight quotes, not curly ones.",
    "[\u00a0\u200b\ufeff]": " The line has a no-break space or an invisible character.",
    r"=\s*\d+,\d": " Write decimals with a point.",
    r"=\s*(?i:true|false|yes|no)\s*$": " Write true or false, in lower case.",
    r"=\s*[^\s\d\"'\[{]": " Put text in quotes.",
    r"(?i)^\s*\[jobs?\]": " Start each job with [[job]], in double brackets.",
}


def _likely_cause(text: str, error: str) -> str:
    place = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1 if place else -1]
    return next((advice for pattern, advice in _CAUSES.items() if re.search(pattern, line)), "")


def _tidy(table: object, known: set[str], where: str) -> Table:
    """The table with its keys spelled as the command line's."""
    if not isinstance(table, dict):
        raise BadInput(f"{where} must be a table of keys and values.")
    tidy: Table = {}
    for written, value in table.items():
        key = written.strip().lower().replace("_", "-")
        if key not in known:
            advice = suggestion(key, known) or f" It takes {', '.join(sorted(known))}."
            raise BadInput(f"{where} has an unknown key {written!r}.{advice}")
        if key in tidy:
            raise BadInput(f"{where} gives {key!r} twice.")
        tidy[key] = value
    return tidy


def _jobs(content: Table, folder: Path) -> list[Job]:
    if content.get("format", FORMAT) != FORMAT:
        raise BadInput(f"this release reads format {FORMAT}, not {content['format']!r}. Update the extension.")
    defaults = _tidy(content.get("defaults", {}), _KEYS, "[defaults]")
    tables = content.get("job")
    if not tables or not isinstance(tables, list):
        raise BadInput("there is no job. Start each job with [[job]], in double brackets.")
    jobs: list[Job] = []
    writers: dict[tuple[str, Path], int] = {}
    for number, table in enumerate(tables, 1):
        own = _tidy(table, _KEYS | {"name"}, f"job {number}")
        try:
            jobs.append(job := _job(own, defaults, folder))
        except BadInput as error:
            raise BadInput(f"job {number}: {str(error).replace('--', '')}") from None
        for output in job.outputs:
            # Different verbs can share a folder, but not a file.
            first = writers.setdefault(("" if output.suffix == ".blend" else job.arguments[0], output), number)
            if first != number:
                raise BadInput(f"jobs {first} and {number} both write {output}. Give each its own out.")
    return jobs


def _job(own: Table, defaults: Table, folder: Path) -> Job:
    name = own.pop("name", None)
    verb = str(own.pop("verb", defaults.get("verb", "make"))).strip().lower()
    if verb not in _VERBS:
        raise BadInput(f"verb must be one of {', '.join(_VERBS)}, not {verb!r}.")
    known = _VERBS[verb].options
    for key in own.keys() - known.keys():
        raise BadInput(f"{verb} does not take {key!r}. It takes {', '.join(known)}.")
    # A default is for the verbs that take it.
    values = {key: value for key, value in (defaults | own).items() if key in known}
    arguments = [verb, *(word for key in sorted(values) for word in _words(key, values[key], known[key], folder))]
    parsed = options.parse(arguments)
    scene = getattr(parsed, "scene", None)
    outputs = tuple(output for key in OUTPUTS if (output := getattr(parsed, key, None)))
    subject = next(filter(None, (*outputs, scene)))
    return Job(str(name or f"{verb} {subject.name}"), tuple(arguments), scene, outputs)


def _words(key: str, value: object, option: options.Option, folder: Path) -> Iterator[str]:
    if option.get("action") == "store_true":
        if not isinstance(value, bool):
            raise BadInput(f"{key} must be true or false, without quotes, not {value!r}.")
        yield from [f"--{key}"] * value
        return
    repeats = option.get("action") == "append"
    if isinstance(value, dict) and "=" in option["metavar"]:
        value = [f"{name}={each}" for name, each in value.items()]
    for each in value if repeats and isinstance(value, list) else [value]:
        if isinstance(each, bool) or not isinstance(each, str | int | float):
            raise BadInput(f"{key} must be one text or number{', or a list of them' * repeats}, not {each!r}.")
        text = str(each)
        if re.search(r"[\0-\x1f]", text):
            raise BadInput(f"{key} has a control character in {text!r}.{_BACKSLASHES}")
        if option.get("type") is options.path and text.strip():
            text = str((folder / Path(text.strip().replace("\\", "/")).expanduser()).resolve())
        # Joined by =, a name that starts with a dash stays a name.
        yield text if key in POSITIONAL else f"--{key}={text}"
