"""What an arm can be mounted on: a face of the user's rail, or a surface that takes a rail of ours."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..kinematics.expression import Value
from ..kinematics.frames import Array, Z, inverse, transform
from ..kinematics.skeleton import (
    CARRIAGE_REACH,
    CARRIAGE_SIDE,
    OWN_RAIL,
    STOP_ROOM,
    TURNTABLE_HEIGHT,
    Track,
)
from ..mesh.vectors import unit
from .bars import SLICES, Bar
from .geometry import area_vectors, bounds, clipped, rigid
from .rails import Rail
from .site import SIZE_PER_SPAN, Site

END_ROOM = CARRIAGE_REACH + STOP_ROOM  # from the end of the carriage's travel to the end of the track
CARRIAGE_HALF_WIDTH = CARRIAGE_SIDE / 2 + 0.05
CHEEK_DEPTH = 0.3  # a carriage never reaches further down its rail's flanks
FOOT_HALF_WIDTH = 0.32
DEEPEST_GROOVE = 0.3  # of a rail's half width: a guide strip may lie over this, as over a bevel
MOST_SURFACES = 5
SURFACE_COSTS = {"floor": 0.0, "ceiling": 0.25, "wall": 0.6, "ground": 0.0, "sill": 4.0}


def hairline(size: Value) -> Value:
    """The gap that is left to what a rail or a track abuts, since touching counts as crossing."""
    return np.maximum(1e-3, 2e-4 * size)


class Stretch(NamedTuple):
    start: float
    end: float
    shows: float
    blockers: tuple[int, ...]  # the obstacles that lie on the rest of the rail


@dataclass(eq=False)
class RailFace:
    """One long face of a bar. Its frame lies on the face, with Z away from the bar."""

    site: Site
    name: str
    frame: Array
    half: Array  # of the face's length and width, and of the bar's depth
    flank: float  # how far back from the face its sides are solid
    cost: float = 0.0
    _stretches: dict[tuple[float, float], Stretch] = field(default_factory=dict)

    def __post_init__(self) -> None:
        triangles, owners = self.site.still
        local = transform(inverse(self.frame), triangles)
        low, high = bounds(local)
        along, aside, above = np.maximum(low, -high).T
        away = np.maximum(aside, above)
        near = np.flatnonzero((along < self.half[0]) & (away < self.site.span + self.half[1]))
        near = near[away[near].argsort()]  # so that a small carriage looks only at the first few
        self._near, self._owners, self._away, self._tops = local[near], owners[near], away[near], high[near, 2]
        self._skin = 1e-3 * float(self.half[1:].max()) + 4e-6 * float(np.abs(self.frame[:3, 3]).max())
        self._door_at = transform(inverse(self.frame), self.site.door_corners.mean(axis=1))[:, 0]

    def stretch(self, size: float, margin: float) -> Stretch:
        """The part of the face that a carriage of this size can run along, and that serves the door best."""
        if (size, margin) not in self._stretches:
            self._stretches[size, margin] = self._find_stretch(size, margin)
        return self._stretches[size, margin]

    def _find_stretch(self, size: float, margin: float) -> Stretch:
        length, width, _ = self.half
        side = max(CARRIAGE_HALF_WIDTH * size, width + 0.15 * size) + margin
        top = TURNTABLE_HEIGHT * size + margin
        tops = self._tops[: np.searchsorted(self._away, max(side, top))]
        rising = np.flatnonzero(tops > self._skin)
        pieces, sources = clipped(self._near[rising], (-length, -side, self._skin), (length, side, top))
        keep_off = max(margin - STOP_ROOM * size, 0) + hairline(size)
        order = pieces[..., 0].min(axis=1).argsort()
        ends = np.append(pieces[order, :, 0].min(axis=1) - keep_off, length)
        starts = np.maximum.accumulate(np.append(-length, pieces[order, :, 0].max(axis=1) + keep_off))
        wanted = self._door_at.min() - 4 * size, self._door_at.max() + 4 * size
        served = np.minimum(ends, wanted[1]) - np.maximum(starts, wanted[0])
        best = np.where(ends - starts >= 2 * END_ROOM * size, served, ends - starts - 1e6).argmax()
        start, end = float(starts[best]), float(max(starts[best], ends[best]))
        shows = min(self.flank, CHEEK_DEPTH * size)
        near = self._near[np.flatnonzero(tops > -shows)]
        for low, high in ((width + self._skin, side), (-side, -width - self._skin)):
            beside = clipped(near, (start + self._skin, low, -shows), (end - self._skin, high, self._skin))[0]
            shows = min(shows, -beside[..., 2].max(initial=-np.inf))
        return Stretch(start, end, max(shows, 0.0), tuple(np.unique(self._owners[rising[sources]]).tolist()))

    def track(self, length: float, size: float, margin: float) -> Track:
        return Track(length, round(2 * float(self.half[1]), 4), round(self.stretch(size, margin).shows, 4))


@dataclass(frozen=True, eq=False)
class Surface:
    """A plane to stand posts on. Its frame lies in it, with X the way that the rail runs."""

    site: Site
    name: str | None  # of the solid; None for the ground plane
    frame: Array
    cost: float

    def support(self, root: Array) -> str | None:
        """The solid right under a rail. A floor of tiles is many, and a wall's foot may lie in its plane."""
        if self.name is None or not self.site.still_field:
            return None
        normal = self.frame[:3, 2]
        foot = root[:3, 3] - normal * ((root[:3, 3] - self.frame[:3, 3]) @ normal)
        return self.site.obstacles[self.site.still[1][self.site.still_field.nearest(foot[None])[1][0]]].name

    def has_room(self, root: Array, track: Track, size: float) -> bool:
        """Whether nothing that stands still, however low or thin, is where the rail would be."""
        reach = track.length / 2 + 0.05 * size, FOOT_HALF_WIDTH * size
        low = (-reach[0], -reach[1], -hairline(size) / 2 - track.shows - (track.posts or 0))
        return not len(clipped(transform(inverse(root), self.site.still[0]), low, (*reach, 0.25 * size))[0])


