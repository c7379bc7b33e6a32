"""Opening scenes, and writing output so that a failure loses nothing."""

import hashlib
import json
import os
import re
import shutil
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import addon_utils
import bpy

from ..errors import BadInput, suggestion

SCENE_TYPES = (".blend", ".fbx", ".glb", ".gltf")
LEDGER = ".door_robot_arm.json"  # in an output folder: for each purpose, the files that we wrote and their hashes
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def new_file() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def require_file(path: Path) -> None:
    if path.is_dir():
        raise BadInput(f"{path} is a folder, not a file.")
    if not path.exists():
        beside = (other.name for other in path.parent.glob(f"*{path.suffix}"))
        raise BadInput(f"{path} does not exist.{suggestion(path.name, beside)}")
    if not path.stat().st_size:
        raise BadInput(f"{path} is empty.")


def open_scene(path: Path) -> None:
    """Replaces the open file with a .blend, whose scripts stay off, or with an import."""
    require_file(path)
    kind, filepath = path.suffix.lower(), str(path.absolute())
    if kind not in SCENE_TYPES:
        raise BadInput(f"{path} is not a scene: the types are {', '.join(SCENE_TYPES)}.")
    try:
        if kind == ".blend":
            bpy.ops.wm.open_mainfile(filepath=filepath, use_scripts=False)
            if bpy.context.mode != "OBJECT":
                bpy.ops.object.mode_set(mode="OBJECT")
            return
        new_file()
        if kind == ".fbx":
            bpy.ops.wm.fbx_import(filepath=filepath)
        else:
            addon_utils.enable("io_scene_gltf2")
            bpy.ops.import_scene.gltf(filepath=filepath)
    except RuntimeError as error:
        raise BadInput(f"{path} is damaged, cut off or not a {kind} file ({_reason(error)}).") from None


def _reason(error: RuntimeError) -> str:
    """The cause in an operator's error, which may be a whole traceback."""
    lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
    return lines[-1].removeprefix("Error: ").rpartition(": ")[2].rstrip(". ")


def save_blend(path: Path, *, portable: bool = False, only: set[bpy.types.Scene] | None = None) -> None:
    """Writes a copy of the open file, whole or not at all, with no .blend1.

    A portable file may move with its folder: its images are copied into `textures` there, and its other links are
    absolute. With `only`, it holds those scenes and what they use.
    """
    path = path.absolute()
    if path.suffix.lower() != ".blend":
        raise BadInput(f"{path} must end in .blend.")
    preferences = bpy.context.preferences
    backups, was_dirty = preferences.filepaths.save_version, preferences.is_dirty
    with _writing_in(path.parent), _paths_rewritten(_gatherer(path.parent) if portable else lambda *_: None):
        preferences.filepaths.save_version = 0
        try:
            # Blender writes a temporary file and renames it.
            if only:
                bpy.data.libraries.write(str(path), only, path_remap="NONE" if portable else "RELATIVE", compress=True)
            else:
                bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=True, relative_remap=not portable)
        except RuntimeError as error:
            raise BadInput(f"Can't write {path}: {_reason(error)}.") from None
        finally:
            preferences.filepaths.save_version, preferences.is_dirty = backups, was_dirty


def _gatherer(folder: Path) -> Callable[[Any, str], str]:
    copies: dict[Path, Path] = {}

    def gather(owner: Any, stored: str) -> str:
        source = Path(os.path.normpath(bpy.path.abspath(stored)))
        is_picture = isinstance(owner, bpy.types.Image) and owner.source == "FILE" and source.is_file()
        if is_picture and not source.is_relative_to(folder):
            if source not in copies:
                textures = folder / "textures"
                textures.mkdir(exist_ok=True)
                name = safe_name(source.stem, (other.stem for other in textures.iterdir()))
                copies[source] = shutil.copyfile(source, textures / f"{name}{source.suffix}")
            source = copies[source]
        return f"//{source.relative_to(folder).as_posix()}" if source.is_relative_to(folder) else str(source)

    return gather


@contextmanager
def _paths_rewritten(rewrite: Callable[[Any, str], str | None]) -> Iterator[None]:
    before: dict[tuple[int, str], str] = {}

    def forward(owner: Any, stored: str, _: object) -> str | None:
        changed = rewrite(owner, stored) if stored and not stored.startswith("<") else None
        if changed:
            before[owner.session_uid, changed] = stored
        return changed

    flags = {"SKIP_LINKED", "SKIP_PACKED", "SKIP_WEAK_REFERENCES"}
    try:
        bpy.data.file_path_foreach(forward, flags=flags)
        yield
    finally:
        bpy.data.file_path_foreach(lambda owner, stored, _: before.get((owner.session_uid, stored)), flags=flags)


