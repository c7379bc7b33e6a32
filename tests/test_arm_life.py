"""Life after the fit: refit, rebuild, removal, the showroom, standalone files and appending."""

import bpy
import numpy as np
import pytest

from door_robot_arm import api
from door_robot_arm.arm.build import build
from door_robot_arm.arm.fitting import fit_steps, refit_steps, request_of
from door_robot_arm.arm.rebuild import rebuild_steps
from door_robot_arm.arm.showroom import showroom
from door_robot_arm.arm.standalone import standalone_steps
from door_robot_arm.check.run import check_steps
from door_robot_arm.design import Design, Look
from door_robot_arm.errors import BadInput, Refusal
from door_robot_arm.fit.request import Request
from door_robot_arm.progress import finish
from door_robot_arm.scene import tags
from door_robot_arm.scene.mechanism import mechanisms
from door_robot_arm.scene.removal import remove
from door_robot_arm.surfaces.materials import look_of
from tests.fitting import QUICK, fit, inventory, world
from tests.scenery import animate, box, link, sliding_bay
from tests.varied_scenes import crossings, slip


def ship():
    sliding_bay(root := link("Ship"), frames=10)
    box("Far crate", (60, 0, 0), (61, 1, 1), root)
    return root


@pytest.fixture(scope="module")
def folder(tmp_path_factory, empty_file):
    """With a fitted file and its standalone arm, which has an edit of the user's."""
    folder = tmp_path_factory.mktemp("life")
    empty_file()
    ship()
    (arm,) = fit(ignore=("Far crate",), clearance=0.04).arms
    arm.keyed()["turret"].data["edited"] = True
    before = inventory()
    finish(standalone_steps([arm], folder / "arm.blend"))
    assert inventory() == before
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "fitted.blend"), copy=True)
    return folder


@pytest.fixture
def arm(folder):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "fitted.blend"))
    return mechanisms(bpy.data.objects)[0]


def append(path, name="DoorArm"):
    bpy.ops.wm.append(directory=f"{path}/Collection", filename=name)
    return mechanisms(bpy.data.objects)[0]


def test_removal_leaves_no_trace(arm, empty_file):
    remove(arm)
    left = inventory()
    empty_file()
    ship()
    assert left == inventory()


def test_refit_follows_the_new_motion_and_keeps_settings_and_guests(arm):
    lamp = link("Lamp", parent=arm.keyed()["elbow"], location=(0, 0, 0.5))
    shelf = bpy.data.collections.new("Props")
    bpy.context.scene.collection.children.link(shelf)
    shelf.children.link(arm.collection)
    bpy.context.scene.collection.children.unlink(arm.collection)
    arm.switch("B")
    arm.door.name = "Renamed"
    animate(arm.door, "location", {10: (1, 0, 0.8)})
    names = {obj.name for obj in bpy.data.objects if obj.get(tags.PART) != "hull"}

    (new,) = finish(refit_steps(arm)).arms

    assert mechanisms(bpy.data.objects) == [new]
    assert {obj.name for obj in bpy.data.objects if obj.get(tags.PART) != "hull"} == names
    assert request_of(new) == Request("Renamed", "Beam", ignore=("Far crate",), clearance=0.04)
    assert (new.version, new.record["design"]["detail"]) == ("B", "LOW")
    assert lamp.parent == new.keyed()["elbow"]
    assert list(shelf.children) == [new.collection]
    assert list(bpy.context.scene.collection.children) == [shelf]
    assert all(mesh.users for mesh in bpy.data.meshes)
    assert slip(new, (1, 4, 10)) < 5e-5


def test_a_refused_refit_changes_nothing(arm):
    box("Screen", (-30, -1.2, -5), (30, -1.15, 30))
    before = inventory()
    with pytest.raises(Refusal, match="'Screen'"):
        finish(refit_steps(arm))
    assert inventory() == before


