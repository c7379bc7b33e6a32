"""Says why nothing fits, from the best of the placements that failed."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..check.report import at_frame, length
from ..errors import listed
from ..kinematics.frames import transform
from ..kinematics.skeleton import FIXTURE_RADIUS
from . import posture, room
from .mounts import END_ROOM, RailFace
from .placement import Placements
from .proxies import spheres
from .search import Search, Trial

MOST_NAMED = 12
FLAWS = {
    "singular": "its wrist would lock straight or pass over its own base",
    "speed": "a joint would have to whip round",
    "elbow side": "its elbow can't be on the side that was asked for",
}


def explain(searches: Sequence[Search]) -> str:
    task = searches[0].task
    door, rail = task.site.door.name, searches[0].mounts[0].name if searches[0].candidates.on_rail else None
    trial = searches[0].trial(task.site.key_times(24), "medium")
    tried = [(search, search.candidates.place(search.seeds)) for search in searches]
    able = [(search, best[search.score(best, trial, -np.inf).can_follow]) for search, best in tried]
    blockers: dict[str, list[float]] = {}
    for search, best in able:
        for row in range(len(best)):
            for name, frame in _blockers(search, best[[row]], trial):
                blockers.setdefault(name, []).append(frame)

    advice = []
    if blockers:
        worst = sorted(blockers, key=lambda name: -len(blockers[name]))[:MOST_NAMED]
        named = [f"{name!r} {at_frame(blockers[name][0])}" for name in worst]
        more = f", and {len(blockers) - MOST_NAMED} more" * (len(blockers) > MOST_NAMED)
        reason = f"Wherever it can reach from, it is blocked by {', '.join(named)}{more}."
        advice += ["move what blocks it, or leave that out with --ignore", "ask for less --clearance"]
    elif any(len(best) for _, best in able):
        reason = "No surface near it has room for a rail." if rail is None else "The arm would hit its own rail."
        advice.append("clear some floor, wall or ceiling near the door")
    else:
        reason, remedy = _why_it_cannot_follow(*tried[0], trial)
        advice.append(remedy)
    if task.size or task.grip is not None or task.elbow != "AUTO":
        advice.append("unpin the size, grip point or elbow side")
    advice.append("name another --rail, or have one built with --build-rail" if rail else "model a rail and name it")
    place = f" from the rail {rail!r}" if rail else ""
    return f"No arm fits {door!r}{place}. {reason}\nTo try: {'; '.join(advice)}."


def _blockers(search: Search, placement: Placements, trial: Trial) -> Iterator[tuple[str, float]]:
    """Each solid that one placement comes too near, with each frame at which it does."""
    task, site, on_rail = search.task, search.task.site, search.candidates.on_rail
    pose = placement.follow(site.motions[trial.times], task.dimensions).pose
    arm = room.cloud(placement, pose, spheres(task.dimensions, trial.grade), not on_rail)
    needed = task.margin(placement.size) + 0.08 * placement.size  # what these spheres leave out
    for mover, part in room.obstructions(site, arm, on_rail):
        for centres, time in zip(part.centres[0], trial.times, strict=True):
            if field := mover.field(time) if mover else site.still_field:
                distances, hits = field.nearest(transform(mover.undo[time], centres) if mover else centres)
                hits = hits[distances - part.radii[0, 0] < needed]
                names = (mover.name if mover else site.obstacles[site.still[1][hit]].name for hit in hits)
                yield from ((name, float(site.times[time])) for name in dict.fromkeys(names))


def _why_it_cannot_follow(search: Search, placements: Placements, trial: Trial) -> tuple[str, str]:
    task, site = search.task, search.task.site
    best = placements[[search.score(placements, trial, -np.inf).total.argmin()]]
    size, mount = float(best.size[0]), search.mounts[best.mount[0]]
    unit = site.metres_per_unit
    flaws = posture.judge(task, best, best.follow(site.motions[trial.times], task.dimensions), trial.steps).flaws
    worst = "reach" if flaws["reach"].max() > 0.02 else max(flaws, key=lambda name: flaws[name].max())
    when = at_frame(float(site.times[trial.times[flaws[worst][0].argmax()]]))
    if isinstance(mount, RailFace):
        start, end, _, blockers = mount.stretch(size, float(task.margin(size)))
        if best.length[0] > end - start:
            names = listed((site.obstacles[index].name for index in blockers), MOST_NAMED)
            needed, free = length(2 * END_ROOM * size * unit), length((end - start) * unit)
            reason = f"An arm of size {size:g} needs {needed} of rail, and {free} is free"
            return f"{reason}{f'; in the way: {names}' * bool(names)}.", "lengthen or clear the rail"
    if best.flaw[0] > flaws[worst].max():
        across = length(2 * FIXTURE_RADIUS * size * unit)
        return f"The door has no even patch {across} across for the fixture.", "give the door a plain panel"
    if worst == "reach":
        short = length(float(flaws["reach"].max()) * size * unit)
        return f"At size {size:g}, the best there is, reach falls {short} short {when}.", "bring the rail nearer"
    what = FLAWS.get(worst, f"its {worst} joint would pass its limit")
    return f"At best, {what} {when}.", "move the rail"
