"""The copies of the user's objects that travel with a standalone arm, and that make way for the originals."""

from collections.abc import Collection, Iterable

import bpy

from ..scene import tags
from ..scene.mechanism import Mechanism, mechanisms
from ..scene.removal import remove_blocks
from ..scene.timeline import Carrier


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
    """The scene's own object that this one is a copy of: a context copy, or one that came with an appended arm."""
    source = obj.library_weak_reference
    name = obj.get(tags.CONTEXT) or (source.id_name[2:] if source and obj in _carrying_appended_arms() else "")
    namesake = bpy.context.scene.objects.get(name)
    if not namesake or tags.CONTEXT in namesake:
        return None
    twin = namesake.library_weak_reference
    return None if source and twin and twin.filepath == source.filepath else namesake


def _carrying_appended_arms() -> set[bpy.types.Object]:
    appended = (arm for arm in mechanisms(bpy.data.objects) if arm.root.library_weak_reference)
    ends = (obj for arm in appended for obj in (arm.door, arm.root.parent) if obj)
    return {carrier.obj for obj in ends for carrier in Carrier(obj).lineage()}


def spare_copies(moving_home: Collection[Mechanism] = ()) -> set[bpy.types.Object]:
    """Those whose originals are here, and those that came along with arms that are being bound to this file's doors."""
    stamped = {obj for obj in bpy.data.objects if tags.CONTEXT in obj}
    brought = needs(arm.root for arm in moving_home) if stamped and moving_home else set()
    return {obj for obj in stamped | _carrying_appended_arms() if obj in brought & stamped or original(obj)}


def drop(copies: Collection[bpy.types.Object]) -> None:
    """Removes the stamped copies that no arm depends on any more, with their data."""
    in_use = needs(obj for arm in mechanisms(bpy.data.objects) for obj in arm.objects())
    doomed = {obj for obj in copies if tags.CONTEXT in obj} - in_use
    data = {block for block in needs(doomed) - doomed if tags.CONTEXT in block and block.id_type != "OBJECT"}
    emptied = [
        group for group in bpy.data.collections if tags.CONTEXT in group and doomed.issuperset(group.all_objects)
    ]
    data -= set(emptied)
    remove_blocks(doomed, emptied)
    while unused := {block for block in data if not block.users}:
        data -= unused
        bpy.data.batch_remove(unused)
