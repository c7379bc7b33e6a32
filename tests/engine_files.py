"""Reads exported files as their users do: in Godot, in Blender, and as FBX records."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from unittest.mock import patch

import addon_utils
import bpy
import numpy as np
from mathutils.kdtree import KDTree

from door_robot_arm.arm import fitting
from door_robot_arm.check.report import Report, Verdict
from door_robot_arm.design import Design
from door_robot_arm.progress import finish
from door_robot_arm.scene import tags

TOLERANCE = 1e-4  # metres


def passing(mechanisms):
    return Report([Verdict(mechanism.name, mechanism.kind, 0) for mechanism in mechanisms])


def fit_unchecked(request):
    """Arms to export. Proving them clear takes longer than the export, and has tests of its own."""

    def check_steps(arms, **_):
        yield from ()
        return passing(arms)

    with patch.object(fitting, "check_steps", check_steps):
        return finish(fitting.fit_steps([request], Design(detail="LOW"))).arms


def world_points(obj):
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = np.empty((len(evaluated.data.vertices), 3), np.float32)
    evaluated.data.vertices.foreach_get("co", points.ravel())
    matrix = np.array(evaluated.matrix_world)
    return (points @ matrix[:3, :3].T + matrix[:3, 3]).astype(np.float32)


def film(objects, frames):
    """World points (T, V, 3) for each name in a dict of objects."""
    found = {name: [] for name in objects}
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        for name, obj in objects.items():
            found[name].append(world_points(obj))
    return {name: np.array(points) for name, points in found.items()}


def film_parts(mechanism, version, frames):
    shown = mechanism.version
    if version:
        mechanism.switch(version)
    parts = [part for part in mechanism.parts(version) if mechanism.door or part[tags.PART] != "fixture"]
    found = film({part[tags.KEY]: part for part in parts}, frames)
    if shown:
        mechanism.switch(shown)
    return found


def full_detail(by_node):
    """The points (T, N, 3) of all nodes but hulls and lower levels of detail."""
    return np.hstack([points for name, points in by_node.items() if not re.search(r"_(hull\d+|LOD[1-9])$", name)])


def errors(probes, truth):
    """By part, how far probes (T, N, 3) ever stray from the points of `truth` that they start nearest to."""
    points = np.hstack([*truth.values()])
    owners = np.repeat([*truth], [each.shape[1] for each in truth.values()])
    assert len(probes) == len(points)
    tree = KDTree(points.shape[1])
    for index, point in enumerate(points[0].tolist()):
        tree.insert(point, index)
    tree.balance()
    nearest = np.array([tree.find(point)[1] for point in probes[0].tolist()])
    strayed = np.linalg.norm(probes - points[:, nearest], axis=-1).max(axis=0)
    return {str(part): float(strayed[owners[nearest] == part].max()) for part in set(owners[nearest])}


def play_in_godot(godot, project, paths, fps):
    """What Godot makes of each file. One that lies in the project goes through the editor's import."""
    project.mkdir(exist_ok=True)
    (project / "project.godot").write_text("config_version=5\n")
    shutil.copy(Path(__file__).with_name("play.gd"), project)
    names = [f"res://{p.relative_to(project).as_posix()}" if p.is_relative_to(project) else str(p) for p in paths]
    (project / "job.json").write_text(json.dumps([{"path": name, "fps": fps} for name in names]))
    profile = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(project / ".profile"))
    runs = [["--import"]] * any(name.startswith("res://") for name in names) + [["--fixed-fps", "60", "-s", "play.gd"]]
    for arguments in runs:
        command = [godot, "--headless", "--path", project, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, env=os.environ | profile)
        # Outside a project, Godot fails to find a texture among its imports before it reads the file itself.
        assert done.returncode == 0 and not re.search("ERROR: (?!No loader found)", done.stderr), done.stderr
    seen = json.loads((project / "seen.json").read_text())
    return [seen[name] for name in names]


def from_godot(frames):
    """Probes (T, N, 3) in Blender's axes, by node."""
    return {name: np.array([frame[name] for frame in frames])[..., [0, 2, 1]] * (1, -1, 1) for name in frames[0]}


def import_in_blender(path, fps, clip):
    """Into a new scene, which becomes the current one, with that clip playing from frame 0."""
    earlier = set(bpy.data.actions)
    scene = bpy.context.window.scene = bpy.data.scenes.new("Import")
    scene.render.fps = fps
    if path.suffix == ".fbx":
        bpy.ops.wm.fbx_import(filepath=str(path), anim_offset=0)
    else:
        addon_utils.enable("io_scene_gltf2")
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)
    animation = next(obj for obj in scene.objects if obj.type == "ARMATURE").animation_data
    animation.use_nla = False
    animation.action = next(action for action in set(bpy.data.actions) - earlier if clip in action.name)
    animation.action_slot = animation.action.slots[0]
    return {obj.name: obj for obj in scene.objects}


class Fbx:
    """The records of an FBX file."""

    def __init__(self, path):
        from io_scene_fbx.parse_fbx import parse

        self.top = parse(str(path))[0]
        self.settings = properties(child(self.top, "GlobalSettings"))
        self.objects = {record.props[0]: record for record in child(self.top, "Objects").elems}
        self.links = [record.props[1:3] for record in child(self.top, "Connections").elems]

    def named(self, kind, subtype=None):
        records = (record for record in self.objects.values() if record.id.decode() == kind)
        return {name(record): record for record in records if subtype in (None, record.props[2].decode())}

    def under(self, record, kind):
        """In the file's order. The record None is the scene."""
        found = (self.objects[low] for low, high in self.links if high == (record.props[0] if record else 0))
        return [each for each in found if each.id.decode() == kind]

    def points(self, model):
        return np.reshape(child(self.under(model, "Geometry")[0], "Vertices").props[0], (-1, 3))

    def corners(self, model):
        return np.array(child(self.under(model, "Geometry")[0], "PolygonVertexIndex").props[0])

    def weights(self, model):
        """(V,) by bone."""
        found = {}
        for cluster in self.under(self.under(self.under(model, "Geometry")[0], "Deformer")[0], "Deformer"):
            if indices := child(cluster, "Indexes"):
                row = found[name(self.under(cluster, "Model")[0])] = np.zeros(len(self.points(model)))
                row[np.array(indices.props[0])] = child(cluster, "Weights").props[0]
        return found


def name(record):
    return record.props[1].partition(b"\0")[0].decode()


def child(record, kind):
    return next((each for each in record.elems if each.id.decode() == kind), None)


def properties(record):
    entries = child(record, "Properties70").elems
    return {each.props[0].decode(): each.props[4:] if len(each.props) > 5 else each.props[-1] for each in entries}


def placement(model):
    """Its translation, its rotation in degrees, and its scale."""
    found = properties(model)
    return [
        np.array(found.get(f"Lcl {key}", [key == "Scaling"] * 3), float)
        for key in ("Translation", "Rotation", "Scaling")
    ]
