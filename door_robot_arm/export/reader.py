"""Makes one mechanism's asset from its objects and their sampled world matrices."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import bpy
import numpy as np

from ..errors import Refusal
from ..kinematics.boxes import box_of
from ..kinematics.frames import Array, transform
from ..scene import tags
from ..scene.bodies import tolerance
from ..scene.carriers import Carrier, armature_of
from ..scene.files import safe_name
from ..scene.mechanism import Mechanism, attached
from ..scene.timeline import motion_times
from ..scene.units import metres_per_unit
from .asset import DOOR, MOUNT, ROOT, Asset, Joint, Piece, Shape
from .clips import cut
from .door import door_surfaces
from .part_surfaces import PartSurfaces
from .skeleton import Skeleton, pivot_of
from .surface import Surface, joined

CLIP_NAMES = {"arm": ("Open", "Close"), "hoist": ("Lower", "Raise")}
_MIRROR = np.diag([1.0, -1.0, 1.0])
_PROBES = np.vstack([np.eye(3), -np.eye(3)])

type Tracks = dict[Carrier, Array]


def _stretch(matrix: Array) -> Array:
    """What is left of a matrix without its place and its turn: scale, shear and a mirror."""
    linear = matrix[:3, :3]
    left, _, right = np.linalg.svd(linear if np.linalg.det(linear) > 0 else linear @ _MIRROR)
    stretch = np.eye(4)
    stretch[:3, :3] = (left @ right).T @ linear
    return stretch


class Reader:
    """Says which frames and carriers to sample, then builds the asset from the samples."""

    def __init__(
        self, mechanism: Mechanism, door: Carrier | None, name: str, stem: str, surfaces: PartSurfaces
    ) -> None:
        self.mechanism, self.door = mechanism, door
        self._name, self._stem = name, stem
        self._surface = surfaces.of
        parts = mechanism.parts()
        self._fixtures = [part for part in parts if part[tags.PART] == "fixture" and self.door]
        self._parts = [part for part in parts if part[tags.PART] != "fixture"]
        bones = [
            Carrier(armature, group.name)
            for part in self._parts
            if (armature := armature_of(part))
            for group in part.vertex_groups
            if group.name in armature.pose.bones
        ]
        self._skeleton = Skeleton(mechanism, map(Carrier, self._parts), bones)
        self._door_surfaces: dict[Carrier, Surface] = {}

    def frames(self) -> Array:
        """The scene's range, and all that the mechanism, its door and the door's handles do outside it."""
        movers = [carrier.obj for carrier in self.carriers()]
        times = motion_times([*movers, *(self.door.obj.children_recursive if self.door else ())])
        return np.arange(int(times[0]), int(times[-1]) + 1)

    def carriers(self) -> list[Carrier]:
        beside = [self.door, *map(Carrier, self._fixtures), *self._door_surfaces] if self.door else []
        return [*self._skeleton.carriers.values(), *beside]

    def read_door(self) -> None:
        if self.door:
            self._door_surfaces = door_surfaces(self.door)

    def asset(self, world: Tracks, frames: Array, versions: Sequence[str], origin: str) -> Asset:
        scene, root, metres = bpy.context.scene, world[self._skeleton.root], metres_per_unit()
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
            self._name,
            self._stem,
            self.mechanism.kind,
            self.door.name if self.door else None,
            place,
            frames,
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
        if armature_of(part):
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

    def _door_pieces(self, joints: dict[str, Joint], tracks: Tracks, space: Array, blur: float) -> Iterator[Piece]:
        """One piece for the door, and one on a joint of its own for each thing that moves on it."""
        riders: dict[str, list[Surface]] = {}
        door = joints[DOOR]
        for carrier, world in self._door_surfaces.items():
            surface = world.moved(space)
            box = box_of(surface.points)
            motions = (track @ np.linalg.inv(track[0]) for track in (tracks[carrier], door.track))
            name = DOOR
            if np.ptp([transform(motion, box) for motion in motions], axis=0).max() > 4 * blur:
                name = f"{DOOR}_part{len(joints) - list(joints).index(DOOR)}"
                joints[name] = self._free_joint(name, DOOR, carrier, tracks)
            riders.setdefault(name, []).append(surface)
        for name, surfaces in riders.items():
            yield Piece(name, DOOR, name, (Shape(joined(surfaces), np.linalg.inv(joints[name].rest)),))
