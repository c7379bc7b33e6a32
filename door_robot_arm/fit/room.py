"""How much room placements leave around the arm's spheres."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..kinematics.frames import Array, Pose, inverse, transform
from ..kinematics.skeleton import OWN_RAIL, OWN_RAIL_HEIGHT
from ..mesh.vectors import lengths
from .mounts import FOOT_HALF_WIDTH, Mount, RailFace, hairline
from .placement import Placements
from .proxies import Spheres
from .site import Mover, Site

ROOMY = 0.3  # of the size: more room than this is worth nothing
CELL = 0.12  # of the size
GUIDE_HEIGHT, GUIDE_SIDE = 0.2, 0.08  # the rack, strips and stops, past the rail's face and flanks
RAIL_SPHERES = 21
RAIL_RADIUS = 0.2
DOORWAY_EDGE = 0.5  # of the size: what reaches no further into a doorway counts in part


class Cloud(NamedTuple):
    """Spheres in the site's space."""

    centres: Array  # (N, K, S, 3)
    radii: Array  # (N, 1, S)
    size: Array  # (N,)
    links: Array  # (S,)
    local: Array  # the centres in the root's space, at size 1

    def without(self, *links: str) -> "Cloud":
        kept = ~np.isin(self.links, links)
        return Cloud(
            self.centres[:, :, kept], self.radii[..., kept], self.size, self.links[kept], self.local[:, :, kept]
        )


def cloud(placements: Placements, pose: Pose, spheres: Spheres, own_rail: bool) -> Cloud:
    size = placements.size
    local = spheres.posed({**pose, "travel": pose["travel"] / size[:, None]})
    radii, links = spheres.radii, spheres.links
    if own_rail:
        tube = np.zeros((*local.shape[:2], RAIL_SPHERES, 3))
        tube[..., 0] = (placements.length / size)[:, None, None] * np.linspace(-0.5, 0.5, RAIL_SPHERES)
        below = (placements.lift / size - OWN_RAIL_HEIGHT)[:, None, None]  # how much taller than usual its posts are
        tube[..., 2] = -OWN_RAIL.shows / 3 - below * np.resize((0, 0.5, 0, 1), RAIL_SPHERES)
        feet = tube[:, :, ::2].copy()
        feet[..., 2] = -(placements.lift / size)[:, None, None]
        local = np.concatenate([local, tube, feet], axis=2)
        radii = np.concatenate([radii, [RAIL_RADIUS] * RAIL_SPHERES, [FOOT_HALF_WIDTH] * feet.shape[2]])
        links = np.concatenate([links, ["rail"] * RAIL_SPHERES, ["foot"] * feet.shape[2]])
    centres = transform(placements.root[:, None], local * size[:, None, None, None])
    return Cloud(centres, size[:, None, None] * radii, size, links, local)


def obstructions(site: Site, arm: Cloud, on_rail: bool) -> Iterator[tuple[Mover | None, Cloud]]:
    """Each thing to keep clear of, with the spheres that must; None stands for all that is still."""
    if site.still_field:
        yield None, arm.without("carriage" if on_rail else "foot")  # their room is cut out exactly
    yield site.door_mover, arm.without("flange")
    for mover in site.movers:
        yield mover, arm


