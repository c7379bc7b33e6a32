"""Takes a mechanism out of the file. Only data stamped as ours is ever removed."""

from collections.abc import Collection

import bpy

from . import tags
from .mechanism import Mechanism


def remove(mechanism: Mechanism) -> None:
    remove_blocks(*belongings(mechanism))


def belongings(mechanism: Mechanism) -> tuple[list[bpy.types.Object], list[bpy.types.Collection]]:
    """What goes with it. A copy of a part that the user has taken off it is theirs, and is set free here."""
    parts = [part for part in mechanism.parts() if part[tags.PART] != "fixture"]
    held = {part for part in parts if part.parent and tags.OWNER in part.parent}
    for part in set(parts) - held:
        if any(other[tags.KEY] == part[tags.KEY] for other in held):
            part.animation_data_clear()
            for name in [name for name in part.keys() if name.startswith("dra_")]:  # noqa: SIM118
                del part[name]
    return mechanism.objects(), mechanism.collections()


def remove_blocks(objects: Collection[bpy.types.Object], collections: Collection[bpy.types.Collection]) -> None:
    """What the user hung from these objects, or filed in these collections, stays where it is."""
    doomed = {*objects, *collections}
    for obj in bpy.data.objects:
        if obj.parent in doomed and obj not in doomed:
            place = obj.matrix_world.copy()
            obj.parent = None
            obj.matrix_world = place
    for scene in bpy.data.scenes:
        for group in doomed.intersection(scene.collection.children_recursive):
            for obj in group.objects:
                if obj not in doomed and doomed.issuperset(obj.users_collection):
                    scene.collection.objects.link(obj)
            for child in group.children:
                if child not in doomed and child.name not in scene.collection.children:
                    scene.collection.children.link(child)
    bpy.data.batch_remove(doomed)
    purge()


def purge() -> None:
    """Removes our blocks that nothing uses any more."""
    data = bpy.data
    kinds = (data.meshes, data.curves, data.armatures, data.actions, data.materials, data.node_groups, data.images)
    while unused := [block for kind in kinds for block in kind if not block.users and tags.OURS in block]:
        data.batch_remove(unused)
