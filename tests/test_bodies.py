import math

import bpy
import numpy as np
import pytest
from scenery import animate, box, link, rig_with_bone, skin

from door_robot_arm.errors import BadInput
from door_robot_arm.progress import finish
from door_robot_arm.scene.bodies import read_bodies
from door_robot_arm.scene.carriers import Carrier
from door_robot_arm.scene.timeline import motion_times
from door_robot_arm.scene.visibility import named, obstacles

REGION = np.array([[-10.0] * 3, [10.0] * 3])


def read(**options):
    with obstacles(**options) as found:
        return {body.name: body for body in finish(read_bodies(found, np.arange(1.0, 6), REGION))}


def cube(name, parent=None):
    return box(name, (0, 0, 0), (1, 1, 1), parent)


def test_far_objects_are_left_out_unless_they_come_near():
    cube("near")
    cube("far").location.x = 50
    animate(cube("visitor"), "location", {1: (50, 0, 0), 5: (0, 0, 0)})
    bodies = read()
    assert set(bodies) == {"near", "visitor"}
    assert bodies["near"].motions is None
    assert bodies["visitor"].shapes is None
    assert bodies["visitor"].motions[-1, 0, 3] == pytest.approx(-50)


def test_hidden_objects_come_with_their_modifiers_and_leave_no_copy():
    deck = cube("deck", link("ship", location=(2, 0, 0)))
    deck.modifiers.new("Array", "ARRAY").count = 3
    deck.hide_viewport = True
    assert not read()
    body = read(hidden_too=True)["deck"]
    assert body.hidden
    assert body.points[:, 0].max() == pytest.approx(5)
    assert not read(include=named(["ship"]))["deck"].hidden
    assert len(bpy.data.objects) == 2


def test_instances_curves_and_motion_inside_an_instance():
    group = bpy.data.collections.new("prop")
    inner = cube("inner")
    animate(inner, "location", {1: (0, 0, 0), 5: (0, 0, 2)})
    bpy.context.scene.collection.objects.unlink(inner)
    group.objects.link(inner)
    holder = link("holder", location=(3, 0, 0))
    holder.instance_type, holder.instance_collection = "COLLECTION", group
    bpy.ops.curve.primitive_bezier_circle_add()
    bpy.context.object.name = "pipe"
    bpy.context.object.data.bevel_depth = 0.1
    bodies = read()
    assert set(bodies) == {"holder", "pipe"}
    np.testing.assert_allclose(bodies["holder"].shapes[-1][0].min(axis=0), (3, 0, 2))
    assert bodies["pipe"].points[:, 2].max() == pytest.approx(0.1, abs=0.01)


def test_a_skinned_mesh_splits_into_what_stands_what_a_bone_carries_and_what_stretches():
    rig, obj = rig_with_bone(), cube("skinned")
    skin(obj, rig, "Leaf", [v.index for v in obj.data.vertices if v.co.z > 0.5])
    animate(rig.pose.bones["Leaf"], "location", {1: (0, 0, 0), 5: (0, 0, 1)})
    with obstacles() as found:
        still, carried, stretched = finish(read_bodies(found, np.arange(1.0, 6), REGION))
    assert [len(body.triangles) for body in (still, carried, stretched)] == [2, 2, 8]
    assert still.motions is None
    assert carried.belongs_to(Carrier(rig, "Leaf"))
    assert stretched.shapes[-1][0][:, 2].max() == pytest.approx(2)


def test_broken_meshes_give_their_sound_triangles():
    cube("nan").data.vertices[0].co.x = math.nan
    cube("flat").scale = (0, 0, 0)
    link("no faces", bpy.data.meshes.new("no faces"))
    bodies = read()
    assert set(bodies) == {"nan", "flat"}
    assert 0 < len(bodies["nan"].triangles) < 12
    assert np.isfinite(bodies["nan"].points).all()


def test_times_cover_a_parents_keys_past_the_scenes_range():
    bpy.context.scene.frame_end = 10
    hinge = link("hinge")
    animate(hinge, "location", {-3: (0, 0, 0), 4.5: (1, 0, 0), 30: (2, 0, 0)})
    assert motion_times([cube("door", hinge)]).tolist() == sorted([*range(-3, 31), 4.5])
    animate(hinge, "location", {50_000: (0, 0, 0)})
    with pytest.raises(BadInput, match="limit is 20,000"):
        motion_times([hinge])
