"""The README beside an export, made from its manifest."""

from collections.abc import Iterable, Iterator, Sequence

from .engines import BY_KEY
from .manifest import Facts

_IMPORT = {
    "unreal": """\
1. Import an `SK_` file as a skeletal mesh, with Import Animations on, Import Normals, and a uniform scale of 1. Leave
   Use T0 As Ref Pose and Force Front X Axis off. Each clip becomes an animation.
2. Import the files in `Links` as static meshes, with Import Mesh LODs on, Combine Meshes off and One Convex Hull Per
   UCX on. They are for a rig of your own, or for collision: each sits on its joint's bone with no offset.
3. Import `Textures`. Turn sRGB off for the ORM and the masks, and leave Flip Green Channel off for the normal map.
4. FBX brings base colour and normal into the material. Connect the ORM's red to Ambient Occlusion, green to Roughness
   and blue to Metallic, and the emission map to Emissive Color.""",
    "unity": """\
1. Copy this folder into `Assets`. Keep Scale Factor 1, Convert Units on, Bake Axis Conversion off and Import Normals.
2. Under Rig, keep Generic. Under Animation, set Anim. Compression to Off, or the tool drifts on the door.
3. Meshes end in `_LOD0` to `_LOD2`, from which Unity makes the LOD group.
4. Mark the normal map as one, and turn sRGB off for the mask map and the masks.
5. FBX brings base colour and normal into the material. Extract it and add the emission map. The mask map is HDRP's
   Mask Map; in URP and the built-in pipeline it goes in both Metallic and Occlusion, with Smoothness at 1.""",
    "godot": """\
1. Copy this whole folder into the project: each `.glb` finds its textures in `Textures`.
2. Keep each `.import` file with its `.glb`. It sets the scene's frame rate and turns the animation optimizer off,
   without which the tool drifts on the door.
3. Each rigid part has a StaticBody3D that follows its bone. Godot makes the levels of detail itself.""",
}
_MAPS = {
    "base_colour": "Base colour",
    "orm": "R occlusion, G roughness, B metallic",
    "mask_map": "R metallic, G occlusion, A smoothness",
    "normal": "Normal",
    "emission": "The status light",
    "masks": "R occlusion, G edges, B crevices",
}


def readme(facts: Facts) -> str:
    return "\n\n".join(_blocks(facts)) + "\n"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = ([str(cell) if cell else "" for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *cells))


def _listed(values: Iterable[float] | None, between: str = ", ") -> str:
    return between.join(f"{round(value, 3) + 0:.10g}" for value in values or ())


def _blocks(facts: Facts) -> Iterator[str]:
    title = BY_KEY[facts["engine"]].title
    axes = ", ".join(facts["axes"].values())
    yield f"# Door Robot Arm: files for {title}"
    yield "`export.json` has the same facts for scripts. The next export replaces both."
    yield "## Import settings"
    yield _IMPORT[facts["engine"]]
    yield "## Scale and axes"
    yield (
        f"One unit is 1 {facts['unit']}, {facts['up']} is up, and every node has scale 1. Blender's X, Y and Z are "
        f"{title}'s {axes}. All figures here are in {title}'s own units and axes."
    )
    if any(file["version"] for asset in facts["assets"] for file in asset["files"]):
        yield "## Switching versions"
        yield (
            "Version A grips the door with fingers, and version B is bolted to it. Each has a file of its own, with "
            "the same skeleton and clips, so switch by swapping one for the other. In Blender, use the `version` "
            "dropdown on the arm's root."
        )
    yield "## Materials"
    yield f"Normal maps follow {facts['normal_maps']}."
    maps = ((name, use, file) for name, files in facts["materials"].items() for use, file in files.items())
    yield _table(("Material", "Texture", "Holds"), ((f"`{name}`", f"`{file}`", _MAPS[use]) for name, use, file in maps))
    channels = ((str(number), f"`{uv['name']}`", uv["use"]) for number, uv in enumerate(facts["uv_maps"]))
    yield _table(("UV channel", "Name", "Use"), channels)
    for asset in facts["assets"]:
        yield from _asset(asset, facts["unit"])


def _asset(asset: Facts, unit: str) -> Iterator[str]:
    yield f"## `{asset['name']}`"
    yield f"Place it at ({_listed(asset['position'])}), unturned, and it stands where it does in the Blender scene."
    files = ((f"`{file['file']}`", file["version"], _listed(file["triangles"], " / ")) for file in asset["files"])
    yield _table(("File", "Version", "Triangles by LOD"), files)
    yield "### Clips"
    if asset["clips"]:
        yield (
            f"At {asset['fps']:g} frames a second. The cycle ends as it begins, so it can loop."
            + " Open leads away from the first frame: for a door that begins open, swap it with Close."
            * bool(asset["door"])
        )
        yield _table(("Clip", "Frames in Blender", "Seconds"), map(_clip, asset["clips"]))
    else:
        yield "None: nothing of it moves in the Blender scene."
    yield "### Hierarchy and pivots"
    yield "Each joint is a bone. Its position is from its parent at rest, and its axis is in its own axes."
    header = ("Joint", "Parent", f"Position ({unit})", "Motion", "Axis", "Range")
    yield _table(header, (_joint(joint, unit) for joint in asset["joints"]))
    yield "### Parts"
    yield _table(("Part", "Joint", "Only in", "Triangles by LOD", "Hulls", "Static file"), map(_part, asset["parts"]))


def _clip(clip: Facts) -> Sequence[object]:
    first, last = clip["scene_frames"]
    return clip["name"], f"{first} to {last}{' and back' * clip['returns']}", f"{clip['seconds']:.2f}"


def _joint(joint: Facts, unit: str) -> Sequence[object]:
    limits = joint["range"] and f"{_listed(joint['range'], ' to ')} {'degrees' if joint['motion'] == 'turn' else unit}"
    parent = joint["parent"] and f"`{joint['parent']}`"
    return f"`{joint['name']}`", parent, _listed(joint["position"]), joint["motion"], _listed(joint["axis"]), limits


def _part(part: Facts) -> Sequence[object]:
    joint, file = f"`{part['joint']}`" if part["joint"] else "skinned", part["file"] and f"`{part['file']}`"
    return f"`{part['name']}`", joint, part["version"], _listed(part["triangles"], " / "), part["hulls"], file
