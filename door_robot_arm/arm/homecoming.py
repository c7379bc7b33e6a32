"""Binds arms that were appended from another file to this file's own doors, as they are, if they still pass Check."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace

import bpy
import numpy as np

from ..check.report import Report
from ..check.run import check_steps
from ..progress import Steps
from ..scene import tags
from ..scene.carriers import Carrier
from ..scene.mechanism import Mechanism
from ..scene.timeline import go, motion_times, time_dependent
from .binding import Binding, bind, binding_of
from .context import original
from .jobs import Job

LISTS = ("ignore", "include")
SAME_PLACE = 5e-4  # of the size


def rebind(
    jobs: Sequence[Job], copies: set[bpy.types.Object], undo: ExitStack, notes: list[str]
) -> Steps[tuple[list[Mechanism], Report]]:
    """The arms that were kept, with their report. `undo` is given what puts them back."""
    reverts: dict[Mechanism, ExitStack] = {}
    for job in jobs:
        if job.old and job.is_appended and (before := binding_of(job.old)) and (after := _at_home(job, before)):
            revert = reverts[job.old] = undo.enter_context(ExitStack())
            revert.callback(_put_back, job.old, before, job.old.record["request"], job.old.root[tags.MODE])
            job.old.remember(request=_merged(job))
            bind(job.old, after)
    # Arms that still follow copies stand where these do, and will be bound in their turn.
    waiting = {obj for obj in bpy.data.objects if (root := obj.get(tags.OWNER)) and root.get(tags.DOOR) in copies}
    report = (yield from check_steps(list(reverts), absent=copies | waiting)) if reverts else Report([])
    kept = []
    for (arm, revert), verdict in zip(reverts.items(), report.verdicts, strict=True):
        if verdict.passed:
            kept.append(arm)
            notes.append(f"{arm.name} now moves this file's {verdict.door!r}, and keeps its size, grip and bakes.")
        else:
            revert.close()
            notes.append(f"{arm.name} doesn't pass Check here as it was, so it is fitted anew.")
    return kept, report


def _merged(job: Job) -> dict[str, object]:
    """The stored request, with whatever the new one sets."""
    assert job.old
    given = {key: value for key, value in asdict(job.request).items() if value and value != "AUTO"}
    stored = job.old.record["request"]
    return stored | given | {key: list(dict.fromkeys([*stored[key], *given.get(key, ())])) for key in LISTS}


def _put_back(arm: Mechanism, binding: Binding, request: dict[str, object], mode: int) -> None:
    arm.remember(request=request)
    bind(arm, binding)
    arm.set_control(tags.MODE, mode)


def _at_home(job: Job, before: Binding) -> Binding | None:
    """The same place on this file's door; None if its rail is not where the arm had it."""
    assert job.old
    if job.request.size not in (None, job.old.record["size"]):
        return None
    go(motion_times([job.door.obj])[0])
    root = job.door.matrix() @ np.linalg.pinv(before.door.matrix()) @ Carrier(job.old.root).matrix()
    home = before.base and original(before.base.obj)
    home = bpy.context.scene.objects.get(job.request.rail, home) if before.rail else home
    base: Carrier | None
    if before.base and home:
        base = Carrier(home, before.base.bone)
        if np.abs(base.matrix() @ before.root - root).max() > SAME_PLACE * job.old.record["size"]:
            return None
    elif before.rail:
        return None
    else:
        changing = time_dependent()
        base = next((carrier for carrier in job.door.lineage() if carrier.obj not in changing), None)
    place = np.linalg.inv(base.matrix()) @ root if base else root
    return replace(before, door=job.door, base=base, rail=home if before.rail else None, root=place)
