"""Where the arm's three groups of cables run, at size 1. Each route begins and ends inside its glands."""

from functools import lru_cache
from math import radians
from typing import NamedTuple

import numpy as np

from ...design import Dimensions
from ...kinematics.cable_spans import End, RollingLoop, Span, bend, held, wrap
from ...kinematics.frames import Array, X, Y, Z
from ...kinematics.skeleton import Track, link_frames
from ...mesh.vectors import unit
from .. import layout as at
from .route import Route

LAYER = -0.355  # the plane on the arm's right that is kept free for cables
LOOP_LOW = at.DECK + 0.066  # the bundle on the carriage
STRAND, BUNDLE, THICK, THIN = 0.021, 0.047, 0.027, 0.018  # radii
THICK_APART, THIN_APART = 0.076, 0.056  # between the centres of a pair
BOW_LEAN = radians(12), radians(36)  # at the elbow and at the wrist
BUNDLE_GLAND, THICK_GLAND, THIN_GLAND, CLAMP = 0.11, 0.1, 0.07, 0.045  # the lengths that each holds


class Routes(NamedTuple):
    bundle: Route  # gland, rolling loop, gland
    thick: Route  # gland, loop over the shoulder, run up the lower arm
    thin: Route  # gland, loop over the elbow, clamp, bow along the forearm, gland


@lru_cache(8)
def routes(dimensions: Dimensions) -> Routes:
    joints = {frame.key: frame for frame in link_frames(dimensions, Track())}
    shoulder, elbow = (np.add(joints[key].origin, (0, LAYER, 0)) for key in ("lower_arm", "elbow"))
    up, ahead = np.array(Z), np.array(X)

    radius = max(0.535, 0.415 + 0.15 * dimensions.shoulder_drum)  # a larger drum lowers the motor's cradle
    azimuth = radians(206)
    loop = RollingLoop(radius, LOOP_LOW, 0.53, azimuth).span("bundle", joints["turret"], 16)
    back = BUNDLE_GLAND * np.array([-np.sin(azimuth), np.cos(azimuth), 0])
    bundle = Route(
        held("carriage", np.linspace(loop.line[0] + back, loop.line[0], 3)),
        loop,
        held("turret", np.linspace(loop.line[-1], loop.line[-1] + back, 3)),
        across={0: Z},
    )

    cheek = dimensions.shoulder_drum * at.CHEEK_SHARE
    gland = End(End(shoulder, radians(147)).further(cheek + 0.07).point, radians(82))
    box = End(shoulder + up * (dimensions.lower_arm - 0.5), 0)
    clamp = End(shoulder + up * 0.69 + ahead * 0.14, radians(-86))
    run = End(clamp.point + up * 0.125 - ahead * 0.14, 0)
    swing = np.interp(dimensions.lower_arm, (1.55, 2.1), (0.3, 0.1))  # clear of the thin pair when the arm is folded
    thick = Route(
        _straight("turret", gland, THICK_GLAND),
        bend("thick", gland.further(THICK_GLAND), clamp, joints["lower_arm"], cheek + 0.11, 1.07, 8, -swing),
        _straight("lower_arm", clamp, CLAMP / 2),
        held("lower_arm", _curve(clamp.further(CLAMP / 2), run)),
        _straight("lower_arm", run, box.point[2] - run.point[2]),
        across={0: X},
    )

    gland = End(box.point + up * 0.125 - ahead * 0.075, radians(-55))
    # Clamp and gland lean into the bow, so that it is one arc.
    clamp = End(elbow + up * (at.ELBOW_HUB + 0.075) - ahead * 0.03, radians(90) - BOW_LEAN[0])
    bow, lead = clamp.further(CLAMP), 0.07 * dimensions.forearm
    side = unit((bow.point - joints["elbow"].origin) * (0, 1, 1))
    mouth = (
        joints["wrist"].origin - ahead * (0.02 + 0.22 * dimensions.forearm) + side * (dimensions.wrist_drum / 2 + 0.056)
    )
    inward = ahead * np.cos(BOW_LEAN[1]) - side * np.sin(BOW_LEAN[1])
    snug = 0.75 * dimensions.forearm_root - 0.025, dimensions.wrist_drum / 2 + 0.075
    leads = np.array([bow.point, bow.further(lead).point]), np.array([mouth - lead * inward, mouth])
    thin = Route(
        _straight("lower_arm", gland, THIN_GLAND),
        bend("thin", gland.further(THIN_GLAND), clamp, joints["elbow"], at.ELBOW_HUB + 0.075, 1.02, 6),
        _straight("elbow", clamp, CLAMP),
        wrap("bow", *leads, joints["forearm"], snug, 5),
        held("forearm", np.linspace(mouth, mouth + THIN_GLAND * inward, 3)),
        across={0: X, 2: Y, 3: Y, 4: np.cross(side, X)},
    )
    return Routes(bundle, thick, thin)


def _straight(link: str, start: End, length: float) -> Span:
    return held(link, np.linspace(start.point, start.further(length).point, 3))


def _curve(start: End, end: End) -> Array:
    """A cubic that leaves one end and meets the other."""
    reach = float(np.linalg.norm(end.point - start.point)) * 0.38
    share = np.linspace(0, 1, 13)[:, None]
    controls = [start.point, start.further(reach).point, end.further(-reach).point, end.point]
    return ((1, 3, 3, 1) * share ** np.arange(4) * (1 - share) ** np.arange(3, -1, -1)) @ controls
