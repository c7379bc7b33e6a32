"""The grip on the door, and each joint's range and speed, all measured from the objects' matrices."""

from collections.abc import Iterable
from math import degrees

import bpy
import numpy as np

from ..kinematics.boxes import stretches
from ..kinematics.frames import Array, transform
from ..kinematics.skeleton import CHAIN, JOINTS
from ..scene import tags
from ..scene.carriers import Carrier
from .recording import Recording, is_link, steady
from .report import Grip, Joint, Severity, Topic, at_frame
from .subject import Subject, mover
from .surroundings import Thing

ALLOWED_SLIP = 5e-5
SLIP_PER_METRE = 2e-6  # from the origin: Blender's matrices are single precision
ALLOWED_TURN = 0.01
CALM_SPEED = 15.0  # degrees a frame; a joint may be this many times as quick as a quick door:
DOOR_SPEEDS = 3.0
FLIP = 45.0  # degrees between two of the closest samples
AT_LIMIT = 1e-4  # radians, or metres at size 1
RAIL_SKIN = 0.03  # of the size: how far a rail's face may lie from the guides
RAIL_SEAM = 0.3  # of the size or the rail's width: the guides bridge a narrower gap
NAMES = dict(zip(CHAIN, JOINTS, strict=True))


def check_grip(subject: Subject, recording: Recording) -> None:
    if not subject.door:
        return
    door = recording.matrices[subject.door]
    flange, wrist, target = (recording.matrices[Carrier(subject.keyed[key])] for key in ("flange", "wrist", "target"))
    carried = door @ np.linalg.pinv(door[0]) @ flange[0]
    # The target tells an arm that is off by the same amount all along, which the drift alone would pass.
    slips = np.linalg.norm([(flange - carried)[:, :3, 3], (wrist - target)[:, :3, 3]], axis=2).max(axis=0)
    turns = np.maximum(_angles(steady(flange), steady(carried)), _angles(steady(flange), steady(target)))
    far = float(np.abs([door[:, :3, 3], flange[:, :3, 3]]).max())
    allowed_slip = ALLOWED_SLIP + SLIP_PER_METRE * far
    grip = subject.verdict.grip = Grip(float(slips.max()), float(turns.max()), allowed_slip, ALLOWED_TURN)
    excess = np.maximum(slips / grip.allowed_slip, turns / grip.allowed_turn)
    if not excess.max() < 1:
        worst = int(excess.argmax())
        frame, tool = recording.frame(worst), subject.keyed["flange"]
        amount = f"{subject.verdict.millimetres(slips[worst]):.2f} mm and {turns[worst]:.2f} degrees"
        message = f"{tool.name!r} loses its grip on {subject.door.name!r} by {amount} {at_frame(frame)}."
        subject.find(Severity.ERROR, Topic.GRIP, message, tool, subject.door.obj, frame=frame)


def check_joints(subject: Subject, recording: Recording, samples: Array) -> None:
    """`samples` are those to plot."""
    fastest = _speed_limit(subject, recording)
    for key in filter(subject.keyed.__contains__, subject.record["keys"]):
        part = subject.keyed[key]
        if not is_link(part) or not (joint := mover(part)) or not (parent := joint.parent()):
            continue
        tagged = joint.holder
        local = np.linalg.pinv(recording.matrices[parent]) @ recording.matrices[joint]
        axis, turning = np.array(tagged[tags.AXIS]), tagged[tags.MOTION] == "turn"
        values = _turned(local, axis) if turning else (local[:, :3, 3] - tagged[tags.HOME]) @ axis
        unit, scale = ("deg", degrees(1)) if turning else ("m", subject.verdict.metres_per_unit)
        speeds = np.abs(np.diff(values, prepend=values[0])) / np.diff(recording.times, prepend=-np.inf) * scale
        name = NAMES.get(key, key)
        limits = None
        if tags.RANGE in tagged:
            low, high = tagged[tags.RANGE]
            limits = (low * scale, high * scale)
            room = np.minimum(values - low, high - values) / (1 if turning else subject.size)
            _check_range(subject, recording, part, name, room)
            if key == "carriage":
                subject.verdict.rail_margins = (float(values.min() - low), float(high - values.max()))
        if turning:
            _check_speed(subject, recording, part, name, speeds, fastest)
        shown = values * scale
        extremes = float(shown.min()), float(shown.max())
        subject.verdict.joints.append(
            Joint(name, unit, *extremes, limits, float(speeds.max()), shown[samples].tolist())
        )


