"""Run in a Blender that has nothing of ours: poses the first boom of the open file, and reports what it finds."""

import json
import sys
from pathlib import Path

import bpy

job = Path(sys.argv[-1])
found = []
for hoist in sorted((obj for obj in bpy.data.objects if not obj.parent), key=lambda obj: obj.name):
    boom = next(obj for obj in hoist.children_recursive if obj.get("dra_part") == "hoist_boom")
    root, poses = boom.parent, []
    parts = {obj["dra_part"]: obj for obj in root.children_recursive if "dra_part" in obj}
    for root["lowered_m"], root["reach_in_m"] in json.loads(job.read_text()):
        root.update_tag()
        bpy.context.view_layer.update()
        links = (parts[f"hoist_{name}"] for name in ("boom", "upper", "lower", "head"))
        poses.append([[list(row) for row in root.matrix_world.inverted() @ link.matrix_world] for link in links])
    found.append(poses)
curves = [curve for obj in bpy.data.objects if obj.animation_data for curve in obj.animation_data.drivers]
sound = [curve.is_valid and curve.driver.is_valid and curve.driver.is_simple_expression for curve in curves]
job.write_text(json.dumps({"poses": found, "drivers": sound}))
