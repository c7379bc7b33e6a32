"""Finds doors in the scene: by name, or by what moves like one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import bpy
import numpy as np

from ..errors import BadInput, suggestion
from ..fit.geometry import area_vectors, plate_box
from ..fit.site import span_of
from ..kinematics.boxes import box_of, corners
from ..kinematics.frames import Array, inverse, transform
from ..progress import Steps, within
from ..scene import tags
from ..scene.bodies import Body, joined, moving_carriers, read_bodies, tolerance
from ..scene.carriers import Carrier, armature_of
from ..scene.timeline import evenly, motion_times, sample, time_dependent
from ..scene.visibility import obstacles

EVERYWHERE = np.array([[-np.inf] * 3, [np.inf] * 3])
MOST_SAMPLES = 400  # of the timeline, to tell what moves
THICKEST, NARROWEST = 0.45, 0.12  # a door's thickness against its width, and its width against its length
LEAST_FILL = 0.3  # of its outline
WIDEST_TURN = np.radians(200)  # what turns further is a fan or a wheel
LONGEST_STROKE = 5  # spans; what goes further is a vehicle
ROOMY = 0.2  # a thicker thing may be a room
TOUCHING = 0.01  # spans


@dataclass(frozen=True, eq=False)
class Moving:
    """Surfaces that move as one."""

    carrier: Carrier
    span: float
    is_door_like: bool
    frame: Array  # of the box that fits it, with X through its thickness
    half: Array
    box: Array  # low and high, at the first time
    motions: Array | None

    def is_room_of(self, other: "Moving") -> bool:
        """Whether the other stands between its two faces, as a door does between deck and ceiling.

        A handle sticks out of its door, and a sunk wheel lies flat in it.
        """
        thin, middle, _ = np.sort(self.half)
        seen = (inverse(self.frame) @ other.frame)[:3]
        inside = (np.abs(seen[:, 3]) < self.half).all() and np.abs(seen[0]) @ (*other.half, 1) < self.half[0]
        stands = abs(seen[0, 0]) < 0.5 and other.span > 0.6 * thin
        return bool(other.is_door_like and inside and stands and thin > ROOMY * middle)

    def rides_on(self, other: "Moving") -> bool:
        """Whether it touches the other and moves with it, as a pane does that shares its door's keys."""
        gap = np.maximum(self.box[0] - other.box[1], other.box[0] - self.box[1]).max()
        return bool(gap < TOUCHING * other.span) and move_alike(self.motions, other.motions, self.box)


def object_named(name: str, what: str) -> bpy.types.Object:
    own = {obj.name: obj for obj in bpy.context.scene.objects if tags.OWNER not in obj}
    if name not in own:
        raise BadInput(f"The scene has no {what} named {name!r}.{suggestion(name, own)}")
    return own[name]


def carrier_named(name: str) -> Carrier:
    """An object, or "Armature:Bone". Either name may itself hold a colon."""
    objects = bpy.context.scene.objects
    for colon in (index for index, character in enumerate(name) if character == ":" and name not in objects):
        rig, bone = objects.get(name[:colon]), name[colon + 1 :]
        if rig and rig.pose:
            if bone not in rig.pose.bones:
                raise BadInput(f"{rig.name!r} has no bone named {bone!r}.{suggestion(bone, rig.pose.bones.keys())}")
            return Carrier(rig, bone)
    return Carrier(object_named(name, "door"))


def why_not_rigid(obj: bpy.types.Object) -> str:
    """Of an object whose shape changes over time."""
    if obj.instance_collection:
        remedy = "Put the collection itself in the scene, or make a library override of it."
        return f"{obj.name!r} is a collection instance, and an arm can't follow what moves inside one. {remedy}"
    if (keys := getattr(obj.data, "shape_keys", None)) and keys.animation_data:
        return f"{obj.name!r} moves by shape keys. Key its location or rotation instead."
    for above, _ in list(Carrier(obj).lineage())[1:]:
        if np.ptp(scale := np.abs(above.scale)) > 1e-4 * scale.max():
            return f"{obj.name!r} is skewed as it turns, by the uneven scale of {above.name!r}. Apply that scale."
    return f"{obj.name!r} bends or changes size as it moves. An arm needs a rigid door."


def family(carrier: Carrier) -> set[bpy.types.Object]:
    """The objects that may have surfaces on it: its descendants, and what its bones deform."""
    found = {carrier.obj, *carrier.obj.children_recursive}
    for obj in bpy.context.scene.objects if any(obj.pose for obj in found) else ():
        if any(modifier.type == "ARMATURE" and modifier.object in found for modifier in obj.modifiers):
            found.add(obj)
    return {obj for obj in found if tags.OWNER not in obj}


