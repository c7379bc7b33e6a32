"""Which pairs must keep a margin, and which are close by design and only must not cross."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..clearance.search import Query, closest
from ..clearance.solids import Solid, loose_from, rigid
from ..design import MARGIN_PER_SIZE
from ..kinematics.boxes import BOX_TRIANGLES, corners, grown
from ..kinematics.frames import Array, transform
from ..progress import Steps
from ..scene import tags
from ..scene.carriers import Carrier
from .recording import Recording, steady
from .subject import Subject, mover
from .surroundings import Thing, lookout, rides_with, within_box

SCENE, OTHER_ARMS, SELF, CABLES, HIDDEN = "scene", "other arms", "self", "cables", "hidden"
HOLDING = ("tool", "finger", "fixture")
CLAMP_PLAY_PER_SIZE = 0.015  # how far a cable may move in a gland or a clamp


@dataclass(frozen=True, eq=False)
class Pair:
    part: Thing
    other: Thing
    against: str
    margin: float | None  # None where they only must not cross
    contact: str = ""  # why they are close, if the report is to list them
    swept: bool = True
    may_touch: bool = False

    @property
    def version(self) -> str | None:
        """Where only one version of the mechanism has this pair."""
        own = (self.part, self.other) if self.against in (SELF, CABLES) else (self.part,)
        return next((thing.obj[tags.ONLY_IN] for thing in own if tags.ONLY_IN in thing.obj), None)


def own_pairs(subject: Subject, recording: Recording, parts: Sequence[Thing]) -> Iterator[Pair]:
    """The user's margin is for the scene: the mechanism keeps no more from itself than it was designed to."""
    margin = min(subject.verdict.margin, MARGIN_PER_SIZE * subject.size)
    carriers = {part: "door" if part.role == "fixture" else mover(part.obj) for part in parts}
    near = {part: part.obj.get(tags.NEIGHBOURS, "").split() for part in parts}
    for a, b in combinations(sorted(parts, key=lambda part: part.role != "cable"), 2):
        if len({a.obj.get(tags.ONLY_IN), b.obj.get(tags.ONLY_IN)} - {None}) > 1:
            continue
        listed = b.obj[tags.KEY] in near[a] or a.obj[tags.KEY] in near[b]
        roles = {a.role, b.role}
        wheel = a.spinning or b.spinning  # its teeth reach into the room of others, so it can't be swept as a whole
        if a.role == "cable":
            if not listed:
                yield Pair(a, b, CABLES, margin)
            elif b.role == "cable":
                yield Pair(a, b, CABLES, None, "cables side by side", swept=False)
            else:
                held = [piece for piece in a.solid if recording.holders[piece] == b.obj[tags.KEY]]
                loose = [piece for piece in a.solid if piece not in held]
                loose += loose_from(held, b.solid[0], CLAMP_PLAY_PER_SIZE * subject.size)
                yield Pair(replace(a, solid=loose), b, CABLES, None, "cable along its link", swept=False)
        elif carriers[a] == carriers[b] and rides_with(a.solid, b.solid[0].poses, subject.precision):
            continue  # bolted together
        elif "fixture" in roles and roles <= {*HOLDING, "flange"}:
            yield Pair(a, b, SELF, None, "tool on its fixture")
        elif "guide" in roles and (_on_carriage(a) or _on_carriage(b)):
            yield Pair(a, b, SELF, None, "carriage on its guides", swept=not wheel)
        elif listed:
            yield Pair(a, b, SELF, None, "running gap", swept=not wheel)
        else:
            yield Pair(a, b, SELF, margin)