def test_a_fit_cancelled_while_checking_changes_nothing(arm):
    bpy.context.scene.frame_set(7)
    before, steps = inventory(), refit_steps(arm)
    while len(mechanisms(bpy.data.objects)) == 1:
        next(steps)
    steps.close()
    assert inventory() == before


def test_a_built_arm_is_bound_in_place():
    ship()
    built = build(QUICK, Look(paint=(0.1, 0.2, 0.3)), "B", location=(0, -2, 0))
    (arm,) = finish(fit_steps([Request()], arm=built)).arms
    assert mechanisms(bpy.data.objects) == [arm]
    assert (arm.name, arm.version, look_of(arm).paint) == ("DoorArm", "B", (0.1, 0.2, 0.3))


def test_rebuilding_an_unfitted_arm_keeps_its_footing_and_pose():
    old = build(QUICK, location=(3, 4, 1))
    old.set_control("yaw", 0.4)
    new = finish(rebuild_steps(old, Design(0.5, detail="LOW")))
    guide = new.keyed()["guide"]

    assert mechanisms(bpy.data.objects) == [new]
    assert (new.name, new.record["size"]) == ("DoorArm", 0.5)
    assert min((guide.matrix_world @ vertex.co).z for vertex in guide.data.vertices) == pytest.approx(1, abs=2e-3)
    assert new.keyed()["turret"].rotation_euler.z == pytest.approx(0.4)
    assert all(block.users for block in (*bpy.data.meshes, *bpy.data.materials, *bpy.data.armatures))


def test_rebuilding_mends_an_arm_where_it_stands(arm):
    parts, names = arm.keyed(), {obj.name for obj in bpy.data.objects}
    place = world(arm.root)
    parts["elbow"].animation_data_clear()
    parts["turret"].data.uv_layers.remove(parts["turret"].data.uv_layers[tags.MASK_UV])
    parts["wrist"].data.materials[0] = None
    bpy.data.objects.remove(parts["rod"])
    assert not api.check().passed

    new = api.rebuild(arm, api.design_of(arm))

    assert api.check().findings == []
    assert {obj.name for obj in bpy.data.objects} == names
    assert world(new.root) == pytest.approx(place)
    assert all(mesh.users for mesh in bpy.data.meshes)


def test_a_rebuilt_arm_that_would_collide_is_fitted_anew(arm):
    middle = world(arm.keyed()["elbow"])[:3, 3]
    box("Lamp", middle - 0.03, middle + 0.03)
    api.rebuild(arm, api.design_of(arm))
    assert len(api.find()) == 1
    assert api.check().passed


def test_a_refused_rebuild_changes_nothing(arm):
    box("Screen", (-30, -1.2, -5), (30, -1.15, 30))
    before, signatures = inventory(), [mesh.get(tags.DESIGN) for mesh in bpy.data.meshes]
    with pytest.raises(Refusal, match="'Screen'"):
        api.rebuild(arm, api.design_of(arm))
    assert inventory() == before
    assert [mesh.get(tags.DESIGN) for mesh in bpy.data.meshes] == signatures


@pytest.mark.parametrize("renew", [lambda arm: api.refit(arm).arms[0], api.rebuild], ids=["refit", "rebuild"])
def test_the_users_keys_modifiers_properties_and_copies_outlive_the_old_arm(arm, renew):
    parts = arm.keyed()
    for frame, wear in ((1, 0.1), (9, 0.9)):
        arm.root["wear"] = wear
        arm.root.keyframe_insert('["wear"]', frame=frame)
    parts["elbow"].modifiers.new("Normals", "WEIGHTED_NORMAL").weight = 77
    parts["elbow"]["socket"] = "lamp"
    arm.collection.children.link(bpy.data.collections.new("Decals"))
    spare = parts["wrist"].copy()
    spare.name, spare.parent, spare.location = "Spare", None, (50, 0, 0)
    bpy.context.scene.collection.objects.link(spare)

    new = renew(arm)

    bpy.context.scene.frame_set(9)
    elbow = new.keyed()["elbow"]
    assert new.root["wear"] == pytest.approx(0.9)
    assert ([modifier.weight for modifier in elbow.modifiers], elbow["socket"]) == ([77], "lamp")
    assert "Decals" in new.collection.children
    assert (spare.name in bpy.context.scene.objects, list(spare.keys())) == (True, [])
    assert api.check().findings == []


