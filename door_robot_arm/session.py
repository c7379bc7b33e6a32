"""What the panel shows that no file stores: the running job, the last button's words, and the scene's mechanisms.

The mechanisms are looked up once after each change, so that drawing does no scene-sized work.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import bpy

from .errors import BadInput
from .progress import Progress
from .scene import tags
from .scene.mechanism import Mechanism, leftovers, mechanisms, owner

if TYPE_CHECKING:
    from .check.report import Report


class Message(NamedTuple):
    text: str
    failed: bool = False
    folder: str = ""  # that the step wrote in


class Entry:
    """A mechanism, with what is slow to find out about it."""

    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism = mechanism

    @property
    def is_loose(self) -> bool:
        """Whether it is an arm that waits for a door: a built one, or an appended one with a copy of its door."""
        door = self.mechanism.door
        return self.mechanism.kind == "arm" and (door is None or tags.CONTEXT in door)

    @property
    def record(self) -> dict[str, Any]:
        try:
            return self.mechanism.record
        except BadInput:  # from a newer release, which each button will say
            return {}

    @cached_property
    def is_baked(self) -> bool:
        from .surfaces.materials import masks_of

        return masks_of(self.mechanism) is not None

    @cached_property
    def sets(self) -> dict[str, str]:
        from .surfaces.materials import sets_in_use

        return sets_in_use(self.mechanism)

    @cached_property
    def booms(self) -> list[bpy.types.Object]:
        from .hoist.controls import booms

        return booms(self.mechanism)


@dataclass
class State:
    progress: Progress | None = None
    report: "Report | None" = None
    messages: dict[str, Message] = field(default_factory=dict)  # the last button's, under its step
    entries: dict[int, list[Entry]] = field(default_factory=dict)  # by scene
    leftovers: dict[int, list[str]] = field(default_factory=dict)


state = State()


def entries(scene: bpy.types.Scene, kind: str | None = None) -> list[Entry]:
    if scene.session_uid not in state.entries:
        state.entries[scene.session_uid] = [Entry(mechanism) for mechanism in mechanisms(scene.objects)]
    try:
        return [entry for entry in state.entries[scene.session_uid] if kind in (entry.mechanism.kind, None)]
    except ReferenceError:  # a script has removed one, and Blender has not told us yet
        forget_mechanisms()
        return entries(scene, kind)


def leftover_names(scene: bpy.types.Scene) -> list[str]:
    if scene.session_uid not in state.leftovers:
        state.leftovers[scene.session_uid] = [mechanism.name for mechanism in leftovers(scene.objects)]
    return state.leftovers[scene.session_uid]


def current(context: bpy.types.Context, kind: str | None = None) -> Entry | None:
    """The mechanism of the active object, or the arm of the active door, or else the first."""
    active = context.view_layer.objects.active
    found, chosen = entries(context.scene, kind), owner(active)
    near = (entry for entry in found if entry.mechanism == chosen or (active and entry.mechanism.door == active))
    return next(near, found[0] if found else None)


def forget_mechanisms() -> None:
    state.entries.clear()
    state.leftovers.clear()


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def reset(*_: object) -> None:
    state.report = None
    state.messages.clear()
    forget_mechanisms()


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _after_change(_scene: bpy.types.Scene, graph: bpy.types.Depsgraph) -> None:
    if any(map(graph.id_type_updated, ("COLLECTION", "MATERIAL", "IMAGE"))):
        forget_mechanisms()


_handlers = bpy.app.handlers
HANDLERS = (
    (_handlers.load_post, reset),
    (_handlers.undo_post, reset),
    (_handlers.redo_post, reset),
    (_handlers.depsgraph_update_post, _after_change),
)
