"""Flat outlines: anticlockwise loops of complex numbers, with an even count so that quads can fill them."""

from cmath import phase, rect
from collections.abc import Sequence
from math import asin, pi, tan, tau

import numpy as np

from ..kinematics.frames import Array
from .detail import Detail
from .vectors import following

type Corner = tuple[float, float] | tuple[float, float, float]  # x, y, and a radius that rounds it


def fillets(detail: Detail, corners: Sequence[Corner], closed: bool) -> list[list[complex]]:
    """The points that stand for each corner. A radius too large for its sides shrinks to fit."""
    points = [complex(corner[0], corner[1]) for corner in corners]
    count = len(points)
    sides = [points[(i + 1) % count] - points[i] for i in range(count)]
    turns, setbacks = [0.0] * count, [0.0] * count
    for i in range(count) if closed else range(1, count - 1):
        turns[i] = phase(sides[i] / sides[i - 1])
        setbacks[i] = sum(corners[i][2:]) * tan(abs(turns[i]) / 2)
    room = [0.94 * abs(sides[i]) / max(setbacks[i] + setbacks[(i + 1) % count], 1e-12) for i in range(count)]
    arcs = []
    for i, point in enumerate(points):
        setback = setbacks[i] * min(1, room[i - 1], room[i])
        radius = setback / tan(abs(turns[i]) / 2) if setback > 1e-6 else 0
        if not (steps := detail.steps(radius, turns[i])):
            arcs.append([point])
            continue
        heading = sides[i - 1] / abs(sides[i - 1])
        spoke = heading * radius * (-1j if turns[i] > 0 else 1j)
        centre = point - heading * setback - spoke
        arcs.append([centre + spoke * rect(1, turns[i] * step / steps) for step in range(steps + 1)])
    return arcs


def path(detail: Detail, *corners: Corner) -> Array:
    """An open line with rounded corners."""
    return np.array([point for bend in fillets(detail, corners, False) for point in bend])


def rounded(detail: Detail, *corners: Corner) -> Array:
    return _even(np.array([point for bend in fillets(detail, corners, True) for point in bend]))


def symmetric(detail: Detail, *corners: tuple[float, float, float]) -> Array:
    """From the corners of its +X half, bottom to top."""
    return rounded(detail, *corners, *((-x, y, radius) for x, y, radius in reversed(corners) if x))


def rectangle(detail: Detail, width: float, height: float, radius: float = 0) -> Array:
    return symmetric(detail, (width / 2, -height / 2, radius), (width / 2, height / 2, radius))


def polygon(detail: Detail, sides: int, apothem: float, radius: float = 0) -> Array:
    """A regular polygon, with one side facing +X."""
    return rounded(detail, *corners_of(spaced(sides, apothem / np.cos(pi / sides), 0.5), radius))


def spaced(count: int, radius: float, start: float = 0) -> Array:
    """Points evenly round a circle, the first `start` steps on from +X."""
    return radius * np.exp(1j * tau * (np.arange(count) + start) / count)


def circle(detail: Detail, radius: float) -> Array:
    return spaced(detail.sides(radius), radius)


def arc(detail: Detail, radius: float, start: float, end: float) -> Array:
    """An open line about the origin, between two angles."""
    return radius * np.exp(1j * np.linspace(start, end, max(2, detail.steps(radius, end - start)) + 1))


def curve(start: complex, leaving: complex, end: complex, arriving: complex, steps: int) -> Array:
    """A smooth open line between two points and their headings. It leaves out both points."""
    t = np.linspace(0, 1, steps + 1)[1:-1]
    pull = abs(end - start) / 3
    first, second = start + pull * leaving / abs(leaving), end - pull * arriving / abs(arriving)
    return start * (1 - t) ** 3 + 3 * t * (1 - t) * (first * (1 - t) + second * t) + end * t**3


def corners_of(line: Array, radius: float = 0) -> list[Corner]:
    return [(point.real, point.imag, radius) for point in line.tolist()]


def toothed(count: int, *flank: tuple[float, float]) -> Array:
    """A gear with a tooth on +X. A flank is (radius, half the tooth's width as a share of the pitch), root first."""
    half = np.array([rect(radius, -share * tau / count) for radius, share in flank])
    return np.outer(spaced(count, 1), np.concatenate([half, half[::-1].conj()])).ravel()


def belt(detail: Detail, *wheels: tuple[float, float, float]) -> Array:
    """The line drawn tight round wheels (x, y, radius), anticlockwise. A negative radius presses from outside."""
    centres = [complex(x, y) for x, y, _ in wheels]
    headings = []
    for i, centre in enumerate(centres):
        after = (i + 1) % len(wheels)
        reach = centres[after] - centre
        headings.append(phase(reach) - asin((wheels[after][2] - wheels[i][2]) / abs(reach)))
    points = []
    for i, (centre, (_, _, radius)) in enumerate(zip(centres, wheels, strict=True)):
        sweep = (headings[i] - headings[i - 1]) % (tau if radius > 0 else -tau)
        steps = max(detail.steps(abs(radius), sweep), 1 + int(abs(sweep) / 1.1))
        points += [centre - 1j * rect(radius, headings[i - 1] + sweep * step / steps) for step in range(steps + 1)]
    return _even(np.array(points))


def slot(detail: Detail, length: float, width: float) -> Array:
    """With round ends, along X."""
    return belt(detail, ((length - width) / 2, 0, width / 2), ((width - length) / 2, 0, width / 2))


def outward(outline: Array) -> Array:
    """How far, and which way, each point goes when every side moves out by 1."""
    after = following(outline) - outline
    after = after / np.abs(after)
    middle = after + following(after, -1)
    return -2j * middle / np.abs(middle) ** 2


def grown(outline: Array, distance: float) -> Array:
    return outline + outward(outline) * distance


def divided(outline: Array, longest: float) -> Array:
    """With its long sides split, so that it can be bent."""
    sides = following(outline) - outline
    counts = np.ceil(np.abs(sides) / longest - 1e-9).astype(int)
    side = np.repeat(np.arange(len(outline)), counts)
    step = np.arange(len(side)) - (np.cumsum(counts) - counts)[side]
    return _even(outline[side] + sides[side] * step / counts[side])


def _even(outline: Array) -> Array:
    if len(outline) % 2 == 0:
        return outline
    after = following(outline)
    longest = np.argmax(np.abs(after - outline).round(9))
    return np.insert(outline, longest + 1, (outline[longest] + after[longest]) / 2)
