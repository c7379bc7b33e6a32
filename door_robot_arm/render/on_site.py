"""Pictures of arms at work in the user's scene."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import bpy
import numpy as np

from ..kinematics.frames import Array, transform
from ..scene import tags
from ..scene.carriers import Carrier
from ..scene.mechanism import Mechanism, mechanisms
from ..scene.timeline import motion_times
from ..scene.visibility import shown_objects
from ..surfaces.workshop import Workshop, workshop
from . import camera
from .blockout import greyed
from .camera import Shot
from .sight import Viewpoint, viewpoints
from .stand_ins import world_points
from .studio import add_world
from .views import HAND

KEY, FILL = (1.0, 0.96, 0.9), (0.85, 0.92, 1.0)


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


def _spread_over(objects: Sequence[bpy.types.Object], frames: Sequence[int]) -> Array:
    """Some of their vertices, as (frames, points, 3)."""
    with workshop() as shop, _linked(shop, objects):
        posed = ([world_points(obj.evaluated_get(graph)) for obj in objects] for graph in map(shop.evaluated, frames))
        return np.array([np.concatenate([points[:: 1 + len(points) // 60] for points in pose]) for pose in posed])


def _add_lamps(shop: Workshop, places: list[Viewpoint], middle: Array) -> None:
    """Where a camera could see the arms, a lamp can light them. The fill casts no shadows, so walls can't stop it."""
    view = places[0].shot
    azimuth, clearest = np.degrees(np.arctan2(view.back[1], view.back[0])), max(place.seen for place in places)
    wanted = camera.direction(azimuth - 35, 15)
    clear = (place.shot for place in places if place.seen >= 0.85 * clearest)
    key = max(clear, key=lambda shot: float(shot.back @ wanted) + shot.lens / 500)
    camera.add_lamp(shop, key.place, middle, (0.2, 0.2), 0.8).data.color = KEY
    far = middle + camera.direction(azimuth + 30, 20) * 3 * np.linalg.norm(view.place - middle)
    fill = camera.add_lamp(shop, far, middle, (0.3, 0.3), 0.4).data
    fill.color, fill.use_shadow = FILL, False


@dataclass(frozen=True)
class Site:
    shop: Workshop
    shot: Shot

    def picture(self, frame: int, width: int) -> Array:
        self.shop.scene.frame_current = frame
        return camera.take(self.shop, self.shot, width)


@contextmanager
def site(
    arms: Sequence[Mechanism], frames: Sequence[int], samples: int, aspects: tuple[float, ...], overview: bool = False
) -> Iterator[Site]:
    """All that the user's scene shows, under our lamps, and one camera that keeps the arms in view at these frames.

    An overview takes in the doors too, from far off, and cuts away whatever is nearer than they and the arms.
    """
    parts = {part for arm in arms for part in arm.parts(arm.version)}
    links = sorted((part for part in parts if part[tags.PART] not in ("guide", "cable", "detail")), key=str)
    subject = _spread_over(links, frames)
    framed = subject.reshape(-1, 3)
    hand = _spread_over([part for part in links if part[tags.PART] in HAND] or links, frames[:1])[0]
    if overview and (doors := {arm.door for arm in arms if arm.door and arm.door.type == "MESH"}):
        framed = np.concatenate([framed, *_spread_over(list(doors), frames)])
    with workshop(samples) as shop:
        members = shop.scene.collection.objects
        scenery = (obj for obj in shown_objects() - parts if obj.type != "LIGHT")
        for obj in greyed(shop, scenery, {arm.door for arm in mechanisms(bpy.context.scene.objects)}):
            members.link(obj)
        places = viewpoints(shop, dict(zip(frames, subject, strict=True)), hand, framed, aspects, overview)
        shot = places[0].shot
        for obj in list(members):  # what is cut away whole should cast no shadow
            corners = transform(np.array(obj.matrix_world), np.array(obj.bound_box))
            if overview and obj.type == "MESH" and not obj.is_instancer and shot.depths(corners).max() < shot.near:
                members.unlink(obj)
        for part in parts:
            members.link(part)
        camera.prepare(shop)
        add_world(shop)
        # Indoors, light from all round after the first bounce has far less noise than real bounces have.
        shop.scene.cycles.use_fast_gi, shop.scene.cycles.ao_bounces_render = True, 1
        ambient = shop.scene.world.light_settings
        ambient.distance, ambient.ao_factor = arms[0].record["size"], 1.1
        _add_lamps(shop, places, framed.mean(0))
        yield Site(shop, shot)
