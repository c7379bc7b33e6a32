"""A skin of quads over a row of rings, with its normals and its charts. Every curved surface is one."""

from collections.abc import Sequence
from math import cos, radians

import numpy as np

from ..kinematics.frames import Array
from .data import Finish, Mesh
from .vectors import cross, lengths, unit

CREASE = cos(radians(62))  # facets that meet more sharply keep a hard edge
CHART_STRETCH = 1.35  # a new chart starts where rings would differ in length by more


def loft(
    rings: Array,
    finish: Finish | Sequence[Finish],
    closed: bool = True,
    lead: tuple[Array | None, Array | None] = (None, None),
) -> Mesh:
    """Rings (R, N, 3) run anticlockwise about the direction in which they follow each other.

    `finish` is one for all, or one a band. `lead` gives the direction in which a flat face runs into the first
    ring and out of the last, so that the shading meets it without a break.
    """
    bands, count = len(rings) - 1, rings.shape[1]
    index = np.arange((bands + 1) * count).reshape(-1, count)
    looped = rings
    if closed:
        index, looped = np.hstack([index, index[:, :1]]), np.hstack([rings, rings[:, :1]])
    across, along = looped[:, 1:] - looped[:, :-1], looped[1:] - looped[:-1]

    columns = across.swapaxes(0, 1)
    left, right = (t.swapaxes(0, 1) for t in _tangents(columns, *(columns[[-1, 0]] if closed else (None, None))))
    flats = (None if way is None else np.vstack([way, way[:1]])[: looped.shape[1]] * 1e3 for way in lead)
    low, high = _tangents(along, *flats)
    normals = cross(
        np.stack([left[:-1], right[:-1], right[1:], left[1:]], 2),
        np.stack([low[:, :-1], low[:, 1:], high[:, 1:], high[:, :-1]], 2),
    )
    uv, island = _charts(lengths(across), lengths(along))
    width = across.shape[1]
    return Mesh(
        rings.reshape(-1, 3),
        np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], 2).reshape(-1, 4),
        unit(normals).reshape(-1, 4, 3),
        uv.reshape(-1, 4, 2),
        island.repeat(width),
        np.full(bands, finish, int).repeat(width),
    )


def sweep(section: Array, line: Array, finish: Finish) -> Mesh:
    """An outline carried along points (N, 3) without twisting. Its ends are open."""
    steps = unit(np.diff(line, axis=0))
    headings = unit(np.vstack([steps[:1], steps[:-1] + steps[1:], steps[-1:]]))
    sides = carried_sides(headings)
    ups = cross(headings, sides)
    rings = line[:, None] + sides[:, None] * section.real[:, None] + ups[:, None] * section.imag[:, None]
    return loft(rings, finish)


def carried_sides(headings: Array) -> Array:
    """For each heading along a line, a direction square to it that doesn't twist."""
    side = np.eye(3)[np.argmin(np.abs(headings).max(0))]
    return np.array([side := unit(side - heading * (side @ heading)) for heading in headings])


def _tangents(edges: Array, before: Array | None, after: Array | None) -> tuple[Array, Array]:
    """At the start and the end of each edge. Long edges outweigh short ones, so a flat stays flat up to its bevel."""
    row = np.concatenate(
        [edges[:1] if before is None else before[None], edges, edges[-1:] if after is None else after[None]]
    )
    size = lengths(row)
    weighted = row * size[..., None] ** 2
    smooth = (np.einsum("...i,...i", row[:-1], row[1:]) > CREASE * size[:-1] * size[1:])[..., None]
    return weighted[1:-1] + smooth[:-1] * weighted[:-2], weighted[1:-1] + smooth[1:] * weighted[2:]


def _charts(across: Array, along: Array) -> tuple[Array, Array]:
    """Unrolls the bands as straight strips, which pack well."""
    girths = across.sum(1).tolist()
    starts, least, most = [0], girths[0], girths[0]
    for band, girth in enumerate(girths[1:]):
        least, most = min(least, girth), max(most, girth)
        if most > CHART_STRETCH * least and band > starts[-1]:
            starts.append(band)
            least, most = sorted((girths[band], girth))
    uv, island = np.empty((len(along), across.shape[1], 4, 2)), np.empty(len(along), int)
    heights = along.mean(1)
    for number, (first, last) in enumerate(zip(starts, [*starts[1:], len(along)], strict=True)):
        shares = heights[first:last] / heights[first:last].sum()
        u = np.concatenate([[0], (shares @ (across[first:last] + across[first + 1 : last + 1]) / 2).cumsum()])
        v = np.vstack([np.zeros(len(u)), along[first:last].cumsum(0)])
        v -= v.mean(0)
        chart = uv[first:last]
        chart[..., 0] = np.stack([u[:-1], u[1:], u[1:], u[:-1]], 1)
        chart[..., 1] = np.stack([v[:-1, :-1], v[:-1, 1:], v[1:, 1:], v[1:, :-1]], 2)
        island[first:last] = number
    return uv, island
