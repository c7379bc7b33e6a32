"""Check: plays the scene and judges each mechanism by what Blender really does with it."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import bpy
import numpy as np

from ..kinematics.frames import Array
from ..progress import Steps, nth, within
from ..scene.bodies import Body, moving_carriers, read_bodies
from ..scene.carriers import surplus_arms
from ..scene.mechanism import Mechanism
from ..scene.timeline import evenly, frame_kept, go, in_scene, key_times, motion_times, time_dependent
from ..scene.visibility import hidden_helpers, obstacles, shown_objects, stand_ins
from .clearances import check_enclosed, check_pairs, check_seats
from .game import check_game
from .motion import check_grip, check_joints, check_rail
from .recording import Recording, record
from .report import Report, Severity, Topic, Verdict
from .rules import find_mounts, own_pairs, scene_pairs
from .structure import check_drivers, check_parts
from .subject import Subject
from .surroundings import Thing, parts_of, region, things_near

MOST_PLOTTED = 240
MOST_KEYS_A_FRAME = 4


def check_steps(
    mechanisms: Sequence[Mechanism],
    curves: bool = True,
    absent: Collection[bpy.types.Object] = (),
) -> Steps[Report]:
    """Judges each mechanism in the scene that it stands in, as if `absent` were not there.

    Without `curves` nothing is plotted, and a mechanism that already fails is spared the test against itself.
    """
    homes = defaultdict(list)
    for mechanism in mechanisms:
        homes[mechanism.home].append(mechanism)
    verdicts: dict[Mechanism, Verdict] = {}
    for number, (home, group) in enumerate(homes.items()):
        steps = in_scene(home, _check_scene(group, curves, set(absent)))
        verdicts |= yield from nth(steps, number, len(homes))
    return Report([verdicts[mechanism] for mechanism in mechanisms])


def _check_scene(
    mechanisms: Sequence[Mechanism], curves: bool, absent: set[bpy.types.Object]
) -> Steps[dict[Mechanism, Verdict]]:
    bpy.context.view_layer.update()
    present = set(bpy.context.scene.objects)
    subjects = [Subject(mechanism, present) for mechanism in mechanisms]
    surplus = surplus_arms(present - absent)
    for subject in subjects:
        if subject.mechanism in surplus:
            subject.find(Severity.ERROR, Topic.PARTS, surplus[subject.mechanism], subject.root.obj)
            absent = absent.union(subject.objects)  # or that one fault is told again for each part
        else:
            check_parts(subject)
    whole = [subject for subject in subjects if subject.verdict.passed]
    if whole:
        with frame_kept():
            yield from _check_motion(whole, curves, absent)
    for subject in subjects:
        check_drivers(subject)
        check_game(subject)
    return {subject.mechanism: subject.verdict for subject in subjects}


def _check_motion(subjects: Sequence[Subject], curves: bool, absent: set[bpy.types.Object]) -> Steps[None]:
    frames = motion_times(obj for subject in subjects for obj in subject.objects)
    ignored_by_all = set.intersection(*(subject.ignored - subject.included for subject in subjects))
    skip = absent | ignored_by_all | {obj for subject in subjects for obj in subject.objects}
    go(frames[0])
    skip |= hidden_helpers().difference(*(subject.included for subject in subjects))
    with obstacles(skip, hidden_too=True) as found:
        frames = frames if _anything_moves(subjects) else frames[:1]
        moving = moving_carriers(found)
        times = _sample_times(frames, {carrier.obj for carrier in moving})
        recording = yield from within(record(subjects, times, moving), 0, 0.25)
        regions = np.array([region(subject, recording) for subject in subjects])
        bodies = yield from within(read_bodies(found, recording.times, regions, recording.matrices), 0.25, 0.4)
        bodies = [body.on_original() for body in bodies]
    plotted = evenly(frames, MOST_PLOTTED)
    samples = np.searchsorted(recording.times, plotted if curves else [])
    parts = {subject: parts_of(subject, recording) for subject in subjects}
    for number, subject in enumerate(subjects):
        others = [part for other in subjects if other is not subject for part in parts[other]]
        steps = _judge(subject, recording, parts[subject], others, bodies, samples)
        yield from nth(steps, number, len(subjects), start=0.4)


def _anything_moves(subjects: Sequence[Subject]) -> bool:
    with stand_ins({part for subject in subjects for part in subject.parts} - shown_objects()):
        return bool(time_dependent())


def _sample_times(frames: Array, moving: Collection[bpy.types.Object]) -> Array:
    """Every half frame, and the keys of moving obstacles, where their paths may turn sharply."""
    times = np.union1d(frames, np.arange(frames[0], frames[-1], 0.5))
    keys = np.setdiff1d(key_times(moving).clip(frames[0], frames[-1]), times)
    return np.union1d(times, keys[np.unique(np.round(keys * MOST_KEYS_A_FRAME), return_index=True)[1]])


def _judge(
    subject: Subject,
    recording: Recording,
    parts: Sequence[Thing],
    others: Sequence[Thing],
    bodies: Sequence[Body],
    samples: Array,
) -> Steps[None]:
    subject.verdict.frames = recording.times[samples].tolist()
    check_grip(subject, recording)
    check_joints(subject, recording, samples)
    things = things_near(subject, recording, bodies, others)
    mounts = yield from within(find_mounts(subject, recording, things), 0, 0.05)
    if subject.rail and subject.rail not in subject.ignored:
        check_rail(subject, recording, mounts)
    pairs = list(scene_pairs(subject, recording, parts, things, mounts))
    yield from within(check_seats(subject, pairs), 0.05, 0.1)
    yield from within(check_pairs(subject, recording, pairs, samples), 0.1, 0.5)
    check_enclosed(subject, recording, pairs)
    if len(samples) or subject.verdict.passed:
        yield from within(check_pairs(subject, recording, list(own_pairs(subject, recording, parts)), samples), 0.5, 1)
