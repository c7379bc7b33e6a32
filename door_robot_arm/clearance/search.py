"""The closest that moving solids come to each other, at the samples and between them."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from ..kinematics.frames import Array, inverse
from ..progress import Progress, Steps
from .descent import TOUCH, Descent, Records
from .forest import Forest
from .paths import Course, Paths, course, hinge_radii, moved
from .solids import Piece, Solid
from .triangles import norm

CURVE_ROUGHNESS = 0.02
POSES_AT_ONCE = 60_000
TEXT = "Measuring clearance"


class Query(NamedTuple):
    a: Solid
    b: Solid
    contest: Hashable  # of the queries that share one, only the closest is found
    within: float = 0.0  # nothing further off is of interest; 0 asks only whether they cross
    swept: bool = True  # whether the time between samples counts
    may_touch: bool = False  # they rest on each other, so only passing through counts
    roughness: float = 0.0  # the share by which a distance may be too large, which is much quicker to prove
    margin: float = 0.0  # but a distance under this is exact


class Approach(NamedTuple):
    query: int
    distance: float  # 0 where they cross
    time: float  # counted in samples


def closest(queries: Sequence[Query], precision: float) -> Steps[dict[Hashable, Approach]]:
    """The closest approach in each contest that has one, too large by `precision` at most."""
    limits = {query.contest: (query.within, query.roughness, query.margin) for query in queries}
    numbers = {contest: number for number, contest in enumerate(limits)}
    within, roughness, margin = np.reshape([*limits.values()], (-1, 3)).T
    records = Records(within, roughness, margin, precision)
    pairs = _Pairs(queries, records.touch)
    if pairs.count:
        yield from pairs.search(records, np.array([numbers[query.contest] for query in queries]), each_time=False)
    found = zip(limits, records.query.tolist(), records.distance.tolist(), records.time.tolist(), strict=True)
    return {contest: Approach(query, distance, time) for contest, query, distance, time in found if query >= 0}


def curve(queries: Sequence[Query], precision: float, samples: Array) -> Steps[Array]:
    """The least distance over all the queries at each of these samples, roughly, for a plot."""
    within = max(query.within for query in queries)
    pairs = _Pairs(queries, TOUCH * precision)
    if not pairs.count:
        return np.full(len(samples), within)
    wanted, places = np.unique(pairs.course.twins[samples], return_inverse=True)
    pairs.course = Course(pairs.course.times[wanted], np.zeros(len(wanted), bool), places)
    roughness = max(CURVE_ROUGHNESS, *(query.roughness for query in queries))
    records = Records(np.full(len(wanted), within), roughness, 0.0, precision)
    yield from pairs.search(records, np.zeros(len(queries), int), each_time=True)
    return records.distance[places]


class _Pairs:
    """The pairs of pieces whose whole motions come near each other."""

    def __init__(self, queries: Sequence[Query], touch: float) -> None:
        numbers: dict[Piece, int] = {}
        rows = [
            (numbers.setdefault(a, len(numbers)), numbers.setdefault(b, len(numbers)), index)
            for index, query in enumerate(queries)
            for a in query.a
            for b in query.b
        ]
        self.count = len(rows)
        if not rows:
            return
        self._queries, self._pieces = queries, list(numbers)
        a, b, query = np.array(rows).T
        spans = np.array(
            [[box[0].min(axis=1), box[1].max(axis=1)] for box in (piece.step_boxes for piece in self._pieces)]
        )
        within = np.array([query.within for query in queries])[query] + touch
        near = _box_gaps(spans[a, ..., None], spans[b, ..., None])[:, 0] < within
        self._sides, self._query, self.count = np.array([a[near], b[near]]), query[near], int(near.sum())
        if self.count:
            self.course = course([self._pieces[number] for number in np.unique(self._sides)], touch / 8)

    def search(self, records: Records, contests: Array, each_time: bool) -> Steps[None]:
        """Takes the nearest pairs first, a batch at a time, so that memory stays small on a long timeline."""
        times, contests = self.course.times, contests[self._query]
        used, sides = np.unique(self._sides, return_inverse=True)
        pieces = [self._pieces[number] for number in used]
        boxes = np.array([(p.world_boxes if each_time else p.step_boxes)[..., times] for p in pieces], np.float32)
        poses = np.array([piece.poses[times] for piece in pieces])
        size = max(1, POSES_AT_ONCE // len(times))
        batches = np.array_split(np.arange(self.count), -(-self.count // size))
        least = np.concatenate([_box_gaps(*boxes[sides[:, batch]]).min(axis=1) for batch in batches])
        waiting = least.argsort(kind="stable")
        offsets = np.arange(len(times)) if each_time else np.zeros(1, int)
        while len(waiting := waiting[least[waiting] < records.to_beat(contests[waiting, None] + offsets).max(axis=1)]):
            note = Progress(TEXT, 1 - len(waiting) / self.count)
            batch, waiting = waiting[:size], waiting[size:]
            near = _box_gaps(*boxes[sides[:, batch]]) < records.to_beat(contests[batch, None] + offsets)
            a, b = poses[sides[:, batch]]
            seen = inverse(a) @ b
            seen = np.ascontiguousarray(np.stack([seen, inverse(seen)], axis=1)[..., :3, :].transpose(3, 4, 0, 1, 2))
            queries = [self._queries[number] for number in self._query[batch]]
            forest, roots, hinged, still = _plant([(pieces[a], pieces[b]) for a, b in sides[:, batch].T], seen, records)
            if each_time:
                pair, first = np.nonzero(near)
                last = first
            else:  # a step's box is kept at its last sample
                pair, first = np.arange(len(batch)), np.maximum(near.argmax(axis=1) - 1, 0)
                last = np.where(still, first, len(times) - 1 - near[:, ::-1].argmax(axis=1))
            descent = Descent(
                forest,
                Paths(seen.reshape(3, 4, -1, len(times)).astype(np.float32)),
                records,
                times,
                self.course.joined,
                each_time,
                self._query[batch],
                contests[batch],
                np.array([query.swept and not query.may_touch for query in queries]),
                np.array([query.may_touch for query in queries]),
                hinged,
            )
            for _ in descent.run(np.array([*roots[:, pair], 2 * pair, first, last])):
                yield note


def _plant(pairs: list[tuple[Piece, Piece]], seen: Array, records: Records) -> tuple[Forest, Array, Array, Array]:
    """The trees and each pair's roots, and whether it is hinged or keeps still."""
    trees: dict[Hashable, tuple[Piece, Array | None]] = {}
    keys, hinged, still = [], [], []
    for number, (a, b) in enumerate(pairs):
        poses = seen[:, :, number, 0]
        change = np.abs(poses - poses[..., :1]).max(axis=2)
        drift = norm(moved(change[..., None], np.abs(b.box).sum(axis=0)[:, None]))[0]
        still.append(drift < records.touch / 4 and not (a.bends or b.bends))
        radii = None if still[-1] else hinge_radii(a, b, poses, records.precision)
        hinged.append(radii is not None)
        keys.append([(piece, number if radii else None) for piece in (a, b)])
        trees |= {key: (key[0], radii[side] if radii else None) for side, key in enumerate(keys[-1])}
    places = {key: place for place, key in enumerate(trees)}
    roots = np.array([[places[key] for key in pair] for pair in keys]).T
    return Forest([*trees.values()]), roots, np.array(hinged), np.array(still)


def _box_gaps(a: Array, b: Array) -> Array:
    """Between boxes (N, 2, 3, T)."""
    return norm(np.maximum(np.maximum(a[:, 0] - b[:, 1], b[:, 0] - a[:, 1]), 0).swapaxes(0, 1))
