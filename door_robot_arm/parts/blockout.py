"""Each assembly at the level of its silhouette."""

from dataclasses import replace
from math import tau

import numpy as np

from ..design import Dimensions
from ..kinematics.frames import Frame, Vector, X, Y, Z, rotation
from ..kinematics.skeleton import CRANK, Track, flange_start, roll_start
from ..mesh.data import Finish, Mesh, join
from ..mesh.outlines import belt, circle, polygon, rectangle, rounded
from ..mesh.solids import boss, lathe, slab
from . import layout as at
from .layout import Plan
from .model import Seat

W, G, B, S = Finish.PAINT, Finish.GUNMETAL, Finish.BLACK, Finish.STEEL


def _can(p: Plan, f: Finish, r: float, low: float, high: float) -> Mesh:
    return lathe(p.detail, f, (0, low), (r, low, 0.006), (r, high, 0.006), (0, high))


def _slab(p: Plan, f: Finish, outline: np.ndarray, low: float, high: float) -> Mesh:
    return slab(p.detail, outline, f, (0, low, 0.004), (0, high, 0.004))


def _box(p: Plan, f: Finish, x: float, y: float, low: float, high: float) -> Mesh:
    return _slab(p, f, rectangle(p.detail, x, y, 0.004), low, high)


def _bar(p: Plan, f: Finish, x: float, z: float, r0: float, r1: float, low: float, high: float) -> Mesh:
    return _slab(p, f, belt(p.detail, (0, 0, r0), (x, z, r1)), low, high)


def _gauge(t: Track) -> tuple[float, float]:
    if t.width <= 0.64 and t.shows >= 0.1:
        return t.width / 2 + 0.035, -min(t.shows / 2, 0.08)
    return min(t.width / 2, 0.3), 0.035


def frames(d: Dimensions, t: Track, grip: Vector) -> list[Frame]:
    y, z = _gauge(t)
    found = [
        Frame("pinion", "carriage", (0.43, 0, 0.125), Y, lambda pose: pose["travel"] / 0.08),
        Frame("motor_pulley", "turret", (-0.4, 0.5, 0.8), Y, lambda pose: pose["shoulder"] * 3),
    ]
    for n, (a, s) in enumerate(((1, 1), (-1, 1), (1, -1), (-1, -1)), 1):
        axis = (0.0, 0.0, -1.0 * s)
        found.append(
            Frame(f"roller_{n}", "carriage", (0.4 * a, s * (y + 0.055), z), axis, lambda q: q["travel"] / 0.055)
        )
    for n in range(3):
        turn = rotation(X, tau * n / 3)
        axis = tuple((turn @ (0, -1, 0)).tolist())
        key = f"finger_{n + 1}"
        for name, parent, x, r, way in (
            (key, "flange", -0.3, 0.17, 0.5),
            (key + "_tip", key, -0.18, 0.21, -0.5),
            (key + "_link", "flange", -0.33, 0.24, 0.5),
        ):
            origin = tuple((grip + turn @ (x, 0, r)).tolist())
            found.append(Frame(name, parent, origin, axis, lambda q, way=way: q["open"] * way))  # type: ignore[misc]
    return found


def guide(p: Plan, t: Track, rest: float) -> Mesh:
    y, z = _gauge(t)
    found = [
        _box(p, S, t.length, 0.035 - rest, z - 0.015, z + 0.015).moved(y=y - 0.0175 - rest / 2).paired(),
        _box(p, G, t.length, 0.07, 0, 0.03),
        _box(p, Finish.RUBBER, 0.07, 0.16, 0.031, 0.16).moved(t.length / 2 - 0.04).paired(0),
    ]
    if t.posts is not None:
        found.append(_box(p, G, t.length, t.width, -t.shows, -0.001))
        if t.posts > 0.02:
            found.append(_box(p, G, 0.3, 0.3, -t.shows - t.posts, -t.shows).moved(t.length / 2 - 0.4).paired(0))
    return join(*found)


def carriage(p: Plan, t: Track) -> Mesh:
    y, z = _gauge(t)
    low = min(max(0.02 - t.shows, -0.2), z - 0.02) if z < 0 else 0.01
    return join(
        _box(p, B, 0.83, 1.0, at.BELLY, at.DECK).moved(-0.085),
        _box(p, B, 0.6, 0.06, low, 0.1).moved(y=y + 0.055).paired(),
        _can(p, G, 0.075, 0.05, 0.48).on_left(0, 0.43, 0.125),
        _can(p, G, 0.455, at.DECK - 0.01, 0.36 - p.gap),
    )


def pinion(p: Plan) -> Mesh:
    return _can(p, S, 0.08, -0.03, 0.03).on_left(0)


def roller(p: Plan) -> Mesh:
    return _can(p, S, 0.055, -0.02, 0.02)


def pulley(p: Plan, radius: float) -> Mesh:
    return _can(p, G, radius, -0.035, 0.035).on_left(0)


def shoulder_pulley(p: Plan) -> Mesh:
    return join(pulley(p, 0.27).moved(y=0.5), _can(p, G, 0.22, 0.5, 0.64).on_left(0))


def turret(p: Plan) -> Mesh:
    r = p.dimensions.shoulder_drum * at.CHEEK_SHARE
    cheek = belt(p.detail, (0.25, 0.64, r), (-0.25, 0.1, 0.09), (0.2, 0.1, 0.09))
    return join(
        _can(p, W, at.TURRET_RADIUS, 0, 0.62 - p.dimensions.shoulder_drum / 2),
        _slab(p, W, cheek, at.CHEEK_INNER, at.CHEEK_OUTER).on_left(0).paired(),
        _can(p, G, 0.14, -0.28, 0.44).on_left(0, -0.42, 0.44),
        _box(p, W, 0.12, 0.3, 0.05, 0.35).moved(-0.36),
    )


