"""The search on one set of mounts: reject in bulk by reach and limits, rank by room, refine, verify at all times."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..kinematics.frames import Array, inverse, transform
from ..kinematics.skeleton import FIXTURE_RADIUS, FIXTURE_RIMS
from ..mesh.vectors import lengths
from ..parts.tool_mount import tool_scale
from ..progress import Progress, Steps
from . import posture, room
from .candidates import CHOICES, COLUMNS, SPARE_TRAVEL, Candidates
from .door import Bed
from .geometry import spread
from .mounts import END_ROOM, Mount, RailFace, Surface, hairline, own_track
from .placement import Placements, Plan
from .proxies import spheres
from .task import Task

DRAWS = (5_000, 15_000)  # a second, wider round follows where the first finds nothing
RANKED = (400, 1600)
SEEDS = (6, 12)
GENERATIONS = 14
OFFSPRING = 20
FIRST_STEP, LAST_STEP = 0.15, 0.012
VERIFICATIONS = 6
MOST_TIMES = 240  # verified by spheres; the check covers the rest
FLAWED = 100.0  # any flaw outweighs every cost
WHOLE_RAIL = 0.55  # a track that takes this share of its rail takes all of it
RIM_GAP = 0.002  # metres, or this much at size 1 for a larger arm: what Check leaves, after a fixture's resting gap
POINTS_AT_ONCE = 400_000


class Trial(NamedTuple):
    times: Array  # indices
    steps: tuple[Array, Array]
    grade: str


class Scores(NamedTuple):
    total: Array  # under FLAWED where there is no flaw
    flaws: Array  # (N, K), in sizes and radians
    can_follow: Array  # whether only obstacles stand against it


@dataclass
class Search:
    task: Task
    mounts: Sequence[Mount]
    shares_rail: bool = False
    has_twin: bool = False  # a like door follows, so the first round looks for a place whose mirror image works too

    def __post_init__(self) -> None:
        self.candidates = Candidates(self.task, self.mounts)
        self.seeds = np.empty((0, COLUMNS))  # the best rows so far, flawed or not
        self._random = np.random.default_rng(0)
        self._times = self.task.site.key_times(8)
        self._grade = "medium"
        self._extra = 0.0  # room that the check has shown to be needed beyond the margin, for the size
        self._barred: list[Placements] = []
        self._round = 0

    def trial(self, times: Array, grade: str) -> Trial:
        return Trial(times, posture.neighbours(self.task.site.door_states[times]), grade)

    def every_time(self) -> Trial:
        return self.trial(np.union1d(self.task.site.key_times(MOST_TIMES // 2), self._times), "fine")

    def score(self, placements: Placements, trial: Trial, to_beat: Array | float = np.inf) -> Scores:
        """Room is measured only for those that could then still beat `to_beat`."""
        site = self.task.site
        motion = placements.follow(site.motions[trial.times], self.task.dimensions)
        judged = posture.judge(self.task, placements, motion, trial.steps)
        flaws = sum(judged.flaws.values()) + placements.flaw[:, None]
        can_follow, cost = flaws.max(axis=1) == 0, judged.cost
        for barred in self._barred:
            shifts = (placements.root - barred.root)[:, :3, 3], (placements.grip - barred.grip)[:, :3, 3]
            flaws += np.maximum(0.15 - sum(map(lengths, shifts)) / barred.size, 0)[:, None]
        flaws[~can_follow] += 1  # worse than most collisions, so that an arm is never bent out of their way
        shape = spheres(self.task.dimensions, trial.grade, self.has_twin and not self._round)
        rows = np.flatnonzero(can_follow & (cost < to_beat))
        for some in np.array_split(rows, len(rows) * len(trial.times) * len(shape.radii) // POINTS_AT_ONCE + 1):
            if len(some):
                batch, on_rail = placements[some], self.candidates.on_rail
                arm = room.cloud(
                    batch, {joint: value[some] for joint, value in motion.pose.items()}, shape, not on_rail
                )
                size, margin = batch.size[:, None], self.task.margin(batch.size)
                gaps = room.gaps(site, arm, trial.times, on_rail, margin + (room.ROOMY + self._extra) * batch.size)
                spare = (np.minimum(gaps, room.mount_gaps(batch, arm, self.mounts)) - margin[:, None]) / size
                spare -= self._extra
                flaws[some] += np.maximum(-spare, 0) + np.minimum(room.overhang(site, batch, self.mounts), 0.5)[:, None]
                cost[some] += 2 * np.clip(1 - spare.min(axis=1) / room.ROOMY, 0, 1) ** 2
                cost[some] += 3 * np.minimum(room.trespass(site, batch, arm), 2) + 5 * room.in_doorway(
                    site, arm, trial.times
                )
        flaw = flaws.max(axis=1) + flaws.mean(axis=1)
        return Scores(np.minimum(cost, FLAWED - 1) + FLAWED * (flaw + (flaw > 0)), flaws, can_follow)

    def can_reach(self) -> bool:
        """Whether some placement follows the door, whatever is in its way."""
        trial = self.trial(self.task.site.key_times(6), "coarse")
        rows = self.candidates.draw(np.random.default_rng(1), DRAWS[0] // 2)
        return bool(self.score(self.candidates.place(self._mended(rows, trial)), trial, -np.inf).can_follow.any())

    def next_plan(self) -> Steps[Plan | None]:
        """The best placement that hasn't been turned down."""
        text = f"Placing an arm for {self.task.site.door.name}"
        while self._round < len(DRAWS):
            if not len(self.seeds) or self._round:
                yield Progress(text, 0.1)
                self._draw()
            first_step = FIRST_STEP
            for attempt in range(VERIFICATIONS):
                yield Progress(text, 0.3 + 0.7 * attempt / VERIFICATIONS)
                self.seeds, totals = self._refined(self.seeds, self.trial(self._times, self._grade), first_step)
                if totals[0] < FLAWED:
                    if plan := self.verified(self.candidates.place(self.seeds[:1])):
                        return plan
                elif self._grade == "fine" or totals[0] > FLAWED * 1.25:
                    break
                self._grade, self.seeds, first_step = "fine", self.seeds[:3], FIRST_STEP / 2
            self._round, self._grade = self._round + 1, "medium"
        return None

    def turn_down(self, plan: Plan, frame: float | None, shortfall: float | None) -> None:
        """Learns from a plan that failed on the real meshes, by `shortfall` metres if it came too close."""
        self._barred.append(plan.placement)
        if shortfall is not None:
            self._extra += min(shortfall / plan.size, 0.05) + 0.02
        if frame is not None:
            after = np.searchsorted(self.task.site.times, frame)
            self._times = np.union1d(self._times, np.clip([after - 1, after], 0, len(self.task.site.times) - 1))

    def _draw(self) -> None:
        trial = self.trial(self.task.site.key_times(6), "coarse")
        rows = self._mended(self.candidates.draw(self._random, DRAWS[self._round]), trial)
        posture_only = self.score(self.candidates.place(rows), trial, -np.inf)
        # Half are the best movers and half are any that can follow, since all the best may be blocked.
        half = RANKED[self._round] // 2
        rows = rows[np.union1d(posture_only.total.argsort()[:half], np.flatnonzero(posture_only.can_follow)[:half])]
        totals = self.score(self.candidates.place(rows), trial).total
        best = rows[totals.argsort(kind="stable")[: 6 * SEEDS[self._round]]]
        count = SEEDS[self._round]
        chosen = np.union1d(np.arange(min(count // 2, len(best))), spread(best, count // 2 + 1))
        self.seeds = np.vstack([self.seeds, best[chosen]])

    def _mended(self, rows: Array, trial: Trial) -> Array:
        """The rows, and where few of them can follow the door, more that are bred from the nearest to it."""
        for step in (0.12, 0.06, 0.03):
            scores = self.score(self.candidates.place(rows), trial, -np.inf)
            if scores.can_follow.sum() >= RANKED[self._round % len(RANKED)] // 2:
                break
            best = rows[scores.total.argsort(kind="stable")[:200]]
            rows = np.vstack([best, self._offspring(best, 10, step)])
        return rows

    def _offspring(self, rows: Array, count: int, step: float) -> Array:
        young = rows.repeat(count, axis=0)
        noise = self._random.normal(0, step, (len(young), COLUMNS - CHOICES))
        young[:, CHOICES:] += noise * (self._random.random(noise.shape) < 0.6)
        return young.clip(0, 1)

    def _refined(self, rows: Array, trial: Trial, first_step: float) -> tuple[Array, Array]:
        """Each row improved by small random steps, the best first."""
        totals = self.score(self.candidates.place(rows), trial).total
        count, generations = (OFFSPRING // 2, GENERATIONS // 2) if trial.grade == "fine" else (OFFSPRING, GENERATIONS)
        for generation, step in enumerate(np.geomspace(first_step, LAST_STEP, generations)):
            if generation >= generations // 3:
                leaders = totals.argsort(kind="stable")[: max(len(rows) - 2, 3)]
                rows, totals = rows[leaders], totals[leaders]
            young = self._offspring(rows, count, step)
            found = self.score(self.candidates.place(young), trial, totals.repeat(count)).total.reshape(-1, count)
            best = np.arange(len(rows)) * count + found.argmin(axis=1)
            better = found.min(axis=1) < totals
            rows = np.where(better[:, None], young[best], rows)
            totals = np.minimum(totals, found.min(axis=1))
        order = totals.argsort(kind="stable")
        return rows[order], totals[order]

    def verified(self, placement: Placements) -> Plan | None:
        """One placement with its exact grip and track, if it holds at all times. If not, the search learns why."""
        size, mount = float(placement.size[0]), self.mounts[placement.mount[0]]
        margin = float(self.task.margin(size))
        trial, seated = self.every_time(), self._seated(placement.grip[0], size)
        exact = replace(placement, grip=seated[0][None]) if seated else placement
        length = self._length_needed(exact, trial) if isinstance(mount, Surface) else exact.length
        exact = replace(exact, length=length.round(3))
        own = own_track(float(exact.length[0]), size, float(placement.lift[0]))
        if not seated or (isinstance(mount, Surface) and not mount.has_room(placement.root[0], own, size)):
            self._barred.append(placement)
            return None
        whole = self._on_whole_rail(exact, mount, margin) if isinstance(mount, RailFace) else None
        for option in filter(None, (whole, exact)):
            scores = self.score(option, trial)
            if scores.total[0] < FLAWED:
                if isinstance(mount, Surface):
                    return Plan(option, own, seated[1], None, mount.support(option.root[0]), float(scores.total[0]))
                track = mount.track(float(option.length[0]), size, margin)
                return Plan(option, track, seated[1], mount.name, None, float(scores.total[0]))
        worst = np.argsort(-scores.flaws[0], kind="stable")[:2]
        self._times = np.union1d(self._times, trial.times[worst])
        self._extra += 0.005  # the exact grip lies a little off the one that was searched
        return None

    def _seated(self, grip: Array, size: float) -> tuple[Array, Bed] | None:
        if not (seated := self.task.door.bed(grip, FIXTURE_RADIUS * size)):
            return None
        scale = size * tool_scale(self.task.dimensions)
        gaps = (self.task.door.rim_gap(*seated, rim * scale) for rim in FIXTURE_RIMS)
        return seated if max(gaps) < RIM_GAP * max(1, size) else None

    def _length_needed(self, placement: Placements, trial: Trial) -> Array:
        """The search sized the track from a few times and a rough grip, so the carriage may go further."""
        travel = placement.follow(self.task.site.motions[trial.times], self.task.dimensions).pose["travel"]
        needed = 2 * (np.abs(travel).max() + (END_ROOM + SPARE_TRAVEL) * placement.size)
        return np.maximum(placement.length, needed)

    def _on_whole_rail(self, placement: Placements, face: RailFace, margin: float) -> Placements | None:
        start, end, *_ = face.stretch(float(placement.size[0]), margin)
        if self.shares_rail or placement.length[0] < WHOLE_RAIL * (end - start):
            return None
        shift = transform(inverse(placement.root[0]) @ face.frame, np.array([[(start + end) / 2, 0, 0]]))[0, 0]
        root = placement.root.copy()
        root[0, :3, 3] += shift * root[0, :3, 0]
        offset = placement.offset + shift * (placement.gain[:, 0] - 1)
        return replace(placement, root=root, offset=offset, length=round(end - start, 3) - hairline(placement.size))
