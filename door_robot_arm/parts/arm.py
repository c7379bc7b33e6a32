"""The whole door arm: which parts it has, what moves each, and which run close together."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from ..design import Design, Dimensions
from ..kinematics.frames import Frame
from ..kinematics.skeleton import Track, link_frames
from ..mesh.data import Mesh, join
from ..mesh.detail import LEVELS
from . import blockout as b
from .cables.harness import harness
from .cables.holders import holders
from .finishing import finish
from .layout import Plan, resting_gap, running_gap
from .model import Model, Part, Seat

FINGERS = [f"finger_{number}{piece}" for number in (1, 2, 3) for piece in ("", "_tip", "_link")]
ROLLERS = [f"roller_{number}" for number in (1, 2, 3, 4)]
# Parts that run close together by design. Every two of a row are neighbours.
CLOSE = (
    ("guide", "carriage", "pinion", *ROLLERS),
    ("carriage", "turret"),
    ("turret", "lower_arm", "crank", "rod", "shoulder_pulley", "motor_pulley"),
    ("lower_arm", "elbow", "rod"),
    ("lower_arm", "elbow", "forearm"),
    ("forearm", "wrist", "flange", "tool_a", "tool_b"),
    ("flange", "tool_a", "fixture_a", *FINGERS),
    ("tool_b", "fixture_b"),
)


def build_model(design: Design, track: Track, seat: Seat | None = None) -> Model:
    """Every part at three levels of detail, with its atlas and hulls. With no `seat` the door is flat."""
    rigid, cables = _model(design, track, seat, slice(None)), harness(design)
    return finish(Model(rigid.frames + cables.frames, rigid.parts + cables.parts))


def coarse_model(design: Design, track: Track) -> Model:
    """The rigid parts with one coarse mesh each, and no atlas or hulls: quick enough for a search."""
    return _model(replace(design, detail="LOW"), track, None, slice(1))


@lru_cache(256)
def _cached(key: str, make: Callable[..., Mesh], plan: Plan, *arguments: object) -> Mesh:
    return join(make(plan, *arguments), holders(plan, key)).welded()


def _model(design: Design, track: Track, seat: Seat | None, levels: slice) -> Model:
    size = design.size
    unit_track = track.scaled(1 / size)
    plans = [Plan(design.dimensions, detail, running_gap(size)) for detail in LEVELS[design.detail][levels]]
    frames = _frames(design.dimensions, unit_track)
    frame_keys = {frame.key for frame in frames}
    rest = resting_gap(size)

    def part(
        key: str, role: str, make: Callable[..., Mesh], *arguments: object, on: str | None = None, version: str = ""
    ) -> Part:
        meshes = tuple(_cached(key, make, plan, *arguments).scaled(size) for plan in plans)
        neighbours = sorted({other for row in CLOSE if key in row for other in row} - {key})
        return Part(key, role, key if key in frame_keys else on, meshes, (), version or None, tuple(neighbours))

    def seated(fixture: Part) -> Part:
        return replace(fixture, meshes=tuple(b.seated(mesh, seat, rest * size) for mesh in fixture.meshes))

    parts = [
        part("guide", "guide", b.guide, unit_track, rest),
        part("carriage", "carriage", b.carriage, replace(unit_track, length=0)),
        part("pinion", "detail", b.pinion),
        *(part(key, "detail", b.roller) for key in ROLLERS),
        part("turret", "turret", b.turret),
        part("motor_pulley", "detail", b.pulley, 0.09),
        part("lower_arm", "lower_arm", b.lower_arm),
        part("shoulder_pulley", "detail", b.shoulder_pulley, on="lower_arm"),
        part("elbow", "elbow", b.elbow),
        part("forearm", "forearm", b.forearm),
        part("wrist", "wrist", b.wrist),
        part("flange", "flange", b.flange),
        part("crank", "crank", b.crank),
        part("rod", "rod", b.rod),
        part("tool_a", "tool", b.tool_a, on="flange", version="A"),
        *(part(key, "finger", b.finger, index // 3, index % 3, version="A") for index, key in enumerate(FINGERS)),
        part("tool_b", "tool", b.tool_b, on="flange", version="B"),
        seated(part("fixture_a", "fixture", b.fixture_a, rest, on="grip", version="A")),
        seated(part("fixture_b", "fixture", b.fixture_b, rest, on="grip", version="B")),
    ]
    return Model(tuple(frame.scaled(size) for frame in frames), tuple(parts))


def _frames(dimensions: Dimensions, track: Track) -> tuple[Frame, ...]:
    links = link_frames(dimensions, track)
    return (*links, *b.frames(dimensions, track, next(frame for frame in links if frame.key == "grip").origin))
