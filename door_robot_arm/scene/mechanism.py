"""An arm or a hoist as it stands in a file, found by its tags and never by name."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import bpy

from ..design import VERSIONS, require_choice
from ..errors import BadInput
from . import tags


@dataclass(frozen=True)
class Mechanism:
    root: bpy.types.Object

    @property
    def name(self) -> str:
        return self.root.name

    @property
    def kind(self) -> str:
        return self.root[tags.KIND]

    @property
    def record(self) -> dict[str, Any]:
        """Always has `size`, `look` and `keys` (of its parts); a fitted arm has `request` and `placement`."""
        if self.root[tags.FORMAT] > tags.FORMAT_VERSION:
            raise BadInput(f"{self.name!r} was made by a newer Door Robot Arm. Update the extension.")
        return json.loads(self.root[tags.RECORD])

    def remember(self, **entries: object) -> None:
        self.root[tags.RECORD] = json.dumps(self.record | entries)

    @property
    def home(self) -> bpy.types.Scene:
        """The current scene if it stands there, or else its own."""
        scenes = self.root.users_scene
        return scenes[0] if scenes and bpy.context.scene not in scenes else bpy.context.scene

    @property
    def library(self) -> bpy.types.Library | None:
        """The file that it is linked from, also through an override. What we change on it is lost at the next load."""
        override = self.root.override_library
        return override.reference.library if override else self.root.library

    def require_editable(self) -> None:
        if self.library:
            raise BadInput(f"{self.name!r} is linked from {self.library.name}. Change it in that file, or append it.")

    @property
    def door(self) -> bpy.types.Object | None:
        return self.root.get(tags.DOOR)

    @property
    def rail(self) -> bpy.types.Object | None:
        return self.root.get(tags.RAIL)

    @property
    def version(self) -> str | None:
        return VERSIONS[self.root[tags.VERSION]] if tags.VERSION in self.root else None

    def switch(self, version: str) -> None:
        require_choice("version", version, VERSIONS)
        self.set_control(tags.VERSION, VERSIONS.index(version))

    def set_control(self, name: str, value: float) -> None:
        self.root[name] = value
        self.root.update_tag()

    def allow_overrides(self) -> None:
        """A library override keeps only such properties. Without them its parts would point at the linked root."""
        for block in (*self.objects(), *self.collections()):
            for name in filter(block.__contains__, tags.OVERRIDABLE):
                block.property_overridable_library_set(f'["{name}"]', True)

    def objects(self) -> list[bpy.types.Object]:
        return [obj for obj in bpy.data.objects if obj.get(tags.OWNER) == self.root]

    def collections(self) -> list[bpy.types.Collection]:
        return [group for group in bpy.data.collections if group.get(tags.OWNER) == self.root]

    @property
    def collection(self) -> bpy.types.Collection:
        """Its own, or, if the user has deleted that, the one that holds its root."""
        own = (group for group in self.collections() if group[tags.KEY] == "root")
        return next(own, None) or self.root.users_collection[0]

    def keyed(self) -> dict[str, bpy.types.Object]:
        """Parts and rig helpers by key, without hulls and LODs. Of a duplicated part, the first by name."""
        return {obj[tags.KEY]: obj for obj in reversed(self.objects()) if obj.get(tags.PART) not in ("hull", "lod")}

    def parts(self, version: str | None = None) -> list[bpy.types.Object]:
        """The full-detail meshes of one version, or of both."""
        meshes = (obj for obj in self.objects() if obj.get(tags.PART) not in (None, "hull", "lod"))
        return [obj for obj in meshes if version is None or obj.get(tags.ONLY_IN, version) == version]


def attached(part: bpy.types.Object, role: str) -> list[bpy.types.Object]:
    """A part's hulls or LODs, in order."""
    return sorted((child for child in part.children if child.get(tags.PART) == role), key=lambda obj: obj[tags.LEVEL])


def owner(obj: bpy.types.Object | None) -> Mechanism | None:
    root = obj.get(tags.OWNER) if obj else None
    return Mechanism(root) if root else None


def mechanisms(objects: Iterable[bpy.types.Object], kind: str | None = None) -> list[Mechanism]:
    roots = (obj for obj in objects if tags.KIND in obj and kind in (None, obj[tags.KIND]))
    return [Mechanism(root) for root in sorted(roots, key=lambda root: root.name)]


def leftovers(objects: Iterable[bpy.types.Object]) -> list[Mechanism]:
    """Deleting a root only takes it out of the scene, because its parts, hidden hulls among them, still point at it."""
    roots = {root for obj in objects if (root := obj.get(tags.OWNER)) and not Mechanism(root).library}
    return mechanisms(root for root in roots if not root.users_collection)
