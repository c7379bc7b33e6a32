"""Fit: finds doors, plans an arm for each, builds them, and keeps them only once Check has passed."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace

import bpy
import numpy as np

from ..check.report import Report, Severity, Topic, Verdict
from ..check.run import check_steps
from ..design import VERSIONS, Design, Look, require_choice
from ..errors import BadInput, Refusal, listed
from ..fit.planner import Choice, plan_all
from ..fit.request import Request
from ..progress import Progress, Steps, nth, within
from ..scene import tags
from ..scene.mechanism import Mechanism
from ..scene.removal import remove
from ..scene.replacing import hand_over, name_freed, succeed
from ..scene.timeline import frame_kept
from ..surfaces.materials import look_of
from .binding import Binding, bind, binding_of
from .build import NAME, design_of, erect
from .context import drop, spare_copies
from .homecoming import rebind
from .jobs import MOST_LISTED, Job, assign
from .survey import Survey, shared_times, survey

MOST_ATTEMPTS = 5  # placements of one arm that are built and checked


@dataclass(frozen=True)
class Fitted:
    arms: list[Mechanism]
    report: Report
    notes: list[str]  # what was chosen, a sentence each


@dataclass(eq=False)
class _Work:
    job: Job
    design: Design
    look: Look
    version: str
    name: str = NAME
    arm: Mechanism | None = None
    attempts: int = 0
    lent: ExitStack = field(default_factory=ExitStack)  # takes the user's objects back to the old arm

    def discard(self) -> None:
        self.lent.close()
        if self.arm:
            remove(self.arm)
            self.arm = None


def fit_steps(
    requests: Sequence[Request],
    design: Design | None = None,
    look: Look | None = None,
    version: str | None = None,
    arm: Mechanism | None = None,
) -> Steps[Fitted]:
    """A request with no door takes every door that is found. A door's old arm, or else `arm`, is replaced in place.

    Settings left out are the old arm's, or the defaults. The size is solved unless the request pins it.
    """
    require_choice("version", version or "A", VERSIONS)
    notes: list[str] = []
    with frame_kept(), ExitStack() as undo:
        jobs = yield from within(assign(requests, arm, notes), 0, 0.1)
        appended = [job.old for job in jobs if job.old and job.is_appended]
        copies = spare_copies(appended)
        if strays := tuple(sorted(obj.name for obj in copies if tags.CONTEXT not in obj)):
            jobs = [replace(job, request=replace(job.request, ignore=(*job.request.ignore, *strays))) for job in jobs]
            notes.append(f"{', '.join(map(repr, strays))} came with the arm and are ignored. You can delete them.")
        kept, report = yield from within(rebind(jobs, copies, undo, notes), 0.1, 0.2)
        works = [_work(job, design, look, version) for job in jobs if job.old not in kept]
        try:
            if works:
                report = yield from within(_fit(works, kept, copies, undo, notes), 0.2, 1)
        except Refusal as refusal:
            if len(jobs) <= len(requests):
                raise
            found = listed((job.door.name for job in jobs), MOST_LISTED)
            raise Refusal(f"{refusal}\nThe doors found are {found}. Name one with --door to fit it alone.") from None
        undo.pop_all()
    for work in works:
        if work.job.old and work.arm:
            succeed(work.job.old, work.arm)
    if appended:
        drop(copies)
    bpy.context.view_layer.update()
    return Fitted([*kept, *(work.arm for work in works if work.arm)], report, notes)


def refit_steps(arm: Mechanism) -> Steps[Fitted]:
    """Solves an arm anew, with the settings that it was fitted with."""
    return fit_steps([request_of(arm)], arm=arm)


def request_of(arm: Mechanism) -> Request:
    """What the arm was fitted with, under the names that its objects have now."""
    binding = binding_of(arm)
    if not binding:
        raise BadInput(f"{arm.name!r} has no door. Pick one and fit it.")
    stored = arm.record["request"]
    scene = bpy.context.scene
    present = {block.name for block in (*scene.objects, *scene.collection.children_recursive)}
    lists = {key: tuple(name for name in stored[key] if name in present) for key in ("ignore", "include")}
    grip = stored["grip"] and tuple((binding.door.matrix() @ binding.grip)[:3, 3].tolist())
    names = {
        "door": binding.door.name,
        "rail": binding.rail.name if binding.rail and binding.rail.name in present else "",
    }
    return Request(**stored | lists | names | {"grip": grip, "build_rail": arm.record["track"]["posts"] is not None})


def _work(job: Job, design: Design | None, look: Look | None, version: str | None) -> _Work:
    if job.is_appended:
        design = look = version = None
    if old := job.old:
        return _Work(job, design or design_of(old), look or look_of(old), version or old.version or "A")
    return _Work(job, design or Design(), look or Look(), version or "A")


def _fit(
    works: list[_Work], kept: list[Mechanism], copies: set[bpy.types.Object], undo: ExitStack, notes: list[str]
) -> Steps[Report]:
    absent = copies | {obj for work in works if work.job.old for obj in work.job.old.objects()}
    guests = {guest for work in works if work.job.old for guest in work.job.old.root.children_recursive}
    times = yield from within(shared_times([work.job.door for work in works]), 0, 0.02)
    surveys = []
    for number, work in enumerate(works):
        steps = survey(work.job.door, work.job.request, work.design.dimensions, times, absent | guests)
        surveys.append((yield from nth(steps, number, len(works), 0.02, 0.12)))
    choices = yield from within(plan_all([each.task for each in surveys]), 0.12, 0.5)

    for work in works:
        work.name = undo.enter_context(name_freed(work.job.old)) if work.job.old else NAME
        undo.callback(work.discard)
    while True:
        for work, surveyed, choice in zip(works, surveys, choices, strict=True):
            if not work.arm:
                yield Progress(f"Building the arm of {work.job.door.name}", 0.5)
                _build(work, surveyed, choice)
        arms = [*(work.arm for work in works if work.arm), *kept]
        report = yield from within(check_steps(arms, absent=absent), 0.6, 1)
        if report.passed:
            notes += [_note(*each) for each in zip(works, choices, report.verdicts, strict=False)]
            if any(choice.plan.rail and not work.job.request.rail for work, choice in zip(works, choices, strict=True)):
                notes.append("The rail was detected. You can name another with --rail, or use --build-rail.")
            return report
        # Of two arms that meet, the later gives way.
        failed = [index for index, verdict in enumerate(report.verdicts[: len(works)]) if not verdict.passed]
        index = failed[-1] if failed else len(works) - 1
        index = next((other for other in failed if choices[other] is choices[index].leader), index)
        yield from within(_try_again(works[index], choices[index], report.verdicts[index], report), 0.5, 0.5)
        for work, choice in zip(works, choices, strict=True):
            if choice.leader is choices[index] and choice.follow():  # twins stay twins
                work.discard()


def _build(work: _Work, surveyed: Survey, choice: Choice) -> None:
    plan, door = choice.plan, work.job.door
    design = replace(work.design, size=plan.size)
    work.arm = erect(design, work.look, work.version, plan.track, bpy.context.scene, plan.bed, work.name)
    work.attempts += 1
    base = surveyed.carriers.get(plan.rail or plan.support, surveyed.carriers[None])
    rail = bpy.context.scene.objects.get(plan.rail, base and base.obj) if plan.rail else None
    root = np.linalg.inv(surveyed.starts[base]) @ plan.root if base else plan.root
    grip = np.linalg.inv(surveyed.starts[door]) @ plan.grip
    work.arm.remember(request=asdict(work.job.request))
    bind(work.arm, Binding(door, base, rail, root, grip, plan.gearing, plan.branch, plan.bed.quadric))
    if work.job.old:
        work.lent = hand_over(work.job.old, work.arm)


def _try_again(work: _Work, choice: Choice, verdict: Verdict, report: Report) -> Steps[None]:
    errors = [finding for finding in verdict.findings if finding.severity == Severity.ERROR] or report.errors
    for error in errors[:1]:
        shortfall = verdict.margin - error.distance if error.distance is not None else None
        choice.search.turn_down(choice.plan, error.frame, shortfall)
    placement_matters = any(error.topic in (Topic.CLEARANCE, Topic.JOINTS, Topic.RAIL, Topic.GRIP) for error in errors)
    plan = (yield from choice.search.next_plan()) if placement_matters and work.attempts < MOST_ATTEMPTS else None
    if not plan:
        reasons = "\n".join(dict.fromkeys(error.message for error in errors))
        advice = "pin another --size or --grip point"
        if any(error.topic == Topic.CLEARANCE for error in errors):
            advice = "move what blocks it, or leave that out with --ignore; ask for less --clearance or --size"
        raise Refusal(f"No arm for {work.job.door.name!r} passes Check. At best:\n{reasons}\nTo try: {advice}.")
    choice.plan, choice.leader = plan, None
    work.discard()


def _note(work: _Work, choice: Choice, verdict: Verdict) -> str:
    plan = choice.plan
    place = f"the rail {plan.rail!r}" if plan.rail else f"a new rail on {plan.support!r}"
    place = place if plan.rail or plan.support else "a new rail on the ground plane"
    travel = np.ptp(plan.placement.follow(choice.search.task.site.motions, work.design.dimensions).pose["travel"])
    others = f" Also considered: {', '.join(map(repr, choice.passed_over))}." * bool(choice.passed_over)
    return (
        f"{verdict.name}, size {plan.size:g}, moves {work.job.door.name!r} from {place},"
        f" and its carriage travels {verdict.length(float(travel))}.{others}"
    )
