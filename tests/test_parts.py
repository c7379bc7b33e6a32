"""The arm's rigid parts: what they have, and how they fit rail, door and each other."""

import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from door_robot_arm.design import DETAILS, MARGIN_PER_SIZE, PROPORTION_RANGE, Design
from door_robot_arm.kinematics.frames import matrices, transform
from door_robot_arm.kinematics.skeleton import CARRIAGE_REACH, CRANK, FIXTURE_RADIUS, LIMITS, REST, Track
from door_robot_arm.mesh.data import Finish
from door_robot_arm.mesh.detail import LEVELS
from door_robot_arm.parts.arm import ROLLERS, coarse_model, rigid_model
from door_robot_arm.parts.running_gear import PITCH_RADIUS, ROLLER_GROOVE
from tests.arm_parts import OWN, by_key, gaps, model_of, neighbouring, proportions

MANUAL = (Path(__file__).parents[1] / "docs" / "parts.md").read_text(encoding="utf-8")
RAILS = {
    "ship": Track(2.4, 0.458, 0.255),
    "narrow": Track(2.4, 0.2, 0.15),
    "shallow": Track(2.4, 0.64, 0.1),
    "wide": Track(2.4, 1.4, 0.3),
    "flush": Track(2.4, 0.45, 0),
    "thin": Track(2.4, 0.08, 0.05),
}


def section(title):
    """The rows of a section's table that start with a name in backticks, as lists of cells."""
    text = MANUAL.split(f"## {title}\n")[1].split("\n## ")[0]
    return [[cell.strip(" `") for cell in row.split("|")] for row in re.findall(r"^\| (`.*) \|$", text, re.M)]


def test_every_listed_piece_has_geometry():
    parts, rows = by_key(model_of()), section("What each link has")
    listed = {(key, piece) for key, _, pieces in rows for piece in pieces.split("`, `")}
    assert len(listed) > 80
    assert {(key, piece) for key, piece in listed if piece not in parts[key].meshes[0].piece} == set()


def test_the_manual_gives_the_real_limits():
    given = {joint: np.radians([int(low), int(high)]).tolist() for joint, low, high in section("Joint limits")}
    assert given == {joint: pytest.approx(limits) for joint, limits in LIMITS.items()}


def test_white_leads_and_orange_is_rare():
    meshes = [part.meshes[0] for part in model_of().parts if part.role != "guide" and part.version != "B"]
    corners = np.concatenate([mesh.points[mesh.quads] for mesh in meshes])
    areas = np.linalg.norm(np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]), axis=1)
    shares = np.bincount(np.concatenate([mesh.finish for mesh in meshes]), areas) / areas.sum()
    assert shares.argmax() == Finish.PAINT
    assert 0.002 < shares[Finish.ACCENT] < 0.03
    assert 0 < shares[Finish.GLOW] < 0.0005


@pytest.mark.parametrize("seed", range(18))
def test_any_proportions_give_sound_faces(seed):
    random = np.random.default_rng(seed)
    shares = random.choice(PROPORTION_RANGE, 7) if seed < 6 else random.uniform(*PROPORTION_RANGE, 7)
    design = Design(1, proportions(*shares))
    for part in rigid_model(design, OWN, None, LEVELS[DETAILS[seed % 3]]).parts:
        for mesh in part.meshes:
            a, b, c, d = mesh.points[mesh.quads].swapaxes(0, 1)
            for facing in (np.cross(b - a, c - a), np.cross(c - a, d - a)):
                assert np.einsum("fi,fi->f", facing, mesh.normals.mean(1)).min() > 1e-10, part.key


def test_parts_that_are_not_neighbours_keep_the_margin_at_work():
    model, random = model_of(), np.random.default_rng(1)
    close = set(neighbouring(model))
    pairs = [
        (a.key, b.key)
        for a, b in combinations(model.parts, 2)
        if (a.key, b.key) not in close and len({a.version, b.version} - {None}) < 2
    ]
    pose = {joint: random.uniform(*LIMITS[joint], 30) for joint in ("yaw", "roll", "pitch", "spin")}
    pose |= {"shoulder": np.radians(random.uniform(-10, 20, 30)), "elbow": np.radians(random.uniform(-48, 20, 30))}
    assert gaps(model, pairs, pose, MARGIN_PER_SIZE) == {}


@pytest.mark.parametrize("rail", RAILS)
def test_the_carriage_follows_its_rail(rail):
    track = RAILS[rail]
    model = model_of(Design(detail="LOW"), track)
    places, parts = matrices(model.frames, REST), by_key(model)
    riders = ("carriage", "pinion", *ROLLERS)
    points = np.vstack([transform(places[key], parts[key].meshes[0].points) for key in riders])
    assert np.abs(points[:, 0]).max() <= CARRIAGE_REACH
    assert min(points[:, 2].min(), parts["guide"].meshes[0].points[:, 2].min()) >= -track.shows
    below = points[points[:, 2] < 0.002]
    assert bool(len(below)) == (rail in ("ship", "narrow", "shallow"))
    assert (np.abs(below[:, 1]) > track.width / 2 + 0.002).all()

    found = gaps(model, [("guide", key) for key in riders], {"travel": np.linspace(-1, 1, 9) * track.travel()}, 0.01)
    assert {key for _, key in found} >= {"pinion", *ROLLERS}
    assert min(found.values()) > 0.0005


