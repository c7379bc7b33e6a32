"""All that the panel and the command line do, for scripts too. It works on the current scene.

Where `mechanisms` is left out, it is every arm and hoist in the scene. A long job runs to its end when called, and
`job.steps(...)` gives the same job as a generator of `Progress`, which cancels when it is closed.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import update_wrapper
from os import PathLike
from pathlib import Path
from typing import Any

import bpy

from .arm import build as building
from .arm.fitting import Fitted, fit_steps, refit_steps, request_of
from .arm.rebuild import rebuild_steps
from .arm.showroom import showroom as add_showroom
from .arm.standalone import standalone_steps
from .check.output import write_html, write_json
from .check.report import Report
from .check.run import check_steps
from .design import VERSIONS, Design, Dimensions, Look
from .errors import BadInput, DoorArmError, Refusal, suggestion
from .export.choices import Choices, folder_beside
from .export.run import Exported, export_steps
from .fit.request import Request
from .hoist import build as hoist_building
from .hoist.controls import go_to, hang, key_cycle
from .hoist_design import HoistDesign, HoistDimensions
from .kinematics.frames import Vector
from .progress import Progress, Steps, finish, within
from .render.run import preview_steps, render_steps
from .scene import files, removal
from .scene import mechanism as lookup
from .scene.demo_ship import add_demo_ship
from .scene.mechanism import Mechanism
from .surfaces.bake import bake_steps
from .surfaces.flatten import textures_steps
from .surfaces.materials import describe, dress, look_of
from .surfaces.poly_haven import download_steps
from .surfaces.quality import Quality
from .surfaces.sets import chosen_sets, textures_folder

__all__ = [
    "BadInput", "Design", "Dimensions", "DoorArmError", "Exported", "Fitted", "HoistDesign", "HoistDimensions",
    "Look", "Made", "Mechanism", "Refusal", "Report", "Request", "add_demo_ship", "bake", "build", "build_hoist",
    "check", "describe", "design_of", "export", "find", "fit", "get_textures", "go_to", "hang", "key_cycle",
    "leftovers", "look_of", "make", "new_file", "open_scene", "rebuild", "refit", "remove", "render", "request_of",
    "restyle", "save", "save_standalone", "set_obstacles", "showroom", "switch", "textures_folder", "write_html",
    "write_json", "write_report", "write_textures",
]  # fmt: skip

type AnyPath = str | PathLike[str]
type Mechanisms = Sequence[Mechanism] | None

new_file = files.new_file


class Job[**P, T]:
    def __init__(self, steps: Callable[P, Steps[T]]) -> None:
        self._steps = steps
        update_wrapper(self, steps)

    def steps(self, *args: P.args, **kwargs: P.kwargs) -> Steps[T]:
        _require_object_mode()
        return self._steps(*args, **kwargs)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        return finish(self.steps(*args, **kwargs))


def _require_object_mode() -> None:
    if bpy.context.mode != "OBJECT":
        raise BadInput("Switch to Object Mode first.")


def _require_editable(mechanisms: Sequence[Mechanism]) -> None:
    for mechanism in mechanisms:
        mechanism.require_editable()


def find(names: Sequence[str] = (), kind: str | None = None) -> list[Mechanism]:
    """The scene's mechanisms, or those of one kind ("arm" or "hoist"), or those whose roots have these names."""
    found = {each.name: each for each in lookup.mechanisms(bpy.context.scene.objects, kind)}
    for name in names:
        if name not in found:
            raise BadInput(f"The scene has no {kind or 'arm or hoist'} named {name!r}.{suggestion(name, found)}")
    return [found[name] for name in dict.fromkeys(names) or found]


def _chosen(mechanisms: Mechanisms, kind: str | None = None) -> Sequence[Mechanism]:
    chosen = find(kind=kind) if mechanisms is None else mechanisms
    if not chosen:
        raise BadInput(f"The scene {bpy.context.scene.name!r} has no {kind or 'arm or hoist'}. Build or fit one first.")
    return chosen


def open_scene(path: AnyPath) -> None:
    """Replaces the open file with a .blend, .fbx, .glb or .gltf. Scripts in the file stay off."""
    files.open_scene(Path(path))


