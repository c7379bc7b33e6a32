"""Stretches of cable across one joint, and the bones that bend them without changing their length.

Each shape is worked out here for the joint's whole range. What is left for drivers is a short formula a bone.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import pi
from typing import NamedTuple

import numpy as np

from .expression import Value, clamp, maximum
from .frames import Array, Frame, Pose, Vector, X, Y, Z, rotation

_SAMPLES = 97  # along a span
_HUB_HARDNESS = 20.0
_DEGREE = 6  # of the polynomials
_FLEX = 3.5
_POSES = 17  # over a joint's range


@dataclass(frozen=True, eq=False)
class Span:
    """A centre line at rest, and the bones that lead equal shares of its points. The first and last are links."""

    line: Array  # (N, 3)
    bones: tuple[str, ...]
    frames: tuple[Frame, ...] = ()
    flex: float = 0.0  # radians a metre that the joint may give to a part that is straight at rest


def blend(bones: int, shares: Array) -> Array:
    """The weights (N, bones) at shares of a span: a quadratic B-spline, which has no corner and takes 3 bones."""
    nearest = np.minimum((shares * bones).astype(int), bones - 1)
    past, weights = shares * bones - nearest, np.zeros((len(shares), bones))
    for step, weight in ((-1, (1 - past) ** 2 / 2), (0, 0.5 + past - past**2), (1, past**2 / 2)):
        weights[np.arange(len(shares)), np.clip(nearest + step, 0, bones - 1)] += weight
    return weights


def distances(line: Array) -> Array:
    """How far along a line (..., N, 3) each point is."""
    steps = np.linalg.norm(np.diff(line, axis=-2, prepend=line[..., :1, :]), axis=-1)
    return steps.cumsum(-1)


def sampled(values: Array, known: Array, wanted: Array) -> Array:
    """Rows of `values`, which stand at `known`, interpolated at `wanted`."""
    return np.column_stack([np.interp(wanted, known, column) for column in values.T])


def held(link: str, line: Array) -> Span:
    return Span(line, (link,))


class End(NamedTuple):
    """Where a cable is held, and its heading there: an angle about Y, from Z toward X."""

    point: Array
    angle: float

    def further(self, distance: float) -> "End":
        return End(self.point + distance * np.array([np.sin(self.angle), 0, np.cos(self.angle)]), self.angle)


def bend(key: str, start: End, end: End, joint: Frame, hub: float, slack: float, count: int, aside: float = 0) -> Span:
    """Between ends in one plane, round a hinge about Y: a springy chain of `count` bones, `hub` clear of the axis.

    Its length is `slack` times the longest way between the ends, and its middle stands `aside` along Y.
    """
    assert joint.limits
    angles = np.append(np.linspace(*joint.limits, _POSES), 0)
    first, last = (complex((each.point - joint.origin) @ np.array([1j, 0, 1])) for each in (start, end))
    lasts = last * np.exp(1j * angles)
    step = 0.0
    for _ in range(8):  # the outer links are held, so the way that counts lies between them
        inner = first + step * np.exp(1j * start.angle), last - step * np.exp(1j * end.angle)
        step = (step + slack * _way(*inner, angles, hub).max() / count) / 2

    share = np.linspace(0, 1, count + 2)
    outward = -np.sign(np.angle(last) - np.angle(first))
    headings = start.angle + np.outer(end.angle + angles - start.angle, share) + outward * np.sin(2 * pi * share)
    headings = _relaxed(headings, first, lasts, step, hub)
    turns = np.diff(headings) - np.diff(headings[-1])

    knots = first + step * np.append(0, np.exp(1j * headings[-1]).cumsum())
    corners = joint.origin + np.outer(knots.imag, X) + np.outer(knots.real, Z)
    corners[:, 1] = start.point[1]
    corners[2:-2, 1] += aside * np.sin(np.linspace(0, pi, count + 1)[1:-1]) ** 0.7
    return _chain(key, joint, corners, angles, {Y: turns})


def _way(first: complex, last: complex, angles: Array, hub: float) -> Array:
    """The length of a string drawn tight past the hub, with its last end turned by each angle."""
    reaches = np.maximum(np.abs([first, last]), hub)
    on_hub = np.abs(np.angle(last) + angles - np.angle(first)) - np.arccos(hub / reaches).sum()
    round_hub = np.sqrt(reaches**2 - hub**2).sum() + hub * on_hub
    return np.where(on_hub > 0, round_hub, np.abs(last * np.exp(1j * angles) - first))


def _relaxed(headings: Array, first: complex, lasts: Array, step: float, hub: float) -> Array:
    """For each pose, the headings of a chain's links at which it is least bent. The outer two are held."""
    poses, free = len(headings), headings.shape[1] - 2
    stiffness = 2 * np.eye(free) - np.eye(free, k=1) - np.eye(free, k=-1)
    before = np.tri(free, k=-1) + np.eye(free) / 2  # how much each link moves the middle of each
    system = np.zeros((poses, free + 2, free + 2))
    for _ in range(60):
        links = step * np.exp(1j * headings)
        middles = (first + links.cumsum(1) - links / 2)[:, 1:-1]
        depths = np.maximum(hub - np.abs(middles), 0)
        pushes = (np.conj(middles / np.abs(middles))[..., None] * 1j * links[:, None, 1:-1]).real * before
        pushes *= (depths > 0)[..., None] * _HUB_HARDNESS
        miss, levers = first + links.sum(1) - lasts, 1j * links[:, 1:-1]
        system[:, :free, :free] = 2 * stiffness + np.eye(free) + pushes.swapaxes(1, 2) @ pushes  # damped
        system[:, free:, :free] = np.stack([levers.real, levers.imag], 1)
        system[:, :free, free:] = system[:, free:, :free].swapaxes(1, 2)
        forces = np.diff(headings, 2) + _HUB_HARDNESS * np.einsum("pm,pmh->ph", depths, pushes)
        change = np.linalg.solve(system, np.column_stack([forces, -miss.real, -miss.imag])[..., None])[:, :free, 0]
        headings[:, 1:-1] += change / np.maximum(np.abs(change).max(1, keepdims=True) / 0.25, 1)
    return headings


