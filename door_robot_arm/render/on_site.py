"""Pictures of an arm at work in the user's scene, from a place that has a clear line of sight."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product

import bpy
import numpy as np

from ..kinematics.frames import Array
from ..scene import tags
from ..scene.mechanism import Mechanism
from ..scene.timeline import Carrier, motion_times
from ..scene.visibility import shown_objects
from ..surfaces.workshop import Workshop, workshop
from . import camera
from .camera import Shot
from .stand_ins import points_of
from .studio import add_world

LENSES = {40: 1.0, 28: 0.97, 20: 0.9, 14: 0.75}  # millimetres, and how well each flatters
AZIMUTHS, ELEVATIONS = range(0, 360, 15), (-28, -12, 4, 20, 38)
SIGHT_POINTS = 24


@contextmanager
def _linked(shop: Workshop, objects: Sequence[bpy.types.Object]) -> Iterator[None]:
    members = shop.scene.collection.objects
    for obj in objects:
        members.link(obj)
    yield
    for obj in objects:
        members.unlink(obj)


def opening_frames(arm: Mechanism, count: int = 4) -> list[int]:
    """The door's first stroke: its start and end, its corners, then the middles of the longest stretches."""
    door: bpy.types.Object = arm.door
    times = motion_times([door])
    frames = np.arange(int(times[0]), int(times[-1]) + 1)
    with workshop() as shop, _linked(shop, [door]):
        doors = (door.evaluated_get(shop.evaluated(int(frame))) for frame in frames)
        poses = np.array([Carrier(each, arm.root.get(tags.DOOR_BONE, "")).matrix().ravel() for each in doors])
    away = np.linalg.norm(poses - poses[0], axis=1)
    tolerance = 1e-4 * away.max()
    chosen = {max(int((away > tolerance).argmax()) - 1, 0), int((away >= away.max() - tolerance).argmax())}
    while len(chosen) < min(count, max(chosen) - min(chosen) + 1):
        known = sorted(chosen)
        span = np.arange(known[0], known[-1] + 1)
        straight = np.stack([np.interp(span, known, values[known]) for values in poses.T], axis=1)
        bend = np.linalg.norm(poses[span] - straight, axis=1)
        longest = int(np.diff(known).argmax())
        chosen.add(int(span[bend.argmax()]) if bend.max() > tolerance else sum(known[longest : longest + 2]) // 2)
    return [int(frames[index]) for index in sorted(chosen)]


def _subject(arm: Mechanism, frames: Sequence[int]) -> Array:
    """Points spread over its links, as (frames, points, 3)."""
    links = [part for part in arm.parts(arm.version) if part[tags.PART] not in ("guide", "cable", "detail")]
    with workshop() as shop, _linked(shop, links):
        posed = ([points_of(link.evaluated_get(graph)) for link in links] for graph in map(shop.evaluated, frames))
        return np.array([np.concatenate([points[:: 1 + len(points) // 40] for points in pose]) for pose in posed])


def _area(points: Array, shot: Shot) -> float:
    """How much of the picture the points spread over: little when the arm is seen end on."""
    local = (points - shot.place) @ np.array(camera.facing(shot.place, shot.back).to_3x3())
    return float(np.linalg.det(np.cov((local[:, :2] / local[:, 2:]).T * shot.lens)) ** 0.25)


@dataclass(frozen=True, eq=False)
class Position:
    shot: Shot
    seen: float  # the share of the arm in sight
    merit: float


def _positions(shop: Workshop, subject: Array, frames: Sequence[int], aspect: float) -> list[Position]:
    """Places all round the subject, best first. The workshop holds the scenery alone."""
    cloud = subject.reshape(-1, 3)
    shots = [
        Shot.framing(cloud, camera.direction(azimuth, elevation), lens, aspect, fill=0.84)
        for azimuth, elevation, lens in product(AZIMUTHS, ELEVATIONS, LENSES)
    ]
    seen = np.zeros(len(shots))
    random = np.random.default_rng(0)
    for frame, points in zip(frames, subject, strict=True):
        graph = shop.evaluated(frame)
        targets = random.choice(points, -(-SIGHT_POINTS // len(frames)), replace=False)
        for index, shot in enumerate(shots):
            rays = targets - shot.place
            lengths = np.linalg.norm(rays, axis=1)
            hits = [
                shop.scene.ray_cast(graph, shot.place, ray, distance=0.98 * length)[0]
                for ray, length in zip(rays, lengths, strict=True)
            ]
            seen[index] += (1 - np.mean(hits)) / len(frames)
    positions = (
        Position(shot, share, share**4 * LENSES[int(shot.lens)] * np.mean([_area(pose, shot) for pose in subject]))
        for shot, share in zip(shots, seen, strict=True)
    )
    return sorted(positions, key=lambda position: -position.merit)


def _add_lamps(shop: Workshop, positions: list[Position], middle: Array) -> None:
    """Where a camera could see the arm, a lamp can light it."""
    view = positions[0].shot.back
    clearest = max(position.seen for position in positions)
    clear = [position.shot for position in positions if position.seen >= 0.8 * clearest]
    azimuth = np.degrees(np.arctan2(view[1], view[0]))
    for round_, up, strength, colour in (
        (-40, 25, 0.7, (1.0, 0.95, 0.88)),
        (55, 0, 0.2, (0.7, 0.85, 1.0)),
        (150, 15, 0.35, (0.6, 0.8, 1.0)),
    ):
        wanted = camera.direction(azimuth + round_, up)
        best = clear[int(np.argmax([shot.back @ wanted + shot.lens / 1000 for shot in clear]))]
        camera.add_lamp(shop, best.place, middle, (0.25, 0.25), strength).data.color = colour


@dataclass(frozen=True)
class Site:
    shop: Workshop
    shot: Shot
    aspect: float

    def picture(self, frame: int, width: int) -> Array:
        self.shop.scene.frame_current = frame
        return camera.take(self.shop, self.shot, width, round(width / self.aspect))


@contextmanager
def site(arm: Mechanism, frames: Sequence[int], aspect: float, samples: int) -> Iterator[Site]:
    """All that the user's scene shows, under our lamps, and one camera that keeps the arm in view at these frames."""
    subject = _subject(arm, frames)
    shown = {obj for obj in shown_objects() if obj.type != "LIGHT"} | set(arm.parts(arm.version))
    own = {obj for obj in shown if obj.get(tags.OWNER) == arm.root}
    with workshop(samples) as shop:
        for obj in shown - own:
            shop.scene.collection.objects.link(obj)
        positions = _positions(shop, subject, frames, aspect)
        for obj in own:
            shop.scene.collection.objects.link(obj)
        camera.prepare(shop)
        shop.scene.camera.data.clip_start = 0.05 * arm.record["size"]
        add_world(shop)
        # Indoors, light from all round after the first bounce has far less noise than real bounces have.
        cycles = shop.scene.cycles
        cycles.use_fast_gi, cycles.ao_bounces_render = True, 1
        shop.scene.world.light_settings.distance = arm.record["size"]
        _add_lamps(shop, positions, subject.mean((0, 1)))
        yield Site(shop, positions[0].shot, aspect)