def move_alike(one: Array | None, other: Array | None, points: Array) -> bool:
    """Whether two motions (T, 4, 4) take these points to the same places. None stands still."""
    box = corners(box_of(points))
    here, there = (box if motions is None else transform(motions, box) for motions in (one, other))
    return bool(np.abs(here - there).max() < 4 * tolerance(np.append(here, there)))


def motions_of(track: Array) -> Array:
    return track @ np.linalg.pinv(track[0])


def _animated(among: Collection[bpy.types.Object], most_times: int) -> tuple[set[bpy.types.Object], Array]:
    animated = time_dependent().keys() & among
    return animated, evenly(motion_times(animated), most_times)


def find_bending(among: Collection[bpy.types.Object]) -> Steps[list[bpy.types.Object]]:
    animated, times = _animated(among, 9)
    with obstacles(set(bpy.context.scene.objects) - animated) as found:
        bodies = yield from read_bodies(found, times, EVERYWHERE)
    return [body.obj for body in bodies if body.shapes is not None]


def find_moving(among: Collection[bpy.types.Object]) -> Steps[list[Moving]]:
    """The largest first. A handle that moves on a door is part of that door."""
    animated, times = _animated(among, MOST_SAMPLES)
    with obstacles(set(bpy.context.scene.objects) - animated) as found:
        carriers = {above for carrier in moving_carriers(found) for above in carrier.lineage()}
        tracks = yield from within(sample(carriers, times), 0, 0.6)
        # Water and cloth only bend, and are slow to read.
        moved = {obj for (obj, _), track in tracks.items() if np.ptp(track, axis=0).any() or armature_of(obj)}
        found = [obstacle for obstacle in found if obstacle.evaluated in moved]
        bodies = yield from within(read_bodies(found, times, EVERYWHERE, tracks), 0.6, 1)
    bodies = [body for body in bodies if body.motions is not None and body.shapes is None]
    motions = {carrier: motions_of(track) for carrier, track in tracks.items() if np.isfinite(track).all()}
    groups: dict[Carrier, list[Body]] = {}
    for body in bodies:
        top = body.carrier
        while (above := top.parent()) and move_alike(motions.get(above), body.motions, body.points):
            top = above
        if not move_alike(None, body.motions, body.points):
            groups.setdefault(top, []).append(body)

    def parent_motions(top: Carrier) -> Array | None:
        return next((motions[above] for above in top.lineage() if above != top and above in groups), None)

    moving = {top: _describe(top, group, parent_motions(top)) for top, group in groups.items()}
    for top, each in list(moving.items()):
        for above in top.lineage():
            if above != top and above in moving and moving[above].is_room_of(each):
                moving[above] = replace(moving[above], is_door_like=False)
    on_doors = {
        top
        for top in moving
        for above in top.lineage()
        if above != top and above in moving and moving[above].is_door_like
    }
    found_doors = (each for top, each in moving.items() if top not in on_doors and each.span > 0)
    leaves: list[Moving] = []
    for each in sorted(
        found_doors, key=lambda each: (-round(each.span, 3), tags.CONTEXT in each.carrier.obj, each.carrier.name)
    ):
        if not any(each.rides_on(larger) for larger in leaves):
            leaves.append(each)
    return leaves


def _describe(top: Carrier, group: Sequence[Body], against: Array | None) -> Moving:
    points, faces = joined([(body.points, body.triangles) for body in group])
    frame, half = plate_box(points[faces])
    span = span_of(half)
    thin, middle, longest = np.sort(half)
    fill = np.abs(area_vectors(points[faces]) @ frame[:3, 0]).sum() / max(span * span, 1e-30)
    motions = np.linalg.pinv(np.eye(4) if against is None else against) @ np.asarray(group[0].motions)
    steps = motions[1:, :3, :3] @ motions[:-1, :3, :3].swapaxes(1, 2)
    turns = (steps - steps.swapaxes(1, 2))[:, (2, 0, 1), (1, 2, 0)] / 2  # about each axis, where the steps are small
    turn = np.linalg.norm(turns.cumsum(axis=0), axis=1).max()
    stroke = np.linalg.norm(np.ptp(motions @ frame[:, 3], axis=0))
    is_plate = thin <= THICKEST * middle and middle >= NARROWEST * longest and fill >= LEAST_FILL
    # The door is the lowest carrier that holds all of it: the leaf, not its hinge.
    shared = (carrier for carrier in group[0].carrier.lineage() if all(body.belongs_to(carrier) for body in group))
    is_door_like = bool(is_plate and turn < WIDEST_TURN and stroke < LONGEST_STROKE * span)
    return Moving(next(shared, top), span, is_door_like, frame, half, box_of(points), group[0].motions)
