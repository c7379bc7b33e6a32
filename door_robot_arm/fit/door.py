"""Where on a door a fixture can sit, and the shape of the surface under it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..kinematics.frames import Array, inverse, transform
from ..mesh.outlines import spaced
from ..mesh.vectors import flattened
from .field import Field
from .geometry import clipped, rigid, spread
from .site import Site

MAP_CELLS = 48  # across a square face
CHUNKY = 0.4  # a side this large, against the largest, is a face too
RIM = 1.06  # of the fixture's radius: how much must lie on the face
MOST_RELIEF = 0.35  # of the fixture's radius: the depth that its base can make up
HEADROOM = 0.1  # of the door's span: a cover nearer than this leaves no room for a tool
BRIDGED_CELLS = 3  # a fixture may lie across a gap twice this wide
GROOVE = 0.01  # of the door's span: what is deeper is bridged, not followed
WIDEST_UNSUPPORTED = np.radians(150)  # round a fixture's centre
RINGS = ((0.0, 1), (0.35, 6), (0.7, 12), (1.0, 18))


def _disc(density: int) -> Array:
    rings = [(radius * np.exp(2j * np.pi * np.arange(count * density) / (count * density))) for radius, count in RINGS]
    return np.concatenate(rings).view(float).reshape(-1, 2)


def _quadric_terms(points: Array) -> Array:
    y, z = points.T
    return np.column_stack([np.ones_like(y), y, z, y * y, y * z, z * z])


DISC = _disc(1)
DISC_TERMS = _quadric_terms(DISC)
DISC_FIT = np.linalg.pinv(DISC_TERMS)


class Grips(NamedTuple):
    frames: Array  # (N, 4, 4), with X into the door
    flaw: Array  # 0 where the fixture is wholly on the face
    roughness: Array  # of the fixture's radius
    off_centre: Array  # 0 in the middle of the face, 1 at its edge


def _stays_bare(site: Site, points: Array, outward: Array) -> Array:
    """Which points of the door never slide into a pocket or behind its frame."""
    bare = np.isfinite(points[:, 0])
    for motion in site.motions[spread(site.door_states, 5)] if site.still_field else ():
        assert site.still_field
        starts = transform(motion, points[bare] + 1e-3 * site.span * outward)
        bare[bare] = ~(site.still_field.cast(starts, motion[:3, :3] @ outward) < HEADROOM * site.span)
    return bare


def _closed(depths: Array) -> Array:
    """The depth map with its narrow gaps and grooves filled level with what borders them."""
    closed = np.pad(np.nan_to_num(depths, nan=np.inf), 2 * BRIDGED_CELLS, constant_values=np.inf)
    for choose in (np.min, np.max):
        for axis in range(2):
            closed = choose(sliding_window_view(closed, 2 * BRIDGED_CELLS + 1, axis), axis=-1)
    return np.where(np.isinf(closed), np.nan, closed)


class Face:
    """One side of the door's box, with the depth of the door behind each point of it."""

    def __init__(self, frame: Array, half: Array, surface: Field, site: Site) -> None:
        self.frame, self.half = frame, half
        self._counts = np.clip(MAP_CELLS * half / np.sqrt(half.prod()), 12, 4 * MAP_CELLS).astype(int) | 1
        y, z = np.meshgrid(*map(np.linspace, -half, half, self._counts), indexing="ij")
        self.spots = np.column_stack([y.ravel(), z.ravel()])
        starts = transform(frame, np.column_stack([0 * y.ravel(), self.spots]) * (1 - 1e-3))
        depths = surface.cast(starts, frame[:3, 0]).reshape(y.shape)
        bridged = _closed(depths)
        self._open = ~(depths < bridged + GROOVE * site.span)  # between bars, ribs or slats
        self._depths = np.where(self._open, bridged, depths)
        self.room = self._room(_stays_bare(site, starts + np.outer(self._depths, frame[:3, 0]), -frame[:3, 0]))

    def _room(self, bare: Array) -> Array:
        """For each spot, about how far around it the door is never covered."""
        grid = np.pad(bare.reshape(self._counts), 1)
        borders = ~bare & (grid[2:, 1:-1] | grid[:-2, 1:-1] | grid[1:-1, 2:] | grid[1:-1, :-2]).ravel()
        flat = flattened(self.spots)
        room = np.abs(flat[:, None] - flat[borders]).min(axis=1, initial=np.inf)
        return np.minimum(room, (self.half - np.abs(self.spots)).min(axis=1)) * bare

    def grips(self, spots: Array, radii: Array) -> Grips:
        """`spots` (N, 2) are in the face's Y and Z."""
        under = spots[:, None] + RIM * radii[:, None, None] * DISC
        depths = self._depth(under)
        missed = np.isnan(depths)
        usual = np.where(missed, 0, depths).sum(axis=1) / np.maximum((~missed).sum(axis=1), 1)
        depths = np.where(missed, usual[:, None], depths)
        quadric = depths @ DISC_FIT.T
        slopes = quadric[:, 1:3] / (RIM * radii[:, None])
        relief = np.ptp(depths - quadric[:, :3] @ DISC_TERMS[:, :3].T, axis=1) / radii
        roughness = np.ptp(depths - quadric @ DISC_TERMS.T, axis=1) / radii
        cells = np.clip(np.rint(self._place(under)).astype(int), 0, self._counts - 1)
        roughness += self._open[cells[..., 0], cells[..., 1]].mean(axis=1)
        inward = np.column_stack([np.ones(len(spots)), -slopes])
        frames = self.frame @ rigid(inward, np.eye(3)[2], np.column_stack([quadric[:, 0], spots]))
        flaw = missed.mean(axis=1) + np.clip(relief - 0.8 * MOST_RELIEF, 0, 1)
        return Grips(frames, flaw, roughness, np.linalg.norm(spots / self.half, axis=1))

    def spot_under(self, point: Array) -> tuple[Array, float]:
        """The spot of the face in line with a point, and how far the point is from the door's surface there."""
        local = transform(inverse(self.frame), point[None])[0]
        spot = np.clip(local[1:], -self.half, self.half)
        return spot, float(np.linalg.norm(local - (np.nan_to_num(self._depth(spot)), *spot)))

    def _place(self, spots: Array) -> Array:
        return (spots / self.half + 1) / 2 * (self._counts - 1)

    def _depth(self, spots: Array) -> Array:
        place = self._place(spots)
        cell = np.clip(place.astype(int), 0, self._counts - 2)
        i, j = np.moveaxis(cell, -1, 0)
        u, v = np.moveaxis(place - cell, -1, 0)
        grid = self._depths
        depth = (grid[i, j] * (1 - v) + grid[i, j + 1] * v) * (1 - u) + (
            grid[i + 1, j] * (1 - v) + grid[i + 1, j + 1] * v
        ) * u
        return np.where((np.abs(spots) <= self.half).all(axis=-1), depth, np.nan)