def safe_name(text: str, taken: Iterable[str] = ()) -> str:
    """A name that engines and Windows accept, and that differs from those taken in more than letter case."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = re.sub(r"[^A-Za-z0-9]+", "_", plain)[:48].strip("_") or "Unnamed"
    if _WINDOWS_DEVICES.fullmatch(name):
        name += "_"
    used = {other.casefold() for other in taken}
    candidates = (name, *(f"{name}_{number}" for number in range(2, len(used) + 2)))
    return next(candidate for candidate in candidates if candidate.casefold() not in used)


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    """Makes the folder. After a failure, which it words for the user, no folder that it made is left."""
    made: list[Path] = []
    try:
        made = [each for each in (folder, *folder.parents) if not each.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException as error:
        for each in made:
            with suppress(OSError):
                each.rmdir()
        if isinstance(error, OSError):
            cause = "it is a file, not a folder" if folder.is_file() else error.strerror or error
            raise BadInput(f"Can't write in {folder}: {cause}.") from None
        raise


def write_text(path: Path, text: str) -> None:
    """Writes one file, whole or not at all."""
    unfinished = path.with_name(f".{path.name}.unfinished")
    with _writing_in(path.absolute().parent):
        try:
            unfinished.write_text(text, "utf-8")
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)


@contextmanager
def staged_folder(out: Path, purpose: str) -> Iterator[Path]:
    """An empty folder to write in. When the block ends well, its files move to the same places under `out`.

    What we wrote there earlier for the same purpose goes. A file of ours that the user has changed is kept, as .bak
    if it is in the way. A file that was never ours is never replaced: that is BadInput.
    """
    out = out.absolute()
    work = out / f".unfinished-{purpose}"
    with _writing_in(out):
        shutil.rmtree(work, ignore_errors=True)  # left by a process that was killed
        try:
            (work / "new").mkdir(parents=True)
            yield work / "new"
            _publish(work, out, purpose)
        finally:
            shutil.rmtree(work, ignore_errors=True)


def written_in(out: Path, purpose: str) -> list[Path]:
    return [out / name for name in _ledger(out).get(purpose, {})]


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _ledger(folder: Path) -> dict[str, dict[str, str]]:
    try:
        return json.loads((folder / LEDGER).read_bytes())
    except (OSError, ValueError):
        return {}


def _hashes_written(path: Path) -> set[str]:
    """What we have written there. One output folder may lie inside another, so every ledger above it counts."""
    return {
        files[name]
        for folder in path.parents
        for files in _ledger(folder).values()
        if (name := path.relative_to(folder).as_posix()) in files
    }


def _publish(work: Path, out: Path, purpose: str) -> None:
    new, old = work / "new", work / "old"
    (new / LEDGER).unlink(missing_ok=True)  # of output that was staged inside this one
    written = {path.relative_to(new).as_posix(): digest(path) for path in sorted(new.rglob("*")) if path.is_file()}
    ledger = _ledger(out)
    (new / LEDGER).write_text(json.dumps(ledger | {purpose: written}, indent=1), "utf-8")
    wanted = {name for other, files in ledger.items() if other != purpose for name in files} | written.keys()

    moves: list[tuple[Path, Path]] = []
    for name, known in ledger.get(purpose, {}).items():
        path = out / name
        is_ours = path.resolve().is_relative_to(out.resolve()) and path.is_file() and digest(path) == known
        if is_ours and name not in wanted and path.resolve() != Path(bpy.data.filepath).resolve():
            moves.append((path, old / name))
    for name in (LEDGER, *written):
        path = out / name
        if path.exists():
            hashes = _hashes_written(path)
            if path.name == LEDGER or (path.is_file() and digest(path) in {*hashes, written[name]}):
                moves.append((path, old / name))
            elif hashes:
                backups = (path.with_name(f"{path.name}.bak{number or ''}") for number in range(10**6))
                moves.append((path, next(backup for backup in backups if not backup.exists())))
            else:
                raise BadInput(f"{path} is in the way, and Door Robot Arm did not write it. Choose another folder.")
        moves.append((new / name, path))
    _move_all(moves)


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    done: list[tuple[Path, Path]] = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.replace(source)
        raise
    for source, _ in done:
        with suppress(OSError):
            source.parent.rmdir()  # only where that emptied it