def gaps(site: Site, arm: Cloud, times: Array, on_rail: bool, wanted: Array) -> Array:
    """(N, K): the least room at each time, up to `wanted` (N,)."""
    least = np.tile(wanted[:, None], len(times))
    reach = (wanted + arm.radii.max(axis=(1, 2)))[:, None, None]
    low, high = arm.centres.min(axis=2) - reach, arm.centres.max(axis=2) + reach
    for mover, spheres in obstructions(site, arm, on_rail):
        if mover:
            near = ((low < mover.high[times]) & (high > mover.low[times])).all(axis=-1)
            for group in np.eye(len(times), dtype=bool) if mover.bends else [np.ones(len(times), bool)]:
                _keep_clear(least, mover, spheres, times, *np.nonzero(near & group))
        elif site.still_field:
            cells = np.repeat(CELL * arm.size, spheres.centres[0].size // 3)
            distances = site.still_field.distances(spheres.centres.reshape(-1, 3), cells)
            least = np.minimum(least, (distances.reshape(spheres.centres.shape[:3]) - spheres.radii).min(axis=2))
    return least


def _keep_clear(least: Array, mover: Mover, arm: Cloud, times: Array, rows: Array, keys: Array) -> None:
    if not len(rows) or not (field := mover.field(int(times[keys[0]]))):
        return
    points = transform(mover.undo[times[keys]], arm.centres[rows, keys])
    low, high = mover.own_boxes[times[keys[0]] * mover.bends]
    radii = arm.radii[rows, 0]
    close = lengths(points - np.clip(points, low, high)) - radii < least[rows, keys, None]
    found = np.full(close.shape, np.inf)
    found[close] = field.distances(points[close], CELL * arm.size[rows[np.nonzero(close)[0]]]) - radii[close]
    least[rows, keys] = np.minimum(least[rows, keys], found.min(axis=1))


def mount_gaps(placements: Placements, arm: Cloud, mounts: Sequence[Mount]) -> Array:
    """(N, K): the room between the arm and what it brings along: its guides, its rail and the ground plane."""
    size = placements.size
    swinging = arm.without("carriage", "turret", "rail", "foot")
    widths = np.array([mount.half[1] if isinstance(mount, RailFace) else 0 for mount in mounts])[placements.mount]
    half_width = np.where(widths, widths / size, FOOT_HALF_WIDTH) + GUIDE_SIDE
    high = np.column_stack([placements.length / size / 2, half_width, np.full(len(size), GUIDE_HEIGHT)])[:, None, None]
    depth = (placements.lift / size)[:, None, None]
    low = -high
    low[..., 2] -= depth
    distances = lengths(swinging.local - np.clip(swinging.local, low, high))
    grounded = np.array([mount.name is None for mount in mounts])[placements.mount, None, None]
    distances = np.minimum(distances, np.where(grounded, swinging.local[..., 2] + depth, np.inf))
    return (distances * size[:, None, None] - swinging.radii).min(axis=2)


def overhang(site: Site, placements: Placements, mounts: Sequence[Mount]) -> Array:
    """(N,): how far the feet of a rail of ours are from having something to stand on, for the size."""
    standing = np.array([not isinstance(mount, RailFace) and mount.name is not None for mount in mounts])
    if not site.still_field or not standing.any():
        return np.zeros(len(placements))
    size = placements.size
    feet = np.empty((len(size), 6, 2, 3))
    feet[..., 0] = placements.length[:, None, None] * np.linspace(-0.5, 0.5, 6)[:, None]
    feet[..., 1] = size[:, None, None] * (-FOOT_HALF_WIDTH, FOOT_HALF_WIDTH)
    feet[..., 2] = -placements.lift[:, None, None]
    points = transform(placements.root, feet.reshape(len(size), -1, 3))
    distances = site.still_field.distances(points.reshape(-1, 3), np.repeat(CELL / 2 * size, points.shape[1]))
    beyond = (distances.reshape(len(size), -1).max(axis=1) - hairline(size)) / size - 0.01
    return np.maximum(beyond, 0) * standing[placements.mount]


def in_doorway(site: Site, arm: Cloud, times: Array) -> Array:
    """(N,): the share of the arm, plus that of a rail of ours, that is in the way through the open door."""
    closed, opened = site.ends
    frame, half = site.box
    seen = transform(inverse(site.motions[closed] @ frame), arm.centres[:, np.searchsorted(times, opened)])
    depth = (half[1:] - np.abs(seen[..., 1:])).min(axis=-1) + arm.radii[:, 0]
    inside = np.clip(depth / (DOORWAY_EDGE * arm.size[:, None]), 0, 1)
    groups = (~np.isin(arm.links, ("rail", "foot")), arm.links == "rail")
    return sum(inside[:, group].mean(axis=1) for group in groups if group.any()) + np.zeros(len(inside))


def trespass(site: Site, placements: Placements, arm: Cloud) -> Array:
    """(N,): how far arm or track reach toward another door past the half-way line, for the size."""
    ends = transform(placements.root, placements.length[:, None, None] * np.array([[-0.5, 0, 0], [0.5, 0, 0]]))
    worst = np.zeros(len(placements))
    for plane in site.rivals:
        before = (arm.centres @ plane[:3] - arm.radii).min(axis=(1, 2))
        before = np.minimum(before, (ends @ plane[:3]).min(axis=1)) - plane[3]
        worst = np.maximum(worst, 0.2 - before / placements.size)
    return worst
