"""Gives a door that is a copy or a mirror image of one already fitted the same arm, placed to match."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from ..kinematics.frames import Array, inverse
from .mounts import RailFace
from .placement import Placements, Plan
from .search import FLAWED, Search
from .site import Site

MIRROR = np.diag([1.0, -1.0, 1.0, 1.0])  # in the root's and the grip's own axes, which keeps them right-handed
TOLERANCE = 2e-3  # of the door's span


def are_alike(one: Site, other: Site) -> bool:
    return bool(np.abs(one.box[1] - other.box[1]).max() < TOLERANCE * one.span)


def twin_plan(search: Search, model_site: Site, model: Plan) -> Plan | None:
    if model.size not in search.candidates.sizes:
        return None
    for mapping in _mappings(model_site, search.task.site):
        mirrored = np.linalg.det(mapping) < 0
        own = MIRROR if mirrored else np.eye(4)
        image = replace(
            model.placement,
            root=mapping @ model.placement.root @ own,
            grip=mapping @ model.placement.grip @ own,
            gain=model.placement.gain @ own[:3, :3],
        )
        for placement in _mounted(search, image):
            if search.score(placement, search.every_time()).total[0] < FLAWED and (plan := search.verified(placement)):
                return plan
    return None


def _mappings(one: Site, other: Site) -> Iterator[Array]:
    """The rigid or mirroring maps that take one door, at both ends of its stroke, onto the other. Upright first."""
    if not are_alike(one, other):
        return
    for z, x, y in product((1.0, -1.0), repeat=3):
        flip = np.diag([x, y, z, 1.0])
        for ends in (other.ends, other.ends[::-1]):
            first, second = (
                other.motions[theirs] @ other.box[0] @ flip @ inverse(one.motions[ours] @ one.box[0])
                for ours, theirs in zip(one.ends, ends, strict=True)
            )
            drift = (first - second)[:3] @ np.vstack([one.door_corners[0].T, np.ones(8)])
            if np.abs(drift).max() < TOLERANCE * one.span:
                yield first


def _mounted(search: Search, image: Placements) -> Iterator[Placements]:
    """The image, set exactly onto each mount that it lies on."""
    size, slack = float(image.size[0]), TOLERANCE * search.task.site.span
    for index, mount in enumerate(search.mounts if search.candidates.on_rail == (not image.lift[0]) else ()):
        seen = inverse(mount.frame) @ image.root[0]
        exact = seen.round()
        exact[:3, 3] = seen[0, 3], seen[1, 3], image.lift[0]
        if isinstance(mount, RailFace):
            start, end, *_ = mount.stretch(size, float(search.task.margin(size)))
            exact[:2, 3] = np.clip(seen[0, 3], start + image.length[0] / 2, end - image.length[0] / 2), 0
            if image.length[0] > end - start:
                continue
        turned = np.abs(exact - seen)[:3, :3].max() > TOLERANCE or exact[2, 2] != 1 or not exact[0, 0]
        if not turned and np.abs(exact - seen)[:3, 3].max() < slack:
            yield replace(image, mount=np.array([index]), root=(mount.frame @ exact)[None])
