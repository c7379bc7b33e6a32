"""The copies of the user's objects that travel with a standalone arm, and that make way for the originals."""

from collections.abc import Collection, Iterable

import bpy

from ..scene import tags
from ..scene.mechanism import Mechanism, mechanisms
from ..scene.removal import remove_blocks


def needs(blocks: Iterable[bpy.types.ID]) -> set[bpy.types.ID]:
    """These blocks and all that they use. A scene is not followed."""
    uses: dict[bpy.types.ID, list[bpy.types.ID]] = {}
    for block, users in bpy.data.user_map().items():
        for user in users:
            uses.setdefault(user, []).append(block)
    found, pending = set(), list(blocks)
    while pending:
        if (block := pending.pop()) not in found and block.id_type not in ("SCENE", "LIBRARY"):
            found.add(block)
            pending += uses.get(block, ())
    return found


def original(obj: bpy.types.Object) -> bpy.types.Object | None:
    """The scene's own object that this one is a context copy of."""
    namesake = bpy.context.scene.objects.get(obj.get(tags.CONTEXT, ""))
    return namesake if namesake and tags.CONTEXT not in namesake else None


def spare_copies(moving_home: Collection[Mechanism] = ()) -> set[bpy.types.Object]:
    """Those whose originals are here, and those that came along with arms that are being bound to this file's doors."""
    copies = {obj for obj in bpy.data.objects if tags.CONTEXT in obj}
    brought = needs(arm.root for arm in moving_home) if copies and moving_home else set()
    return {obj for obj in copies if obj in brought or original(obj)}


def drop(copies: Collection[bpy.types.Object]) -> None:
    """Removes the copies that no arm depends on any more, with their data."""
    in_use = needs(obj for arm in mechanisms(bpy.data.objects) for obj in arm.objects())
    doomed = set(copies) - in_use
    data = {block for block in needs(doomed) - doomed if tags.CONTEXT in block and block.id_type != "OBJECT"}
    emptied = [
        group for group in bpy.data.collections if tags.CONTEXT in group and doomed.issuperset(group.all_objects)
    ]
    data -= set(emptied)
    remove_blocks(doomed, emptied)
    while unused := {block for block in data if not block.users}:
        data -= unused
        bpy.data.batch_remove(unused)
