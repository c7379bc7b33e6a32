"""Runs a job file's jobs, each in a Blender of its own, and skips those that are finished and unchanged."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from ..errors import CRASHED, BadInput, Refusal
from ..preferences import TEXTURES_VARIABLE, remembered_textures
from ..scene.files import write_text
from . import job_file
from .job_file import Job
from .terminal import complain, say

RECEIPT = "DOOR_ROBOT_ARM_RECEIPT"  # names the file in which a job lists what it read and wrote
PACKAGE = Path(__file__).resolve().parents[1]
DONE, SKIPPED, FAILED = "done", "unchanged", "failed"


def _stamp(paths: Iterable[Path]) -> str:
    """Changes when any of these files does, or a file in these folders."""
    found = []
    for path in paths:
        for each in sorted(path.rglob("*")) if path.is_dir() else [path]:
            status = each.stat() if each.is_file() else None
            found.append((str(each), status and (status.st_size, status.st_mtime_ns)))
    return hashlib.sha256(json.dumps(found).encode()).hexdigest()


class _Finished:
    """The jobs that earlier runs finished, in a hidden file beside the job file."""

    def __init__(self, jobs_path: Path) -> None:
        self._path = jobs_path.with_name(f".{jobs_path.name}.finished.json")
        self._setting = _stamp(sorted(PACKAGE.rglob("*.py"))) + remembered_textures()
        self._jobs: dict[str, dict[str, Any]] = {}
        with suppress(OSError, ValueError, TypeError):
            self._jobs = dict(json.loads(self._path.read_bytes()))

    def _key(self, job: Job) -> str:
        return hashlib.sha256(json.dumps([self._setting, job.arguments]).encode()).hexdigest()

    def holds(self, job: Job) -> bool:
        entry = self._jobs.get(self._key(job))
        return bool(
            entry
            and all(Path(path).exists() for path in entry["written"])
            and entry["stamp"] == _stamp(map(Path, entry["read"]))
        )

    def add(self, job: Job, receipt: dict[str, Any]) -> None:
        # What another job wrote in the same place is gone now.
        written = set(receipt["written"])
        self._jobs = {key: entry for key, entry in self._jobs.items() if written.isdisjoint(entry["written"])}
        self._jobs[self._key(job)] = receipt | {"stamp": _stamp(map(Path, receipt["read"]))}
        try:
            write_text(self._path, json.dumps(self._jobs, indent=1))
        except BadInput as error:
            complain(f"{error} The next run will do {job.name} again.")


@dataclass
class _Outcome:
    state: str
    exit_code: int = 0
    remark: str = ""


class _Worker:
    def __init__(self, job: Job, folder: Path) -> None:
        self.receipt, self._errors = folder / "receipt.json", folder / "errors.txt"
        self._start = time.monotonic()
        script = str(PACKAGE / "__main__.py")
        blender = [
            bpy.app.binary_path,
            "-b",
            "--factory-startup",
            "--python-exit-code",
            str(CRASHED),
            "--python",
            script,
            "--",
        ]
        command = blender if bpy.app.binary_path else [sys.executable, "-m", PACKAGE.name]
        variables = os.environ | {RECEIPT: str(self.receipt), TEXTURES_VARIABLE: remembered_textures()}
        with self._errors.open("wb") as errors:
            self.process = subprocess.Popen(
                [*command, *job.arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                env=variables,
            )

    def outcome(self) -> _Outcome:
        code = self.process.returncode
        if code == 0:
            return _Outcome(DONE, remark=f"{time.monotonic() - self._start:.0f} s")
        said = self._errors.read_text("utf-8", "replace").strip()
        if code in (Refusal.exit_code, BadInput.exit_code):
            return _Outcome(FAILED, code, said)
        return _Outcome(FAILED, CRASHED, f"Blender stopped with code {code}. {said}")


def run(path: Path, at_once: int, again: bool) -> int:
    """Returns the highest exit code of the jobs."""
    jobs = job_file.read(path)
    finished = _Finished(path)
    outcomes: dict[int, _Outcome] = {}
    running: dict[int, _Worker] = {}
    waiting = list(range(len(jobs)))

    def settle(index: int, outcome: _Outcome) -> None:
        outcomes[index] = outcome
        remark = outcome.remark.replace("\n", "\n    ")
        say(f"[{index + 1}/{len(jobs)}] {jobs[index].name}: {outcome.state}{f': {remark}' if remark else ''}")

    def begin(index: int, scratch: str) -> None:
        job = jobs[index]
        failed = [
            other for other, end in outcomes.items() if end.exit_code and other < index and job.needs(jobs[other])
        ]
        if failed:
            settle(
                index,
                _Outcome(FAILED, Refusal.exit_code, f"its scene comes from {jobs[failed[0]].name}, which failed."),
            )
        elif not again and finished.holds(job):
            settle(index, _Outcome(SKIPPED))
        else:
            running[index] = _Worker(job, Path(tempfile.mkdtemp(dir=scratch)))

    with tempfile.TemporaryDirectory() as scratch:
        try:
            while waiting or running:
                held: list[int] = []
                for index in waiting:
                    if len(running) < at_once and not any(
                        jobs[index].touches(jobs[other]) for other in (*running, *held)
                    ):
                        begin(index, scratch)
                    else:
                        held.append(index)
                waiting = held
                while running and all(worker.process.poll() is None for worker in running.values()):
                    time.sleep(0.05)
                for index in [index for index, worker in running.items() if worker.process.poll() is not None]:
                    worker = running.pop(index)
                    settle(index, worker.outcome())
                    if outcomes[index].state == DONE:
                        finished.add(jobs[index], json.loads(worker.receipt.read_bytes()))
        finally:
            for worker in running.values():
                worker.process.terminate()
                worker.process.wait()

    states = [outcome.state for outcome in outcomes.values()]
    say(f"Of {len(jobs)}: {', '.join(f'{states.count(state)} {state}' for state in (DONE, SKIPPED, FAILED))}.")
    if failures := [jobs[index].name for index, outcome in sorted(outcomes.items()) if outcome.exit_code]:
        complain(f"Failed: {', '.join(failures)}.")
    return max(outcome.exit_code for outcome in outcomes.values())
