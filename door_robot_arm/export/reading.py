"""Reads mechanisms into assets. This is all that export does in the user's scene."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import bpy
import numpy as np

from ..errors import Refusal
from ..kinematics.frames import Array, transform
from ..progress import Steps
from ..scene import tags
from ..scene.bodies import tolerance
from ..scene.files import safe_name
from ..scene.mechanism import Mechanism, attached
from ..scene.timeline import Carrier, frame_kept, go, motion_times, sample
from .asset import DOOR, MOUNT, ROOT, UV_CHANNELS, Asset, Joint, Piece, Shape
from .clips import cut
from .door import door_surfaces
from .names import plain_name
from .skeleton import Skeleton, joint_name, pivot_of
from .surface import Surface, joined, weights_of

CLIP_NAMES = {"arm": ("Open", "Close"), "hoist": ("Lower", "Raise")}
_UV_SOURCES = dict(zip(UV_CHANNELS, (tags.MASK_UV, tags.MASK_UV, tags.TILING_UV), strict=True))
_MIRROR = np.diag([1.0, -1.0, 1.0])
_PROBES = np.vstack([np.eye(3), -np.eye(3)])

type Tracks = dict[Carrier, Array]


def read_steps(
    mechanisms: Sequence[Mechanism], versions: Sequence[str], with_door: bool, origin: str
) -> Steps[list[Asset]]:
    surfaces: dict[bpy.types.Mesh, Surface] = {}
    names: list[str] = []
    stems: list[str] = []
    with frame_kept(), ExitStack() as undo:
        readers = [_Reader(mechanism, surfaces) for mechanism in mechanisms]
        undo.enter_context(_evaluated({carrier.obj for reader in readers for carrier in reader.carriers()}))
        for reader in readers:
            undo.enter_context(_following(reader.mechanism))
            if with_door:
                reader.read_door()
        frames = np.unique(np.hstack([reader.frames for reader in readers]))
        tracks = yield from sample([carrier for reader in readers for carrier in reader.carriers()], frames)
    assets = []
    for reader in readers:
        own = {carrier: tracks[carrier][np.isin(frames, reader.frames)] for carrier in reader.carriers()}
        title = reader.mechanism.name
        name = plain_name(f"{title} {reader.door.name}" if reader.door else title, names)
        assets.append(reader.asset(own, name, plain_name(title, stems), versions, origin))
    return assets


@contextmanager
def _evaluated(objects: Iterable[bpy.types.Object]) -> Iterator[None]:
    """Blender leaves a hidden object where it last was, unless something visible depends on it."""
    watcher = bpy.data.objects.new("DRA Watcher", None)
    try:
        for obj in objects:
            watcher.constraints.new("COPY_LOCATION").target = obj
        bpy.context.scene.collection.objects.link(watcher)
        yield
    finally:
        bpy.data.objects.remove(watcher)


@contextmanager
def _following(mechanism: Mechanism) -> Iterator[None]:
    """A fitted arm that was left in another mode is still exported with its door."""
    mode = mechanism.root.get(tags.MODE)
    if not mechanism.door or mode == tags.FOLLOW:
        yield
        return
    mechanism.set_control(tags.MODE, tags.FOLLOW)
    try:
        yield
    finally:
        mechanism.set_control(tags.MODE, mode)


def _stretch(matrix: Array) -> Array:
    """What is left of a matrix without its place and its turn: scale, shear and a mirror."""
    linear = matrix[:3, :3]
    left, _, right = np.linalg.svd(linear if np.linalg.det(linear) > 0 else linear @ _MIRROR)
    stretch = np.eye(4)
    stretch[:3, :3] = (left @ right).T @ linear
    return stretch


def _armature(obj: bpy.types.Object) -> bpy.types.Object | None:
    return next((modifier.object for modifier in obj.modifiers if modifier.type == "ARMATURE"), None)


class _Reader:
    def __init__(self, mechanism: Mechanism, surfaces: dict[bpy.types.Mesh, Surface]) -> None:
        self.mechanism = mechanism
        self._surfaces = surfaces
        self.door = Carrier(mechanism.door, mechanism.root.get(tags.DOOR_BONE, "")) if mechanism.door else None
        parts = mechanism.parts()
        self._fixtures = [part for part in parts if part[tags.PART] == "fixture" and self.door]
        self._parts = [part for part in parts if part[tags.PART] != "fixture"]
        bones = [
            Carrier(armature, group.name)
            for part in self._parts
            if (armature := _armature(part))
            for group in part.vertex_groups
            if group.name in armature.pose.bones
        ]
        self._skeleton = Skeleton(mechanism, map(Carrier, self._parts), bones)
        self._door_surfaces: dict[Carrier, Surface] = {}
        movers = [carrier.obj for carrier in self.carriers()]
        times = motion_times([*movers, *(self.door.obj.children_recursive if self.door else ())])
        self.frames = np.arange(times[0], times[-1] + 1)

    def carriers(self) -> list[Carrier]:
        beside = [self.door, *map(Carrier, self._fixtures), *self._door_surfaces] if self.door else []
        return [*self._skeleton.carriers.values(), *beside]

    def read_door(self) -> None:
        if self.door:
            go(self.frames[0])
            self._door_surfaces = door_surfaces(self.door)

    def asset(self, world: Tracks, name: str, stem: str, versions: Sequence[str], origin: str) -> Asset:
        scene, root = bpy.context.scene, world[self._skeleton.root]
        metres = 1.0 if scene.unit_settings.system == "NONE" else scene.unit_settings.scale_length
        place = root[0, :3, 3] * metres if origin == "root" else np.zeros(3)
        space = np.diag([metres, metres, metres, 1.0])
        space[:3, 3] = -place
        # The motion of what the mechanism stands on, such as a ship under way, is the level's to play.
        held = space @ root[0] @ np.linalg.inv(root)
        tracks = {carrier: held @ track for carrier, track in world.items()}
        blur = max(tolerance(track[:, :3, 3] * metres) for track in world.values()) / 4

        joints = {ROOT: Joint(ROOT, None, np.eye(4), np.tile(np.eye(4), (len(root), 1, 1)))}
        joints |= {key: self._joint(key, tracks) for key in self._skeleton.carriers}
        taken: list[str] = []
        pieces = [self._piece(part, taken, joints, space @ root[0]) for part in self._parts]
        if self.door:
            joints[DOOR] = self._free_joint(DOOR, ROOT, self.door, tracks)
            for fixture in self._fixtures:
                matrix = np.linalg.inv(joints[DOOR].rest) @ tracks[Carrier(fixture)][0]
                pieces.append(self._dressed(fixture, taken, DOOR, matrix))
            pieces += self._door_pieces(joints, tracks, space, blur)

        reach = self.mechanism.record["size"] * np.cbrt(abs(np.linalg.det(space @ root[0])))
        leading = [joints[DOOR]] if self.door else joints.values()
        places = np.hstack([transform(joint.track, _PROBES * reach) for joint in leading])
        unfitted = self.mechanism.kind == "arm" and not self.door
        return Asset(
            name,
            stem,
            self.mechanism.kind,
            self.door.name if self.door else None,
            place,
            self.frames.astype(int),
            scene.render.fps / scene.render.fps_base,
            tuple(joints.values()),
            tuple(pieces),
            cut(places, blur, None if unfitted else CLIP_NAMES[self.mechanism.kind]),
            tuple(versions) if self.mechanism.version else (None,),
        )

    def _free_joint(self, name: str, parent: str, carrier: Carrier, tracks: Tracks) -> Joint:
        """One that rests where its motion begins. Its scale goes into the meshes."""
        track = tracks[carrier] @ np.linalg.inv(_stretch(tracks[carrier][0]))
        turns = track[:, :3, :3]
        if not np.abs(turns @ turns.transpose(0, 2, 1) - np.eye(3)).max() < 1e-3:
            raise Refusal(
                f"{carrier.name!r} stretches as it moves, which a rigid joint can't do. "
                "Give it and its parents one steady scale along all three axes."
            )
        return Joint(name, parent, track[0], track)

    def _joint(self, name: str, tracks: Tracks) -> Joint:
        skeleton = self._skeleton
        carrier = skeleton.carriers[name]
        joint = self._free_joint(name, ROOT if name == MOUNT else skeleton.joint_of(carrier.parent()), carrier, tracks)
        rest = tracks[skeleton.root][0] @ skeleton.rest(carrier)
        stretch = _stretch(rest)
        if pivot := pivot_of(carrier):
            axis = stretch[:3, :3] @ pivot.axis
            length = float(np.linalg.norm(axis))
            if pivot.motion == "turn":
                pivot = replace(pivot, axis=tuple(axis / length * np.sign(np.linalg.det(stretch))))
            else:
                limits = pivot.limits and tuple(limit * length for limit in pivot.limits)
                pivot = replace(pivot, axis=tuple(axis / length), limits=limits)
        return replace(joint, rest=rest @ np.linalg.inv(stretch), pivot=pivot)

    def _piece(self, part: bpy.types.Object, taken: list[str], joints: dict[str, Joint], root: Array) -> Piece:
        rest = root @ self._skeleton.rest(Carrier(part))
        if _armature(part):
            return self._dressed(part, taken, None, rest)
        joint = self._skeleton.joint_of(Carrier(part))
        return self._dressed(part, taken, joint, np.linalg.inv(joints[joint].rest) @ rest)

    def _dressed(self, part: bpy.types.Object, taken: list[str], joint: str | None, matrix: Array) -> Piece:
        """A part with its LODs and hulls."""

        def shapes(role: str) -> Iterator[Shape]:
            for child in attached(part, role):
                yield Shape(self._surface(child), matrix @ np.array(child.matrix_parent_inverse @ child.matrix_basis))

        taken.append(safe_name(part[tags.KEY], taken))
        levels = (Shape(self._surface(part), matrix), *shapes("lod"))
        return Piece(taken[-1], part[tags.PART], joint, levels, tuple(shapes("hull")), part.get(tags.ONLY_IN))

    def _surface(self, obj: bpy.types.Object) -> Surface:
        if obj.data not in self._surfaces:
            surface = Surface.read(obj.data, {} if obj[tags.PART] == "hull" else _UV_SOURCES)
            if armature := _armature(obj):
                weights = weights_of(obj.data, obj, armature).items()
                surface = replace(surface, weights={joint_name(Carrier(armature, bone)): row for bone, row in weights})
            self._surfaces[obj.data] = surface
        return self._surfaces[obj.data]

    def _door_pieces(self, joints: dict[str, Joint], tracks: Tracks, space: Array, blur: float) -> Iterator[Piece]:
        """One piece for the door, and one on a joint of its own for each thing that moves on it."""
        riders: dict[str, list[Surface]] = {}
        door = joints[DOOR]
        for carrier, world in self._door_surfaces.items():
            surface = world.moved(space)
            box = np.array([surface.points.min(axis=0), surface.points.max(axis=0)])
            motions = (track @ np.linalg.inv(track[0]) for track in (tracks[carrier], door.track))
            name = DOOR
            if np.ptp([transform(motion, box) for motion in motions], axis=0).max() > 4 * blur:
                name = f"{DOOR}_part{len(joints) - list(joints).index(DOOR)}"
                joints[name] = self._free_joint(name, DOOR, carrier, tracks)
            riders.setdefault(name, []).append(surface)
        for name, surfaces in riders.items():
            yield Piece(name, DOOR, name, (Shape(joined(surfaces), np.linalg.inv(joints[name].rest)),))
