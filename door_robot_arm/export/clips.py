"""Cuts a motion into clips where it starts and stops."""

import numpy as np

from ..kinematics.frames import Array
from .asset import Clip

CYCLE = "Cycle"
FULL_TRAVEL = 0.7  # of the farthest reach: a stop nearer than this is a pause on the way
BACK_HOME = 0.01  # of the farthest reach


def cut(places: Array, blur: float, names: tuple[str, str] | None) -> tuple[Clip, ...]:
    """`places` (T, N, 3) follows points of what moves, and a step under `blur` is standing still.

    The cycle comes first, then the way out and the way back under these names. A motion that doesn't come back is
    given its own reverse, so that the cycle always loops.
    """

    def apart(these: Array, those: Array) -> Array:
        return np.linalg.norm(these - those, axis=-1).max(axis=-1)

    away = apart(places, places[0])
    if away.max() <= blur:
        return ()
    samples = np.arange(len(places))
    start = int(np.argmax(away > blur)) - 1
    home = away <= max(blur, BACK_HOME * away.max())
    cycle = samples if home[-1] else np.append(samples, samples[start:-1][::-1])
    if not names:
        return (Clip(CYCLE, cycle),)

    # A motion that overshoots or bounces ends where it comes to rest, and one with no rest at its first far point.
    far = away >= FULL_TRAVEL * away.max()
    left = int(far.argmax())
    if (again := far & np.logical_or.accumulate(home & (samples > left))).any():  # a loop: its first round serves
        end = left + int(away[left : again.argmax()].argmin()) + 1
        places, samples, away, home, far = places[:end], samples[:end], away[:end], home[:end], far[:end]
    still = np.append(apart(places[1:], places[:-1]) <= blur, True)  # until the next frame
    returned = next((int(each) for each in samples[left:] if away[each] <= blur and still[each]), len(places) - 1)
    trip = samples[left : returned + 1]
    stops = trip[still[trip] & far[trip]]
    ends = stops if len(stops) else trip
    farthest = ends[away[ends] >= away[ends].max() - blur]
    opened = int(farthest[0])
    out = samples[np.flatnonzero(away[:left] <= blur)[-1] : opened + 1]
    if not home[opened:].any():
        return Clip(CYCLE, cycle), Clip(names[0], out), Clip(names[1], out[::-1])
    leaves = opened + int(np.argmax(apart(places[opened:], places[opened]) > blur)) - 1
    arrivals = samples[leaves:][home[leaves:]]
    settled = arrivals[still[arrivals]]
    closed = int((settled if len(settled) else arrivals)[0])
    return Clip(CYCLE, cycle), Clip(names[0], out), Clip(names[1], samples[leaves : closed + 1])