@dataclass(frozen=True, eq=False)
class Bed:
    """A smooth surface that rests on the door's highest points under a fixture. It serves as the model's seat."""

    quadric: Array

    def __call__(self, points: Array) -> Array:
        return np.maximum(_quadric_terms(points) @ self.quadric, 0.0)


class Door:
    def __init__(self, site: Site) -> None:
        self._triangles = site.door.triangles
        self._surface = Field(self._triangles)
        frame, half = site.box
        areas = half.prod() / np.maximum(half, 1e-12) if half.min() > 0 else (half == 0).astype(float)
        self.faces = []
        for axis in np.flatnonzero(areas >= CHUNKY * areas.max()).tolist():
            up = 2 if axis < 2 else 1
            for inward in (frame[:3, axis], -frame[:3, axis]):
                face = rigid(inward, frame[:3, up], frame[:3, 3] - inward * (half[axis] + 0.01 * site.span))
                self.faces.append(Face(face, half[[3 - axis - up, up]], self._surface, site))

    def bed(self, grip: Array, radius: float) -> tuple[Array, Bed] | None:
        """The grip moved to the top of its bed, and that bed; None where it would rock on a knob or over an edge."""
        spots = radius * np.vstack([_disc(3), 0.85 * _disc(3), 0.5 * _disc(2)])
        starts = transform(grip, np.column_stack([np.full(len(spots), -radius), spots]))
        depths = self._surface.cast(starts, grip[:3, 0]) - radius
        resting = depths <= np.nan_to_num(depths, nan=np.inf).min() + MOST_RELIEF * radius
        bearings = np.sort(np.angle(flattened(spots[resting & (np.abs(flattened(spots)) > 0.6 * radius)])))
        if not len(bearings) or np.diff(bearings, append=bearings[0] + 2 * np.pi).max() > WIDEST_UNSUPPORTED:
            return None
        whole, spots, depths = spots, spots[resting], depths[resting]
        quadric = np.zeros(6)
        terms = 6 if resting.all() else 3  # across gaps it is flat
        quadric[:terms] = np.linalg.lstsq(_quadric_terms(spots)[:, :terms], depths)[0]
        near = clipped(transform(inverse(grip), self._triangles), (-radius,) * 3, (radius,) * 3)[0].reshape(-1, 3)
        tops = np.vstack([np.column_stack([depths, spots]), near[np.linalg.norm(near[:, 1:], axis=1) <= radius]])
        quadric[0] -= (_quadric_terms(tops[:, 1:]) @ quadric - tops[:, 0]).max()
        top = (_quadric_terms(whole) @ quadric).min()
        if depths.max() - top > MOST_RELIEF * radius:
            return None
        quadric[0] -= top
        lifted = grip.copy()
        lifted[:3, 3] += top * grip[:3, 0]
        return lifted, Bed(quadric)

    def rim_gap(self, grip: Array, bed: Bed, radius: float) -> float:
        """How far a round rim on the bed stays off the door. Between the bars of a gate it meets nothing."""
        spots = spaced(96, radius).view(float).reshape(-1, 2)
        return float(self._surface.nearest(transform(grip, np.column_stack([bed(spots), spots])))[0].min())
