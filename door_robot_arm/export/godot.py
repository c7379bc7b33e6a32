"""What Godot needs beyond the glTF exporter's work: collision shapes, and import settings."""

import json
import struct
from pathlib import Path
from typing import Any

SHAPE = "dra_shape"  # on a node whose mesh is to be a collision shape: "convex" or "trimesh"

# By default Godot resamples clips at 30 frames a second and thins their keys, and the tool drifts by millimetres.
# It also rounds points to 16 bits, which is coarse on a long rail.
_IMPORT = """\
[remap]

importer="scene"
importer_version=1
type="PackedScene"

[params]

meshes/force_disable_compression=true
animation/fps={fps:g}
_subresources={{
"nodes": {{
"PATH:AnimationPlayer": {{
"optimizer/enabled": false
}}
}}
}}
"""


def pack(gltf: Path) -> None:
    """Replaces a .gltf and its .bin by a .glb. The textures stay outside, so that all files share them."""
    document, binary = json.loads(gltf.read_bytes()), gltf.with_suffix(".bin")
    del document["buffers"][0]["uri"]
    _add_collision(document)
    text = json.dumps(document, separators=(",", ":")).encode()
    chunks = _chunk(b"JSON", text, b" ") + _chunk(b"BIN\0", binary.read_bytes(), b"\0")
    gltf.with_suffix(".glb").write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    gltf.unlink()
    binary.unlink()


def _chunk(kind: bytes, data: bytes, filler: bytes) -> bytes:
    data += filler * (-len(data) % 4)
    return struct.pack("<I4s", len(data), kind) + data


def _add_collision(document: dict[str, Any]) -> None:
    """Turns the marked nodes into shapes, and their parents into bodies, by the OMI physics extensions.

    Unlike meshes named `-convcolonly`, these are never drawn, whatever opens the file.
    """
    nodes, shapes = document["nodes"], list[object]()
    for parent in nodes:
        for node in (nodes[index] for index in parent.get("children", ())):
            if shape := node.get("extras", {}).pop(SHAPE, None):
                node["extensions"] = {"OMI_physics_body": {"collider": {"shape": len(shapes)}}}
                parent["extensions"] = {"OMI_physics_body": {"motion": {"type": "static"}}}
                shapes.append({"type": shape, shape: {"mesh": node.pop("mesh")}})
    if shapes:
        document.setdefault("extensions", {})["OMI_physics_shape"] = {"shapes": shapes}
        document.setdefault("extensionsUsed", []).extend(("OMI_physics_body", "OMI_physics_shape"))


def write_import_settings(path: Path, destination: Path, fps: float) -> None:
    """Unless Godot has already imported the file at its destination: the settings there are then the user's."""
    earlier = destination.with_name(f"{destination.name}.import")
    if not (earlier.is_file() and b"uid=" in earlier.read_bytes()):
        path.with_name(earlier.name).write_text(_IMPORT.format(fps=fps), "utf-8")
