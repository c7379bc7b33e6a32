"""The whole hoist: which parts it has, what moves each, and which run close together."""

from cmath import phase
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from math import pi
from operator import itemgetter
from typing import NamedTuple

from ...hoist_design import HoistDesign
from ...kinematics.expression import Value, atan2, cos, sin
from ...kinematics.frames import Frame, Pose, Vector, Y
from ...kinematics.hoist import LIMITS
from ...mesh.data import Mesh
from ..finishing import finish
from ..model import Model, Part
from . import boom, head, hub, links, props
from .layout import ANCHOR, HORN, LEVELS, SIZE, Plan

BACKWARD: Vector = (0.0, -1.0, 0.0)
JAWS = ("jaw_outer", "jaw_inner")
# Parts that run close together by design. Every two of a row are neighbours, and a slash marks the hub's parts.
CLOSE = (
    ("/hub", "/mount", "ram"),
    ("/hub", "boom", "ram", "ram_rod"),
    ("boom", "upper", "lower", "head", "tender"),
    ("head", *JAWS, "saddle", "tender"),
)


class Models(NamedTuple):
    """They share one atlas. Every boom is the same model, but only the first has the tender."""

    whole: Model
    hub: Model
    boom: Model
    first_boom: Model


@lru_cache(4)
def build_models(design: HoistDesign, longest_reach: float) -> Models:
    plans = [Plan(design.dimensions, detail) for detail in LEVELS[design.detail]]

    def part(key: str, role: str, frame: str | None, make: Callable[..., Mesh], *arguments: object) -> Part:
        meshes = tuple(make(plan, *arguments).welded().scaled(SIZE) for plan in plans)
        close = {other for row in CLOSE if key in row for other in row} - {key}
        if key == "boom":
            close |= {f"/boom{number + 1}_boom" for number in range(design.booms)}
        return Part(key, role, frame, meshes, neighbours=("mount",) if key == "hub" else tuple(sorted(close)))

    central = [part("mount", "guide", None, hub.mount), part("hub", "hoist_hub", "hub", hub.hub, design.booms)]
    radial = [
        part("boom", "hoist_boom", "boom", boom.boom),
        part("ram", "detail", "ram", boom.ram),
        part("ram_rod", "detail", "ram_rod", boom.ram_rod),
        part("upper", "hoist_upper", "upper", links.upper),
        part("lower", "hoist_lower", "lower", links.lower),
        part("head", "hoist_head", "head", head.head),
        *(part(key, "detail", key, head.jaw, side) for key, side in zip(JAWS, (1, -1), strict=True)),
        part("saddle", "detail", "head", head.saddle),
    ]
    if design.props:
        central.append(part("well", "guide", None, props.well))
        radial.append(part("tender", "detail", "head", props.tender, design.dimensions.shoulder_out - longest_reach))
    slew = (Frame("hub", turn=itemgetter("slew"), limits=(-pi, pi)),)
    frames = tuple(frame.scaled(SIZE) for frame in _frames(plans[0]))
    whole = finish(Model(slew + frames, (*central, *radial)))
    first_boom = Model(frames, whole.parts[len(central) :])
    others = replace(first_boom, parts=tuple(each for each in first_boom.parts if each.key != "tender"))
    return Models(whole, Model(slew, whole.parts[: len(central)]), others, first_boom)


def _frames(plan: Plan) -> list[Frame]:
    """One boom's, in its root's space."""

    def at(point: complex) -> Vector:
        return point.real, 0.0, point.imag

    def hinge(key: str, parent: str | None, point: complex, axis: Vector, joint: str) -> Frame:
        return Frame(key, parent, at(point), axis, itemgetter(joint), limits=(0.0, LIMITS[joint]))

    def ram_turn(pose: Pose) -> Value:
        cosine, sine = cos(pose["boom"]), sin(pose["boom"])
        ahead = cosine * HORN.real + sine * HORN.imag - ANCHOR.real
        return atan2(sine * HORN.real - cosine * HORN.imag + ANCHOR.imag, ahead) + phase(HORN - ANCHOR)

    def jaw(key: str, point: complex, axis: Vector) -> Frame:
        return Frame(
            key,
            "head",
            at(plan.shoulder + point),
            axis,
            lambda pose: pose["latch"] * head.JAW_SWING,
            limits=(0.0, head.JAW_SWING),
        )

    return [
        hinge("boom", None, plan.pivot, Y, "boom"),
        Frame("ram", None, at(plan.pivot + ANCHOR), Y, ram_turn),
        Frame("ram_rod", "boom", at(plan.pivot + HORN), Y, lambda pose: ram_turn(pose) - pose["boom"]),
        hinge("upper", "boom", plan.shoulder, BACKWARD, "shoulder"),
        hinge("lower", "upper", plan.shoulder - plan.link, Y, "elbow"),
        hinge("head", "lower", plan.shoulder, BACKWARD, "wrist"),
        jaw(JAWS[0], head.JAW_PIVOT, BACKWARD),
        jaw(JAWS[1], -head.JAW_PIVOT.conjugate(), Y),
    ]
