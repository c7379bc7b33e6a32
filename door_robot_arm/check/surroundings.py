"""What stands round a mechanism, as solids: the scene's bodies and the parts of other mechanisms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import compress

import bpy
import numpy as np

from ..clearance.solids import Solid, bending, cropped, extent, rigid, swept_round, unscaled
from ..kinematics.boxes import grown
from ..kinematics.frames import Array, inverse
from ..scene import tags
from ..scene.bodies import Body, joined, tolerance
from ..scene.carriers import Carrier
from .recording import Recording, steady
from .subject import Subject

LOOKOUT_PER_SIZE = 0.5


@dataclass(frozen=True, eq=False)
class Thing:
    obj: bpy.types.Object
    carrier: Carrier
    solid: Solid
    hidden: bool = False
    spinning: Solid | None = None  # of a wheel, which may turn many times between samples: all the room that it takes

    @cached_property
    def span(self) -> Array:
        """A world box round its whole motion."""
        return extent(self.solid)

    @cached_property
    def role(self) -> str | None:
        """Of a mechanism's part."""
        return self.obj.get(tags.PART) if tags.OWNER in self.obj else None


def lookout(subject: Subject) -> float:
    """How far from the mechanism distances are measured."""
    return max(LOOKOUT_PER_SIZE * subject.size, 2 * subject.verdict.margin)


def region(subject: Subject, recording: Recording) -> Array:
    whole = [piece for part in subject.parts for piece in recording.solids[part]]
    return grown(extent(whole), lookout(subject))


def parts_of(subject: Subject, recording: Recording) -> list[Thing]:
    parts = (part for part in subject.parts if recording.solids[part])
    return [Thing(part, Carrier(part), recording.solids[part], spinning=_spinning(part, recording)) for part in parts]


def _spinning(part: bpy.types.Object, recording: Recording) -> Solid | None:
    parent = Carrier(part).parent()
    if part[tags.PART] != "detail" or part.get(tags.MOTION) != "turn" or tags.RANGE in part or not parent:
        return None
    (piece,), axis, base = recording.solids[part], np.array(part[tags.AXIS]), steady(recording.matrices[parent])
    local = inverse(base) @ piece.poses
    size = np.linalg.norm(piece.box[1])
    centred = (
        np.linalg.norm(np.cross(piece.box[0], axis)) < size / 20 and np.ptp(local[:, :3, 3], axis=0).max() < size / 100
    )
    return swept_round(piece, axis, base @ local[0]) if centred and np.ptp(local[:, :3, :3], axis=0).max() > 1 else None


def things_near(subject: Subject, recording: Recording, bodies: Sequence[Body], others: Sequence[Thing]) -> list[Thing]:
    box = region(subject, recording)
    things = [thing for thing in others if thing.obj not in subject.ignored]
    for body in bodies:
        if body.obj not in subject.ignored or (subject.door and body.belongs_to(subject.door)):
            solid = _solid(body, len(recording.times), box, subject.precision)
            things.append(Thing(body.obj, body.carrier, solid, body.hidden and body.obj not in subject.included))
    return within_box([thing for thing in things if thing.solid], box)


def within_box(things: Sequence[Thing], box: Array) -> list[Thing]:
    spans = np.reshape([thing.span for thing in things], (-1, 2, 3))
    return list(compress(things, ((spans[:, 0] < box[1]) & (spans[:, 1] > box[0])).all(axis=1)))


def rides_with(solid: Solid, poses: Array, precision: float) -> bool:
    """Whether it keeps its place in a frame that has these poses."""
    for piece in solid:
        change = np.ptp((inverse(poses) @ piece.poses)[:, :3], axis=0)
        drift = (change @ [*np.abs(piece.box).sum(axis=0), 1]).max()
        if piece.bends or drift > precision + 2 * tolerance(piece.world_boxes):
            return False
    return True


def _solid(body: Body, count: int, box: Array, precision: float) -> Solid:
    if body.shapes is None:
        start = unscaled(np.nan_to_num(body.start))
        if body.motions is None:
            return rigid(*cropped(body.points, body.triangles, box), np.broadcast_to(start, (count, 4, 4)))
        return rigid(body.points, body.triangles, unscaled(body.motions @ start))
    if all(triangles is body.triangles for _, triangles in body.shapes):
        film = [points for points, _ in body.shapes]
        low, high = (reduce(extreme, film)[body.triangles] for extreme in (np.minimum, np.maximum))
        near = ((low.min(axis=1) < box[1]) & (high.max(axis=1) > box[0])).all(axis=1)
        return bending(film, body.triangles[near], precision)
    # A surface that is made anew at each time can't be followed, so it holds all the room that it ever takes.
    shapes = {points.tobytes(): cropped(points, triangles, box) for points, triangles in body.shapes}
    return rigid(*joined([*shapes.values()]), np.broadcast_to(np.eye(4), (count, 4, 4)))
