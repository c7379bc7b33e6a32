"""Turns rows of free numbers into placements, so that a search can vary them without knowing what they mean."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..check.report import length as spelled
from ..design import SIZE_RANGE
from ..errors import BadInput
from ..kinematics.frames import Array, X, inverse, rotation, transform
from ..kinematics.skeleton import FIXTURE_RADIUS, OWN_RAIL_HEIGHT
from ..mesh.vectors import lengths, unit
from .door import RIM
from .geometry import rigid
from .mounts import END_ROOM, Mount, RailFace, hairline
from .placement import Placements
from .rails import WIDTH_PER_SIZE
from .site import SIZE_PER_SPAN
from .task import Task

# A row's columns, each from 0 to 1. The first two are choices from a list.
MOUNT, FACE, SIZE, GRIP_Y, GRIP_Z, ALONG, BESIDE, TRAVEL, POSTS = range(9)
COLUMNS, CHOICES = 9, 2

SIZE_STEP = 1.045
SIZE_SPREAD = {True: (0.35, 6.0), False: (0.4, 2.5)}  # of the size that suits, by whether the rail is the user's
REACH = 3.6  # how far from the wrist the carriage may stand
TALLEST_POSTS = 6.0  # beyond their usual height
ROOM_PER_SIZE = 1.1 * RIM * FIXTURE_RADIUS
SPARE_TRAVEL = 0.02
SHORTEST_TRAVEL = 0.8  # a shorter rail of ours would look like a plinth


def _pick(shares: Array, count: int) -> Array:
    return np.minimum((shares * count).astype(int), count - 1)


class Candidates:
    def __init__(self, task: Task, mounts: Sequence[Mount]) -> None:
        self.task, self.mounts = task, mounts
        site = task.site
        self.on_rail = isinstance(mounts[0], RailFace)
        suits = SIZE_PER_SPAN * site.span
        self._suits = np.array(
            [np.cbrt(suits**2 * 2 * m.half[1] / WIDTH_PER_SIZE) if isinstance(m, RailFace) else suits for m in mounts]
        )
        self.sizes = np.array([task.size]) if task.size else self._ladder(suits)
        self._frames = np.array([mount.frame for mount in mounts])
        self._motions = site.motions[site.key_times(8)]
        self._pin = None if task.grip is None else self._pinned(task.grip)

    def _ladder(self, suits: float) -> Array:
        """Round sizes, up to the largest whose fixture the door has room for."""
        low, high = np.clip(suits * np.array(SIZE_SPREAD[self.on_rail]), *SIZE_RANGE)
        faces = self.task.door.faces
        whole = max(face.half.min() for face in faces)
        bare = max(face.room.max() for face in faces) or whole
        low, high = np.clip([min(low, bare / ROOM_PER_SIZE / 2.5), min(high, whole / ROOM_PER_SIZE)], *SIZE_RANGE)
        sizes = np.geomspace(low, high, int(np.log(high / low) / np.log(SIZE_STEP)) + 2)
        steps = 10 ** np.floor(np.log10(sizes)) / 20
        return np.unique(np.round(np.round(sizes / steps) * steps, 5))

    def _pinned(self, point: Array) -> tuple[int, Array]:
        site = self.task.site
        spots = [face.spot_under(point) for face in self.task.door.faces]
        face = min(range(len(spots)), key=lambda index: spots[index][1])
        if spots[face][1] > site.span / 2:
            distance = spelled(spots[face][1] * site.metres_per_unit)
            raise BadInput(f"The grip point is {distance} from {site.door.name!r}. Put it on the door.")
        return face, spots[face][0]

    def draw(self, random: np.random.Generator, count: int) -> Array:
        """Random rows. Most grip where the door stays bare, with a fixture that has room there."""
        rows, faces = random.random((count, COLUMNS)), self.task.door.faces
        rooms = np.concatenate([face.room for face in faces])
        if len(roomy := np.flatnonzero(rooms >= FIXTURE_RADIUS * self.sizes[0])) and not self._pin:
            most = rows[: count * 4 // 5]
            picks = random.choice(roomy, len(most), p=rooms[roomy] / rooms[roomy].sum())
            spots = np.vstack([np.insert(face.spots / face.half, 0, i, axis=1) for i, face in enumerate(faces)])[picks]
            most[:, FACE], most[:, [GRIP_Y, GRIP_Z]] = (spots[:, 0] + 0.5) / len(faces), (spots[:, 1:] + 1) / 2
            most[:, SIZE] *= np.searchsorted(self.sizes, rooms[picks] / FIXTURE_RADIUS, "right") / len(self.sizes)
        return rows

    def place(self, rows: Array) -> Placements:
        mount = _pick(rows[:, MOUNT], len(self.mounts))
        size = self.sizes[_pick(rows[:, SIZE], len(self.sizes))]
        grip, flaw, cost = self._grips(rows, size)
        larger = np.log(size / self._suits[mount])
        cost += np.where(larger > 0, 4, 12) * larger**2 + np.array([each.cost for each in self.mounts])[mount]

        wrist = grip[:, :3, 3] - grip[:, :3, 0] * (self.task.dimensions.tool * size[:, None])
        path = transform(inverse(self._frames)[mount], transform(self._motions, wrist).swapaxes(0, 1))
        way = self._way(path)
        progress = np.einsum("nki,ni->nk", path, way)
        stroke, middle = np.ptp(progress, axis=1), (progress.max(axis=1) + progress.min(axis=1)) / 2
        centre = (path.max(axis=1) + path.min(axis=1)) / 2

        start, end = self._stretches(mount, size)
        ends = 2 * (END_ROOM + SPARE_TRAVEL) * size
        flaw += np.maximum(ends - (end - start), 0) / size
        usable = np.clip(end - start - ends, 0, stroke)
        travel = np.where(way[:, 0] == 1, rows[:, TRAVEL], 2 * rows[:, TRAVEL] - 1) * usable
        cost += 2.5 * np.abs(way[:, 0]) * (usable - np.abs(travel)) / np.maximum(usable, size)
        cost += 0.6 * np.maximum(1 - np.abs(travel) / size, 0)
        length = np.maximum(np.abs(travel), 0 if self.on_rail else SHORTEST_TRAVEL * size) + ends
        origin = centre + REACH * size[:, None] * (2 * rows[:, [ALONG, BESIDE, BESIDE]] - 1)
        origin[:, 0] = np.clip(origin[:, 0], start + length / 2, end - length / 2)
        origin[:, 1] *= not self.on_rail
        taller = TALLEST_POSTS * np.maximum(2 * rows[:, POSTS] - 1, 0) ** 2
        lift = np.zeros(len(size)) if self.on_rail else (OWN_RAIL_HEIGHT + taller.round(1)) * size + hairline(size)
        origin[:, 2] = lift
        cost += 0 if self.on_rail else np.sqrt(taller)

        # The root's X points toward the door, which keeps the yaw off its stops.
        flip = np.where(centre[:, 0] < origin[:, 0], -1.0, 1.0)
        ratio = flip * travel / np.maximum(stroke, 1e-9)
        root = self._frames[mount] @ rigid(np.outer(flip, X), np.eye(3)[2], origin)
        gain = ratio[:, None] * way * np.column_stack([flip, flip, np.ones(len(flip))])
        offset = ratio * (np.einsum("ni,ni->n", way, origin) - middle)
        return self._untwisted(
            Placements(mount, size, root, grip, offset, gain, np.ones(len(rows)), length, lift, flaw, cost)
        )

    def _grips(self, rows: Array, size: Array) -> tuple[Array, Array, Array]:
        faces = self.task.door.faces
        chosen = np.full(len(rows), self._pin[0]) if self._pin else _pick(rows[:, FACE], len(faces))
        frames, flaw, cost = np.empty((len(rows), 4, 4)), np.empty(len(rows)), np.empty(len(rows))
        for index in np.unique(chosen):
            face, mine = faces[index], chosen == index
            radii = FIXTURE_RADIUS * size[mine]
            inside = np.maximum(face.half - 1.02 * RIM * radii[:, None], 0)
            spots = np.clip((2 * rows[mine][:, [GRIP_Y, GRIP_Z]] - 1) * face.half, -inside, inside)
            grips = face.grips(np.broadcast_to(self._pin[1], spots.shape) if self._pin else spots, radii)
            frames[mine], flaw[mine] = grips.frames, grips.flaw
            cost[mine] = 1.2 * grips.off_centre**2 + 6 * grips.roughness
        return frames, flaw, cost

    def _way(self, path: Array) -> Array:
        """The direction of the wrist's motion that the carriage is geared to: the rail's own, where that will do."""
        each = np.arange(len(path))
        one = path[each, lengths(path - path[:, :1]).argmax(axis=1)]
        chord = unit(one - path[each, lengths(path - one[:, None]).argmax(axis=1)])
        return np.where(np.abs(chord[:, :1]) > 0.7, X, chord)

    def _stretches(self, mount: Array, size: Array) -> tuple[Array, Array]:
        start, end = np.full(len(size), -np.inf), np.full(len(size), np.inf)
        for index, face in enumerate(self.mounts):
            for value in np.unique(size[mount == index]) if isinstance(face, RailFace) else ():
                assert isinstance(face, RailFace)
                mine = (mount == index) & (size == value)
                start[mine], end[mine] = face.stretch(float(value), float(self.task.margin(value)))[:2]
        return start, end

    def _untwisted(self, placements: Placements) -> Placements:
        """With the wrist's branch that needs the least roll, and the fixture turned for the least spin."""
        pose = placements.follow(self._motions[:3], self.task.dimensions).pose
        branch = np.where(np.cos(pose["roll"]).sum(axis=1) < 0, -1.0, 1.0)
        spin = np.angle(np.exp(1j * pose["spin"]).sum(axis=1) * branch)
        grip = placements.grip.copy()
        grip[:, :3, :3] = grip[:, :3, :3] @ rotation(X, -np.round(spin / (np.pi / 2)) * (np.pi / 2))
        return replace(placements, grip=grip, branch=branch)
