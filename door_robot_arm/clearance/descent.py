"""Branch and bound over pairs of box trees and stretches of time, many thousands of cases to a NumPy call.

A case is a column of five numbers: a node, a node of another piece, the path on which the first sees the second,
and the first and last time. Paths 2p and 2p + 1 are pair p, each way round.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..kinematics.frames import Array
from .forest import HIGH, INNER, LOW, OUTER, Forest
from .paths import Paths, along_arc, arc_bulge, moved, turn_between
from .triangles import dot, gap, norm, offset_from, passes_through, unit

NODE, OTHER, PATH, FIRST, LAST = range(5)
BATCH = 10_000  # cases at a time: they stay in the processor's cache, and a crossing is reached before the work spreads
TOUCH = 0.5  # of the precision: any closer counts as crossing
HALVINGS = 20  # of the time between two samples


class Records:
    """The least distance yet in each of several contests, with the query and the time that gave it."""

    def __init__(self, limits: Array, roughness: Array | float, margin: Array | float, precision: float) -> None:
        """A record ends within `precision` of the truth or, beyond the margin, within that share of itself."""
        self.precision, self.touch, self._roughness, self._margin = precision, TOUCH * precision, roughness, margin
        self.distance = np.maximum(limits, self.touch).astype(float)
        self.query = np.full(len(limits), -1)
        self.time = np.zeros(len(limits))

    def to_beat(self, contests: Array) -> Array:
        best = self.distance
        exact = np.maximum(best / 2, best - self.precision)
        rough = np.maximum(best * (1 - self._roughness), self._margin)
        return np.where(best > 0, np.minimum(exact, rough), -np.inf)[contests]

    def offer(self, contests: Array, distances: Array, queries: Array, times: Array) -> None:
        better = np.flatnonzero(distances < self.distance[contests])
        better = better[np.lexsort((-times[better], -distances[better]))]  # the last one written stands
        won = contests[better]
        self.distance[won] = distances[better] * (distances[better] >= self.touch)
        self.query[won], self.time[won] = queries[better], times[better]


@dataclass
class Descent:
    forest: Forest
    paths: Paths
    records: Records
    times: Array  # the sample that each time of the paths stands for
    joined: Array
    each_time: bool  # whether every time has a contest of its own, counted from the pair's
    # For each pair:
    query: Array
    contest: Array
    swept: Array
    may_touch: Array
    hinged: Array

    def run(self, cases: Array) -> Iterator[None]:
        """Yields after each batch."""
        pending = [cases]
        while pending:
            cases = pending.pop()
            while pending and cases.shape[1] + pending[-1].shape[1] <= BATCH:
                cases = np.hstack([cases, pending.pop()])
            if cases.shape[1] > BATCH:
                pending.append(cases[:, BATCH:])
                cases = cases[:, :BATCH]
            cases = cases.compress(self._to_beat(cases) > 0, axis=1)
            if cases.size:
                pending.append(self._refine(cases))
                yield

    def _contests(self, cases: Array) -> Array:
        return self.contest[cases[PATH] >> 1] + cases[FIRST] * self.each_time

    def _to_beat(self, cases: Array) -> Array:
        return self.records.to_beat(self._contests(cases))

    def _refine(self, cases: Array) -> Array:
        """Drops the cases that can't set a record, and halves the others."""
        boxes = np.ascontiguousarray(self.forest.boxes.take(cases[:2], axis=0).transpose(0, 2, 1))
        sizes = (boxes[:, HIGH] - boxes[:, LOW]).sum(axis=1)
        swap = sizes[1] > sizes[0]  # a box grows as it is turned, so the smaller one is turned
        cases[:2], cases[PATH] = np.where(swap, cases[1::-1], cases[:2]), cases[PATH] ^ swap
        large, small = np.where(swap, boxes[::-1], boxes)
        bound, at_ends, stray, apart = self._bounds(cases, large, small)
        alive = np.flatnonzero(bound < self._to_beat(cases))
        self._probe(cases.take(alive, axis=1), apart[alive])
        to_beat = self._to_beat(cases)
        alive = alive[bound[alive] < to_beat[alive]]
        cases = cases.take(alive, axis=1)

        splits = self.forest.count[cases[:2]] > 1
        leaves = ~splits.any(axis=0)
        wanders = (stray[alive] > sizes.min(axis=0)[alive] / 4) & ~self.hinged[cases[PATH] >> 1]
        wanders |= ~splits[0] & self.forest.bends(cases[:2]).any(axis=0)
        in_time = (cases[LAST] - cases[FIRST] > self._stepping(cases)) & ((at_ends >= to_beat)[alive] | wanders)
        if (exact := np.flatnonzero(leaves & ~in_time)).size:
            in_time[exact] = self._settle(cases.take(exact, axis=1))
        halves = [
            self._halve_time(cases.compress(in_time, axis=1)),
            self._halve_node(cases.compress(~in_time & splits[0], axis=1), NODE),
            self._halve_node(cases.compress(~in_time & ~splits[0] & splits[1], axis=1), OTHER),
        ]
        return np.hstack(halves)

    def _stepping(self, cases: Array) -> Array:
        """Whether the time between the first sample and the next counts."""
        return self.swept[cases[PATH] >> 1] & self.joined[cases[FIRST]]

    def _bounds(self, cases: Array, large: Array, small: Array) -> tuple[Array, Array, Array, Array]:
        """The least distance possible, and that at either end; the stray from a straight run; the centres' distance."""
        centre, half = (small[HIGH] + small[LOW]) / 2, (small[HIGH] - small[LOW]) / 2
        middle, room = (large[HIGH] + large[LOW]) / 2, (large[HIGH] - large[LOW]) / 2
        poses = np.stack([self.paths.at(cases[PATH], cases[end]) for end in (FIRST, LAST)], axis=2)
        columns = poses.swapaxes(0, 1)[:3]
        centres = dot(columns, centre) + poses[:, 3] - middle[:, None]  # (3, end, N)
        halves = dot(np.abs(columns), half)
        stray = self.paths.stray(cases[PATH], cases[FIRST], cases[LAST], np.abs(centre) + half)
        above, below = centres - halves - room[:, None], -centres - halves - room[:, None]
        at_ends = norm(np.maximum(np.maximum(above, below), 0))
        bound = norm(np.maximum(np.maximum(above.min(axis=1), below.min(axis=1)) - stray, 0))
        bound = np.maximum(bound, np.maximum(large[INNER] - small[OUTER], small[INNER] - large[OUTER]))

        # Boxes fit slanted things badly, so also measure along the line from the large thing to the small one.
        halfway = (centres[:, 0] + centres[:, 1]) / 2
        line = unit(halfway - np.maximum(np.minimum(halfway, room), -room).astype(float))
        behind = np.array([dot(np.abs(line), room)] * 2)
        brief = cases[LAST] - cases[FIRST] <= self._stepping(cases)
        flat = (self.forest.count[cases[NODE]] == 1) & (brief | ~self.forest.bends(cases[NODE]))
        if (flat := np.flatnonzero(flat & (bound < self._to_beat(cases)))).size:
            triangles = self.forest.triangle(cases[NODE, flat][None], self.times[cases[FIRST:, flat]])
            triangles -= middle.take(flat, axis=1)[:, None, None]
            line[:, flat] = away = unit(offset_from(triangles[:, :, 0], halfway.take(flat, axis=1)))
            behind[:, flat] = dot(away, triangles).max(axis=0)
        ahead = dot(line, centres) - dot(np.abs(dot(line, poses[:, :3])), half) - behind
        bound = np.maximum(bound, ahead.min(axis=0) - dot(np.abs(line), stray))
        return bound, np.maximum(at_ends, ahead).min(axis=0), stray.sum(axis=0), at_ends[0] + half.sum(axis=0)

    def _triangles(self, cases: Array, end: int) -> tuple[Array, Array]:
        near, far = (self.forest.triangle(cases[row], self.times[cases[end]]) for row in (NODE, OTHER))
        return near, moved(self.paths.at(cases[PATH], cases[end]), far)

    def _measure(self, cases: Array, a: Array, b: Array, times: Array) -> Array:
        """Offers the triangles' distances as records, and returns the directions from a to b."""
        pairs, offsets = cases[PATH] >> 1, gap(a, b)
        distances = norm(offsets)
        if (resting := np.flatnonzero(self.may_touch[pairs])).size:
            sunk = passes_through(a[..., resting], b[..., resting], self.records.precision)
            distances[resting] = np.where(sunk, 0, np.inf)
        self.records.offer(self._contests(cases), distances, self.query[pairs], times)
        return unit(offsets)

    def _probe(self, cases: Array, apart: Array) -> None:
        """Measures the likeliest case of each contest, since an early record prunes all the rest."""
        contests = self._contests(cases)
        least = np.full(len(self.records.distance), np.inf)
        np.minimum.at(least, contests, apart)
        likely = np.flatnonzero((apart == least[contests]) & (self.records.distance[contests] > self.records.touch))
        if likely.size:
            cases = cases.take(likely[np.unique(contests[likely], return_index=True)[1]], axis=1)
            self._measure(cases, *self._triangles(cases, FIRST), self.times[cases[FIRST]])

    def _settle(self, cases: Array) -> Array:
        """Measures pairs of triangles. Returns which of them still need their time halved."""
        a, b = self._triangles(cases, FIRST)
        lasting = cases[LAST] > cases[FIRST]
        a_then, b_then, stray = a, b, np.zeros((3, 1))
        if lasting.any():
            a_then, b_then = self._triangles(cases, LAST)
            reach = np.abs(self.forest.triangle(cases[OTHER])).max(axis=1)
            stray = self.paths.stray(cases[PATH], cases[FIRST], cases[LAST], reach)

        def least_along(line: Array) -> Array:
            return np.minimum(_ahead(line, a, b), _ahead(line, a_then, b_then)) - dot(np.abs(line), stray)

        line = unit(offset_from(a, b.mean(axis=1)))
        near = least_along(line) < self._to_beat(cases)
        if near.any():
            first = cases.compress(near, axis=1)
            line[:, near] = self._measure(first, a.compress(near, 2), b.compress(near, 2), self.times[first[FIRST]])
        unsettled = near & lasting
        if unsettled.any():
            unsettled &= least_along(line) < self._to_beat(cases)
            step = unsettled & (cases[LAST] - cases[FIRST] == 1) & self._stepping(cases)
            if step.any():
                self._sweep(cases[:, step], np.array([a, a_then, b, b_then]).compress(step, axis=3))
            unsettled &= ~step
        return unsettled

    def _sweep(self, cases: Array, ends: Array) -> None:
        """Follows pairs of triangles from one sample to the next, halving the time while they might come closer."""
        axes, angles = turn_between(*(self.paths.at(cases[PATH], cases[end]) for end in (FIRST, LAST)))
        which, starts = np.arange(cases.shape[1]), np.zeros(cases.shape[1])
        for width in 0.5 ** np.arange(HALVINGS):
            a, a_then, b, b_then = ends.take(which, axis=3)
            axis, angle, now = axes.take(which, axis=1)[:, None], angles[which], cases.take(which, axis=1)
            early, middle, late = (
                (a + (a_then - a) * share, along_arc(b, b_then, axis, angle, share))
                for share in (starts, starts + width / 2, starts + width)
            )
            line = self._measure(now, *middle, self.times[now[LAST]] - 1 + starts + width / 2)
            if width == 1:
                self._measure(now, *late, self.times[now[LAST]])
            bulge = dot(np.abs(line), arc_bulge(late[1] - early[1], axis, angle * width)).max(axis=0)
            near = np.minimum(_ahead(line, *early), _ahead(line, *late)) - bulge < self._to_beat(now)
            which, starts = np.tile(which[near], 2), np.concatenate([starts[near], starts[near] + width / 2])
            if not which.size:
                return

    def _halve_node(self, cases: Array, row: int) -> Array:
        cases[row] = self.forest.children(cases[row])
        halves = cases.repeat(2, axis=1)
        halves[row, 1::2] += 1
        return halves

    def _halve_time(self, cases: Array) -> Array:
        halves = cases.repeat(2, axis=1)
        halves[LAST, ::2] = middle = (cases[FIRST] + cases[LAST]) // 2
        halves[FIRST, 1::2] = middle + ~self._stepping(halves[[0, 1, 2, LAST], ::2])
        return halves


def _ahead(line: Array, a: Array, b: Array) -> Array:
    """How far all of b lies beyond all of a along the line."""
    return dot(line, b).min(axis=0) - dot(line, a).max(axis=0)
