"""Turned and extruded shapes about Z, each described by a profile.

A profile is read in order, from the underside, up the outside, to the top. It holds:

- corners `(across, z)` or `(across, z, radius)`, where `across` is a lathe's radius or an extrusion's offset;
- a `Finish`, which holds from the last corner on;
- `Cut`s, which open the flat stretch that starts at the last corner.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

import numpy as np

from ..kinematics.frames import Array
from .data import NOTHING, Finish, Mesh, join
from .detail import Detail
from .faces import Cut, face
from .loft import loft
from .outlines import Corner, corners_of, fillets, grown, outward, rounded, spaced, toothed
from .vectors import flattened, lengths, lifted, unit

type Step = Corner | Finish | Cut

FAR = 10.0  # a corner this far in or out only says which way the surface runs on


def lathe(detail: Detail, *profile: Step, sides: int = 0) -> Mesh:
    """An end at radius 0 is closed by a flat face."""
    radii = [step[0] for step in profile if isinstance(step, tuple)]
    spokes = spaced(sides or detail.sides(max(radii)), 1)
    return _shell(detail, spokes * 0, spokes, profile, "cap" if radii[0] == 0 else "", "cap" if radii[-1] == 0 else "")


def boss(detail: Detail, outline: Array, *profile: Step, spread: Array | float = 1.0) -> Mesh:
    """An extrusion that stands on something, so it has no underside. `spread` scales the offsets at each point."""
    return _shell(detail, outline, outward(outline) * spread, [*profile, (-FAR, _heights(profile)[-1])], "", "cap")


def slab(detail: Detail, outline: Array, *profile: Step) -> Mesh:
    """An extrusion closed at both ends. Cuts before the first corner open the underside."""
    low, *_, high = _heights(profile)
    return _shell(detail, outline, outward(outline), [(-FAR, low), *profile, (-FAR, high)], "cap", "cap")


def block(detail: Detail, corners: Array, radius: float, *profile: Step) -> Mesh:
    """A slab on a polygon whose corners keep their `radius`, however far the profile moves its sides in."""
    low, *_, high = _heights(profile)
    outline, larger = (rounded(detail, *corners_of(grown(corners, step), radius)) for step in (0, 1e-6))
    return _shell(detail, outline, (larger - outline) / 1e-6, [(-FAR, low), *profile, (-FAR, high)], "cap", "cap")


def band(detail: Detail, outline: Array, *profile: Step) -> Mesh:
    """An extrusion open at both ends."""
    return _shell(detail, outline, outward(outline), profile, "", "")


def plate(detail: Detail, outline: Array, finish: Finish, half: float, bevel: float, *cuts: Cut) -> Mesh:
    """From -half to half, with the same cuts in both faces: an `opening` of that depth goes right through."""
    return boss(detail, outline, finish, (0, 0), (0, half, bevel), *cuts).paired(2)


def ribs(detail: Detail, finish: Finish, count: int, root: float, tip: float, low: float, high: float) -> Mesh:
    """A knurl along Z, whose ends slope down onto a shaft of radius `root`."""
    depth = tip - root
    if not detail.shows(np.pi * tip / count):
        return NOTHING
    teeth = toothed(count, (root + 0.2 * depth, 0.34), (tip, 0.2))
    shaft = teeth / np.abs(teeth) * (root - 0.2 * depth)
    rings = np.stack([shaft, teeth, teeth, shaft])
    return loft(lifted(rings, np.array([low, low + depth, high - depth, high])[:, None]), finish)


def flutes(detail: Detail, finish: Finish, count: int, root: float, tip: float, low: float, high: float) -> Mesh:
    """Fins or teeth along Z over a shaft of radius `root`. Their ends are open, so they run between two flanges."""
    if not detail.shows(np.pi * tip / count):
        return NOTHING
    teeth = toothed(count, (root + 0.15 * (tip - root), 0.32), (tip, 0.2))
    return loft(lifted(teeth, np.array([[low], [high]])), finish)


def cushion(detail: Detail, outline: Array, centre: complex, *profile: Step) -> Mesh:
    """A slab whose faces are rings about `centre`, so that it can be warped into a casting."""
    low, *_, high = _heights(profile)
    points, finishes, _ = _rings(detail, [(-FAR, low), *profile, (-FAR, high)])
    rim, spokes = points[1:-1], outward(outline)
    rings = outline + spokes * rim.real[:, None]

    def field(edge: Array, count: int) -> Mesh:
        inner = centre + (edge - centre) * np.linspace(1, 0.25, count)[:, None]
        return join(loft(lifted(inner, 0), finishes[0]), face(inner[-1], finishes[0])).mapped_flat()

    outwards = unit(lifted(spokes, 0))
    wall = loft(lifted(rings, rim.imag[:, None]), finishes[1:-2], lead=(outwards, -outwards))
    return join(wall, field(rings[-1], detail.count(5, 2)).moved(z=high), field(rings[0], 2).mirrored(2).moved(z=low))


def pocket(detail: Detail, outline: Array, *profile: Step, floor: bool = True) -> Cut:
    """A cut whose profile starts at (0, 0), on the face, and runs inward."""
    steps = [(FAR, 0), *profile, *([(-FAR, _heights(profile)[-1])] if floor else [])]
    rim = _rings(detail, steps)[0][1].real
    spokes = outward(outline)
    return Cut((outline + spokes * rim)[None], _shell(detail, outline, spokes, steps, "face", "cap" if floor else ""))


def opening(detail: Detail, outline: Array, finish: Finish, depth: float, bevel: float) -> Cut:
    """A hole with no floor."""
    return pocket(detail, outline, finish, (0, 0, bevel), (0, -depth), floor=False)


def inlay(cut: Cut) -> Cut:
    """Folds a small convex pocket into the chart of its face, which spares the atlas hundreds of specks."""
    lining, rim = cut.lining, cut.rims[0]
    return replace(cut, lining=_folded(lining, rim), inlaid=True)


def _folded(mesh: Mesh, rim: Array) -> Mesh:
    """One chart for a lining made of rings like its rim: each ring shrinks by how far along the profile it is."""
    rings = mesh.points.reshape(-1, len(rim), 3)
    centre = rim.mean()
    run = np.concatenate([[0], lengths(np.diff(rings, axis=0)).mean(1).cumsum()])
    whole = run[-1] + np.abs(flattened(rings[-1]) - centre).mean()
    uv = lifted(centre + (rim - centre) * (1 - run / whole)[:, None], 0).reshape(-1, 3)
    return replace(mesh, uv=uv[mesh.quads][..., :2], island=mesh.island * 0)


def stud(mesh: Mesh, sides: int) -> Mesh:
    """A small lathe with a closed top as one chart."""
    rings = mesh.points.reshape(-1, sides, 3)
    radius = np.sqrt(np.abs(flattened(rings[0, 0])) * lengths(np.diff(rings[:, 0], axis=0)).sum() * 2)
    return _folded(mesh, spaced(sides, radius))


def _heights(profile: Iterable[Step]) -> list[float]:
    return [step[1] for step in profile if isinstance(step, tuple)]


def _rings(detail: Detail, profile: Iterable[Step]) -> tuple[Array, list[Finish], list[list[Cut]]]:
    """The profile's points as across + iz, and the finish and the cuts of the stretch after each."""
    steps = list(profile)
    corners = [step for step in steps if isinstance(step, tuple)]
    arcs = iter(fillets(detail, corners, False))
    finish = next(step for step in steps if isinstance(step, Finish))
    points: list[complex] = []
    finishes: list[Finish] = []
    cuts: list[list[Cut]] = []
    for step in steps:
        if isinstance(step, tuple):
            arc = next(arcs)
            points += arc
            finishes += [finish] * len(arc)
            cuts += [[] for _ in arc]
        elif isinstance(step, Finish):
            finish = step
            finishes[-1:] = [step] * bool(points)
        elif len(step.rims):
            cuts[-1].append(step)
    # Steps and grooves too small for this detail go. The ends, and flats that are cut, stay.
    for i in range(len(points) - 3, 1, -1):
        before, after = points[i] - points[i - 1], points[i + 1] - points[i]
        height = abs((before.conjugate() * after).imag) / abs(before + after)
        small = min(abs(before), abs(after)) < detail.smallest / 3 and height < detail.smallest / 6
        if small and not cuts[i - 1] and not cuts[i]:
            del points[i], cuts[i], finishes[i if abs(before) > abs(after) else i - 1]
    return np.array(points), finishes, cuts