def test_a_refit_is_checked_with_what_the_user_hung_from_the_arm(arm):
    forearm = arm.keyed()["forearm"]
    lamp = box("Lamp", (-0.3, -0.05, 0), (0.3, 0.05, 0.4), forearm)
    lamp.matrix_parent_inverse.translation.x = 0.01
    before = inventory()
    with pytest.raises(Refusal, match="'Lamp'"):
        api.refit(arm)
    assert inventory() == before
    assert (lamp.parent, lamp.matrix_parent_inverse.translation.x) == (forearm, pytest.approx(0.01))


def test_a_refit_looks_for_another_rail_when_its_own_is_deleted(arm):
    rail = arm.rail
    (other := rail.copy()).name = "Other"
    bpy.context.scene.collection.objects.link(other)
    bpy.context.scene.collection.objects.unlink(rail)
    assert api.refit(arm).arms[0].rail == other


@pytest.mark.parametrize("override", [False, True])
def test_a_linked_arm_is_never_changed(folder, override):
    ship()
    with bpy.data.libraries.load(str(folder / "arm.blend"), link=True) as (_, wanted):
        wanted.collections = ["DoorArm"]
    scene, (group,) = bpy.context.scene, wanted.collections
    if override:
        group.override_hierarchy_create(scene, bpy.context.view_layer)
    else:
        scene.collection.children.link(group)
    (arm,), before = api.find(), inventory()
    for change in (api.fit, api.switch, api.remove, lambda: api.refit(arm), lambda: api.rebuild(arm)):
        with pytest.raises(BadInput, match=r"linked from arm\.blend"):
            change()
    assert inventory() == before


def test_an_overridden_arm_is_whole_after_a_reload(tmp_path):
    ship()
    fit()
    scene = bpy.context.scene
    everything = bpy.data.collections.new("Ship")
    for group in scene.collection.children:
        everything.children.link(group)
    for obj in scene.collection.objects:
        everything.objects.link(obj)
    bpy.data.libraries.write(str(tmp_path / "ship.blend"), {everything}, fake_user=True)
    api.new_file()
    bpy.context.scene.frame_end = 10
    with bpy.data.libraries.load(str(tmp_path / "ship.blend"), link=True) as (_, wanted):
        wanted.collections = ["Ship"]
    wanted.collections[0].override_hierarchy_create(bpy.context.scene, bpy.context.view_layer)
    api.save(tmp_path / "level.blend")
    api.open_scene(tmp_path / "level.blend")
    assert api.check().errors == []


@pytest.mark.parametrize("key", ["guide", "elbow"])
def test_a_part_that_is_moved_off_its_pivot_fails_check(arm, key):
    arm.keyed()[key].location.y += 0.5
    assert [error.objects for error in api.check().errors] == [(f"DoorArm_{key}",)]


def test_a_rail_that_was_narrowed_under_the_guides_fails_check(arm):
    for vertex in arm.rail.data.vertices:
        vertex.co.y = -2.625 + (vertex.co.y + 2.625) / 10
    assert "no longer lie on its rail" in api.check().errors[0].message


def test_the_showroom_has_both_versions_apart_in_a_scene_of_its_own():
    home = bpy.context.scene
    room = showroom(QUICK, Look())
    a, b = mechanisms(room.objects)

    assert bpy.context.scene == home
    assert not home.objects
    assert showroom(QUICK, Look()) == room
    assert (a.version, b.version) == ("A", "B")
    assert (a.root.location - b.root.location).length > 2


