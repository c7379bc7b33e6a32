"""The copies of the user's objects that travel with a standalone arm, and that make way for the originals."""

import re
from collections.abc import Collection, Iterable

import bpy

from ..errors import BadInput
from ..scene import tags
from ..scene.carriers import Carrier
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
    """The scene's own object that this one is a copy of: a context copy, or one that came with an appended arm."""
    name = obj.get(tags.CONTEXT) or (_unnumbered(obj.name) if obj in _unstamped_copies() else "")
    namesake = bpy.context.scene.objects.get(name)
    return namesake if namesake and namesake != obj and tags.CONTEXT not in namesake else None


def require_no_linked_namesakes() -> None:
    """Appending copies a linked door under the very same name, and then no name tells the two apart."""
    linked = {obj.name: obj for obj in bpy.context.scene.objects if obj.library}
    for arm in mechanisms(bpy.context.scene.objects, "arm"):
        door = arm.door
        if door and (home := linked.get(door.name, door)) != door and home.matrix_world == door.matrix_world:
            raise BadInput(
                f"{door.name!r} is linked from {home.library.name}, and {arm.name!r} has brought a local copy of "
                "it. Undo, and append the arm again with Localize All off."
            )


def _unnumbered(name: str) -> str:
    return re.sub(r"\.\d{3,}$", "", name)


def _unstamped_copies() -> set[bpy.types.Object]:
    """What carries arms that were appended from an ordinary file, into one where their door's name was taken."""
    arms, found = mechanisms(bpy.data.objects, "arm"), set()
    for arm in arms:
        if not (door := arm.door):
            continue
        name = arm.record["request"]["door"].removesuffix(f":{arm.root[tags.DOOR_BONE]}")
        home = bpy.context.scene.objects.get(name)
        if home and home not in (other.door for other in arms) and _unnumbered(door.name) == _unnumbered(home.name):
            ends = (Carrier(obj) for obj in (door, arm.root.parent) if obj)
            found |= {carrier.obj for end in ends for carrier in end.lineage()}
            found -= {carrier.obj for carrier in Carrier(home).lineage()}
    return found


def spare_copies(moving_home: Collection[Mechanism] = ()) -> set[bpy.types.Object]:
    """Those whose originals are here, and those that came along with arms that are being bound to this file's doors."""
    stamped = {obj for obj in bpy.data.objects if tags.CONTEXT in obj}
    brought = needs(arm.root for arm in moving_home) if stamped and moving_home else set()
    return {obj for obj in stamped | _unstamped_copies() if obj in brought & stamped or original(obj)}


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