def lower_arm(p: Plan) -> Mesh:
    d = p.dimensions
    big, small = d.shoulder_drum / 2, d.elbow_drum / 2
    waist = [(side * (0.9 + 0.19), d.lower_arm * 0.6, -0.9) for side in (1, -1)]
    outline = belt(p.detail, (0, 0, big), waist[0], (0, d.lower_arm, small), waist[1])
    return join(
        _slab(p, W, outline, at.LINER, at.PLATE_OUTER).on_left(0).paired(),
        _can(p, G, big - 0.01, -0.2, 0.2).on_left(0),
        _box(p, B, 0.22, 0.4, 0.3, d.lower_arm - 0.85),
        _can(p, G, 0.22, 0.27, 0.36).on_left(0, 0, d.lower_arm),
    )


def elbow(p: Plan) -> Mesh:
    d, half = p.dimensions, at.LINER - p.gap
    return join(
        _bar(p, W, 0.3, 0, d.elbow_drum / 2, 0.18, -half, half).on_left(0),
        _can(p, G, d.forearm_root / 2, 0.5, roll_start(d) - p.gap).at((0, 0, 0), X),
        _can(p, W, 0.17, 0.3, 0.52).at((0, 0, 0), X),
        _can(p, G, 0.15, 0.1, 0.62).at((0, 0, 0), (-1, 0, 0)),
        _can(p, G, 0.2, at.PLATE_OUTER + p.gap, 0.58).on_right(0),
        _bar(p, W, -CRANK, 0, 0.2, 0.07, -at.LINK_HALF, at.LINK_HALF).on_right(at.LINK_PLANE),
    )


def crank(p: Plan) -> Mesh:
    return join(
        _can(p, G, 0.21, at.CHEEK_OUTER + p.gap, 0.64).on_right(0),
        _bar(p, W, -CRANK, 0, 0.2, 0.07, -at.LINK_HALF, at.LINK_HALF).on_right(at.LINK_PLANE),
    )


def rod(p: Plan) -> Mesh:
    length = p.dimensions.lower_arm
    outline = belt(p.detail, (0, 0, 0.07), (0, length, 0.06), (-0.07, 0.6, 0.09))
    side = _slab(p, W, outline, at.LINK_HALF + p.gap, 0.05)
    return join(side.paired(2), _box(p, B, 0.06, length - 0.8, -0.04, 0.04).moved(y=length / 2)).on_right(at.LINK_PLANE)


def forearm(p: Plan) -> Mesh:
    d = p.dimensions
    length, r = d.forearm - roll_start(d), d.wrist_drum / 2
    shell = lathe(p.detail, W, (0, 0), (d.forearm_root / 2, 0, 0.01), (r, length - 0.32, 0.05), (0, length - 0.32))
    tine = _bar(p, W, -0.4, 0, r, 0.09, 0.085, 0.15)
    return join(
        shell.at((0, 0, 0), X),
        tine.on_left(0, length).paired(),
        _can(p, B, 0.1, 0.14, 0.19).on_left(0, length).paired(),
    )


def wrist(p: Plan) -> Mesh:
    d = p.dimensions
    return join(
        _can(p, B, d.wrist_drum / 2, p.gap - 0.085, 0.085 - p.gap).on_left(0),
        _can(p, G, 0.07, 0, flange_start(d) - p.gap).at((0, 0, 0), X),
    )


def flange(p: Plan) -> Mesh:
    return _can(p, G, 0.11, 0, 0.035).at((0, 0, 0), X)


def _reach(p: Plan) -> float:
    return p.dimensions.tool - flange_start(p.dimensions)


def tool_a(p: Plan) -> Mesh:
    return _can(p, G, 0.13, 0.035 + p.gap, _reach(p) - 0.24).at((0, 0, 0), X)


def finger(p: Plan, number: int, piece: int) -> Mesh:
    tip = rounded(p.detail, (-0.02, 0.02), (-0.02, -0.02), (0.05, -0.135), (0.12, -0.135), (0.12, -0.06), (0.04, 0.02))
    shapes = (
        _bar(p, G, 0.12, 0.04, 0.025, 0.025, 0.03, 0.05).paired(2),
        _slab(p, G, tip, -0.018, 0.018),
        _bar(p, S, 0.12, 0.04, 0.015, 0.015, 0.03, 0.05).paired(2),
    )
    return shapes[piece].on_left(0).turned(X, tau * number / 3)


def tool_b(p: Plan) -> Mesh:
    end = _reach(p) - 0.04
    return join(_can(p, G, 0.1, 0.035 + p.gap, end - 0.02), _box(p, G, 0.38, 0.38, end - 0.03, end)).at((0, 0, 0), X)


def _base(p: Plan, radius: float, top: float) -> Mesh:
    return boss(p.detail, circle(p.detail, radius), G, (0, 0), (0, top, 0.004))


def fixture_a(p: Plan, rest: float) -> Mesh:
    key = _slab(p, S, polygon(p.detail, 3, 0.075 - rest, 0.03), 0.02, 0.17)
    return join(_base(p, 0.22, 0.03), key).at((0, 0, 0), (-1, 0, 0), Z)


def fixture_b(p: Plan, rest: float) -> Mesh:
    return _base(p, 0.29, 0.04 - rest).at((0, 0, 0), (-1, 0, 0))


def seated(mesh: Mesh, seat: Seat | None, gap: float) -> Mesh:
    points = mesh.points.copy()
    back = points[:, 0] > -1e-9
    points[back, 0] = (seat(points[back, 1:]) if seat else 0) - gap
    return replace(mesh, points=points)
