"""Works a hoist: its handle, a clip of the whole cycle, and the load under a head. Booms count from 0."""

import bpy
from bpy_extras.anim_utils import animdata_get_channelbag_for_assigned_slot
from mathutils import Matrix, Vector

from ..design import require_choice
from ..errors import BadInput
from ..hoist_design import LOWERED, SADDLE_DROP, STOPS, HoistDimensions
from ..scene import tags
from ..scene.mechanism import Mechanism

# Shares of the scene's frames, and the stop reached then.
CYCLE = ((0, "STOWED"), (0.24, "BOARD"), (0.28, "BOARD"), (0.48, "POOL"), (0.52, "POOL"), (0.72, "BOARD"),
         (0.76, "BOARD"), (1, "STOWED"))  # fmt: skip
SADDLE_GAP = 0.001


def boom_key(number: int) -> str:
    return f"boom{number + 1}"


def booms(hoist: Mechanism) -> list[bpy.types.Object]:
    """The booms' roots, which hold the controls."""
    roots = (obj for obj in hoist.objects() if LOWERED in obj)
    return sorted(roots, key=lambda obj: obj[tags.KEY])


def stops(hoist: Mechanism) -> dict[str, float]:
    return HoistDimensions(**hoist.record["design"]["dimensions"]).stops


def go_to(hoist: Mechanism, stop: str, boom: int | None = None) -> None:
    """Sets the handle of one boom, or of all."""
    require_choice("stop", stop, STOPS)
    for root in booms(hoist) if boom is None else [_piece(hoist, boom)]:
        root[LOWERED] = float(stops(hoist)[stop])
        root.update_tag()


def key_cycle(hoist: Mechanism, scene: bpy.types.Scene, boom: int = 0) -> None:
    """Keys a boom's handle over the scene's frames: down to BOARD and POOL, and back."""
    root, path = _piece(hoist, boom), f'["{LOWERED}"]'
    curves = animdata_get_channelbag_for_assigned_slot(root.animation_data)
    if curves and curves.fcurves.find(path):
        raise BadInput(f"The handle of {root.name!r} has keys already. Clear them first.")
    frames = [round(scene.frame_start + share * (scene.frame_end - scene.frame_start)) for share, _ in CYCLE]
    if len(set(frames)) < len(frames):
        raise BadInput(
            f"The scene's {scene.frame_end - scene.frame_start + 1} frames are too few for a cycle. Use 26 or more."
        )
    for frame, (_, stop) in zip(frames, CYCLE, strict=True):
        go_to(hoist, stop, boom)
        root.keyframe_insert(path, frame=frame)
    if not curves:
        root.animation_data.action[tags.OURS] = True


def hang(hoist: Mechanism, obj: bpy.types.Object, boom: int = 0) -> None:
    """Makes the object a child of a head, turned as it is, with the middle of its top against the saddle."""
    head = _piece(hoist, boom, "_head")
    if tags.OWNER in obj:
        raise BadInput(f"{obj.name!r} is part of an arm or a hoist. Pick an object of your own.")
    if hoist.root in obj.children_recursive:
        raise BadInput(f"{obj.name!r} carries the hoist, so it can't hang from it.")
    if obj.library:
        raise BadInput(f"{obj.name!r} is linked from a library. Make it local first.")
    if _places_itself(obj):
        raise BadInput(f"{obj.name!r} is placed by keys, drivers or constraints. Remove them, or hang a parent of it.")
    if loads := [load for load in head.children if load != obj and tags.OWNER not in load]:
        raise BadInput(f"{head.name!r} already carries {loads[0].name!r}. Pick another boom.")
    if f"{boom_key(boom)}_tender" in hoist.keyed():
        raise BadInput(f"{head.name!r} carries the tender. Pick another boom, or delete the tender.")
    graph = bpy.context.evaluated_depsgraph_get()
    into_head = head.matrix_world.inverted_safe()
    family = {obj, *obj.children_recursive}
    corners = [
        into_head @ each.matrix_world @ Vector(corner)
        for each in graph.object_instances
        if each.object.type != "EMPTY" and (each.parent or each.object).original in family
        for corner in each.object.bound_box
    ] or [into_head @ obj.matrix_world.translation]
    xs, ys, zs = zip(*corners, strict=True)
    top = Vector(((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2, max(zs)))
    place = Matrix.Translation(Vector((0, 0, -SADDLE_DROP - SADDLE_GAP)) - top) @ into_head @ obj.matrix_world
    obj.parent, obj.parent_type = head, "OBJECT"
    obj.matrix_parent_inverse = place @ obj.matrix_basis.inverted_safe()  # its own channels stay as they are
    bpy.context.view_layer.update()


def _places_itself(obj: bpy.types.Object) -> bool:
    data = obj.animation_data
    keyed = animdata_get_channelbag_for_assigned_slot(data)
    curves = (*(keyed.fcurves if keyed else ()), *(data.drivers if data else ()))
    moves = any(curve.data_path.removeprefix("delta_").startswith(("location", "rotation")) for curve in curves)
    return moves or any(constraint.enabled for constraint in obj.constraints)


def _piece(hoist: Mechanism, boom: int, suffix: str = "") -> bpy.types.Object:
    if hoist.kind != "hoist":
        raise BadInput(f"{hoist.name!r} is not a hoist.")
    if not 0 <= boom < (count := hoist.record["design"]["booms"]):
        raise BadInput(f"{hoist.name!r} has no boom {boom + 1}: it has {count}.")
    if not (found := hoist.keyed().get(key := boom_key(boom) + suffix)):
        raise BadInput(f"{hoist.name!r} has lost its {key}. Build the hoist again.")
    return found
