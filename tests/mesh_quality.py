"""Measures of how fit a model's meshes are for a game. Each gives plain figures, which the tests judge."""

from collections import Counter

import numpy as np
from mathutils.bvhtree import BVHTree

from door_robot_arm.mesh.data import join
from tests.model_shapes import posed

HALVES = [[0, 1, 2], [0, 2, 3]]


def facing(corners):
    """For quads (F, 4, 3), each half's area along its normal, (F, 2, 3)."""
    a, b, c = np.moveaxis(corners[:, HALVES], 2, 0)
    return np.cross(b - a, c - a) / 2


def areas(mesh):
    return np.linalg.norm(facing(mesh.points[mesh.quads]), axis=2).sum(1)


def flat(uv):
    return np.pad(uv, ((0, 0), (0, 0), (0, 1)))


def map_areas(uv):
    return np.abs(facing(flat(uv))[..., 2]).sum(1)


def pieces(part, faces, level=0):
    """Which pieces these faces belong to, and where the first of each is."""
    mesh = part.meshes[level]
    names = mesh.piece[faces] if mesh.piece is not None else np.full(len(faces), "")
    places = {
        name: mesh.points[mesh.quads[face]].mean(0).round(3).tolist() for name, face in zip(names, faces, strict=True)
    }
    return {(part.key, level, name): (count, places[name]) for name, count in Counter(names).items()}


def spoilt_faces(part, level):
    """Faces with a half that has no area, or that is turned against its shading normals."""
    mesh = part.meshes[level]
    halves = facing(mesh.points[mesh.quads])
    sizes = np.linalg.norm(halves, axis=2)
    agreement = np.einsum("fhi,fi->fh", halves, mesh.normals.mean(1))
    return pieces(part, np.flatnonzero(((sizes < 1e-11) | (agreement <= 0)).any(1)), level)


class Assembled:
    """Parts together in a pose, as an eye outside them sees them."""

    def __init__(self, model, parts, pose):
        self.parts = parts
        self.mesh = join(*(part.meshes[0] for part in parts))
        self.points = np.vstack([posed(model, part, pose) for part in parts])
        self.tree = BVHTree.FromPolygons(self.points.tolist(), self.mesh.quads[:, HALVES].reshape(-1, 3).tolist())
        self.size = np.ptp(self.points, axis=0).max()
        self.starts = np.cumsum([0, *(len(part.meshes[0].quads) for part in parts)])

    def named(self, faces):
        faces = np.array(faces, int)
        found = (
            pieces(part, faces[(faces >= start) & (faces < end)] - start)
            for part, start, end in zip(self.parts, self.starts, self.starts[1:], strict=False)
        )
        return {key: value for each in found for key, value in each.items()}

    def backs_in_sight(self, rays):
        """The faces that rays from outside strike from behind: holes, and surfaces that are inside out."""
        random = np.random.default_rng(0)
        weights = areas(self.mesh)
        targets = self.points[self.mesh.quads[random.choice(len(weights), rays, p=weights / weights.sum())]].mean(1)
        ways = random.normal(size=(rays, 3))
        ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        starts = targets + random.normal(size=(rays, 3)) * self.size / 200 - ways * 2 * self.size
        hits = (
            (self.tree.ray_cast(start, way), way) for start, way in zip(starts.tolist(), ways.tolist(), strict=True)
        )
        return [hit[2] // 2 for hit, way in hits if hit[0] and hit[1].dot(way) > 0.05]

    def fighting(self, within):
        """Faces in sight whose middle lies on another face that looks the same way."""
        corners = self.points[self.mesh.quads]
        normals = facing(corners)[:, 0]
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
        found = []
        for face, (middle, normal) in enumerate(zip(corners[:, :3].mean(1).tolist(), normals.tolist(), strict=True)):
            for place, other, half, distance in self.tree.find_nearest_range(middle, within):
                if (
                    half // 2 == face
                    or other.dot(normal) < 0.9995
                    or self.mesh.island[half // 2] == self.mesh.island[face]
                ):
                    continue
                over = abs(abs(np.dot(np.subtract(middle, place), normal)) - distance) < 1e-6
                if over and self.tree.ray_cast(place + other * 3 * within, other)[0] is None:
                    found.append(face)
        return found


def density_spread(meshes, uvs):
    """The least and the greatest texels a metre over nine tenths of the surface, against the median."""
    surface = np.concatenate([areas(mesh) for mesh in meshes])
    density = np.sqrt(np.concatenate([map_areas(uv) for uv in uvs]) / np.maximum(surface, 1e-30))
    low, middle, high = np.quantile(density, (0.05, 0.5, 0.95), weights=surface, method="inverted_cdf")
    return low / middle, high / middle


def texel_owners(uv, side):
    """For texel centres inside the quads: the texel, the face, and the weights of its corners there."""
    triangles = (uv[:, HALVES] @ (side, 1j * side)).reshape(-1, 3) - (0.5 + 0.5j)
    low = np.ceil([triangles.real.min(1), triangles.imag.min(1)]).astype(int)
    width, height = np.maximum(np.floor([triangles.real.max(1), triangles.imag.max(1)]).astype(int) - low + 1, 0)
    counts = width * height
    half = np.repeat(np.arange(len(counts)), counts)
    row, column = np.divmod(np.arange(len(half)) - (np.cumsum(counts) - counts)[half], width[half])
    x, y = low[0, half] + column, low[1, half] + row
    spokes = triangles[half] - (x + 1j * y)[:, None]
    shares = (spokes[:, [1, 2, 0]].conj() * spokes[:, [2, 0, 1]]).imag
    inside = (shares > 1e-9).all(1) | (shares < -1e-9).all(1)
    half, shares = half[inside], shares[inside]
    weights = np.zeros((len(half), 4))
    np.put_along_axis(weights, np.array(HALVES)[half % 2], shares / shares.sum(1, keepdims=True), 1)
    return (y * side + x)[inside], half // 2, weights


def texel_places(mesh, side):
    """The texels that a mesh's atlas covers, and the point of its surface at each."""
    texels, faces, weights = texel_owners(mesh.atlas, side)
    return texels, np.einsum("tc,tci->ti", weights, mesh.points[mesh.quads[faces]])


def outside(hull, points):
    """How far each point lies beyond the hull's faces."""
    a, b, c = hull.points[hull.triangles.T]
    normals = np.cross(b - a, c - a)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return (points @ normals.T - (a * normals).sum(1)).max(1)


def volume(hull):
    return np.linalg.det(hull.points[hull.triangles]).sum() / 6
