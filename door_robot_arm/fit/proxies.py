"""The arm's shape as spheres, taken from the real model, at size 1."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..design import MARGIN_PER_SIZE, Design, Dimensions
from ..kinematics.frames import Array, Frame, Pose, matrices, transform
from ..kinematics.skeleton import OWN_RAIL, link_frames
from ..mesh.vectors import lengths
from ..parts.arm import coarse_model
from .geometry import area_vectors, spread

SAMPLES_PER_SQUARE_METRE = 500
# The radius of the patch that a sphere stands for, and how much smaller than that it counts. Coarse spheres bulge,
# so they count as smaller. A fine one's radius and the margin together just cover its patch: nothing slips between.
GRADES = {"coarse": (0.5, 0.2), "medium": (0.3, 0.13), "fine": (0.125, MARGIN_PER_SIZE)}


@dataclass(frozen=True, eq=False)
class Spheres:
    frames: tuple[Frame, ...]
    centres: dict[str, Array]  # by link, from its origin
    radii: Array
    links: Array  # the link of each sphere

    def posed(self, pose: Pose) -> Array:
        """Centres (..., S, 3) in the root's space."""
        placed = matrices(self.frames, pose)
        return np.concatenate([transform(placed[link], centres) for link, centres in self.centres.items()], axis=-2)


@lru_cache(4)
def link_surfaces(dimensions: Dimensions) -> dict[str, Array]:
    """For each link the triangles of all that it carries, in both versions, from its origin."""
    model = coarse_model(Design(1.0, dimensions), OWN_RAIL)
    frames = {frame.key: frame for frame in model.frames}
    links = {frame.key for frame in link_frames(dimensions, OWN_RAIL)} - {"grip"}
    found: dict[str, list[Array]] = {}
    for part in model.parts:
        mesh = part.meshes[0]
        triangles = mesh.points[mesh.quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)]
        if part.skin:
            bones = np.array(part.skin.bones)[part.skin.weights[0].argmax(axis=1)[mesh.quads[:, 0]]].repeat(2)
            pieces = {str(bone): triangles[bones == bone] for bone in np.unique(bones)}
        else:
            pieces = {part.frame: triangles + frames[part.frame].origin} if part.frame else {}
        for key, piece in pieces.items():
            link: str | None = key
            while link and link not in links:
                link = frames[link].parent
            if link:
                found.setdefault(link, []).append(piece - frames[link].origin)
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
    links = np.repeat(list(radii), [len(each) for each in radii.values()])
    return Spheres(frames, centres, np.concatenate(list(radii.values())), links)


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