def save(path: AnyPath) -> None:
    """Writes a copy of the open file, whole or not at all."""
    files.save_blend(Path(path))


def build(
    design: Design | None = None, look: Look | None = None, version: str = "A", location: Vector = (0, 0, 0)
) -> Mechanism:
    """An arm on its own floor rail, posed by sliders."""
    _require_object_mode()
    return building.build(design, look, version, bpy.context.scene, location)


def build_hoist(design: HoistDesign | None = None, look: Look | None = None, location: Vector = (0, 0, 0)) -> Mechanism:
    _require_object_mode()
    return hoist_building.build(design or HoistDesign(), look or Look(), bpy.context.scene, location)


@Job
def fit(
    requests: Sequence[Request] = (),
    design: Design | None = None,
    look: Look | None = None,
    version: str | None = None,
    arm: Mechanism | None = None,
) -> Steps[Fitted]:
    """An arm for each request, or for each door that is detected. `arm` is a built or appended one to bind.

    A door's old arm is replaced in place, and gives the design, look and version that are left out.
    """
    if look:
        chosen_sets(look)  # a mistyped folder or set is refused before the search, not after it
    return fit_steps(requests or [Request()], design, look, version, arm)


@Job
def refit(arm: Mechanism) -> Steps[Fitted]:
    """Fits an arm again with its own settings, after the door or the scene has changed."""
    _require_editable([arm])
    return refit_steps(arm)


@Job
def rebuild(arm: Mechanism, design: Design | HoistDesign | None = None) -> Steps[Mechanism]:
    """Makes an arm or a hoist anew, with new meshes and drivers. With its own design, that mends it."""
    _require_editable([arm])
    design = design or design_of(arm)
    if isinstance(design, Design) != (arm.kind == "arm"):
        raise BadInput(f"{arm.name!r} takes a {type(design_of(arm)).__name__}.")
    if isinstance(design, Design):
        return (yield from rebuild_steps(arm, design))
    yield Progress(f"Rebuilding {arm.name}", 0.1)
    return hoist_building.rebuild(arm, design)


def design_of(arm: Mechanism) -> Any:
    """An arm's `Design`, or a hoist's `HoistDesign`."""
    return (building if arm.kind == "arm" else hoist_building).design_of(arm)


def restyle(mechanisms: Mechanisms = None, **changes: Any) -> None:
    """Changes fields of their `Look`. Bakes stay."""
    chosen = _chosen(mechanisms)
    _require_editable(chosen)
    for mechanism in chosen:
        dress(mechanism, replace(look_of(mechanism), **changes))


def set_obstacles(arms: Sequence[Mechanism], **lists: Any) -> None:
    """Replaces the `ignore` or `include` list that fitted arms are checked and refitted with."""
    _require_editable(arms)
    for arm in arms:
        if "request" in arm.record:
            arm.remember(request=asdict(replace(request_of(arm), **lists)))


def switch(version: str | None = None, arms: Mechanisms = None) -> None:
    """Shows version "A" or "B", or on each arm the other one."""
    chosen = _chosen(arms, "arm")
    _require_editable(chosen)
    for arm in chosen:
        arm.switch(version or next(other for other in VERSIONS if other != arm.version))
    bpy.context.view_layer.update()


def remove(mechanisms: Mechanisms = None) -> None:
    _require_object_mode()
    chosen = _chosen(mechanisms)
    _require_editable(chosen)
    for mechanism in chosen:
        removal.remove(mechanism)


def leftovers() -> list[Mechanism]:
    """Arms and hoists whose root was deleted by hand while parts are still in the scene. `remove` takes them out."""
    return lookup.leftovers(bpy.context.scene.objects)


def showroom(like: Mechanism | None = None) -> bpy.types.Scene:
    """The scene with A beside B. A new one takes its design and look from an arm, if one is given."""
    _require_object_mode()
    return add_showroom(design_of(like), look_of(like)) if like else add_showroom(Design(), Look())


@Job
def check(mechanisms: Mechanisms = None) -> Steps[Report]:
    """Grip, drivers, limits, clearance and game-readiness. It changes nothing."""
    return check_steps(_chosen(mechanisms))


