"""One function a verb. Each returns the files that it wrote."""

import json
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import bpy

from .. import api
from ..arm.doors import object_named
from ..design import VERSIONS
from ..errors import BadInput, Refusal
from ..preferences import remembered_textures
from ..scene.files import safe_name, save_blend, staged_folder, written_in
from ..scene.units import metres_per_unit
from .terminal import follow, say


def make(options: Namespace) -> list[Path]:
    if options.scene:
        api.open_scene(options.scene)
    else:
        api.new_file()
        api.add_demo_ship()
    steps = api.make.steps(
        options.out,
        *_fit_arguments(options),
        name=f"{options.scene.stem if options.scene else 'demo_ship'}_arms",
        standalone=options.standalone,
        **_export_arguments(options),
    )
    made = follow(steps)
    say(*made.notes, *_verdicts(made.fitted.report), api.describe(made.fitted.arms[0]))
    say(f"Wrote {made.blend}, and beside it check.html, preview.jpg and export.")
    return written_in(options.out, "make")


def build(options: Namespace) -> list[Path]:
    api.new_file()
    design = _design(options, api.Design() if options.size is None else api.Design(options.size))
    api.build(design, _look(options), options.version or "A")
    return _save(options)


def fit(options: Namespace) -> list[Path]:
    api.open_scene(options.scene)
    fitted = follow(api.fit.steps(*_fit_arguments(options)))
    say(*fitted.notes, *_verdicts(fitted.report))
    if not options.standalone:
        return _save(options)
    follow(api.save_standalone.steps(options.out, fitted.arms))
    return _wrote(options.out)


def refit(options: Namespace) -> list[Path]:
    for arm in _open(options, "arm"):
        fitted = follow(api.refit.steps(arm))
        say(*fitted.notes, *_verdicts(fitted.report))
    return _save(options)


def remove(options: Namespace) -> list[Path]:
    api.remove(_open(options))
    return _save(options)


def switch(options: Namespace) -> list[Path]:
    arms = _open(options, "arm")
    api.switch(options.version, arms)
    say(*(f"{arm.name} shows version {arm.version}." for arm in arms))
    return _save(options)


def check(options: Namespace) -> list[Path]:
    report = follow(api.check.steps(_open(options)))
    say(*_verdicts(report))
    written = []
    for path, write in ((options.json, api.write_json), (options.html, api.write_html)):
        if path:
            write(report, path)
            written += _wrote(path)
    if not report.passed:
        raise Refusal(f"The check failed: {report.errors[0].message}")
    return written


def bake(options: Namespace) -> list[Path]:
    mechanisms = _open_restyled(options)
    name = safe_name(f"{options.scene.stem}_baked", [options.scene.stem])
    with staged_folder(options.out, "bake") as stage:
        follow(api.bake.steps(mechanisms, options.quality, options.texture_size))
        follow(api.write_textures.steps(stage, mechanisms, options.quality, options.texture_size))
        save_blend(stage / f"{name}.blend", portable=True)
    say(f"Wrote {options.out / name}.blend, and beside it textures.")
    return written_in(options.out, "bake")


def render(options: Namespace) -> list[Path]:
    written = follow(api.render.steps(options.out, _open_restyled(options), options.quality))
    say(f"Wrote {len(written)} pictures in {written[0].parent}.")
    return written


def export(options: Namespace) -> list[Path]:
    steps = api.export.steps(
        options.out, _open(options), versions=options.version or VERSIONS, **_export_arguments(options)
    )
    exported = follow(steps)
    say(*exported.notes, f"Wrote {len(exported.files)} files in {exported.folder}.")
    return exported.files


def hoist(options: Namespace) -> list[Path]:
    api.new_file()
    dimensions = api.HoistDimensions(**dict(options.dimension))
    detail = (options.detail or api.HoistDesign.detail).upper()
    design = api.HoistDesign(dimensions, options.booms, options.reach, options.rig, detail, options.tender)
    api.key_cycle(api.build_hoist(design, _look(options)), bpy.context.scene)
    return _save(options)


def textures(options: Namespace) -> list[Path]:
    folder = follow(api.get_textures.steps(options.out))
    say(f"The texture sets from Poly Haven are in {folder}. Give that folder to --textures.")
    return [folder]


