"""A slice of a ship's hull, with two curved doors that open a moon pool. Metres, Z up."""

from collections.abc import Sequence
from math import asin, atan2, cos, dist, radians, sin

import bmesh
import bpy
from bpy_extras.anim_utils import action_get_channelbag_for_slot
from mathutils import Euler

from ..errors import BadInput

type Point = tuple[float, float]  # y and z
type Span = tuple[float, float]

ROOT = "M_SHIP_ROOT"
MIDSHIP = 3.05  # the fore half mirrors the aft half about this x
FPS, LAST_FRAME = 30, 120
MARKERS = {"CLOSED": 1, "RETRACTED": 12, "OPEN": 48, "CLOSING": 72}

DOOR_SHUT = (0.2216, -6.1, -7.503)
DOOR_SPAN = (-3.0, 2.8264)  # local x; the leaves meet with a 4 mm seam
DOOR_EDGES = ((-8.97, -4.693), (-3.55, -10.313))
DOOR_BULGE, DOOR_THICKNESS = 0.75, 0.22
RETRACT, SLIDE = 1.22, 6.1395
DOOR_KEYS = {1: (0, 0), 12: (0, 1), 48: (1, 1), 72: (1, 1), 108: (0, 1), 120: (0, 0)}  # shares of slide and retract

END_WALL = (-9.155, -9.035)
DECK = (-3.755, -3.36)
WELL_END, WELL_SIDES = -3.15, (-6.97, -0.36)
BEAM = (-9.6, 0.6)
# A viewport's target, rotation and distance that look down the well at the aft door's pocket.
VIEW = ((-2.6, -5.2, -5.5), Euler((radians(80), 0, radians(128))).to_quaternion(), 6.5)

# Base colour, metallic, roughness.
_MATERIALS = {
    "hull": ((0.075, 0.1, 0.13), 0.3, 0.5),
    "door": ((0.16, 0.22, 0.28), 0.3, 0.42),
    "wall": ((0.3, 0.33, 0.36), 0.0, 0.6),
    "deck": ((0.13, 0.14, 0.15), 0.2, 0.65),
    "steel": ((0.42, 0.43, 0.45), 1.0, 0.38),
    "warning": ((0.75, 0.48, 0.03), 0.0, 0.5),
    "lamp": ((1.0, 0.93, 0.8), 0.0, 0.3),
}


def _arc(start: Point, end: Point, bulge: float, inner: float, outer: float, share: Span = (0, 1)) -> list[Point]:
    """The outline of a curved band. Offsets are outward from the arc, and `share` is the stretch of it to use."""
    half = dist(start, end) / 2
    radius = (half**2 + bulge**2) / (2 * bulge)
    outward = atan2(start[0] - end[0], end[1] - start[1])
    middle = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    centre = (middle[0] - (radius - bulge) * cos(outward), middle[1] - (radius - bulge) * sin(outward))
    steps = max(2, round(32 * (share[1] - share[0])))
    shares = (share[0] + (share[1] - share[0]) * step / steps for step in range(steps + 1))
    angles = [outward + asin(half / radius) * (2 * each - 1) for each in shares]
    return [
        (centre[0] + (radius + offset) * cos(angle), centre[1] + (radius + offset) * sin(angle))
        for offset, side in ((outer, angles), (inner, angles[::-1]))
        for angle in side
    ]


def _hull(inner: float, outer: float, share: Span) -> list[Point]:
    return _arc(*DOOR_EDGES, DOOR_BULGE, inner, outer, share)


def _basin(inner: float, outer: float) -> list[Point]:
    return _arc((-1.5, -10.95), (-0.36, DECK[0]), 0.22, inner, outer)


def _box(y: Span, z: Span) -> list[Point]:
    return [(y[0], z[0]), (y[1], z[0]), (y[1], z[1]), (y[0], z[1])]


def _material(name: str) -> bpy.types.Material:
    colour, metallic, roughness = _MATERIALS[name]
    material = bpy.data.materials.new(f"Ship {name}")
    material.diffuse_color = (*colour, 1)
    inputs = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED").inputs
    inputs["Base Color"].default_value = inputs["Emission Color"].default_value = (*colour, 1)
    inputs["Metallic"].default_value, inputs["Roughness"].default_value = metallic, roughness
    inputs["Emission Strength"].default_value = 8.0 if name == "lamp" else 0.0
    return material


