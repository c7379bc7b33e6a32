"""What the carriage and the rail must agree on, and the wheels between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import pi

import numpy as np

from ..kinematics.frames import Frame, Y
from ..kinematics.skeleton import Track
from ..mesh.data import GUNMETAL, STEEL, Mesh
from ..mesh.outlines import toothed
from ..mesh.solids import lathe, slab
from .fittings import screw, vent
from .layout import Plan

WIDEST_STRADDLED = 0.64
LEAST_FLANK = 0.1  # that must show for rollers to run on it
STRIP_REACH = 0.04  # from a flank to the edge of its strip
ROLLER_X = 0.375
ROLLER_GROOVE, ROLLER_RADIUS, ROLLER_HALF = 0.046, 0.06, 0.023

BUFFER = 0.11  # from the middle plane to where the end stops meet the carriage

PINION = (0.435, 0.0, 0.13)
PINION_TEETH, PITCH_RADIUS, ADDENDUM = 14, 0.07, 0.008
PINION_HALF = 0.026
TOOTH_PITCH = 2 * pi * PITCH_RADIUS / PINION_TEETH


@dataclass(frozen=True)
class Gauge:
    """Where the guide strips' edges run: on the rail's flanks where the carriage can straddle it, else on its face."""

    edge: float  # from the middle plane
    height: float
    depth: float  # how far down the carriage's cheeks reach

    @staticmethod
    def of(track: Track) -> "Gauge":
        if track.width <= WIDEST_STRADDLED and track.shows >= LEAST_FLANK:
            depth = min(track.shows - 0.02, 0.2)
            return Gauge(round(track.width / 2 + STRIP_REACH, 9), -round(min(depth / 2, 0.075), 9), -round(depth, 9))
        return Gauge(round(min(max(track.width / 2, 0.13), 0.3), 9), 0.04, 0.016)

    @property
    def straddles(self) -> bool:
        return self.height < 0

    @property
    def roller(self) -> float:
        """From the middle plane to the rollers' axes."""
        return self.edge + ROLLER_GROOVE


def wheel_frames(gauge: Gauge) -> Iterator[Frame]:
    yield Frame("pinion", "carriage", PINION, Y, lambda pose: pose["travel"] / PITCH_RADIUS)
    for number, (end, side) in enumerate(((1, 1), (-1, 1), (1, -1), (-1, -1)), 1):
        origin, axis = (end * ROLLER_X, side * gauge.roller, gauge.height), (0.0, 0.0, -float(side))
        yield Frame(f"roller_{number}", "carriage", origin, axis, lambda pose: pose["travel"] / ROLLER_GROOVE)


def roller(plan: Plan) -> Mesh:
    """A V-wheel, which holds its strip against loads from either side."""
    d, r, h = plan.detail, ROLLER_RADIUS, ROLLER_HALF
    flare = r - ROLLER_GROOVE
    holes = vent(d, 0.018, 0.012, 0.006).at(0.034 * 1j ** np.arange(4), np.pi / 2 * np.arange(1, 5))
    wheel = lathe(
        d,
        *(STEEL, (0, -h), (r, -h), (r, -flare), (ROLLER_GROOVE, 0), (r, flare), (r, h, 0.003), (0.048, h)),
        *(GUNMETAL, (0.046, h - 0.005), holes, screw(d, 0.014), (0, h - 0.005)),
    )
    return wheel.mirrored(2).named("roller")


def pinion(plan: Plan) -> Mesh:
    """With a tooth pointing at the rack."""
    d, r = plan.detail, PITCH_RADIUS
    flank = ((r - ADDENDUM - 0.003, 0.29), (r, 0.21), (r + ADDENDUM, 0.07))
    outline = toothed(PINION_TEETH, *(flank if d.shows(0.01) else flank[::2])) * -1j
    gear = slab(d, outline, STEEL, (0, -PINION_HALF), (0, PINION_HALF, 0.002))
    return gear.on_right(0).named("pinion")
