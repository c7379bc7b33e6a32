"""What the buttons share: the reasons for being greyed out, messages, progress and cancelling."""

import re
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar

import bpy

from .. import session
from ..errors import DoorArmError
from ..progress import Progress, Steps, finish
from ..scene.mechanism import Mechanism
from ..session import Message, state

if TYPE_CHECKING:
    from .. import api
else:

    class _Api:
        """The API, loaded at the first click instead of with Blender."""

        def __getattr__(self, name: str) -> Any:
            from .. import api

            return getattr(api, name)

    api = _Api()

__all__ = ["Button", "Context", "LongButton", "api", "current", "needs", "select"]

type Context = bpy.types.Context
type Need = Callable[[Context], str | None]  # says what is missing

SLICE_SECONDS = (0.15, 1.0)  # the least and most work between two redraws
_LABELS = {
    "door": "the Door picker",
    "rail": "the Rail picker",
    "build-rail": "Pins > Build a rail",
    **{name: f"Pins > {name.title()}" for name in ("size", "clearance", "grip", "elbow")},
    **{name: f"Obstacles > {name.title()}" for name in ("ignore", "include")},
}
_LOOKING_AROUND = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM", "NDOF_MOTION"}


def needs(kind: str | None = None) -> Need:
    reason = "Build a hoist first" if kind == "hoist" else "Build or fit an arm first"
    return lambda context: None if session.entries(context.scene, kind) else reason


def current(context: Context, kind: str | None = None) -> Mechanism:
    entry = session.current(context, kind)
    assert entry, "the button's poll has found one"
    return entry.mechanism


def select(context: Context, objects: Iterable[bpy.types.Object]) -> None:
    """Selects only these, and makes the first active. Those that are hidden stay so."""
    for obj in context.view_layer.objects.selected[:]:
        obj.select_set(False)
    shown = [obj for obj in objects if obj.visible_get()]
    for obj in shown:
        obj.select_set(True)
    if shown:
        context.view_layer.objects.active = shown[0]


def _in_panel_words(text: str) -> str:
    """Messages name the command line's options."""
    return re.sub(rf"(?<![\w'-])--({'|'.join(_LABELS)})\b", lambda option: _LABELS[option[1]], text)


def _redraw(context: Context) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if (area.type, region.type) == ("VIEW_3D", "UI"):
                    region.tag_redraw()


class _Base(bpy.types.Operator):
    bl_options: ClassVar = {"REGISTER", "UNDO"}
    step: ClassVar[str]  # the part of the panel that shows its message
    requires: ClassVar[tuple[Need, ...]] = ()

    @classmethod
    def missing(cls, context: Context) -> str | None:
        if state.progress:
            return "Wait for the running job, or press Esc"
        if context.mode != "OBJECT":
            return "Switch to Object Mode first"
        return next(filter(None, (need(context) for need in cls.requires)), None)

    @classmethod
    def poll(cls, context: Context) -> bool:
        if reason := cls.missing(context):
            cls.poll_message_set(reason)
        return not reason

    def conclude(self, context: Context, work: Callable[[], Message | None]) -> set[str]:
        state.messages.clear()
        try:
            message = work()
        except DoorArmError as error:
            state.messages[self.step] = Message(text := _in_panel_words(str(error)), failed=True)
            self.report({"ERROR"}, text)
            return {"CANCELLED"}
        finally:
            session.forget_mechanisms()
            _redraw(context)
        if message and message.text:
            state.messages[self.step] = message = message._replace(text=_in_panel_words(message.text))
            self.report({"WARNING" if message.failed else "INFO"}, message.text)
        return {"FINISHED"}


class Button(_Base):
    def run(self, context: Context) -> Message | None:
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        return self.conclude(context, lambda: self.run(context))


class LongButton(_Base):
    """Clicked, it works between redraws, shows progress, and stops on Esc. Called by a script, it runs to its end."""

    def steps(self, context: Context) -> Steps[Message | None]:
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        return self.conclude(context, lambda: finish(self.steps(context)))

    def invoke(self, context: Context, _event: bpy.types.Event) -> set[str]:
        if context.screen and context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        # The context that is passed in lasts only for this call.
        self._steps = self.steps(bpy.context)
        self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
        context.window_manager.modal_handler_add(self)
        self._show(context, Progress(self.bl_label, 0))
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: bpy.types.Event) -> set[str]:
        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            self.report({"WARNING"}, "Cancelled: nothing has changed")
            return {"CANCELLED"}
        if event.type != "TIMER":
            # An edit or an undo would pull the scene from under the job.
            return {"PASS_THROUGH" if event.type in _LOOKING_AROUND else "RUNNING_MODAL"}
        # Where redrawing is slow it happens less often, so that most of the time goes to the job.
        now = time.monotonic()
        pause = now + min(max(SLICE_SECONDS[0], 4 * (now - self._paused)), SLICE_SECONDS[1])
        try:
            note = next(self._steps)
            while time.monotonic() < pause:
                note = next(self._steps)
        except Exception as end:
            self.cancel(context)
            return self.conclude(context, lambda end=end: _result(end))  # type: ignore[misc]
        self._show(context, note)
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        try:
            self._steps.close()
        finally:
            context.window_manager.event_timer_remove(self._timer)
            session.forget_mechanisms()
            self._show(context, None)

    def _show(self, context: Context, note: Progress | None) -> None:
        state.progress, self._paused = note, time.monotonic()
        if context.workspace:
            context.workspace.status_text_set(note and f"{note.text}: {note.fraction:.0%}. Esc cancels")
        _redraw(context)


def _result(end: Exception) -> Message | None:
    if isinstance(end, StopIteration):
        return end.value
    raise end
