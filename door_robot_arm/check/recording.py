"""Plays the scene and notes where the mechanisms' parts really go, in both versions whichever is shown."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from math import radians

import bpy
import numpy as np

from ..clearance.solids import Piece, Solid, bending, rigid, unscaled
from ..errors import BadInput
from ..kinematics.frames import Array
from ..kinematics.skeleton import CHAIN
from ..progress import Steps
from ..scene import tags
from ..scene.bodies import own_bones, own_points, own_shape
from ..scene.carriers import Carrier
from ..scene.timeline import go, visit
from ..scene.visibility import shown_objects, stand_ins
from .subject import Subject, mover

WIDEST_TURN = radians(4)  # of a link between two samples; beyond it, more samples are taken
REFINEMENTS = 4
MOST_CABLE_POINTS = 60_000_000  # over all different poses: about 2 GB at the peak
TOO_LONG = "The motion has too many different poses to check at once. Check fewer arms, or shorten the motion."


@dataclass(frozen=True)
class Recording:
    times: Array
    matrices: dict[Carrier, Array]  # (T, 4, 4)
    solids: dict[bpy.types.Object, Solid]
    holders: dict[Piece, str]  # of a cable's pieces: the key of the link that they are skinned to, if any

    def frame(self, sample: float) -> float:
        return round(float(np.interp(sample, np.arange(len(self.times)), self.times)), 3)


def record(subjects: Sequence[Subject], times: Array, others: Sequence[Carrier]) -> Steps[Recording]:
    """`others` are noted too."""
    parts = [part for subject in subjects for part in subject.parts]
    links = [Carrier(part) for part in parts if is_link(part)]
    joints = [joint for link in links if (joint := mover(link.obj))]
    wanted = [*map(Carrier, parts), *joints]
    wanted += [parent for carrier in wanted if (parent := carrier.parent())]
    for subject in subjects:
        wanted += [subject.root, *((subject.door, Carrier(subject.keyed["target"])) if subject.door else ())]
    carriers = list(dict.fromkeys([*wanted, *others]))
    shown = shown_objects()
    hidden = [obj for obj in dict.fromkeys(carrier.obj for carrier in wanted) if obj not in shown]
    with stand_ins(hidden) as copies:
        seen = [Carrier(copies.get(obj, obj), bone) for obj, bone in carriers]
        matrices: dict[float, Array] = {}
        films: dict[bpy.types.Object, dict[float, Array]] = {p: {} for p in parts if p[tags.PART] == "cable"}
        shapes: dict[int, Array] = {}  # one copy of each, however often it recurs
        fresh, stored = times, 0
        for _ in range(REFINEMENTS + 1):
            for time, note in zip(fresh, visit(fresh, "Playing the motion"), strict=True):
                matrices[time] = np.array([carrier.matrix() for carrier in seen])
                for cable, film in films.items():
                    points = own_points(copies.get(cable, cable))
                    film[time] = shapes.setdefault(hash(points.tobytes()), points)
                    stored += len(points) * (film[time] is points)
                if stored > MOST_CABLE_POINTS:
                    raise BadInput(TOO_LONG)
                if note:
                    yield note
            times = np.array(sorted(matrices))
            tracks = dict(zip(carriers, np.stack([matrices[time] for time in times], axis=1), strict=True))
            wide = np.max([_turns(tracks[link]) for link in links], axis=0, initial=0) > WIDEST_TURN
            fresh = ((times[:-1] + times[1:]) / 2)[np.flatnonzero(wide)]
        shapes.clear()
        go(times[0])
        recording = Recording(times, tracks, {}, {})
        for subject in subjects:
            for part in subject.parts:
                points, triangles = own_shape(copies.get(part, part))
                if part not in films:
                    recording.solids[part] = rigid(points, triangles, steady(tracks[Carrier(part)]))
                    continue
                frames = list(map(films.pop(part).__getitem__, times))
                holders = {
                    piece: link
                    for link, stretch in _stretches(copies.get(part, part), triangles, subject.keyed)
                    for piece in bending(frames, stretch, subject.precision)
                }
                recording.solids[part] = list(holders)
                recording.holders.update(holders)
    return recording


def _stretches(cable: bpy.types.Object, triangles: Array, links: Collection[str]) -> Iterator[tuple[str, Array]]:
    """The triangles that have a corner skinned to each link, and then the free ones."""
    bones = own_bones(cable)
    for group in cable.vertex_groups:
        if group.name in links:
            held = (bones[triangles] == group.index).any(axis=1)
            yield group.name, triangles[held]
            triangles = triangles[~held]
    yield "", triangles


def is_link(part: bpy.types.Object) -> bool:
    return part[tags.PART] in (*CHAIN, "crank") or part[tags.PART].startswith("hoist_")


def steady(matrices: Array) -> Array:
    """The same motion without the scale. A mirror is undone the same way at every time."""
    return unscaled(np.nan_to_num(matrices) * [np.copysign(1, np.linalg.det(matrices[0])), 1, 1, 1])


def _turns(matrices: Array) -> Array:
    """The angle of each step, near enough."""
    turns = matrices[:, :3, :3]
    return np.linalg.norm(np.diff(turns, axis=0), axis=(1, 2)) * 1.5**0.5 / (np.linalg.norm(turns[0]) + 1e-30)
