"""A flowing housing, lofted along X through rounded sections."""

from collections.abc import Sequence

import numpy as np

from ..kinematics.frames import Array
from .data import BLACK, Finish, Mesh
from .detail import Detail
from .loft import loft

type Station = tuple[float, float, float, float, float]  # x, half width, bottom, top, corner radius

SEAM = 0.003  # half a groove's width


def casting(
    detail: Detail, stations: Sequence[Station], finish: Finish, lip: float, seams: Sequence[float] = ()
) -> Mesh:
    """Both ends turn in by `lip` and stay open for what is bolted there. A groove runs round at each of `seams`."""
    table = np.array(stations)
    first, last = table[0, 0], table[-1, 0]
    turn = np.linspace(0, np.pi / 2, max(1, detail.steps(lip, np.pi / 2)) + 1)
    lips = [(lip * (1 - np.cos(angle)), lip * (1 - np.sin(angle))) for angle in turn]
    ends = [row for step, sink in lips for row in ((first + step, sink), (last - step, sink))]
    seams = seams if detail.shows(4 * SEAM) else ()
    groove = [(side * step * SEAM, sink * SEAM) for step, sink in ((1.6, 0), (1, 0.6), (0.7, 3)) for side in (-1, 1)]
    plain = np.linspace(first + lip, last - lip, detail.count(round((last - first) / 0.045), 2) + 1)[1:-1]
    rows = [*ends, *((x + step, sink) for x in seams for step, sink in groove)]
    rows += [(x, 0) for x in plain if all(abs(x - seam) > 4 * SEAM for seam in seams)]
    x, sink = np.array(sorted(rows)).T
    half, bottom, top, radius = smooth(table[:, 0], table[:, 1:], x).T

    steps = max(2, detail.steps(table[:, 4].max(), np.pi / 2))
    spokes = np.exp(0.5j * np.pi * (np.arange(4)[:, None] + np.linspace(0, 1, steps + 1)))
    radius = np.minimum(radius, np.minimum(half, (top - bottom) / 2) * 0.95)  # the flats never vanish
    y, high, low = half - radius, top - radius, bottom + radius
    centres = np.stack([y + 1j * high, -y + 1j * high, -y + 1j * low, y + 1j * low], 1)
    sections = (centres[..., None] + spokes * (radius - sink)[:, None, None]).reshape(len(x), -1)
    rings = np.stack([np.broadcast_to(x[:, None], sections.shape), sections.real, sections.imag], -1)
    grooved = [any(abs(middle - seam) < SEAM for seam in seams) for middle in (x[1:] + x[:-1]) / 2]
    return loft(rings, [BLACK if dark else finish for dark in grooved])


def smooth(knots: Array, values: Array, places: Array) -> Array:
    """A cubic through rows of values (K, N) that never overshoots them."""
    spans = np.diff(knots)[:, None]
    slopes = np.diff(values, axis=0) / spans
    before, after = slopes[:-1], slopes[1:]
    agree = before * after > 0
    tangents = np.vstack([slopes[:1], 2 * before * after * agree / np.where(agree, before + after, 1), slopes[-1:]])
    i = np.clip(np.searchsorted(knots, places) - 1, 0, len(spans) - 1)
    t = (places - knots[i])[:, None] / spans[i]
    bend = (1 - t) * (tangents[i] - slopes[i]) - t * (tangents[i + 1] - slopes[i])
    return values[i] + spans[i] * t * (slopes[i] + (1 - t) * bend)