def check_rail(subject: Subject, recording: Recording, mounts: Iterable[Thing]) -> None:
    """The guides must lie on the user's rail, or on what continues it, and the carriage must stay over that."""
    track, into_root = subject.record["track"], np.linalg.pinv(recording.matrices[subject.root])
    skin, half_width = RAIL_SKIN * subject.size, track["width"] / 2
    faces, sides = [], []
    for piece in (piece for thing in mounts for piece in thing.solid):
        triangles = transform(into_root[0], piece.placed(0))[piece.triangles]
        low, high = triangles.min(axis=1), triangles.max(axis=1)
        at_face = (high[:, 2] > -skin) & (low[:, 2] < skin) & (np.maximum(low, -high)[:, 1] <= half_width)
        if at_face.any():
            faces.append(triangles[at_face, :, 0])
            sides.append((-low[:, 1].min(), high[:, 1].max()))
    if not faces or np.max(sides, axis=0).min() < half_width - 2 * skin:
        message = f"The guides of {subject.mechanism.name!r} no longer lie on its rail. Fit the arm again."
        subject.find(Severity.ERROR, Topic.RAIL, message, subject.keyed["guide"])
        return
    solid = stretches(np.vstack(faces), RAIL_SEAM * max(track["width"], subject.size))
    carriage = subject.keyed["carriage"]
    for piece in recording.solids[carriage]:
        seen = (into_root[:, :1] @ piece.poses)[:, 0]
        middle, half = seen[:, :3] @ piece.box[0] + seen[:, 3], np.abs(seen[:, :3]) @ piece.box[1]
        over = np.maximum(solid[:, :1] - middle + half, middle + half - solid[:, 1:]).min(axis=0)
        if over.max() > subject.precision:
            frame = recording.frame(int(over.argmax()))
            amount = subject.verdict.length(over.max())
            message = f"{carriage.name!r} runs {amount} past the end of its rail {at_frame(frame)}."
            subject.find(Severity.ERROR, Topic.RAIL, message, carriage, frame=frame)


def _check_range(subject: Subject, recording: Recording, part: bpy.types.Object, name: str, room: Array) -> None:
    topic, limit = (Topic.RAIL, "the end of its travel") if name == "travel" else (Topic.JOINTS, f"its {name} limit")
    if room.min() < -AT_LIMIT:
        frame = recording.frame(int(room.argmin()))
        subject.find(Severity.ERROR, topic, f"{part.name!r} goes past {limit} {at_frame(frame)}.", part, frame=frame)
    elif room.min() < AT_LIMIT and subject.door:
        frame = recording.frame(int((room < AT_LIMIT).argmax()))
        subject.find(Severity.WARNING, topic, f"{part.name!r} stops at {limit} {at_frame(frame)}.", part, frame=frame)


def _check_speed(
    subject: Subject, recording: Recording, part: bpy.types.Object, name: str, speeds: Array, fastest: float
) -> None:
    peak = int(speeds.argmax())
    frame, step = recording.frame(peak), speeds[peak] * (recording.times[peak] - recording.times[peak - 1])
    if step > FLIP:
        message = f"The {name} joint of {subject.mechanism.name!r} flips by {step:.0f} degrees {at_frame(frame)}."
    elif speeds[peak] > fastest:
        message = (
            f"The {name} joint of {subject.mechanism.name!r} turns {speeds[peak]:.0f} degrees a frame "
            f"{at_frame(frame)}; this door calls for {fastest:.0f} at most."
        )
    else:
        return
    subject.find(Severity.ERROR, Topic.JOINTS, message, part, frame=frame)


def _speed_limit(subject: Subject, recording: Recording) -> float:
    """With no door, the user's own keys set the pace."""
    if not subject.door or len(recording.times) < 2:
        return np.inf
    door, steps = steady(recording.matrices[subject.door]), np.diff(recording.times)
    flange, shoulder, elbow = (
        recording.matrices[Carrier(subject.keyed[key])][:, :3, 3] for key in ("flange", "lower_arm", "elbow")
    )
    swing = np.degrees(np.linalg.norm(np.diff(flange, axis=0), axis=1) / np.linalg.norm(elbow[0] - shoulder[0]))
    return max(CALM_SPEED, DOOR_SPEEDS * float((np.maximum(_angles(door[:-1], door[1:]), swing) / steps).max()))


def _angles(a: Array, b: Array) -> Array:
    """Between poses, in degrees."""
    return np.degrees(2 * np.arcsin(np.minimum(np.linalg.norm((a - b)[:, :3, :3], axis=(1, 2)) / 8**0.5, 1)))


def _turned(local: Array, axis: Array) -> Array:
    """Radians about the axis. A joint that swings from one limit to the other jumps, and does not wrap round."""
    across = np.cross(axis, np.eye(3)[np.abs(axis).argmin()])
    now = local[:, :3, :3] @ across
    return np.arctan2(now @ np.cross(axis, across), now @ across)