def find_mounts(subject: Subject, recording: Recording, things: Sequence[Thing]) -> Steps[set[Thing]]:
    """The rail, and what it is fixed to along its length. A wall across its end is neither."""
    if not (track := subject.record.get("track")):
        return set()
    root, reach = recording.matrices[subject.root], MARGIN_PER_SIZE * subject.size
    poses = steady(root)
    fixed = [thing for thing in things if rides_with(thing.solid, poses, subject.precision)]
    deep = track["shows"] + (track["posts"] or 0) + subject.verdict.margin
    half = np.array([track["length"] / 2 - 2 * reach, track["width"] / 2, 0])
    bed = rigid(transform(root[0], corners(np.array([-half - (0, 0, deep), half]))), BOX_TRIANGLES, poses)
    touching = yield from closest([Query(bed, thing.solid, thing, reach / 5) for thing in fixed], reach / 10)
    return {thing for thing in fixed if thing in touching or thing.obj == subject.rail}


def scene_pairs(
    subject: Subject, recording: Recording, parts: Sequence[Thing], things: Sequence[Thing], mounts: set[Thing]
) -> Iterator[Pair]:
    margin, root = subject.verdict.margin, steady(recording.matrices[subject.root])
    fixed = {thing for thing in things if rides_with(thing.solid, root, subject.precision)}
    on_door = {thing for thing in things if _is_door(subject, thing)}
    standing_off = _standing_off(subject, recording, parts)
    ours = {part.carrier for part in parts}
    riders = {thing: next((above for above in thing.carrier.lineage() if above in ours), None) for thing in things}
    bogie = {part for part in parts if _on_carriage(part)}
    near = [(part, thing) for part in parts for thing in within_box(things, grown(part.span, lookout(subject)))]
    for part, thing in near:
        against = OTHER_ARMS if thing.role else SCENE
        if riders[thing] == part.carrier:
            continue  # the user fixed it there, as a lamp or a load
        if thing.hidden:
            if not (part.role == "guide" and thing in fixed):
                yield Pair(part, thing, HIDDEN, None)
        elif part.role == "guide" and thing in fixed:
            yield Pair(part, thing, against, None, "guide on its mount" * (thing in mounts), may_touch=True)
        elif part in bogie and thing in mounts:
            yield Pair(part, thing, against, None, "carriage on its rail", swept=not part.spinning)
        elif part.role in HOLDING and thing in on_door:
            yield Pair(part, thing, against, None, "tool on its door")
        elif riders[thing] or (part.role == "guide" and thing.role):
            yield Pair(part, thing, against, None)
        elif part in standing_off:
            yield Pair(part, thing, against, None)
            yield Pair(replace(part, solid=standing_off[part]), thing, against, margin)
        else:
            yield Pair(part, thing, against, margin)


def _on_carriage(part: Thing) -> bool:
    """The carriage, or a detail that it carries directly."""
    links = (carrier.obj.get(tags.PART) for carrier in part.carrier.lineage())
    return next((role for role in links if role not in (None, "detail")), None) == "carriage"


def _is_door(subject: Subject, thing: Thing) -> bool:
    door = subject.door
    return bool(door and not thing.role and (door in thing.carrier.lineage() or door == Carrier(thing.obj)))


def _standing_off(subject: Subject, recording: Recording, parts: Sequence[Thing]) -> dict[Thing, Solid]:
    """Of the parts that lie on the door, what stands a margin off its face. The rest is as near a wall as the door."""
    fixtures = [piece for part in parts if part.role == "fixture" for piece in part.solid]
    if not subject.door or not fixtures:
        return {}
    inward: Array = steady(recording.matrices[Carrier(subject.keyed["target"])][:1])[0, :3, 0]
    limit = max((piece.placed(0) @ inward).max() for piece in fixtures) - subject.verdict.margin
    trimmed: dict[Thing, Solid] = {}
    for part in parts:
        if part.role in (*HOLDING, "flange"):
            (piece,) = part.solid
            if not (off := (piece.placed(0) @ inward < limit)[piece.triangles].all(axis=1)).all():
                trimmed[part] = [replace(piece, triangles=piece.triangles[off])] if off.any() else []
    return trimmed
