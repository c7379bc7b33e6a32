"""The arm's shape as spheres, taken from the real model, at size 1."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..design import MARGIN_PER_SIZE, Design, Dimensions
from ..kinematics.cable_spans import blend, distances, sampled
from ..kinematics.frames import Array, Frame, Pose, inverse, matrices, transform
from ..kinematics.skeleton import JOINTS, LIMITS, OWN_RAIL, REST, link_frames
from ..mesh.vectors import lengths
from ..parts.arm import coarse_model
from ..parts.cables.routes import routes
from .geometry import area_vectors, spread

SAMPLES_PER_SQUARE_METRE = 500
# The radius of the patch that a sphere stands for, and how much smaller than that it counts. Coarse spheres bulge,
# so they count as smaller. A fine one's radius and the margin together just cover its patch: nothing slips between.
GRADES = {"coarse": (0.5, 0.2), "medium": (0.3, 0.13), "fine": (0.125, MARGIN_PER_SIZE)}
CABLE_RADIUS = 0.07  # of a pair, with its spacers
CABLE_POSES = 33


class Loop(NamedTuple):
    """A loose stretch of cable, which one joint bends."""

    link: str
    joint: str
    centres: Array  # (CABLE_POSES, S, 3): from the link's origin, over the joint's range

    def posed(self, pose: Pose) -> Array:
        place = np.asarray(np.interp(pose[self.joint], LIMITS[self.joint], (0, CABLE_POSES - 1 - 1e-9)))
        before, share = place.astype(int), (place % 1)[..., None, None]
        return self.centres[before] * (1 - share) + self.centres[before + 1] * share


@dataclass(frozen=True, eq=False)
class Spheres:
    frames: tuple[Frame, ...]
    centres: dict[str, Array]  # by link, from its origin
    loops: list[Loop]
    radii: Array
    links: Array  # the link of each sphere

    def posed(self, pose: Pose) -> Array:
        """Centres (..., S, 3) in the root's space."""
        placed = matrices(self.frames, pose)
        carried = (*self.centres.items(), *((loop.link, loop.posed(pose)) for loop in self.loops))
        return np.concatenate([transform(placed[link], centres) for link, centres in carried], axis=-2)


@lru_cache(4)
def link_surfaces(dimensions: Dimensions) -> dict[str, Array]:
    """For each link the triangles of all that it carries, in both versions, from its origin."""
    model = coarse_model(Design(1.0, dimensions), OWN_RAIL)
    frames = {frame.key: frame for frame in model.frames}
    links = {frame.key for frame in link_frames(dimensions, OWN_RAIL)} - {"grip"}
    found: dict[str, list[Array]] = {}
    for part in model.parts:
        mesh, link = part.meshes[0], part.frame
        while link and link not in links:
            link = frames[link].parent
        if link and part.frame:
            triangles = mesh.points[mesh.quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)]
            found.setdefault(link, []).append(triangles + frames[part.frame].origin - frames[link].origin)
    return {link: np.concatenate(pieces) for link, pieces in found.items()}


@lru_cache(12)
def spheres(dimensions: Dimensions, grade: str, both_hands: bool = False) -> Spheres:
    """With `both_hands` they cover the arm's mirror image too, as a door's mirror twin will meet it."""
    patch, shrink = GRADES[grade]
    frames = link_frames(dimensions, OWN_RAIL)
    origins = {frame.key: frame.origin for frame in frames}
    centres, radii = {}, {}
    for link, triangles in link_surfaces(dimensions).items():
        points = _samples(triangles)
        centres[link], reach = _cover(np.vstack([points, points * (1, -1, 1)]) if both_hands else points, patch)
        radii[link] = np.maximum(reach - shrink, 0.0)
    # Nothing of the tool is behind the door's face, so its spheres must not feel the wall there.
    door = origins["grip"][0] - origins["flange"][0]
    centres["flange"][:, 0] = np.minimum(centres["flange"][:, 0], door - radii["flange"] - MARGIN_PER_SIZE)
    loops = list(_loops(dimensions, 1.3 * patch, both_hands))
    radii["cable"] = np.full(sum(loop.centres.shape[1] for loop in loops), CABLE_RADIUS)
    links = np.repeat(list(radii), [len(each) for each in radii.values()])
    return Spheres(frames, centres, loops, np.concatenate(list(radii.values())), links)


def _loops(dimensions: Dimensions, spacing: float, both_hands: bool) -> Iterator[Loop]:
    """The bundle is left out: it stays over the carriage."""
    links, cables = link_frames(dimensions, OWN_RAIL), routes(dimensions)
    joints = {frame.key: joint for frame, joint in zip(links, JOINTS, strict=False)}
    for span in (span for route in (cables.thick, cables.thin) for span in route.spans if span.frames):
        frames = {frame.key: frame for frame in (*links, *span.frames)}
        link, joint = span.bones[0], joints[span.bones[-1]]
        placed = matrices(frames.values(), REST | {joint: np.linspace(*LIMITS[joint], CABLE_POSES)})
        shares = np.linspace(0, 1, int(distances(span.line)[-1] / spacing) + 3)[1:-1]
        line = sampled(span.line, np.linspace(0, 1, len(span.line)), shares)
        pulls = [transform(inverse(placed[link]) @ placed[bone], line - frames[bone].origin) for bone in span.bones]
        centres = np.einsum("sb,bpsi->psi", blend(len(span.bones), shares), pulls)
        yield Loop(link, joint, centres)
        if both_hands:  # a mirror reverses a roll, and leaves a hinge across the arm as it is
            yield Loop(link, joint, centres[:: 1 if frames[span.bones[-1]].axis[1] else -1] * (1, -1, 1))


def _samples(triangles: Array) -> Array:
    areas = lengths(area_vectors(triangles))
    random = np.random.default_rng(0)
    picks = random.choice(len(areas), int(areas.sum() * SAMPLES_PER_SQUARE_METRE) + 50, p=areas / areas.sum())
    return np.einsum("ij,ijk->ik", random.dirichlet((0.5, 0.5, 0.5), len(picks)), triangles[picks])


def _cover(points: Array, patch: float) -> tuple[Array, Array]:
    centres = points[spread(points, len(points), 1.3 * patch)]
    for _ in range(4):
        nearest = ((centres * centres).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)
        groups = [points[nearest == index] for index in np.unique(nearest)]
        centres = np.array([(group.min(axis=0) + group.max(axis=0)) / 2 for group in groups])
    return centres, np.array([lengths(group - centre).max() for group, centre in zip(groups, centres, strict=True)])
