"""Whether a mechanism is still fit for a game engine. An artist may have reasons, so these only warn."""

import re

import bpy
import numpy as np

from ..design import VERSIONS
from ..errors import listed
from ..kinematics.skeleton import CHAIN
from ..mesh.hulls import MOST_HULLS, MOST_POINTS
from ..scene import tags
from ..scene.arrays import points_of, sizes_of, triangles_of
from .report import Severity, Topic
from .subject import Subject

LEAST_QUADS = 0.98
MOST_MATERIALS = 4
NEEDS_HULLS = {*CHAIN, "crank", "rod", "finger"}


def check_game(subject: Subject) -> None:
    parts, verdict = subject.parts, subject.verdict
    sides = {part: sizes_of(part.data) for part in parts}
    for version in VERSIONS if subject.mechanism.version else ("",):
        in_version = (p for p in parts if p.get(tags.ONLY_IN, version) == version and p[tags.PART] != "guide")
        verdict.triangles[version] = sum(int((sides[part] - 2).sum()) for part in in_version)
    extras = [obj for obj in subject.objects if obj.get(tags.PART) in ("hull", "lod")]
    hulls = [obj for obj in extras if obj[tags.PART] == "hull"]
    counts = {part: sum(hull.parent == part for hull in hulls) for part in parts if part[tags.PART] in NEEDS_HULLS}
    materials = {slot.material for part in parts for slot in part.material_slots}
    faults = {
        "N-gons, or too few quads": [p for p in parts if (sides[p] > 4).any() or _share(sides[p] == 4) < LEAST_QUADS],
        "A Boolean modifier": [p for p in parts if any(modifier.type == "BOOLEAN" for modifier in p.modifiers)],
        "Fewer than two UV maps": [p for p in parts if len(p.data.uv_layers) < 2],
        "No material": [p for p in parts if not p.material_slots or not all(s.material for s in p.material_slots)],
        f"More than {MOST_MATERIALS} materials": [subject.root.obj] * (len(materials) > MOST_MATERIALS),
        "A scale other than 1": [p for p in parts if p[tags.PART] != "fixture" and _is_scaled(p)],
        f"No collision hull, or more than {MOST_HULLS}": [p for p, n in counts.items() if not 0 < n <= MOST_HULLS],
        "A hull whose name doesn't match its part's": [hull for hull in hulls if not _matches(hull)],
        f"A hull that is not convex, or has over {MOST_POINTS} points": [h for h in hulls if not _convex(h.data)],
        "A hull or LOD that shows in renders": [obj for obj in extras if _renders(obj)],
    }
    for fault, objects in faults.items():
        if objects:
            subject.find(Severity.WARNING, Topic.GAME, f"{fault}: {listed(obj.name for obj in objects)}.", *objects)


def _share(flags: np.ndarray) -> float:
    return float(flags.mean()) if flags.size else 1.0


def _is_scaled(part: bpy.types.Object) -> bool:
    return max(abs(factor - 1) for factor in (*part.scale, *part.matrix_world.to_scale())) > 1e-4


def _renders(obj: bpy.types.Object) -> bool:
    return not obj.hide_render and not all(group.hide_render for group in obj.users_collection)


def _matches(hull: bpy.types.Object) -> bool:
    return bool(hull.parent and re.fullmatch(rf"UCX_{re.escape(hull.parent.name)}_\d+", hull.name))


def _convex(mesh: bpy.types.Mesh) -> bool:
    if not 4 <= len(mesh.vertices) <= MOST_POINTS:
        return False
    points = points_of(mesh)
    a, b, c = points[triangles_of(mesh).T]
    normals = np.cross(b - a, c - a)
    # Heights are weighted by area, since a sliver's normal is noise.
    return bool((points @ normals.T - (normals * a).sum(axis=1) <= 1e-4 * np.ptp(points, axis=0).max() ** 3).all())