class _Yard:
    """Makes the ship's objects, each from bands that are drawn out along x."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self.collection = bpy.data.collections.new("Demo ship")
        scene.collection.children.link(self.collection)
        self.root = bpy.data.objects.new(ROOT, None)
        self.collection.objects.link(self.root)
        self.materials = {name: _material(name) for name in _MATERIALS}

    def add(
        self,
        name: str,
        material: str,
        pieces: Sequence[tuple[Span, list[Point]]],
        *,
        fore: bool = False,
        origin: tuple[float, float, float] = (0, 0, 0),
        bevel: float = 0.015,
    ) -> bpy.types.Object:
        shape = bmesh.new()
        for span, outline in pieces:
            ends = [2 * MIDSHIP - x for x in span] if fore else span
            near, far = ([shape.verts.new((x, y, z)) for y, z in outline] for x in ends)
            for index in range(len(outline)):
                shape.faces.new((near[index - 1], near[index], far[index], far[index - 1]))
            for ring in (near, far):
                for index in range(len(outline) // 2 - 1):
                    shape.faces.new((ring[index], ring[index + 1], ring[-index - 2], ring[-index - 1]))
        bmesh.ops.translate(shape, verts=shape.verts, vec=[-each for each in origin])
        bmesh.ops.recalc_face_normals(shape, faces=shape.faces)
        mesh = bpy.data.meshes.new(name)
        shape.to_mesh(mesh)
        shape.free()
        mesh.shade_smooth()
        mesh.set_sharp_from_angle(angle=0.5)
        mesh.materials.append(self.materials[material])
        obj = bpy.data.objects.new(name, mesh)
        obj.parent, obj.location = self.root, origin
        edges = obj.modifiers.new("Bevel", "BEVEL")
        edges.width, edges.segments, edges.harden_normals = bevel, 2, True
        self.collection.objects.link(obj)
        return obj


def _add_door(yard: _Yard, fore: bool) -> None:
    x, y, z = DOOR_SHUT
    shell = ((x + DOOR_SPAN[0], x + DOOR_SPAN[1]), _hull(-DOOR_THICKNESS / 2, DOOR_THICKNESS / 2, (0, 1)))
    x, outward = (2 * MIDSHIP - x, 1) if fore else (x, -1)
    door = yard.add(f"Moonpool_Door_{'Fore' if fore else 'Aft'}", "door", [shell], fore=fore, origin=(x, y, z))
    for frame, (slid, retracted) in DOOR_KEYS.items():
        door.location = (x + outward * SLIDE * slid, y + RETRACT * retracted, z)
        door.keyframe_insert("location", frame=frame)
    animation = door.animation_data
    for curve in action_get_channelbag_for_slot(animation.action, animation.action_slot).fcurves:
        for key in curve.keyframe_points:
            key.interpolation = "LINEAR"


def _add_pocket(yard: _Yard, fore: bool) -> None:
    side = "FORE" if fore else "AFT"
    whole = (-0.128, 1.24)  # of the door's curve: from the deck to the keel
    ribs = [(x, x + 0.12) for x in (-8.2, -6.9, -5.6, -4.3)]
    kerb = ((WELL_END - 0.16, WELL_END), _box(WELL_SIDES, (DECK[1], DECK[1] + 0.1)))
    pieces = {
        f"Pocket {side} | upper rail": ("steel", [((-9.103, -2.545), _box((-6.024, -5.566), (-4.01, -3.675)))]),
        f"Pocket {side} | end wall": ("wall", [(END_WALL, _box((BEAM[0], -0.2), (-11.2, DECK[0])))]),
        f"Hull | lining {side}": ("hull", [((END_WALL[1], -2.988), _hull(-0.05, 0.05, whole))]),
        f"Hull | frames {side}": ("hull", [(rib, _hull(0.05, 0.16, whole)) for rib in ribs]),
        f"Hull | aperture rim {side}": ("steel", [((-2.988, -2.788), _hull(-0.07, 0.18, whole))]),
        f"Deck | {side}": ("deck", [((END_WALL[0], WELL_END), _box(WELL_SIDES, DECK))]),
        f"Deck | kerb {side}": ("warning", [kerb]),
        f"Lamp {side} | housing": ("steel", [((-0.61, 0.79), _box((-7.68, -6.97), (-3.87, DECK[0])))]),
        f"Lamp {side} | glass": ("lamp", [((-0.53, 0.71), _box((-7.6, -7.05), (-3.89, -3.87)))]),
    }
    for name, (material, bands) in pieces.items():
        yard.add(name, material, bands, fore=fore)


def _add_middle(yard: _Yard) -> None:
    def across(aft: float) -> Span:
        return aft, 2 * MIDSHIP - aft

    outboard, inboard = WELL_SIDES
    kerbs = [(outboard - 0.16, outboard), (inboard, inboard + 0.16)]
    ribs = [(MIDSHIP + 1.5 * step - 0.06, MIDSHIP + 1.5 * step + 0.06) for step in range(-7, 8)]
    rims = [_hull(-0.07, 0.18, share) for share in ((-0.128, -0.01), (1.01, 1.24))]
    yard.add("Hull | aperture rim", "steel", [(across(-2.788), rim) for rim in rims])
    yard.add("Basin", "wall", [(across(END_WALL[1]), _basin(-0.05, 0.05))])
    yard.add("Basin | frames", "wall", [(rib, _basin(-0.14, -0.05)) for rib in ribs])
    yard.add("Deck | outboard", "deck", [(across(END_WALL[0]), _box((BEAM[0], outboard), DECK))])
    yard.add("Deck | inboard", "deck", [(across(END_WALL[0]), _box((inboard, BEAM[1]), DECK))])
    yard.add("Deck | kerbs", "warning", [(across(WELL_END - 0.16), _box(y, (DECK[1], DECK[1] + 0.1))) for y in kerbs])


def add_demo_ship(scene: bpy.types.Scene | None = None) -> bpy.types.Object:
    """Adds the ship and returns its root. A scene that held nothing animated also takes the ship's timing."""
    scene = scene or bpy.context.scene
    if any(obj.name.startswith(ROOT) for obj in scene.objects):
        raise BadInput("This scene has the ship already.")
    if not any(obj.animation_data for obj in scene.objects):
        scene.render.fps, scene.render.fps_base, scene.frame_start, scene.frame_end = FPS, 1, 1, LAST_FRAME
        for name, frame in MARKERS.items():
            scene.timeline_markers.new(name, frame=frame)
    yard = _Yard(scene)
    for fore in (False, True):
        _add_door(yard, fore)
        _add_pocket(yard, fore)
    _add_middle(yard)
    scene.frame_set(scene.frame_current)
    return yard.root