def wrap(key: str, start: Array, end: Array, joint: Frame, snug: tuple[float, float], count: int) -> Span:
    """Along a shaft that rolls about X: a chain whose slack rises in a bow, which the roll winds into a helix.

    `start` and `end` are the held links (2, 3), on one side of the axis. At the joint's limits the helix has closed
    down to the radii `snug`, at its start and its end.
    """
    assert joint.limits
    axis = np.array([0, *joint.origin[1:]])
    first, last = (complex(*(point - axis)[1:]) for point in (start[1], end[0]))  # across the shaft, as y + iz
    angles = np.append(np.linspace(*joint.limits, _POSES), 0)
    share = np.linspace(0, 1, count + 1)
    wound = share - 0.05 * np.sin(2 * pi * share) - 0.04 * np.sin(pi * share)  # each corner's share of the roll
    lifted = np.sin(pi * share**0.9) * last / abs(last)  # and of the bow, which stands straight out
    radii = abs(last) + (abs(first) - abs(last)) * (1 - share) ** 2.5
    radii[1:-1] = np.maximum(radii, np.linspace(*snug, count + 1))[1:-1]
    tight = radii * np.exp(1j * np.linspace(np.angle(first), np.angle(last), count + 1))
    length = end[0, 0] - start[1, 0]

    def across(bow: Array, angle: Array) -> Array:
        lagging = bow * np.exp(-0.45j * np.sin(angle) * (1 + np.sin(angle)))  # or it would swing down among the cables
        return (tight + lagging[..., None] * lifted) * np.exp(1j * angle[..., None] * wound)

    def advances(corners: Array) -> Array:
        return np.sqrt(np.maximum(links**2 - np.abs(np.diff(corners)) ** 2, 0))

    links = np.hypot(length / count, np.abs(np.diff(across(np.array(0.01), np.abs(angles).max()))))
    bows = np.linspace(0, length / 2, 200)
    reaches = advances(across(bows, angles[:, None])).sum(-1)
    flat = across(np.array([np.interp(-length, -row, bows) for row in reaches]), angles)
    xs = start[1, 0] + np.pad(advances(flat), ((0, 0), (1, 0))).cumsum(1)
    corners = axis + np.stack([xs, flat.real, flat.imag], -1)

    # Each link takes its share of the roll, and then the least turn that lays it along its new heading.
    headings = np.diff(corners, axis=1) / links[:, None]
    rolled = rotation(X, np.outer(angles, (wound[1:] + wound[:-1]) / 2))
    halfway = (rolled @ headings[-1, :, :, None])[..., 0] + headings
    turned = _mirror(headings) @ _mirror(halfway) @ rolled
    turned[:, 1:] = turned[:, :-1].swapaxes(-1, -2) @ turned[:, 1:]
    turns = {
        X: np.arctan2(-turned[..., 1, 2], turned[..., 2, 2]),
        Y: np.arcsin(turned[..., 0, 2]),
        Z: np.arctan2(-turned[..., 0, 1], turned[..., 0, 0]),
    }
    return _chain(key, joint, np.vstack([start[0], corners[-1], end[1]]), angles, turns)


