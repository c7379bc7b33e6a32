"""Plans the arms of several doors together: chooses each one's rail, and keeps each clear of the others."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..errors import BadInput, Refusal
from ..kinematics.boxes import BOX_TRIANGLES, CORNERS
from ..kinematics.frames import Array, inverse, matrices, transform
from ..kinematics.skeleton import OWN_RAIL, link_frames
from ..mesh.vectors import lengths, unit
from ..progress import Progress, Steps, nth
from .bars import Bar, likely_rails, measure
from .blame import explain
from .geometry import thinned
from .mounts import ground, rail_faces, surfaces
from .placement import Plan
from .proxies import link_surfaces
from .room import GUIDE_HEIGHT, GUIDE_SIDE
from .search import Search
from .site import Site, Solid
from .task import Task
from .twins import are_alike, twin_plan

MOST_RAILS_TRIED = 4
NEAR_TIE = 0.5  # a bar that is less likely than the best by more than this is no rail of this door
TIE = 0.02


@dataclass(eq=False)
class Choice:
    """One door's plan, with the search that can find another."""

    search: Search
    plan: Plan
    passed_over: list[str] = field(default_factory=list)  # other bars that might have been its rail
    leader: "Choice | None" = None  # the twin whose placement it has copied

    def follow(self) -> bool:
        """Copies its leader's new plan, if that works here too."""
        leader = self.leader
        if leader and (plan := twin_plan(self.search, leader.search.task.site, leader.plan)):
            self.plan = plan
            return True
        self.leader = None
        return False


def plan_all(tasks: Sequence[Task]) -> Steps[list[Choice]]:
    """The tasks' sites share their times."""
    bars = []
    for number, task in enumerate(tasks):
        yield Progress(f"Finding the rail of {task.site.door.name}", 0.1 * number / len(tasks))
        bars.append(_rails(task))
    firsts = [found[0][0].name if found else None for found in bars]
    chosen: list[Choice] = []
    for number, (task, found) in enumerate(zip(tasks, bars, strict=True)):
        others = [other.site for other in tasks if other is not task]
        earlier = [solid for choice in chosen for solid in _solids(choice, task.site)]
        site = replace(task.site, obstacles=(*task.site.obstacles, *earlier), rivals=_rivals(task.site, others))
        claimed = firsts[:number] + firsts[number + 1 :]
        found = found[:1] + [entry for entry in found[1:] if entry[0].name not in claimed]
        has_twin = any(are_alike(task.site, later.site) for later in tasks[number + 1 :])
        steps = _choose(replace(task, site=site), found, claimed, chosen, has_twin)
        chosen.append((yield from nth(steps, number, len(tasks), start=0.1)))
    return chosen


def _rails(task: Task) -> list[tuple[Bar, float]]:
    if task.rail:
        return [(measure(next(solid for solid in task.site.obstacles if solid.name == task.rail)), 0.0)]
    found: list[tuple[Bar, float]] = []
    unpinned = Task(task.site, task.dimensions)  # a pin must not change which bar is the door's rail
    for bar, doubt in [] if task.build_rail else likely_rails(task.site)[: 2 * MOST_RAILS_TRIED]:
        if found and (doubt > found[0][1] + NEAR_TIE or len(found) == MOST_RAILS_TRIED):
            break
        if bar.is_along(task.site) or Search(unpinned, rail_faces(task.site, bar)).can_reach():
            found.append((bar, doubt))
    return found


def _choose(
    task: Task, bars: list[tuple[Bar, float]], claimed: list[str | None], earlier: list[Choice], has_twin: bool
) -> Steps[Choice]:
    site = task.site
    if bars:
        searches = [Search(task, rail_faces(site, bar), bar.name in claimed, has_twin) for bar, _ in bars]
    else:
        searches = [Search(task, mounts, False, has_twin) for mounts in (surfaces(site), ground(site)) if mounts]
    fitting: list[tuple[Choice, float]] = []
    for search, doubt in zip(searches, [doubt for _, doubt in bars] or [0.0, 0.0], strict=False):
        copies = (Choice(search, each.plan, leader=each) for each in earlier if task.grip is None and not each.leader)
        choice = next((copy for copy in copies if copy.follow()), None)
        if not choice and (plan := (yield from search.next_plan())):
            choice = Choice(search, plan)
        if choice:
            fitting.append((choice, doubt))
            if not bars:
                break
    if not fitting:
        raise Refusal(explain(searches[:1] if bars else searches))
    best, doubt = min(fitting, key=lambda entry: entry[0].plan.cost + 2 * entry[1])
    if len(tied := [repr(choice.plan.rail) for choice, other in fitting if abs(other - doubt) < TIE]) > 1:
        advice = "Name one with --rail, or have one built with --build-rail."
        raise BadInput(f"{site.door.name!r} could equally use the rail {' or '.join(tied)}. {advice}")
    best.passed_over = [bar.name for bar, _ in bars if bar.name != best.plan.rail]
    return best


def _rivals(site: Site, others: Sequence[Site]) -> tuple[Array, ...]:
    planes = []
    own = site.door_corners.mean(axis=1)
    for other in others:
        theirs = transform(inverse(site.reference) @ other.reference, other.door_corners).mean(axis=1)
        nearest = lengths(own - theirs).argmin()
        normal = unit(own[nearest] - theirs[nearest])
        height = normal @ (own[nearest] + theirs[nearest]) / 2
        if (own @ normal).min() > height > (theirs @ normal).max():
            planes.append(np.append(normal, height))
    return tuple(planes)


def _solids(choice: Choice, site: Site) -> list[Solid]:
    """An arm that is planned but not built, as obstacles of another door's site."""
    plan, home = choice.plan, choice.search.task.site
    dimensions = choice.search.task.dimensions
    name, size = f"the arm of {home.door.name}", plan.size
    drift = inverse(site.reference) @ home.reference
    half = np.array([plan.track.length / 2, plan.track.width / 2 + GUIDE_SIDE * size, GUIDE_HEIGHT * size])
    still = np.abs(drift - np.eye(4)).max() < 1e-9
    solids = [Solid(name, transform(plan.root, CORNERS * half), BOX_TRIANGLES, None if still else drift)]
    pose = {joint: values[0] for joint, values in plan.placement.follow(home.motions, dimensions).pose.items()}
    placed = matrices([frame.scaled(size) for frame in link_frames(dimensions, OWN_RAIL)], pose)
    for link, triangles in link_surfaces(dimensions).items():
        corners = triangles.reshape(-1, 3)
        corners = thinned(corners, np.arange(len(corners)).reshape(-1, 3), 0.1).reshape(-1, 3)
        track = drift @ plan.root @ placed[link]
        points, faces = transform(track[0], corners * size), np.arange(len(corners)).reshape(-1, 3)
        solids.append(Solid(name, points, faces, track @ inverse(track[0])))
    return solids
