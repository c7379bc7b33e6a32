"""From what the user asked for to the doors that get arms, each with the arm that it has or is given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import bpy
import numpy as np

from ..design import Dimensions
from ..errors import BadInput, listed
from ..fit.rails import likely_rails
from ..fit.request import Request
from ..kinematics.frames import transform
from ..progress import Steps, nth, within
from ..scene import tags
from ..scene.carriers import Carrier, armature_of, door_of, surplus_arms
from ..scene.mechanism import Mechanism, mechanisms
from ..scene.timeline import go, time_dependent
from ..scene.visibility import is_solid, named, require_names
from .context import original, require_no_linked_namesakes, spare_copies
from .doors import Moving, carrier_named, family, find_bending, find_moving, why_not_rigid
from .survey import shared_times, survey

MOST_DOORS_GUESSED = 4  # without rails to go by
MOST_DOORS_SURVEYED = 32
SIMILAR, MINOR = 0.6, 0.4  # of the largest door's span
MOST_LISTED = 12


@dataclass(frozen=True, eq=False)
class Job:
    door: Carrier
    request: Request  # with its grip in the door's own space
    old: Mechanism | None

    @cached_property
    def is_appended(self) -> bool:
        """Whether the old arm followed a copy of a door, or stood on a copy, which came with it from another file."""
        copy, base = (self.old.door, self.old.root.parent) if self.old else (None, None)
        if base and tags.CONTEXT in base and original(base):
            return True
        return bool(copy and copy != self.door.obj and (tags.CONTEXT in copy or original(copy)))


def assign(requests: Sequence[Request], arm: Mechanism | None, notes: list[str]) -> Steps[list[Job]]:
    now = bpy.context.scene.frame_current_final
    jobs: list[Job] = []
    require_no_linked_namesakes()
    for request in requests:
        require_names((*request.ignore, *request.include))
        rail = bpy.context.scene.objects.get(request.rail)
        request = replace(request, rail=(original(rail) or rail).name) if rail else request
        if request.door:
            doors = [(yield from _resolved(_original(carrier_named(request.door))))]
        elif homes := [door for door in _awaited() if door not in (job.door for job in jobs)]:
            doors = homes
        else:
            doors = yield from _detect(request, [job.door for job in jobs], notes)
        go(now)  # where the grip point was given
        if request.grip and not request.door:
            doors = [min(doors, key=lambda door: np.linalg.norm(door.matrix()[:3, 3] - request.grip))]
        jobs += [Job(door, _on_door(request, door), _arm_of(door)) for door in doors]
    if len({job.door for job in jobs}) < len(jobs):
        raise BadInput("A door is named twice. Each door takes one arm.")
    if arm and arm not in (job.old for job in jobs):
        free = next((job for job in jobs if not job.old), None)
        if not free:
            raise BadInput(f"{jobs[0].door.name!r} already has an arm. Refit or remove that one.")
        jobs[jobs.index(free)] = replace(free, old=arm)
    for copy, message in surplus_arms(bpy.context.scene.objects).items():
        if copy != arm and any(job.door == door_of(copy) for job in jobs):
            raise BadInput(message)
    for old in filter(None, (job.old for job in jobs)):
        old.require_editable()
    return jobs


def _original(door: Carrier) -> Carrier:
    return Carrier(original(door.obj) or door.obj, door.bone)


def _on_door(request: Request, door: Carrier) -> Request:
    if not request.grip:
        return replace(request, door=door.name)
    x, y, z = transform(np.linalg.pinv(door.matrix()), np.array([request.grip]))[0].tolist()
    return replace(request, door=door.name, grip=(x, y, z))


def _arm_of(door: Carrier) -> Mechanism | None:
    for arm in mechanisms(bpy.context.scene.objects, "arm"):
        if (own := door_of(arm)) and _original(own) == door:
            return arm
    return None


def _awaited() -> list[Carrier]:
    """This file's own doors that appended arms were made for."""
    doors = filter(None, map(door_of, mechanisms(bpy.context.scene.objects, "arm")))
    return list(dict.fromkeys(_original(door) for door in doors if original(door.obj)))


def _resolved(door: Carrier) -> Steps[Carrier]:
    """A named mesh or parent that doesn't itself move stands for the one leaf in it that does."""
    if door.bone or (door.obj in time_dependent() and not armature_of(door.obj) and not door.obj.pose):
        return door
    moving = yield from find_moving(family(door))
    if not moving or (is_solid(door.obj) and not armature_of(door.obj)):  # then what moves on it is only its handle
        return door
    if len(moving) > 1:
        raise BadInput(f"{door.name!r} holds several moving parts. Name one with --door: {_listed(moving)}.")
    return moving[0].carrier


def _detect(request: Request, taken: Sequence[Carrier], notes: list[str]) -> Steps[list[Carrier]]:
    absent = spare_copies() | {obj for obj in bpy.context.scene.objects if tags.OWNER in obj}
    among = set(bpy.context.scene.objects) - absent - named(request.ignore)
    moving = yield from within(find_moving(among), 0, 0.5)
    moving = [each for each in moving if each.carrier not in taken]
    found = [each for each in moving if each.is_door_like] or moving
    found = [each for each in found if tags.CONTEXT not in each.carrier.obj] or found
    if not found:
        if others := (yield from find_bending(among - {door.obj for door in taken})):
            raise BadInput(f"Nothing in the scene moves as one rigid piece. {why_not_rigid(others[0])}")
        muted = (obj.name for obj in among if obj.animation_data and any(t.mute for t in obj.animation_data.nla_tracks))
        names = listed(sorted(muted))
        remedy = f"Unmute an NLA track of {names}" if names else "Animate a door"
        raise BadInput(f"Nothing visible in the scene moves. {remedy}, then fit.")
    chosen = found
    if len(found) > 1:
        railed = yield from within(_with_rails(found[:MOST_DOORS_SURVEYED], request, absent), 0.5, 1)
        chosen = [each for each in railed or found if each.span >= MINOR * (railed or found)[0].span]
        if not railed and (len(chosen) > MOST_DOORS_GUESSED or chosen[-1].span < SIMILAR * chosen[0].span):
            raise BadInput(f"Several things move like doors. Name yours with --door: {_listed(found)}.")
    if left := [each for each in found if each not in chosen]:
        notes.append(
            f"Left without an arm, as smaller or with no rail: {_listed(left)}. Name one with --door to fit it."
        )
    return [each.carrier for each in chosen]


def _with_rails(found: Sequence[Moving], request: Request, absent: set[bpy.types.Object]) -> Steps[list[Moving]]:
    """Those that have a rail beside them; or, if one is named, those that it most likely serves."""
    if request.build_rail:
        return []
    times = yield from within(shared_times([each.carrier for each in found]), 0, 0)
    plain = Request(ignore=request.ignore, include=request.include)
    doubts: dict[Moving, float] = {}
    for number, each in enumerate(found):
        if doubts and each.span < MINOR * next(iter(doubts)).span:
            break
        steps = survey(each.carrier, plain, Dimensions(), times, absent)
        try:
            site = (yield from nth(steps, number, len(found))).task.site
        except BadInput:  # it moves only with what it is built into
            continue
        rails = [rail.doubt for rail in likely_rails(site) if request.rail in ("", *rail.bar.names)]
        doubts |= {each: rails[0]} if rails else {}
    return [each for each, doubt in doubts.items() if not request.rail or doubt < 0.1 + min(doubts.values())]


def _listed(moving: Sequence[Moving]) -> str:
    return listed((each.carrier.name for each in moving), MOST_LISTED)