def _mirror(normals: Array) -> Array:
    return np.eye(3) - 2 * normals[..., None] * normals[..., None, :] / (normals**2).sum(-1)[..., None, None]


def _chain(key: str, joint: Frame, corners: Array, angles: Array, turns: Mapping[Vector, Array]) -> Span:
    """The outer links of the polygon are held. `turns` has, for each axis in order, the others' turns at each angle."""
    assert joint.parent
    bones, frames = [parent := joint.parent], []
    for number, corner in enumerate(corners[1:-2]):
        for axis, turn in turns.items():
            bone = f"{key}_{number + 1}{'xyz'[axis.index(1)]}"
            frames.append(Frame(bone, parent, _vector(corner), axis, _fitted(joint, angles, turn[:, number])))
            parent = bone
        bones.append(parent)
    count = len(corners) + 2
    beyond = np.vstack([2 * corners[0] - corners[1], corners, 2 * corners[-1] - corners[-2]])
    line = blend(count, np.linspace(1.5, count - 1.5, _SAMPLES) / count) @ beyond
    return Span(line, (*bones, joint.key), tuple(frames), _FLEX)


@dataclass(frozen=True)
class RollingLoop:
    """A U that lies round a turntable. One leg is laid on the base and one on the table, and the bend rolls between.

    At rest one end lies over the other, and both legs run clockwise from there to the bend.
    """

    radius: float
    low: float  # the height of the leg on the base
    high: float
    ends: float  # their azimuth

    def span(self, key: str, joint: Frame, count: int) -> Span:
        assert joint.parent and joint.limits
        radius, wheel = self.radius, (self.high - self.low) / 2
        to_bend = radius * max(map(abs, joint.limits)) / 2 + 0.6 * wheel  # the bend stops short of either end
        length = 2 * to_bend + pi * wheel

        def rolled(along: Value, angle: Value) -> tuple[Value, Value]:
            """A point of the cable rides on a wheel: where that stands, and how far it has turned."""
            past = angle * (radius / 2 / wheel) + (along - to_bend) / wheel
            turned = clamp(past, 0.0, pi)
            return (turned + 2 * maximum(past - pi, 0.0)) * (wheel / radius) + (self.ends - along / radius), turned

        def frames(number: int, along: float) -> tuple[Frame, Frame]:
            angle = joint.turn
            assert angle
            azimuth, turned = map(float, rolled(along, 0.0))
            swivel, spoke = f"{key}_swivel_{number}", (-np.cos(azimuth), -np.sin(azimuth), 0.0)
            hub = (-radius * spoke[0], -radius * spoke[1], self.low + wheel)
            return (
                Frame(swivel, joint.parent, joint.origin, Z, lambda pose: rolled(along, angle(pose))[0] - azimuth),
                Frame(f"{key}_{number}", swivel, hub, spoke, lambda pose: rolled(along, angle(pose))[1] - turned),
            )

        pairs = [frames(number, length * (number + 0.5) / (count + 2)) for number in range(1, count + 1)]
        azimuths, turned = rolled(np.linspace(0, length, 2 * _SAMPLES), 0.0)
        flat = (radius - 1j * wheel * np.sin(turned)) * np.exp(1j * azimuths)
        line = np.column_stack([flat.real, flat.imag, self.low + wheel * (1 - np.cos(turned))])
        bones = (joint.parent, *(leader.key for _, leader in pairs), joint.key)
        return Span(line, bones, tuple(frame for pair in pairs for frame in pair), 0.8 / wheel)


def _vector(values: Array) -> Vector:
    x, y, z = values.round(12).tolist()
    return x, y, z


def _fitted(joint: Frame, angles: Array, values: Array) -> Callable[[Pose], Value]:
    """The polynomial of the joint's angle that is nearest to the values, and 0 at rest."""
    angle_in = joint.turn
    assert angle_in
    factors = np.linalg.lstsq(angles[:, None] ** np.arange(_DEGREE, 0, -1), values)[0].round(6).tolist()

    def formula(pose: Pose) -> Value:
        angle, total = angle_in(pose), 0.0
        for factor in factors:
            total = (total + factor) * angle
        return total

    return formula
