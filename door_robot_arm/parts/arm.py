"""The whole door arm: which parts it has, what moves each, and which run close together."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import tau

from ..design import Design, Dimensions
from ..kinematics.frames import Frame, X
from ..kinematics.skeleton import Track, link_frames
from ..mesh.data import Mesh, join
from ..mesh.detail import COARSE, LEVELS, Detail
from . import carriage, gripper, shoulder_drive
from .bogies import bogies
from .bolted_tool import door_pad, neck_and_plate
from .cables.harness import harness
from .cables.holders import holders
from .elbow import elbow
from .finishing import finish
from .forearm import forearm
from .guides import guides
from .layout import Plan, resting_gap, running_gap
from .lower_arm import lower_arm
from .model import Model, Part, Seat
from .parallel_link import crank, rod
from .running_gear import Gauge, pinion, roller, wheel_frames
from .seating import seated
from .turret import turret
from .wrist import flange, wrist

FINGERS = [f"finger_{number}{piece}" for number in (1, 2, 3) for piece in ("", "_tip", "_link")]
ROLLERS = [f"roller_{number}" for number in (1, 2, 3, 4)]
# Parts that run close together by design. Every two of a row are neighbours.
CLOSE = (
    ("guide", "carriage", "pinion", *ROLLERS),
    ("carriage", "turret", "crank", "rod"),
    ("turret", "lower_arm", "crank", "rod", "shoulder_pulley", "motor_pulley"),
    ("lower_arm", "elbow", "rod"),
    ("lower_arm", "elbow", "forearm"),
    ("forearm", "wrist", "flange", "tool_a", "tool_b"),
    ("flange", "tool_a", "fixture_a", *FINGERS),
    ("tool_b", "fixture_b"),
)


def build_model(design: Design, track: Track, seat: Seat | None = None) -> Model:
    """Every part at three levels of detail, with its atlas and hulls. With no `seat` the door is flat."""
    rigid, cables = rigid_model(design, track, seat, LEVELS[design.detail]), harness(design)
    return finish(Model(rigid.frames + cables.frames, rigid.parts + cables.parts))


def coarse_model(design: Design, track: Track) -> Model:
    """The rigid parts with one coarse mesh each, and no atlas or hulls: quick enough for a search."""
    return rigid_model(design, track, None, (COARSE,))


@lru_cache(256)
def _cached(key: str, make: Callable[..., Mesh], plan: Plan, *arguments: object) -> Mesh:
    return join(make(plan, *arguments), holders(plan, key)).welded()


def _carriage(plan: Plan, gauge: Gauge) -> Mesh:
    return join(_cached("block", carriage.body, plan), bogies(plan, gauge))


def _turret(plan: Plan) -> Mesh:
    return join(turret(plan), shoulder_drive.motor_and_belt(plan))


def _finger(plan: Plan, make: Callable[[Plan], Mesh], number: int) -> Mesh:
    return _cached("finger", make, plan).turned(X, tau * number / gripper.FINGERS)


def rigid_model(design: Design, track: Track, seat: Seat | None, details: Sequence[Detail]) -> Model:
    """All but the cables, with a mesh for each of `details`."""
    size = design.size
    unit_track, rest = track.scaled(1 / size), resting_gap(size)
    gauge = Gauge.of(unit_track)
    plans = [Plan(design.dimensions, detail, running_gap(size)) for detail in details]
    frames = _frames(design.dimensions, unit_track)
    frame_keys = {frame.key for frame in frames}

    def part(
        key: str, role: str, make: Callable[..., Mesh], *arguments: object, on: str | None = None, version: str = ""
    ) -> Part:
        meshes = tuple(_cached(key, make, plan, *arguments).scaled(size) for plan in plans)
        if role == "fixture":
            meshes = tuple(seated(mesh, seat, rest * size) for mesh in meshes)
        neighbours = sorted({other for row in CLOSE if key in row for other in row} - {key})
        return Part(key, role, key if key in frame_keys else on, meshes, (), version or None, tuple(neighbours))

    pieces = (gripper.finger, gripper.finger_tip, gripper.finger_link)
    parts = [
        part("guide", "guide", guides, unit_track, rest),
        part("carriage", "carriage", _carriage, gauge),
        part("pinion", "detail", pinion),
        *(part(key, "detail", roller) for key in ROLLERS),
        part("turret", "turret", _turret),
        part("motor_pulley", "detail", shoulder_drive.motor_pulley),
        part("lower_arm", "lower_arm", lower_arm),
        part("shoulder_pulley", "detail", shoulder_drive.shoulder_pulley, on="lower_arm"),
        part("elbow", "elbow", elbow),
        part("forearm", "forearm", forearm),
        part("wrist", "wrist", wrist),
        part("flange", "flange", flange),
        part("crank", "crank", crank),
        part("rod", "rod", rod),
        part("tool_a", "tool", gripper.hub, on="flange", version="A"),
        *(part(key, "finger", _finger, pieces[i % 3], i // 3, version="A") for i, key in enumerate(FINGERS)),
        part("tool_b", "tool", neck_and_plate, on="flange", version="B"),
        part("fixture_a", "fixture", gripper.keyed_boss, rest, on="grip", version="A"),
        part("fixture_b", "fixture", door_pad, rest, on="grip", version="B"),
    ]
    return Model(tuple(frame.scaled(size) for frame in frames), tuple(parts))


def _frames(dimensions: Dimensions, track: Track) -> tuple[Frame, ...]:
    links = link_frames(dimensions, track)
    grip = next(frame.origin for frame in links if frame.key == "grip")
    return (
        *links,
        *wheel_frames(Gauge.of(track)),
        shoulder_drive.motor_pulley_frame(dimensions),
        *gripper.finger_frames(dimensions, grip),
    )