def own_track(length: float, size: float, lift: float) -> Track:
    own = OWN_RAIL.scaled(size)
    return Track(length, own.width, own.shows, round(float(lift - hairline(size)) - own.shows, 6))


type Mount = RailFace | Surface


def rail_faces(site: Site, rail: Rail) -> list[RailFace]:
    bar = rail.bar
    along, centre = bar.frame[:3, 0], bar.frame[:3, 3]
    faces = []
    for axis in (2, 1):
        for away in (bar.frame[:3, axis], -bar.frame[:3, axis]):
            frame = rigid(along, away, centre + away * bar.half[axis])
            half = bar.half[[0, 3 - axis, axis]]
            on_edge = max(float(np.log(max(half[2], 1e-9) / max(half[1], 1e-9))), 0.0)
            cost = 0.3 * on_edge + 0.4 * (1 - abs(away[2]))
            faces.append(RailFace(site, rail.name, frame, half, _flank(bar, frame, half), cost))
    return faces


def _flank(bar: Bar, frame: Array, half: Array) -> float:
    """How far back from a face both of the bar's sides are there to bolt to: of an I-beam, only its flange."""
    depths = np.linspace(0, 2 * half[2], 25)[1:-1]
    recesses = []
    for side in (-1, 1):
        starts = np.stack(np.broadcast_arrays(SLICES[:, None] * half[0], 2 * side * half[1], -depths), axis=-1)
        hits = bar.surface.cast(transform(frame, starts.reshape(-1, 3)), -side * frame[:3, 1])
        recesses.append(np.median(np.nan_to_num(hits, nan=np.inf).reshape(len(SLICES), -1), axis=0) - half[1])
    missing = np.max(recesses, axis=0) > DEEPEST_GROOVE * half[1]
    return float(depths[missing.argmax()] - depths[0] if missing.any() else 2 * half[2])


