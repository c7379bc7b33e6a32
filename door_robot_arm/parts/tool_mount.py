"""What both tools share. A tool is drawn along Z with the door at 0, then scaled to the room that it has."""

from ..design import Dimensions
from ..kinematics.frames import X, Z
from ..kinematics.skeleton import flange_start
from ..mesh.data import BLACK, GUNMETAL, Mesh, join
from ..mesh.solids import lathe, ribs
from .layout import Plan
from .wrist import FLANGE_THICKNESS, wrist_scale

DRAWN_LENGTH = 0.475


def _length(dimensions: Dimensions) -> float:
    """From the flange's face to the door."""
    return dimensions.tool - flange_start(dimensions) - FLANGE_THICKNESS * wrist_scale(dimensions)


def tool_scale(dimensions: Dimensions) -> float:
    """A short tool shrinks as a whole. A long one grows its neck."""
    return min(1.0, _length(dimensions) / DRAWN_LENGTH)


def on_flange(plan: Plan, tool: Mesh) -> Mesh:
    """The tool, which begins 0.42 from the door, behind a knurled lock ring and in the flange's frame."""
    d, size, scale = plan.detail, plan.dimensions, tool_scale(plan.dimensions)
    start = -_length(size) / scale
    ring = ((0.084, start - 0.002), (0.084, start + 0.046))
    neck = lathe(d, BLACK, *ring, GUNMETAL, (0.078, start + 0.048), (0.078, -0.41))
    knurl = ribs(d, BLACK, 28, 0.084, 0.09, start + 0.012, start + 0.044)
    return join(neck, knurl, tool).scaled(scale).at((size.tool - flange_start(size), 0, 0), X, Z)


def on_door(plan: Plan, fixture: Mesh) -> Mesh:
    """A fixture drawn from the door up, in the grip frame."""
    return fixture.scaled(tool_scale(plan.dimensions)).at((0, 0, 0), (-1, 0, 0), Z)