def _shell(detail: Detail, outline: Array, spokes: Array, profile: Iterable[Step], start: str, end: str) -> Mesh:
    """Each end is open (""), closed by a "cap", or meets a "face" made elsewhere."""
    points, finishes, cuts = _rings(detail, profile)
    rings = lifted(outline + spokes * points.real[:, None], points.imag[:, None])
    last = len(points) - 2
    flat = [bool(cuts[i] or (i == 0 and start) or (i == last and end)) for i in range(last + 1)]
    outwards = unit(lifted(spokes, 0))

    def heading(stretch: int) -> Array | None:
        return outwards * np.sign((points[stretch + 1] - points[stretch]).real) if 0 <= stretch <= last else None

    meshes = []
    for is_flat, group in groupby(range(last + 1), flat.__getitem__):
        stretches = list(group)
        low, high = stretches[0], stretches[-1] + 1
        if not is_flat:
            meshes.append(loft(rings[low : high + 1], finishes[low:high], lead=(heading(low - 1), heading(high))))
            continue
        for i in stretches:
            if i == 0 and start == "face":
                continue
            upward = points[i].real > points[i + 1].real
            outer, inner = (i, i + 1) if upward else (i + 1, i)
            whole = (i == 0 and start) or (i == last and end)
            hole = [] if whole else [Cut(flattened(rings[inner])[None])]
            sheet = face(flattened(rings[outer]), finishes[i], *hole, *cuts[i])
            meshes.append((sheet if upward else sheet.mirrored(2)).moved(z=points[i].imag))
    return join(*meshes)