@pytest.mark.parametrize("size", [0.05, 1, 10])
def test_hairline_gaps_are_absolute(size):
    model = model_of(Design(size, detail="LOW"))
    resting = [("tool_b", "fixture_b"), *((f"finger_{number}_tip", "fixture_a") for number in (1, 2, 3))]
    found = gaps(model, resting, {}, 0.002)
    assert set(found) == set(resting)
    assert min(found.values()) > 0.0005
    assert gaps(model, [("guide", "roller_1")], {}, 0.01)
    assert len(gaps(model, [("crank", "rod"), ("elbow", "rod")], {}, 0.01 * max(1, size))) == 2


@pytest.mark.parametrize("motion", [{"spin": 0.1}, {"travel": 0.012}, {"travel": -0.012}])
def test_the_boss_can_neither_turn_nor_slip_in_the_fingers(motion):
    model = model_of(Design(detail="LOW"))
    boss = by_key(model)["fixture_a"]
    grip = matrices(model.frames, REST)["grip"]
    left_behind = type(boss)(boss.key, boss.role, None, (boss.meshes[0].moved(*grip[:3, 3]),))
    held = type(model)(model.frames, (by_key(model)["finger_1_tip"], left_behind))
    pair = ("finger_1_tip", "fixture_a")
    assert gaps(held, [pair], {}, 0.002)[pair] > 0
    assert gaps(held, [pair], motion, 0.002)[pair] == 0


def test_open_fingers_let_the_boss_out():
    model = model_of(Design(detail="LOW"))
    parts, places = by_key(model), matrices(model.frames, REST | {"open": 1.0})
    boss = parts["fixture_a"].meshes[0]
    widest = np.hypot(*boss.points[boss.quads[boss.piece == "keyed boss"]][..., 1:].T).max()
    for key in ("finger_1_tip", "finger_2_tip", "finger_3_tip"):
        tip = transform(np.linalg.inv(places["grip"]) @ places[key], parts[key].meshes[0].points)
        assert np.hypot(*tip[:, 1:].T).min() > widest
        assert places[key][:3, :3] == pytest.approx(np.eye(3))


@pytest.mark.parametrize("size", [0.1, 1])
@pytest.mark.parametrize(
    "door",
    [
        lambda y, z: 0 * y,
        lambda y, z: 0.4 * y * y,
        lambda y, z: 0.04 - 0.4 * z * z,
        lambda y, z: 0.004 * (1 + np.sin(60 * y)),
    ],
    ids=["flat", "convex", "concave", "ribbed"],
)
def test_fixtures_follow_the_door(door, size):
    def seat(points):
        return door(*(points / size).T) * size

    flat, seated = (by_key(model_of(Design(size, detail="LOW"), seat=each)) for each in (None, seat))
    for key in ("fixture_a", "fixture_b"):
        mesh = seated[key].meshes[0]
        corners = mesh.points[mesh.quads]
        edges = np.linspace(corners, corners[:, [1, 2, 3, 0]], 12).reshape(-1, 3)
        assert 0.0005 < (seat(edges[:, 1:]) - edges[:, 0]).min() < 0.002
        assert np.hypot(*mesh.points[:, 1:].T).max() <= FIXTURE_RADIUS * size
        assert np.array_equal(mesh.uv, flat[key].meshes[0].uv)


def test_wheels_roll_and_the_link_is_a_parallelogram():
    model = coarse_model(Design(2), OWN.scaled(2))
    step = 1e-6
    start, moved = (matrices(model.frames, REST | {"travel": travel}) for travel in (0, step))
    contacts = {"pinion": (0, 0, -PITCH_RADIUS), "roller_1": (0, -ROLLER_GROOVE, 0), "roller_4": (0, ROLLER_GROOVE, 0)}
    for key, contact in contacts.items():
        point = 2 * np.array([contact])
        assert np.abs(transform(moved[key], point) - transform(start[key], point)).max() < step / 1000

    places = matrices(model.frames, REST | {"shoulder": 0.3, "elbow": -0.7})
    upper_pin = transform(places["rod"], np.array([[0, 0, 2 * Design().dimensions.lower_arm]]))
    assert upper_pin == pytest.approx(transform(places["elbow"], np.array([[-2 * CRANK, 0, 0]])))
    assert np.arctan2(places["motor_pulley"][0, 2], places["motor_pulley"][0, 0]) == pytest.approx(0.9)
