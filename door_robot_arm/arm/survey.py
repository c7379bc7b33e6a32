"""Reads a door and its surroundings from the scene, for the search."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import bpy
import numpy as np

from ..design import Dimensions
from ..errors import BadInput
from ..fit.geometry import area, plate_box, rigid
from ..fit.request import Request
from ..fit.site import RAIL_SEARCH_SPANS, Site, Solid, span_of
from ..fit.task import Task
from ..kinematics.boxes import box_of, corners, grown
from ..kinematics.frames import Array, inverse, transform
from ..progress import Steps, within
from ..scene import tags
from ..scene.bodies import Body, joined, moving_carriers, read_bodies
from ..scene.carriers import Carrier
from ..scene.timeline import motion_times, sample
from ..scene.units import metres_per_unit
from ..scene.visibility import glows, named, obstacles, require_names
from .doors import EVERYWHERE, family, motions_of, move_alike, object_named, why_not_rigid

FEWEST_STEPS = 24  # of a door's stroke; a quicker door is sampled between its frames
ARM_REACH = 4.5  # for the size
# What a door moves against is a parent that carries this many times its area, or far more if it carries the door too.
SHIP_AREA, SHIP_AREA_WITH_DOOR = 4, 30


@dataclass(frozen=True, eq=False)
class Survey:
    """With matrices at the first time, to turn the search's results into places on the user's objects."""

    task: Task
    door: Carrier
    carriers: dict[str | None, Carrier | None]  # by solid; under None, what an arm on the ground plane hangs from
    starts: dict[Carrier, Array]


def shared_times(doors: Sequence[Carrier]) -> Steps[Array]:
    times = motion_times(door.obj for door in doors)
    tracks = yield from sample(doors, times)
    between = [times]
    for door, track in tracks.items():
        if not np.isfinite(track).all() or np.linalg.matrix_rank(track[0]) < 4:
            raise BadInput(f"{door.name!r} has a zero scale, or a position that is not a number.")
        steps = np.flatnonzero(np.diff(track, axis=0).any(axis=(1, 2)))
        parts = -(-FEWEST_STEPS // max(len(steps), 1))
        between += [np.linspace(times[step], times[step + 1], parts + 1) for step in steps if parts > 1]
    return np.unique(np.concatenate(between).round(3))


def survey(
    door: Carrier, request: Request, dimensions: Dimensions, times: Array, absent: Collection[bpy.types.Object]
) -> Steps[Survey]:
    """`request.grip` is here in the door's own space."""
    require_names((*request.ignore, *request.include))
    scene, include = set(bpy.context.scene.objects), named(request.include)
    rail = object_named(request.rail, "rail") if request.rail else None
    needed = family(door) | (family(Carrier(rail)) if rail else set())
    cables = {obj for obj in scene if obj.get(tags.PART) == "cable"}  # slow to read; the check sees them
    ignored = {obj for obj in named(request.ignore) if obj != rail and obj != door.obj}
    with obstacles({*absent, *cables, *ignored}, include) as found:
        tracks = yield from within(sample({*door.lineage(), *moving_carriers(found)}, times), 0, 0.4)
        lineage = {carrier: motions_of(tracks[carrier]) for carrier in door.lineage()}
        own = [obstacle for obstacle in found if obstacle.original in needed]
        bodies = yield from within(read_bodies(own, times, EVERYWHERE, tracks), 0.4, 0.5)
        region = _region(_leaf(door, bodies, lineage[door]), _rail_bodies(rail, door, bodies), request)
        bodies = yield from within(read_bodies(found, times, region, tracks), 0.5, 1)
        bodies = [body.on_original() for body in bodies]
    leaf, rails = _leaf(door, bodies, lineage[door]), _rail_bodies(rail, door, bodies)
    points, faces = joined([(body.points, body.triangles) for body in leaf])
    others = [body for body in bodies if body not in leaf and body not in rails]
    reference = rails[0].motions if rails else _ship(door, lineage, others, points, area(points[faces]))
    if move_alike(reference, lineage[door], points):
        against = f" against {rail.name!r}" if rail and reference is not None else ""
        raise BadInput(f"{door.name!r} never moves{against}. Animate it, then fit.")

    undo = np.tile(np.eye(4), (len(times), 1, 1)) if reference is None else inverse(_made_rigid(reference))
    solids = [_solid(body, reference, undo) for body in others]
    if rail:
        solids.append(Solid(rail.name, *joined([(body.points, body.triangles) for body in rails])))
    panel, travel = Solid(door.name, points, faces), undo @ _made_rigid(lineage[door], points)
    site = Site(times, panel, travel, inverse(undo), tuple(solids), metres_per_unit=metres_per_unit())
    grip = request.grip and transform(tracks[door][0], np.array([request.grip]))[0]
    task = Task(site, dimensions, request.rail or None, request.build_rail, request.clearance, request.size)
    still = (carrier for carrier, motions in lineage.items() if move_alike(reference, motions, points))
    # Our own objects come and go, so nothing is hung from them.
    theirs = [body for body in (*others, *rails[:1]) if tags.OWNER not in body.obj]
    carriers: dict[str | None, Carrier | None] = {body.name: body.carrier for body in theirs} | {
        None: next(still, None)
    }
    starts = {body.carrier: body.start for body in theirs} | {carrier: tracks[carrier][0] for carrier in lineage}
    if rail and rail.name not in carriers:
        carriers[rail.name] = rails[0].carrier
    return Survey(replace(task, grip=grip, elbow=request.elbow), door, carriers, starts)


