"""The arm's joints from where its tool must be, in closed form."""

from collections.abc import Callable
from typing import NamedTuple

from ..design import Dimensions
from .expression import Value, asin, atan2, clamp, cos, maximum, minimum, sin
from .frames import Pose
from .skeleton import LIMITS, SHOULDER_AHEAD, SHOULDER_HEIGHT

type Triple = tuple[Value, Value, Value]


class Target(NamedTuple):
    """In the root's space: the wrist centre, and the grip frame's X and Z axes."""

    wrist: Triple
    approach: Triple
    up: Triple


class Gearing(NamedTuple):
    """The carriage stands at `offset + gain . wrist`, at most `limit` from the root."""

    offset: Value
    gain: Triple
    limit: Value


def _turned(a: Value, b: Value, angle: Value) -> tuple[Value, Value]:
    """Coordinates in axes that have turned from a toward b."""
    cosine, sine = cos(angle), sin(angle)
    return a * cosine + b * sine, b * cosine - a * sine


def solve(
    target: Target,
    gearing: Gearing,
    dimensions: Dimensions,
    size: Value,
    wrist_branch: Value,
    choose: Callable[[str, Value], Value] = lambda _joint, solved: solved,
    hold: Callable[[str, Value, Value, Value], Value] = lambda _joint, value, low, high: clamp(value, low, high),
) -> Pose:
    """`wrist_branch` is the sign of the pitch. `choose` may replace a joint's value, and `hold` applies its limits.

    Each joint is solved from the ones before it as they really stand, so a stopped arm still aims its tool.
    """

    def settle(joint: str, solved: Value) -> Value:
        return hold(joint, choose(joint, solved), *LIMITS[joint])

    x, y, z = target.wrist
    geared = gearing.offset + x * gearing.gain[0] + y * gearing.gain[1] + z * gearing.gain[2]
    travel = hold("travel", choose("travel", geared), -gearing.limit, gearing.limit)
    yaw = settle("yaw", atan2(y, x - travel))

    lower, upper = dimensions.lower_arm * size, dimensions.forearm * size
    out = _turned(x - travel, y, yaw)[0] - SHOULDER_AHEAD * size
    rise = z - SHOULDER_HEIGHT * size
    elbow = settle("elbow", asin((lower * lower + upper * upper - out * out - rise * rise) / (2 * lower * upper)))
    shoulder = hold(
        "shoulder",
        choose("shoulder", atan2(out, rise) - atan2(upper * cos(elbow), lower - upper * sin(elbow))),
        maximum(LIMITS["shoulder"][0], LIMITS["crank"][0] - elbow),
        minimum(LIMITS["shoulder"][1], LIMITS["crank"][1] - elbow),
    )

    def seen_from_elbow(vector: Triple) -> Triple:
        ahead, left = _turned(vector[0], vector[1], yaw)
        above, ahead = _turned(vector[2], ahead, shoulder + elbow)
        return ahead, left, above

    ahead, left, above = seen_from_elbow(target.approach)
    roll = settle("roll", atan2(left * wrist_branch, -above * wrist_branch))
    pitch = settle("pitch", atan2(-_turned(left, above, roll)[1], ahead))
    ahead, left, above = seen_from_elbow(target.up)
    left, above = _turned(left, above, roll)
    spin = settle("spin", atan2(-left, _turned(above, ahead, pitch)[0]))
    return {
        "travel": travel,
        "yaw": yaw,
        "shoulder": shoulder,
        "elbow": elbow,
        "roll": roll,
        "pitch": pitch,
        "spin": spin,
    }
