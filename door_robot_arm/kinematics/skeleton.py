"""The arm's pivots and joint limits, at size 1.

The root lies on the rail's free face, with X along the rail and Z away from it. At rest the lower arm points
along Z and the forearm along X. The arm's right side is -Y.
"""

from dataclasses import dataclass
from math import radians
from operator import itemgetter

from ..design import Dimensions
from .frames import Frame, X, Y, Z

CARRIAGE_SIDE = 1.0
CARRIAGE_REACH = 0.54  # along the rail from the yaw axis, wipers included
STOP_ROOM = 0.14  # at each end of the track: an end stop and the gap before it
TURNTABLE_HEIGHT = 0.36
SHOULDER_HEIGHT = 1.0
SHOULDER_AHEAD = 0.25
CRANK = 0.65
FIXTURE_RIMS = (0.21, 0.29)  # the radii on which A's and B's fixture rest
FIXTURE_RADIUS = 0.3  # both lie within it

CHAIN = ("carriage", "turret", "lower_arm", "elbow", "forearm", "wrist", "flange")  # the link that each joint moves
HINGES = ("yaw", "shoulder", "elbow", "roll", "pitch", "spin")
JOINTS = ("travel", *HINGES)
REST = dict.fromkeys((*JOINTS, "open"), 0.0)  # open: the fingers, from 0 (closed) to 1
SHOW_POSE = REST | {"shoulder": radians(-10), "elbow": radians(16), "pitch": radians(38)}  # for pictures

# "crank" limits shoulder + elbow, which is the crank's angle against the turret.
_LIMITS_IN_DEGREES = {
    "yaw": (-150, 150),
    "shoulder": (-55, 80),
    "elbow": (-62, 50),
    "crank": (-58, 130),
    "roll": (-130, 130),
    "pitch": (-118, 118),
    "spin": (-178, 178),
}
LIMITS = {joint: (radians(low), radians(high)) for joint, (low, high) in _LIMITS_IN_DEGREES.items()}


@dataclass(frozen=True)
class Track:
    """The stretch of rail that the arm may use, centred on the root."""

    length: float = 4.0
    width: float = 0.45
    shows: float = 0.45  # how far the flanks are free, back from the face; 0 for a flush rail
    posts: float | None = None  # for a rail that we build: the height of its posts, under a tube `shows` deep

    def scaled(self, factor: float) -> "Track":
        posts = None if self.posts is None else self.posts * factor
        return Track(self.length * factor, self.width * factor, self.shows * factor, posts)

    def travel(self, size: float = 1.0) -> float:
        """How far the carriage may go to each side of the root."""
        return self.length / 2 - (CARRIAGE_REACH + STOP_ROOM) * size


def roll_start(dimensions: Dimensions) -> float:
    """From the elbow's axis to the forearm's bearing."""
    return 0.47 + dimensions.elbow_drum * 0.3


def flange_start(dimensions: Dimensions) -> float:
    """From the wrist centre to the flange's bearing."""
    return dimensions.wrist_drum * 0.91


OWN_RAIL = Track(length=4.0, width=0.36, shows=0.36, posts=0.3)  # the rail that we build
OWN_RAIL_HEIGHT = OWN_RAIL.shows + (OWN_RAIL.posts or 0)


def link_frames(dimensions: Dimensions, track: Track) -> tuple[Frame, ...]:
    """The chain and the parallel link. `grip` is where the tool meets the door, with X into the door."""
    top = SHOULDER_HEIGHT + dimensions.lower_arm
    shoulder = (SHOULDER_AHEAD, 0.0, SHOULDER_HEIGHT)
    wrist = SHOULDER_AHEAD + dimensions.forearm
    travel = track.travel()

    def hinge(key: str, parent: str, origin: tuple[float, float, float], joint: str) -> Frame:
        axis = Z if joint == "yaw" else X if joint in ("roll", "spin") else Y
        return Frame(key, parent, origin, axis, turn=itemgetter(joint), limits=LIMITS[joint])

    crank_pin = (SHOULDER_AHEAD - CRANK, 0.0, SHOULDER_HEIGHT)
    fold, unfold = LIMITS["elbow"][1], LIMITS["elbow"][0]
    return (
        Frame("carriage", axis=X, slide=lambda pose: (pose["travel"], 0.0, 0.0), limits=(-travel, travel)),
        hinge("turret", "carriage", (0.0, 0.0, TURNTABLE_HEIGHT), "yaw"),
        hinge("lower_arm", "turret", shoulder, "shoulder"),
        hinge("elbow", "lower_arm", (SHOULDER_AHEAD, 0.0, top), "elbow"),
        hinge("forearm", "elbow", (SHOULDER_AHEAD + roll_start(dimensions), 0.0, top), "roll"),
        hinge("wrist", "forearm", (wrist, 0.0, top), "pitch"),
        hinge("flange", "wrist", (wrist + flange_start(dimensions), 0.0, top), "spin"),
        Frame("grip", "flange", (wrist + dimensions.tool, 0.0, top)),
        Frame("crank", "turret", shoulder, Y, lambda pose: pose["shoulder"] + pose["elbow"], limits=LIMITS["crank"]),
        Frame("rod", "crank", crank_pin, Y, lambda pose: -pose["elbow"], limits=(-fold, -unfold)),
    )
