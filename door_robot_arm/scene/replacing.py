"""Puts a new mechanism in an old one's place, so that a failure on the way leaves the old one untouched."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

import bpy

from . import tags
from .assembly import free_name, rename
from .mechanism import Mechanism
from .removal import belongings, remove_blocks


@contextmanager
def name_freed(old: Mechanism) -> Iterator[str]:
    """Lends the old one's name to its successor. If that fails, every object has its name back."""
    names = {block: block.name for block in (*old.objects(), *old.collections())}
    names |= {block.data: block.data.name for block in names if getattr(block, "data", None)}
    name = old.name
    rename(old, free_name("Replaced"))
    try:
        yield name
    except BaseException:
        for block, before in names.items():
            block.name = before
        raise


@contextmanager
def meshes_withheld(old: Mechanism) -> Iterator[None]:
    """Mechanisms of one design share meshes, so a new one would inherit the damage that it is to mend."""
    meshes = {obj.data for obj in old.objects() if obj.type == "MESH" and tags.DESIGN in obj.data}
    signatures = {mesh: mesh.pop(tags.DESIGN) for mesh in meshes}
    try:
        yield
    except BaseException:
        for mesh, signature in signatures.items():
            mesh[tags.DESIGN] = signature
        raise


def hand_over(old: Mechanism, new: Mechanism) -> ExitStack:
    """Gives the new one the user's additions that Check must see. Closing the result takes their objects back."""
    undo, heirs = ExitStack(), new.keyed()
    is_alike = ("request" in old.record) == ("request" in new.record)
    for key, obj in old.keyed().items():
        if not (heir := heirs.get(key)):
            continue
        for name in set(obj.keys()) - set(heir.keys()):
            if not name.startswith("dra_") and key != "solver":
                heir[name] = obj[name]
        for modifier in obj.modifiers:
            if modifier.type != "ARMATURE":
                with _copying(obj, heir):
                    bpy.ops.object.modifier_copy_to_selected(modifier=modifier.name)
        if is_alike:  # keys that posed a free arm would pull a fitted one off its door
            _copy_keys(obj, heir)
        for guest in (child for child in obj.children if tags.OWNER not in child):
            undo.callback(_reparent, guest, obj)
            _reparent(guest, heir)
    return undo


def _copying(source: bpy.types.Object, target: bpy.types.Object) -> AbstractContextManager[object]:
    both = [source, target]
    return bpy.context.temp_override(
        object=source, active_object=source, selected_objects=both, selected_editable_objects=both
    )


def _copy_keys(source: bpy.types.Object, target: bpy.types.Object) -> None:
    if not (animation := source.animation_data):
        return
    if not target.animation_data:  # so it has no drivers of ours to keep, and can take NLA tracks and all
        with _copying(source, target):
            bpy.ops.object.make_links_data(type="ANIMATION")
    elif animation.action:
        target.animation_data.action = animation.action
        target.animation_data.action_slot = animation.action_slot


def _reparent(obj: bpy.types.Object, parent: bpy.types.Object) -> None:
    kept = obj.parent_type, obj.parent_bone, obj.matrix_parent_inverse.copy()
    obj.parent = parent
    obj.parent_type, obj.parent_bone, obj.matrix_parent_inverse = kept


def succeed(old: Mechanism, new: Mechanism) -> None:
    """Ends a hand-over: what aimed at the old one, and where it was filed, passes to the new, and the old one goes."""
    objects, collections = belongings(old)
    heirs, doomed = new.keyed(), {*objects, *collections}
    users = bpy.data.user_map(subset=doomed)
    everywhere = (*(scene.collection for scene in bpy.data.scenes), *bpy.data.collections)
    heir = new.collection
    if homes := [home for home in everywhere if home not in doomed and doomed.intersection(home.children)]:
        for home in everywhere:
            if home in homes and heir.name not in home.children:
                home.children.link(heir)
            elif home not in homes and heir.name in home.children:
                home.children.unlink(heir)
    for own in doomed.intersection([old.collection]):
        for group in set(own.children) - doomed:
            heir.children.link(group)
            own.children.unlink(group)
        for obj in set(own.objects) - doomed:
            heir.objects.link(obj)
    if (keys := old.root.animation_data) and keys.action and keys.action.users == 1:
        keys.action.use_fake_user = True  # they did not pass on, and would be gone with the next save
    for key, obj in old.keyed().items():
        if key in heirs and (key == "root" or any(user.id_type != "SCENE" for user in users[obj] - doomed)):
            obj.user_remap(heirs[key])
    remove_blocks(objects, collections)
    rename(new, new.name)
