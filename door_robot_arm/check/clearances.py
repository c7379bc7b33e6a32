"""Measures the pairs, and says which cross, which come too close and which come closest."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from ..clearance.search import Approach, Query, closest, curve
from ..clearance.solids import extent, wraps
from ..errors import listed
from ..kinematics.frames import Array
from ..progress import Steps, within
from ..scene import tags
from .recording import Recording
from .report import Clearance, Contact, Severity, Topic, at_frame
from .rules import CABLES, HIDDEN, SCENE, SELF, Pair
from .subject import Subject
from .surroundings import Thing, lookout

# A joint keeps much the same distance in every pose, so the very least is dear to find and tells little.
OWN_ROUGHNESS = 0.1
SEAT_GAP = 0.003  # metres between a fixture and its door, or this much at size 1 for a larger arm


def check_pairs(subject: Subject, recording: Recording, pairs: Sequence[Pair], samples: Array) -> Steps[None]:
    """`samples` are those to plot."""
    verdict, far = subject.verdict, lookout(subject)
    # Pairs that need a margin compete for the least of their kind. Only where that fails is each pair measured.
    queries = [_query(p, _contest(p), 0) if p.margin is None else _query(p, p.against, far) for p in pairs]
    found = yield from within(closest(queries, subject.precision), 0, 0.6)
    kinds = {pair.against: pair.margin for pair in pairs if pair.margin is not None}
    least = {kind: found.pop(kind, None) for kind in kinds}
    faults = [(pairs[approach.query], approach) for approach in found.values()]
    failed = {kind for kind, approach in least.items() if approach and _too_close(approach, kinds[kind])}
    suspects = [pair for pair in pairs if pair.against in failed and pair.margin is not None]
    queries_again = [_query(pair, _contest(pair), pair.margin or 0) for pair in suspects]
    found = yield from within(closest(queries_again, subject.precision), 0.6, 0.7)
    faults += [(suspects[approach.query], approach) for approach in found.values()]

    # One finding an obstacle, about the part that it is worst for.
    culprits: dict[Hashable, dict[Hashable, tuple[Pair, Approach]]] = defaultdict(dict)
    for pair, approach in sorted(faults, key=lambda fault: (fault[1].distance, fault[1].time)):
        culprit = _contest(pair) if pair.against in (SELF, CABLES) else pair.other.obj
        culprits[culprit].setdefault(_contest(pair), (pair, approach))
    for (pair, approach), *others in map(dict.values, culprits.values()):
        _report(subject, pair, approach.distance, recording.frame(approach.time), [other for other, _ in others])
    reported = set().union(*culprits.values())
    contacts = {(pair.part.obj, pair.other.obj): pair for pair in pairs if pair.contact}
    verdict.contacts += [
        Contact((a.name, b.name), pair.contact, _contest(pair) in reported) for (a, b), pair in contacts.items()
    ]
    for kind, best in least.items():
        plot = []
        if len(samples):
            steps = curve([query for query in queries if query.contest == kind], subject.precision, samples)
            plot = (yield from within(steps, 0.7, 1)).tolist()
        if best:
            names = (pairs[best.query].part.obj.name, pairs[best.query].other.obj.name)
            verdict.clearances.append(Clearance(kind, best.distance, recording.frame(best.time), names, plot))
        else:
            verdict.clearances.append(Clearance(kind, far, None, (), plot))


def check_enclosed(subject: Subject, recording: Recording, pairs: Sequence[Pair]) -> None:
    """Surfaces that never meet may still lie one inside the other. Then they do so from the start."""
    things = list({thing for pair in pairs for thing in (pair.part, pair.other) if thing.solid})
    boxes = {thing: extent(thing.solid, slice(1)).tolist() for thing in things}
    middles = {thing: thing.solid[0].placed(0)[thing.solid[0].triangles[0, 0]].tolist() for thing in things}

    def inside(inner: Thing, outer: Thing) -> bool:
        if not all(low < at < high for low, high, at in zip(*boxes[outer], middles[inner], strict=True)):
            return False
        turns = wraps(outer.solid, inner.solid)
        # A part leaves out its hidden faces. The user's mesh must be closed, or it has no inside to tell.
        return turns > 0.9 and (bool(outer.role) or abs(turns - round(turns)) < 1e-6)

    named = {name for finding in subject.verdict.findings for name in finding.objects[1:]}
    engulfed = defaultdict(list)
    for pair in pairs:
        if pair.may_touch or not pair.part.solid or pair.other.obj.name in named:
            continue
        if inside(pair.other, pair.part):
            _report_inside(subject, pair, pair.other, pair.part, recording.frame(0))
        elif inside(pair.part, pair.other):
            engulfed[pair.other].append(pair)
    for outer, inner in engulfed.items():
        # What holds most of the mechanism is its room.
        if len({pair.part.obj for pair in inner}) <= len(subject.parts) / 2:
            _report_inside(subject, inner[0], inner[0].part, outer, recording.frame(0))


def check_seats(subject: Subject, pairs: Sequence[Pair]) -> Steps[None]:
    """A door that was remodelled after the fit can leave its fixture in the air."""
    if not subject.door:
        return
    gap = SEAT_GAP * max(1, subject.size)
    seats = [pair for pair in pairs if pair.part.role == "fixture" and pair.contact and pair.against == SCENE]
    seated = yield from closest([_query(pair, pair.part.obj, gap) for pair in seats], subject.precision)
    for part in subject.parts:
        if part[tags.PART] == "fixture" and part not in seated:
            amount = subject.verdict.length(gap)
            message = f"{part.name!r} stands more than {amount} off {subject.door.name!r}. Fit the arm again."
            subject.find(Severity.ERROR, Topic.GRIP, message, part, subject.door.obj, version=part.get(tags.ONLY_IN))


def _contest(pair: Pair) -> Hashable:
    """A hidden mesh is named once, whichever parts hit it."""
    return pair.other.obj if pair.against == HIDDEN else (pair.part.obj, pair.other.obj)


def _query(pair: Pair, contest: Hashable, limit: float) -> Query:
    a, b = (thing.spinning if thing.spinning and pair.swept else thing.solid for thing in (pair.part, pair.other))
    roughness = OWN_ROUGHNESS * (pair.against in (SELF, CABLES))
    return Query(a, b, contest, limit, pair.swept, pair.may_touch, roughness, pair.margin or 0)


def _too_close(approach: Approach, margin: float) -> bool:
    return approach.distance < margin or not approach.distance


def _report(subject: Subject, pair: Pair, distance: float, frame: float, others: Sequence[Pair]) -> None:
    part, other, when = pair.part.obj, pair.other.obj, at_frame(frame)
    if pair.against == HIDDEN:
        message = f"{part.name!r} would hit the hidden {other.name!r} {when}. Include it if it is really there."
    elif distance:
        gap, margin = map(subject.verdict.length, (distance, pair.margin or 0))
        message = f"{part.name!r} comes within {gap} of {other.name!r} {when}; the margin is {margin}."
    else:
        message = f"{part.name!r} crosses {other.name!r} {when}."
    if others:
        message += f" It also blocks {listed((each.part.obj.name for each in others), 2)}."
    _find(subject, [pair, *others], message, frame, distance)


def _report_inside(subject: Subject, pair: Pair, inner: Thing, outer: Thing, frame: float) -> None:
    _find(subject, [pair], f"{inner.obj.name!r} lies inside {outer.obj.name!r} {at_frame(frame)}.", frame, 0.0)


def _find(subject: Subject, pairs: Sequence[Pair], message: str, frame: float, distance: float) -> None:
    worst = pairs[0]
    kind = (Severity.WARNING, Topic.HIDDEN) if worst.against == HIDDEN else (Severity.ERROR, Topic.CLEARANCE)
    version, *differing = {pair.version for pair in pairs}
    objects = worst.part.obj, worst.other.obj
    subject.find(*kind, message, *objects, frame=frame, distance=distance, version=None if differing else version)
