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
from .blame import explain
from .geometry import thinned
from .mounts import ground, rail_faces, surfaces
from .placement import Plan
from .proxies import link_surfaces
from .rails import Rail, likely_rails, named_rails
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
    rails = []
    for number, task in enumerate(tasks):
        yield Progress(f"Finding the rail of {task.site.door.name}", 0.1 * number / len(tasks))
        rails.append(_rails(task))
    chosen: list[Choice] = []
    for number, (task, found) in enumerate(zip(tasks, rails, strict=True)):
        others = [other.site for other in tasks if other is not task]
        earlier = [solid for choice in chosen for solid in _solids(choice, task.site)]
        site = replace(task.site, obstacles=(*task.site.obstacles, *earlier), rivals=_rivals(task.site, others))
        claimed = [theirs[0] for theirs in rails if theirs and theirs is not found]
        found = found[:1] + [rail for rail in found[1:] if not any(map(rail.is_same, claimed))]
        has_twin = any(are_alike(task.site, later.site) for later in tasks[number + 1 :])
        steps = _choose(replace(task, site=site), found, claimed, chosen, has_twin)
        chosen.append((yield from nth(steps, number, len(tasks), start=0.1)))
    return chosen


def _rails(task: Task) -> list[Rail]:
    if task.rail:
        named = named_rails(task.site, task.rail)[:MOST_RAILS_TRIED]
        return [rail for rail in named if rail.doubt <= named[0].doubt + NEAR_TIE]
    found: list[Rail] = []
    unpinned = Task(task.site, task.dimensions)  # a pin must not change which bar is the door's rail
    for rail in [] if task.build_rail else likely_rails(task.site)[: 2 * MOST_RAILS_TRIED]:
        if found and (rail.doubt > found[0].doubt + NEAR_TIE or len(found) == MOST_RAILS_TRIED):
            break
        if rail.is_along(task.site) or Search(unpinned, rail_faces(task.site, rail)).can_reach():
            found.append(rail)
    return found


def _choose(task: Task, rails: list[Rail], claimed: list[Rail], earlier: list[Choice], has_twin: bool) -> Steps[Choice]:
    """A blocked rail is not swapped for one of ours, unless it was only a guess at a part of some larger mesh."""
    site = task.site
    searches = [Search(task, rail_faces(site, rail), any(map(rail.is_same, claimed)), has_twin) for rail in rails]
    fitting: dict[Choice, Rail] = {}
    for search, rail in zip(searches, rails, strict=True):
        if choice := (yield from _first_choice(search, earlier)):
            fitting[choice] = rail
    if fitting:
        return _best(fitting, rails)
    if task.rail or not all(rail.bar.is_embedded for rail in rails):
        raise Refusal(explain(searches[:1]))
    searches = [Search(task, mounts, False, has_twin) for mounts in (surfaces(site), ground(site)) if mounts]
    for search in searches:
        if choice := (yield from _first_choice(search, earlier)):
            return choice
    raise Refusal(explain(searches))


def _first_choice(search: Search, earlier: list[Choice]) -> Steps[Choice | None]:
    """A twin's placement, if one works here."""
    for leader in earlier if search.task.grip is None else ():
        if not leader.leader and (copy := Choice(search, leader.plan, leader=leader)).follow():
            return copy
    plan = yield from search.next_plan()
    return Choice(search, plan) if plan else None


def _best(fitting: dict[Choice, Rail], rails: list[Rail]) -> Choice:
    best = min(fitting, key=lambda choice: choice.plan.cost + 2 * fitting[choice].doubt)
    tied = dict.fromkeys(repr(rail.name) for rail in fitting.values() if abs(rail.doubt - fitting[best].doubt) < TIE)
    if len(tied) > 1:
        advice = "Name one with --rail, or have one built with --build-rail."
        raise BadInput(f"{best.search.task.site.door.name!r} could equally use the rail {' or '.join(tied)}. {advice}")
    best.passed_over = list(dict.fromkeys(rail.name for rail in rails if rail.name != best.plan.rail))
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
    solids = [
        Solid(name, transform(plan.root, CORNERS * half), BOX_TRIANGLES, None if still else drift, may_be_rail=False)
    ]
    pose = {joint: values[0] for joint, values in plan.placement.follow(home.motions, dimensions).pose.items()}
    placed = matrices([frame.scaled(size) for frame in link_frames(dimensions, OWN_RAIL)], pose)
    for link, triangles in link_surfaces(dimensions).items():
        corners = triangles.reshape(-1, 3)
        corners = thinned(corners, np.arange(len(corners)).reshape(-1, 3), 0.1).reshape(-1, 3)
        track = drift @ plan.root @ placed[link]
        points, faces = transform(track[0], corners * size), np.arange(len(corners)).reshape(-1, 3)
        solids.append(Solid(name, points, faces, track @ inverse(track[0])))
    return solids