def write_report(report: Report, out: AnyPath) -> None:
    """Writes check.json and check.html in a folder."""
    with files.staged_folder(Path(out), "report") as stage:
        write_json(report, stage / "check.json")
        write_html(report, stage / "check.html")


@Job
def bake(
    mechanisms: Mechanisms = None, quality: str = "final", size: int | None = None
) -> Steps[list[bpy.types.Image]]:
    """Bakes the AO, edge and crevice masks into images packed in the file."""
    chosen = _chosen(mechanisms)
    _require_editable(chosen)
    return bake_steps(chosen, quality, size)


@Job
def write_textures(
    out: AnyPath, mechanisms: Mechanisms = None, quality: str = "final", size: int | None = None
) -> Steps[list[Path]]:
    """Writes the masks, and the look flattened to base colour, ORM and normal maps."""
    return textures_steps(_chosen(mechanisms), Path(out), quality, size)


@Job
def get_textures(folder: AnyPath) -> Steps[Path]:
    """Downloads texture sets from Poly Haven, if Blender allows online access."""
    return download_steps(Path(folder))


@Job
def render(out: AnyPath, mechanisms: Mechanisms = None, quality: str = "final") -> Steps[list[Path]]:
    """Studio and in-scene views, a contact sheet and a clip."""
    return render_steps(_chosen(mechanisms), Path(out), quality)


@Job
def export(
    out: AnyPath | None = None,
    mechanisms: Mechanisms = None,
    *,
    engines: Sequence[str] = ("unreal",),
    versions: Sequence[str] = VERSIONS,
    with_door: bool = False,
    origin: str = "scene",
    quality: str = "final",
    texture_size: int | None = None,
) -> Steps[Exported]:
    """Checks, then writes the engine files, by default in a folder beside the .blend."""
    choices = Choices(engines, versions, with_door, origin, quality, texture_size)
    return export_steps(_chosen(mechanisms), Path(out) if out else folder_beside(bpy.data.filepath), choices)


@Job
def save_standalone(path: AnyPath, arms: Mechanisms = None) -> Steps[None]:
    """Writes a new file with only the arms, and their doors, rails and nearby obstacles as context."""
    return standalone_steps(_chosen(arms, "arm"), Path(path))


@dataclass(frozen=True)
class Made:
    fitted: Fitted
    blend: Path
    notes: list[str]


@Job
def make(
    out: AnyPath,
    requests: Sequence[Request] = (),
    design: Design | None = None,
    look: Look | None = None,
    version: str | None = None,
    *,
    name: str = "door_arms",
    standalone: bool = False,
    engines: Sequence[str] = ("unreal",),
    with_door: bool = False,
    origin: str = "scene",
    quality: str = "final",
    texture_size: int | None = None,
) -> Steps[Made]:
    """The main job: fits the open scene, then fills `out` with `name`.blend, report, textures, exports and a preview.

    The folder changes only once all of it is ready.
    """
    choices = Choices(engines, VERSIONS, with_door, origin, quality, texture_size)
    blend = f"{files.safe_name(name, [Path(bpy.data.filepath).stem])}.blend"
    with files.staged_folder(Path(out), "make") as stage:
        fitted = yield from within(fit.steps(requests, design, look, version), 0, 0.3)
        arms = fitted.arms
        write_report(fitted.report, stage)
        yield Progress("Building the showroom", 0.3)
        room = showroom(arms[0])
        side = Quality.named(quality).side(texture_size)  # the showroom is not exported, so one sample a texel will do
        yield from within(bake_steps(lookup.mechanisms(room.objects), "draft", side), 0.35, 0.4)
        yield from within(bake_steps(arms, quality, side), 0.4, 0.55)
        exporting = export_steps(arms, stage / "export", choices, fitted.report)
        exported = yield from within(exporting, 0.55, 0.85)
        yield from within(preview_steps(arms, stage / "preview.jpg", quality), 0.85, 0.97)
        yield Progress("Saving", 0.97)
        if standalone:
            yield from within(standalone_steps(arms, stage / blend), 0.97, 1)
        else:
            files.save_blend(stage / blend, portable=True)
    return Made(fitted, Path(out, blend), [*fitted.notes, *exported.notes])