def test_the_standalone_file_has_the_arm_and_only_its_surroundings(folder):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "arm.blend"))
    (arm,) = mechanisms(bpy.context.scene.objects)

    assert {obj.name for obj in bpy.data.collections["Context"].objects} == {"Ship", "Panel", "Beam", "Floor", "Wall"}
    assert bpy.context.scene.frame_end == 10
    assert slip(arm, (1, 4, 10)) < 5e-5


@pytest.mark.parametrize("source", ["arm.blend", "fitted.blend"])
def test_an_appended_arm_is_bound_as_it_is(folder, source):
    root = ship()
    root.location, root.rotation_euler.z = (5, 2, 1), 0.5
    own = set(bpy.data.objects)
    arm = append(folder / source)
    size = arm.record["size"]
    brought = set(bpy.data.objects) - own - set(arm.objects())

    assert fit().arms == [arm]

    assert (arm.door, arm.rail) == (bpy.data.objects["Panel"], bpy.data.objects["Beam"])
    assert arm.record["size"] == size
    assert arm.keyed()["turret"].data["edited"]
    assert slip(arm, (1, 4, 10)) < 5e-5
    # Copies from an ordinary file carry no stamp of ours, so they are the user's to delete.
    assert set(bpy.data.objects) - set(arm.objects()) == own | (brought if source == "fitted.blend" else set())
    assert source == "fitted.blend" or len(bpy.data.actions) == 1
    assert finish(check_steps([arm], curves=False)).passed


def test_an_appended_arm_that_collides_is_fitted_anew(folder, arm, empty_file):
    bpy.context.scene.frame_set(5)
    x, y, z = world(arm.keyed()["elbow"])[:3, 3]
    empty_file()
    ship()
    box("Lamp", (x - 0.05, y - 0.05, z), (x + 0.05, y + 0.05, 9))
    append(folder / "arm.blend")

    fitted = fit()

    assert "fitted anew" in fitted.notes[0]
    assert mechanisms(bpy.data.objects) == fitted.arms
    assert not any(tags.CONTEXT in obj for obj in bpy.data.objects)
    assert not crossings(fitted.arms[0])


def test_an_old_arm_on_the_door_and_twenty_other_movers():
    door, _ = sliding_bay(frames=10)
    old = bpy.data.collections.new("Old arms")
    bpy.context.scene.collection.children.link(old)
    strut = box("Old strut", (-0.15, -2.4, 1.3), (0.15, -0.1, 1.7))
    old.objects.link(strut)
    animate(strut, "location", {1: (0, 0, 0), 10: (2, 0, 0)})
    for number, (x, y, z) in enumerate(np.random.default_rng(0).uniform((-6, -7, 3.6), (6, -1, 5), (20, 3))):
        drone = box(f"Drone {number}", (x, y, z), (x + 0.3, y + 0.3, z + 0.2))
        animate(drone, "location", {1: (0, 0, 0), 10: (1, -1, 0.2)})

    around = fit()
    assert around.arms[0].door == door
    assert not crossings(around.arms[0], step=0.5)

    through = fit(ignore=("Old arms",))
    assert through.report.verdicts[0].ignored == ["Old arms"]
    assert {other for _, other in crossings(through.arms[0])} == {"Old strut"}


@pytest.mark.parametrize("localize", [True, False])
def test_an_arm_appended_to_a_ship_whose_door_is_linked(tmp_path, empty_file, localize):
    def ship():
        empty_file()
        bpy.context.scene.frame_end = 6
        with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (kit, wanted):
            wanted.objects = kit.objects
        for obj in wanted.objects:
            bpy.context.scene.collection.objects.link(obj)

    sliding_bay(frames=6)
    api.save(tmp_path / "kit.blend")
    ship()
    name = fit().arms[0].collection.name
    api.save_standalone(tmp_path / "arm.blend")
    ship()
    bpy.ops.wm.append(directory=str(tmp_path / "arm.blend" / "Collection"), filename=name, use_recursive=localize)
    if localize:
        with pytest.raises(BadInput, match="Localize All off"):
            fit()
    else:
        (arm,) = fit().arms
        assert arm.door.library and api.find() == [arm]