def surfaces(site: Site) -> list[Surface]:
    """The large flat surfaces near the door from which it can be seen."""
    size = SIZE_PER_SPAN * site.span
    centres = site.stroke
    triangles, sources = clipped(site.still[0], centres.min(axis=0) - 8 * size, centres.max(axis=0) + 8 * size)
    vectors = area_vectors(triangles)
    areas, normals = np.linalg.norm(vectors, axis=1), unit(vectors)
    normals *= np.sign(normals @ (0.123, 0.456, 0.789) + 1e-12)[:, None]  # a mesh's own normals may point either way
    heights = np.einsum("ij,ij->i", normals, triangles[:, 0] - centres[0])
    _, planes = np.unique(np.rint(np.column_stack([normals, heights / size]) * 200), axis=0, return_inverse=True)
    totals = np.bincount(planes, areas)
    found: list[list[Surface]] = []
    for plane in np.argsort(-totals.round(6), kind="stable"):
        if totals[plane] < 3 * size * size or len(found) == MOST_SURFACES:
            break
        members = np.flatnonzero(planes == plane)
        largest = members[areas[members].argmax()]
        picks = np.random.default_rng(0).choice(members, 48, p=areas[members] / totals[plane])
        points = np.einsum("ij,ijk->ik", np.random.default_rng(1).dirichlet((1, 1, 1), 48), triangles[picks])
        for normal in (normals[largest], -normals[largest]):
            if _sees_door(site, points, normal, size):
                kind = "floor" if normal[2] > 0.7 else "ceiling" if normal[2] < -0.7 else "wall"
                name = site.obstacles[site.still[1][sources[largest]]].name
                found.append(_directions(site, name, triangles[largest, 0], normal, kind))
    return [surface for group in found for surface in group]


def ground(site: Site) -> list[Surface]:
    """The plane z = 0 if the door is above it, and as a last resort the level of the door's own sill."""
    sill = float(site.door_corners[..., 2].min())
    near_zero = abs(sill) < 0.02 * site.span
    levels = {"ground": 0.0} if near_zero else {"ground": 0.0, "sill": sill} if sill > 0 else {"sill": sill}
    return [s for kind, z in levels.items() for s in _directions(site, None, np.array(Z) * z, np.array(Z), kind)]


def _sees_door(site: Site, points: Array, normal: Array, size: float) -> bool:
    """Whether an arm that stood on some of these points would have open air between it and the door."""
    if not (scene := site.still_field):
        return False
    free = ~(scene.cast(points + normal * 1e-3 * size, normal) < 1.5 * size)
    eyes = points[free] + normal * 1.5 * size
    seen = np.ones(len(eyes), bool)
    for centre in site.stroke:
        distances = np.linalg.norm(centre - eyes, axis=1)
        seen &= ~(scene.cast(eyes, unit(centre - eyes)) < distances - site.box[1][0] - 1.5 * size)
    return bool(seen.any())


def _directions(site: Site, name: str | None, point: Array, normal: Array, kind: str) -> list[Surface]:
    """A rail runs along the door's stroke, or square to the door's own sides."""
    start, end = site.stroke
    origin = start - normal * ((start - point) @ normal)
    axes = site.box[0][:3, :3].T
    stroke = unit(end - start)
    ways = sorted(axes, key=lambda axis: -round(abs(axis @ stroke), 3))
    if np.abs(site.motions[site.ends[1], :3, :3] - site.motions[site.ends[0], :3, :3]).max() < 0.05:
        ways.insert(int(np.abs(axes @ stroke).max() > 0.95) * len(ways), stroke)
    kept: list[Array] = []
    for way in ways:
        flat = way - normal * (way @ normal)
        if np.linalg.norm(flat) > 0.5 and all(abs(unit(flat) @ other) < 0.95 for other in kept):
            kept.append(unit(flat))
    across = [0.3 * abs(way @ axes[0]) for way in kept]  # such a rail points at the doorway
    return [
        Surface(site, name, rigid(way, normal, origin), SURFACE_COSTS[kind] + cost)
        for way, cost in zip(kept[:2], across, strict=False)
    ]
