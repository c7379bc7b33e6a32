"""Puts a new arm in an old one's place, so that a failure on the way leaves the old one untouched."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ..scene.assembly import free_name, rename
from ..scene.mechanism import Mechanism
from ..scene.removal import remove_blocks


@contextmanager
def name_freed(old: Mechanism) -> Iterator[str]:
    """Lends the old arm's name to its successor. If that fails, every object has its name back."""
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


def succeed(old: Mechanism, new: Mechanism) -> None:
    """What the user had set on the old arm, hung from it or aimed at it, and where it was filed, passes to the new."""
    objects, collections = old.objects(), old.collections()
    for name in set(old.root.keys()) - set(new.root.keys()):
        if not name.startswith("dra_"):
            new.root[name] = old.root[name]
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
    for key, obj in old.keyed().items():
        if key in heirs and (key == "root" or any(user.id_type != "SCENE" for user in users[obj] - doomed)):
            obj.user_remap(heirs[key])
    remove_blocks(objects, collections)
    rename(new, new.name)
