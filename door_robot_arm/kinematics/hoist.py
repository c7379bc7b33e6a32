"""The docking hoist's dimensions and motion.

In a boom's plane X runs outward from the hub's axis and Z up. Angles are positive when lowering, and all 0 when stowed.
"""

from math import radians
from typing import NamedTuple

from ..hoist_design import HoistDimensions
from .expression import Value, acos, asin, atan2, cos, divide, hypot, if_less, maximum, minimum, sin

LIMITS = {"boom": radians(75), "shoulder": radians(172), "elbow": radians(170), "wrist": radians(105)}
STRETCH = 0.99  # the longest span, as a share of both links
SLACK = 0.05  # metres by which boom and span together outreach the wrist, so that they never lock straight
HANG = 0.44  # from the wrist down to the top of the load
SUBMERGED = 1.3  # at POOL, from the deck down to the top of the load


class Angles(NamedTuple):
    boom: Value
    shoulder: Value
    elbow: Value
    wrist: Value


def moved_inward(size: HoistDimensions, lowered: Value, reach: Value) -> Value:
    share = minimum(divide(lowered, size.board), 1.0)
    return reach * share * share


def solve(size: HoistDimensions, lowered: Value, reach: Value) -> Angles:
    """The joint angles for a handle position and a reach. Each dimension may be an array too."""
    out, up = size.shoulder_out - size.pivot_out, size.shoulder_up - size.pivot_up
    length = hypot(out, up)
    longest = 2 * STRETCH * size.link
    inward = moved_inward(size, lowered, reach)

    ahead, below = out - inward, lowered - up  # the wrist, seen from the boom's pivot
    distance = hypot(ahead, below)
    kept = hypot(inward, minimum(lowered, size.board))
    span = if_less(size.board, lowered, minimum(maximum(kept, distance - length + SLACK), longest), kept)
    spread = acos(divide(length * length + distance * distance - span * span, 2 * length * distance))
    boom = if_less(size.board, lowered, atan2(below, ahead) - spread + atan2(up, out), 0.0)

    # Measured from the shoulder's rest point, so that a stowed wrist is exactly on it, even in single precision.
    sine, versine = sin(boom), 1 - cos(boom)
    lean = atan2(inward + up * sine - out * versine, lowered - out * sine - up * versine)
    half_knee = asin(divide(span, 2 * size.link))
    return Angles(boom, half_knee - lean + boom, 2 * half_knee, half_knee + lean)