def _made_rigid(motions: Array, points: Array | None = None) -> Array:
    """Without the stretch that single precision leaves in them, and exact at the middle of the points."""
    middle = np.append(np.zeros(3) if points is None else points.mean(axis=0), 1)
    exact = rigid(motions[:, :3, 0], motions[:, :3, 2], np.zeros(3))
    exact[:, :3, 3] = ((motions - exact) @ middle)[:, :3]
    return exact


def _leaf(door: Carrier, bodies: Sequence[Body], motions: Array) -> list[Body]:
    """The surfaces that the door carries rigidly."""
    own = [body for body in bodies if body.belongs_to(door)]
    leaf = [body for body in own if body.shapes is None and move_alike(body.motions, motions, body.points)]
    if sum(area(body.points[body.triangles]) for body in leaf) > 0:
        return leaf
    if changing := [body.obj for body in own if body.shapes is not None or body.motions is not None]:
        raise BadInput(why_not_rigid(changing[0]))
    raise BadInput(f"{door.name!r} has no visible faces to grip. Unhide it, or name the door's mesh.")


def _rail_bodies(rail: bpy.types.Object | None, door: Carrier, bodies: Sequence[Body]) -> list[Body]:
    """Its own surface, or else that of its children."""
    if not rail:
        return []
    if door in Carrier(rail).lineage():
        raise BadInput(f"{rail.name!r} is part of the door {door.name!r}, so it can't be its rail.")
    under = [body for body in bodies if body.belongs_to(Carrier(rail)) and not body.belongs_to(door)]
    found = [body for body in under if body.obj == rail] or under
    if not found or any(body.shapes is not None for body in found) or not area(found[0].points[found[0].triangles]):
        raise BadInput(f"The rail {rail.name!r} has no visible, rigid faces. It must not be hidden or ignored.")
    return [body for body in found if move_alike(body.motions, found[0].motions, body.points)]


def _region(leaf: Sequence[Body], rails: Sequence[Body], request: Request) -> Array:
    points, faces = joined([(body.points, body.triangles) for body in leaf])
    span = span_of(plate_box(points[faces])[1])
    swept = []
    for body in (*leaf, *rails):
        box = corners(box_of(body.points))
        swept.append(box if body.motions is None else transform(body.motions, box).reshape(-1, 3))
    reach = max(RAIL_SEARCH_SPANS * span, ARM_REACH * (request.size or 0)) + (request.clearance or 0)
    return grown(box_of(np.vstack(swept)), reach)


def _ship(
    door: Carrier, lineage: dict[Carrier, Array], others: Sequence[Body], points: Array, door_area: float
) -> Array | None:
    """The motion of whatever the door is built into, if that moves."""
    for carrier, motions in lineage.items():
        if carrier != door and not move_alike(None, motions, points):
            riders = (b for b in others if b.belongs_to(carrier) and move_alike(b.motions, motions, b.points))
            needed = SHIP_AREA_WITH_DOOR if move_alike(motions, lineage[door], points) else SHIP_AREA
            if sum(area(body.points[body.triangles]) for body in riders) > needed * door_area:
                return motions
    return None


def _solid(body: Body, reference: Array | None, undo: Array) -> Solid:
    if body.shapes is not None:
        return Solid(body.name, body.points, body.triangles, None if reference is None else undo, body.shapes)
    if body.motions is reference or move_alike(body.motions, reference, body.points):
        return Solid(
            body.name, body.points, body.triangles, may_be_rail=tags.OWNER not in body.obj and not glows(body.obj)
        )
    motions = undo if body.motions is None else undo @ _made_rigid(body.motions, body.points)
    return Solid(body.name, body.points, body.triangles, motions)
