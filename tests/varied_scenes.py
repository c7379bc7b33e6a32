"""Seeded door scenes of every kind that a fit must handle, and a brute-force test of the result."""

import random
from dataclasses import dataclass
from math import radians

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector
from mathutils.bvhtree import BVHTree

from tests.scenery import animate, box, link, rig_with_bone, skin

MOTIONS = ("slide", "lift", "swing", "plug", "slide and turn")
DRIVES = ("keys", "parent", "nla", "driver", "bone", "skin")
RAILS = ("floor", "ceiling", "wall", "upright", None, "floor", None)
SPACES = ("plain", "turned", "centimetres", "mirrored", "far")
FRAMES = 16


@dataclass
class Bay:
    door: str  # what a fit should detect
    leaf: bpy.types.Object
    rail: str | None
    has_room: bool
    story: str


def varied_bay(seed):
    """The door is about 2 by 3 units, in the plane y = 0, and the room lies toward -y. A unit is 0.2 to 2.5 m."""
    dice = random.Random(seed)
    motion, drive = MOTIONS[seed % 5], DRIVES[seed % 6]
    rail, space = RAILS[seed % 7], SPACES[(seed + seed // 5) % 5]
    if rail == "upright":
        motion = "lift"
    has_room = seed % 8 != 7
    unit = dice.choice((0.2, 0.5, 1.0, 1.0, 2.5))
    bpy.context.scene.frame_end = FRAMES

    stored = 100 if space == "centimetres" else 1
    root = link("Level")
    root.scale = Vector((-1 if space == "mirrored" else 1, 1, 1)) / stored
    root.rotation_euler.z = dice.uniform(0, 6.28) if space != "plain" else 0
    root.location = (900, -400, 0) if space == "far" else (0, 0, 0)
    scale = unit * stored

    def block(name, low, high, parent=root):
        return box(name, Vector(low) * scale, Vector(high) * scale, parent)

    half, height = dice.uniform(0.8, 1.3), dice.uniform(2.3, 3.0)
    top = 4.6 if motion == "lift" else 3.8
    block("A", (-7, -6, -0.2), (7, 1, 0))
    block("B", (-7, 0.12, 0), (-half, 0.4, top))
    block("C", (half, 0.12, 0), (7, 0.4, top))
    block("D", (-7, -6, top), (7, 1, top + 0.2))
    off = dice.uniform(1.9, 2.3) + 0.6 * (motion in ("swing", "plug", "slide and turn"))
    ends = -1.6 + dice.uniform(-0.4, 0.4), 2.4 + dice.uniform(-0.4, 0.4)
    if rail == "floor":
        block("E", (ends[0], -off - 0.24, 0), (ends[1], -off, 0.18))
    elif rail == "ceiling":
        block("E", (ends[0], -off + 0.3, top - 0.16), (ends[1], -off + 0.54, top + 0.05))
    elif rail in ("wall", "upright"):
        back = -off - 0.9
        block("F", (-7, back - 0.3, 0), (7, back, top))
        low, high = ((ends[0], 1.4), (ends[1], 1.64)) if rail == "wall" else ((0.9, 0), (1.14, top))
        block("E", (low[0], back, low[1]), (high[0], back + 0.18, high[1]))
    for number in range(3):
        x, y, side = dice.choice((-1, 1)) * dice.uniform(4.8, 6), -dice.uniform(1, 2.4), dice.uniform(0.3, 0.8)
        block(f"Crate {number}", (x, y, 0), (x + side, y + side, side))
    if not has_room:
        for y in (-0.2 - 2 * half * (motion not in ("slide", "lift")), 0.5):
            block("Screen", (-40, y - 0.03, -40), (40, y, 40))

    leaf = block("G", (0, -0.08, 0.05), (2 * half, 0, height))
    stroke = {
        "slide": [((0, 0, 0), 0), ((1.9 * half, 0, 0), 0)],
        "lift": [((0, 0, 0), 0), ((0, 0, 1.4), 0)],
        "swing": [((0, 0, 0), 0), ((0, 0, 0), -dice.uniform(45, 60))],
        "plug": [((0, 0, 0), 0), ((0, -0.4, 0), 0), ((1.5 * half, -0.4, 0), 0)],
        "slide and turn": [((0, 0, 0), 0), ((1.2, -0.2, 0), -20)],
    }[motion]
    door = _animate(leaf, drive, Vector((-half, 0, 0)) * scale, [(Vector(at) * scale, turn) for at, turn in stroke])
    story = f"{motion} by {drive}, {rail} rail, {space}, unit {unit}"
    return Bay(door, leaf, "E" if rail else None, has_room, story)


def _animate(leaf, drive, hinge, stroke):
    """Returns the door's name."""
    frames = np.linspace(1, FRAMES, len(stroke)).tolist()
    holder, origin, name = leaf, hinge, leaf.name
    if drive == "parent":
        holder = leaf.parent = link("Hinge", parent=leaf.parent)
    elif drive in ("bone", "skin"):
        rig = rig_with_bone()
        rig.parent, rig.location, leaf.parent = leaf.parent, hinge, rig
        holder, origin = rig.pose.bones["Leaf"], Vector()
        if drive == "skin":
            skin(leaf, rig, "Leaf", range(8))
            name = "Armature:Leaf"
        else:
            leaf.parent_type, leaf.parent_bone = "BONE", "Leaf"
            leaf.matrix_parent_inverse = Matrix.Translation((0, -1, 0))
    elif drive == "driver":
        holder = link("Controller")
        for path, index in (("location", 0), ("location", 1), ("location", 2), ("rotation_euler", 2)):
            driver = leaf.driver_add(path, index).driver
            driver.type = "SUM"
            target = driver.variables.new().targets[0]
            target.id, target.data_path = holder, f"{path}[{index}]"
    holder.rotation_mode = "XYZ"
    animate(holder, "location", {frame: origin + at for frame, (at, _) in zip(frames, stroke, strict=True)})
    turns = (Euler((0, 0, radians(turn))) for _, turn in stroke)
    animate(holder, "rotation_euler", dict(zip(frames, turns, strict=True)))
    if drive == "nla":
        animation = leaf.animation_data
        animation.nla_tracks.new().strips.new("open", 1, animation.action)
        animation.action = None
    bpy.context.scene.frame_set(1)
    return name


def _arrays(obj):
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    points, triangles = np.empty((len(mesh.vertices), 3), "f"), np.empty((len(mesh.loop_triangles), 3), "i")
    mesh.vertices.foreach_get("co", points.ravel())
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    return points, triangles


def crossings(arm, step=1.0):
    """Pairs of an arm's part and another object whose triangles cross at some frame, by Blender's own overlap test."""
    scene, graph = bpy.context.scene, bpy.context.evaluated_depsgraph_get
    others = [obj for obj in scene.objects if obj.type == "MESH" and "dra_part" not in obj and obj.visible_get()]
    parts = [part for part in arm.parts(arm.version) if part["dra_part"] != "fixture"]
    trees, found = {part: BVHTree.FromObject(part, graph()) for part in parts}, set()
    for time in np.arange(scene.frame_start, scene.frame_end + 0.01, step):
        scene.frame_set(int(time), subframe=time % 1)
        shapes = [(other, np.array(other.matrix_world), *_arrays(other)) for other in others]
        for part in parts:
            tree = BVHTree.FromObject(part, graph()) if part.modifiers else trees[part]
            into = np.linalg.inv(np.array(part.matrix_world))
            for other, matrix, points, triangles in shapes:
                seen = points @ (into @ matrix)[:3, :3].T + (into @ matrix)[:3, 3]
                is_resting = part["dra_part"] == "guide" and other == arm.root.parent
                if not is_resting and tree.overlap(BVHTree.FromPolygons(seen.tolist(), triangles.tolist())):
                    found.add((part.name, other.name))
    return found


def slip(arm, frames):
    """How far the flange moves against the door's fixture over these frames, at points 1 m apart."""
    parts, seen = arm.keyed(), []
    for frame in frames:
        bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
        seen.append(np.linalg.inv(np.array(parts["target"].matrix_world)) @ np.array(parts["flange"].matrix_world))
    return float(np.ptp(seen, axis=0).max())
