"""The lower arm's plates in the side view, from the shoulder's axis: waisted between two round ends."""

from cmath import rect
from math import radians

import numpy as np

from ..design import Dimensions
from ..kinematics.frames import Array
from ..mesh.detail import FINEST, Detail
from ..mesh.outlines import Corner, arc, corners_of, curve, rounded
from .layout import CHEEK_SHARE

FRONT, REAR = 1, -1
REVEAL = 0.014  # of the dark liner, round the white plate


def plate_outline(detail: Detail, size: Dimensions, inset: float, waist_inset: float) -> Array:
    return rounded(detail, *corners_of(np.concatenate(_lines(detail, size, inset, waist_inset))))


def _lines(detail: Detail, size: Dimensions, inset: float, waist_inset: float) -> tuple[Array, Array, Array, Array]:
    """Round the shoulder, up the front, round the elbow, down the rear."""
    low = arc(detail, size.shoulder_drum / 2 - inset, radians(162), radians(386))
    high = 1j * size.lower_arm + arc(detail, size.elbow_drum / 2 - inset, radians(-20), radians(190))
    girth, steps = (size.shoulder_drum + size.elbow_drum) / 1.35, detail.count(9, 2)
    front = complex(0.175 * min(girth, 1) - waist_inset, 0.58 * size.lower_arm)
    rear = complex(waist_inset - 0.232 * girth, 0.66 * size.lower_arm)

    def waisted(start: complex, leaving: float, waist: complex, end: complex, arriving: float) -> Array:
        way = 1j * np.sign((end - start).imag)
        before = curve(start, rect(1, radians(leaving + 90)), waist, way, steps)
        return np.concatenate([before, [waist], curve(waist, way, end, rect(1, radians(arriving + 90)), steps)])

    return low, waisted(low[-1], 26, front, high[0], -20), high, waisted(high[-1], 190, rear, low[0], 162)


class Field:
    """The flat of a white plate between the cheek and the elbow's cap. A share runs up it from 0 to 1."""

    def __init__(self, size: Dimensions) -> None:
        _, front, _, rear = _lines(FINEST, size, REVEAL, REVEAL)
        self._edges = {FRONT: front, REAR: rear[::-1]}
        self.low = size.shoulder_drum * CHEEK_SHARE + 0.075
        self.length = size.lower_arm - size.elbow_drum / 2 - 0.02 - self.low

    def edge(self, side: int, share: Array | float, inset: float) -> Array:
        line, heights = self._edges[side], self.low + self.length * share
        return np.interp(heights, line.imag, line.real) - side * inset + 1j * heights

    def middle(self, share: Array | float) -> Array:
        return (self.edge(FRONT, share, 0) + self.edge(REAR, share, 0)) / 2

    def panel(self, detail: Detail, front: tuple[float, float], rear: tuple[float, float], inset: float) -> Array:
        """An outline that follows both edges, each between its own two shares."""
        corners: list[Corner] = []
        for side, shares in ((FRONT, front), (REAR, rear[::-1])):
            line = self.edge(side, np.linspace(*shares, detail.count(5, 3) + 1), inset)
            corners += [*corners_of(line[:1], 0.03), *corners_of(line[1:-1]), *corners_of(line[-1:], 0.03)]
        return rounded(detail, *corners)
