"""Where the assemblies meet, at size 1. Planes across the arm are distances from its middle plane."""

from dataclasses import dataclass

from ..design import Dimensions
from ..mesh.detail import Detail

DECK = 0.235  # the carriage's top
BELLY = 0.075  # the carriage's underside

LINER = 0.19  # the inner face of the lower arm's dark plates
PLATE_INNER = 0.21
PLATE_OUTER = 0.28
CHEEK_INNER = 0.294
CHEEK_OUTER = 0.43
CHEEK_SHARE = 0.43  # a cheek's radius, as a share of the shoulder drum's diameter
LINK_PLANE = 0.515  # the middle of crank, truss and elbow lever on the right, and of the belt on the left
LINK_HALF = 0.024  # half the thickness of crank and lever
ELBOW_HUB = 0.21  # the radius of what joins the elbow to its lever

RUNNING_GAP = 0.004
WIDEST_GAP = 0.012  # the planes above leave room for this much
LEAST_GAP = 0.0006  # in metres at any size: nearer surfaces may count as crossing
RESTING_GAP = 0.001  # in metres at any size: between parts that are meant to touch


@dataclass(frozen=True)
class Plan:
    """All that shapes a link at size 1."""

    dimensions: Dimensions
    detail: Detail
    gap: float = RUNNING_GAP


def running_gap(size: float) -> float:
    """At size 1, for an arm that will be scaled to `size`. It grows in steps, so that near sizes share meshes."""
    gaps = (RUNNING_GAP, 2 * RUNNING_GAP, WIDEST_GAP)
    return next((gap for gap in gaps if gap * size >= LEAST_GAP - 1e-12), WIDEST_GAP)


def resting_gap(size: float) -> float:
    """At size 1. A very large arm needs more, or single precision would close it; the parts leave room for the cap."""
    return min(max(RESTING_GAP / size, 1.5e-4), 0.013)