def files_read(options: Namespace) -> list[Path]:
    """What the verb that has just run depends on."""
    scene = getattr(options, "scene", None)
    read = [scene, *map(Path, bpy.utils.blend_paths(absolute=True))]
    read += [Path(folder) for each in api.find() if (folder := api.look_of(each).textures)]
    if scene and scene.suffix.lower() == ".gltf":
        content = json.loads(scene.read_bytes())
        links = (entry.get("uri", "data:") for kind in ("buffers", "images") for entry in content.get(kind, ()))
        read += [scene.parent / unquote(link) for link in links if not link.startswith("data:")]
    return list(filter(None, read))


def _open(options: Namespace, kind: str | None = None) -> list[api.Mechanism]:
    api.open_scene(options.scene)
    found = api.find(options.only, kind)
    if not found:
        scene = bpy.context.scene.name
        raise BadInput(f"{options.scene} has no {kind or 'arm or hoist'} in its scene {scene!r}. Run fit first.")
    return found


def _open_restyled(options: Namespace) -> list[api.Mechanism]:
    mechanisms = _open(options)
    for mechanism in mechanisms:
        if changes := _look_changes(options, api.look_of(mechanism)):
            api.restyle([mechanism], **changes)
    say(*dict.fromkeys(map(api.describe, mechanisms)))
    return mechanisms


def _save(options: Namespace) -> list[Path]:
    api.save(options.out)
    return _wrote(options.out)


def _wrote(path: Path) -> list[Path]:
    say(f"Wrote {path}.")
    return [path]


def _verdicts(report: api.Report) -> list[str]:
    return [*(f"{finding.severity.title()}: {finding.message}" for finding in report.findings), *report.summary()]


def _design(options: Namespace, base: api.Design) -> api.Design:
    dimensions = replace(base.dimensions, **dict(options.dimension))
    return replace(base, dimensions=dimensions, detail=(options.detail or base.detail).upper())


def _look_changes(options: Namespace, look: api.Look) -> dict[str, Any]:
    changes = {name: value for name in ("paint", "accent", "wear") if (value := getattr(options, name)) is not None}
    chosen = str(options.textures or look.textures)
    folder = api.textures_folder(chosen, getattr(options, "scene", None), remembered_textures())
    if folder != look.textures:
        changes |= {"textures": folder, "sets": {}}
    if options.set:
        changes["sets"] = changes.get("sets", look.sets) | {finish.upper(): name for finish, name in options.set}
    return changes


def _look(options: Namespace) -> api.Look:
    return api.Look(**_look_changes(options, api.Look()))


def _fit_arguments(options: Namespace) -> tuple[Sequence[api.Request], api.Design | None, api.Look | None, str | None]:
    doors = options.door or [""]
    for name in ("rail", "grip"):
        if len(getattr(options, name)) > len(doors):
            raise BadInput(f"There are more --{name} than --door options. Name the door of each {name}, in order.")
    requests = [
        api.Request(
            door=door,
            rail=rail,
            build_rail=options.build_rail,
            ignore=tuple(options.ignore),
            include=tuple(options.include),
            clearance=options.clearance and options.clearance / metres_per_unit(),
            size=options.size,
            grip=object_named(grip, "object").matrix_world.translation.to_tuple() if grip else None,
            elbow=options.elbow.upper(),
        )
        for door, rail, grip in zip_longest(doors, options.rail, options.grip, fillvalue="")
    ]
    # Where the file has arms already, what the options leave alone stays as it is.
    old = next(iter(api.find(kind="arm")), None)
    design, look = (api.design_of(old), api.look_of(old)) if old else (api.Design(), api.Look())
    new_design, new_look = _design(options, design), replace(look, **_look_changes(options, look))
    return (
        requests,
        new_design if new_design != design else None,
        new_look if new_look != look else None,
        options.version,
    )


def _export_arguments(options: Namespace) -> dict[str, Any]:
    names = ("with_door", "origin", "quality", "texture_size")
    return {"engines": list(dict.fromkeys(options.engine or ["unreal"]))} | {
        name: getattr(options, name) for name in names
    }
