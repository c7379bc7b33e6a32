"""Builds a hoist: model, objects, rig and materials."""

from contextlib import ExitStack
from dataclasses import asdict
from itertools import count
from math import pi, tau

import bpy

from ..design import Look
from ..hoist_design import LATCH, LOWERED, REACH, SLEW, HoistDesign, HoistDimensions
from ..kinematics.expression import Value, clamp
from ..kinematics.frames import Frame, Vector
from ..kinematics.hoist import solve
from ..kinematics.hoist_range import reach_range
from ..parts.hoist.layout import SIZE
from ..parts.hoist.model import build_models
from ..rig.drivers import Holder, Store, control, location_store, property_store
from ..rig.motion import drive_frames
from ..scene.assembly import add_armature, add_object, assemble
from ..scene.mechanism import Mechanism
from ..scene.removal import remove
from ..scene.replacing import hand_over, meshes_withheld, name_freed, succeed
from ..surfaces.materials import dress, look_of
from .controls import boom_key

NAME = "Hoist"
PROPS = ("well", f"{boom_key(0)}_tender")  # the user may delete them


def build(
    design: HoistDesign | None = None,
    look: Look | None = None,
    scene: bpy.types.Scene | None = None,
    location: Vector = (0.0, 0.0, 0.0),
    name: str = NAME,
) -> Mechanism:
    """A stowed hoist, with its root at `location`."""
    design, look = design or HoistDesign(), look or Look()
    reaches = reach_range(design.dimensions, design.reach)
    models = build_models(design, reaches[1])
    record = {"size": SIZE, "design": asdict(design), "look": asdict(look), "optional": PROPS}
    with assemble(models.whole, name, "hoist", record, scene or bpy.context.scene) as assembly:
        hoist = assembly.mechanism
        hoist.root.location = location
        slew = _slider(hoist.root, SLEW, "Turns the hub", 0.0, -pi, pi, "ANGLE")
        drive_frames(assembly.add(models.hub), {"slew": slew}, property_store(hoist.root))
        hub = hoist.keyed()["hub"]
        for number in range(design.booms):
            base = (add_armature if design.rig == "armature" else add_object)(hoist, boom_key(number))
            base.parent, base.rotation_euler.z = hub, tau * number / design.booms
            base.empty_display_type, base.empty_display_size = "ARROWS", 1.0
            holders = assembly.add(models.boom if number else models.first_boom, base)
            store = property_store(base.pose.bones["boom"]) if base.pose else _empties(hoist, base, boom_key(number))
            _rig_boom(base, holders, design, reaches, store)
        dress(hoist, look)
    bpy.context.view_layer.update()
    return hoist


def design_of(hoist: Mechanism) -> HoistDesign:
    stored = hoist.record["design"]
    return HoistDesign(**stored | {"dimensions": HoistDimensions(**stored["dimensions"])})


def rebuild(hoist: Mechanism, design: HoistDesign) -> Mechanism:
    """Makes it anew in its own place, with its controls as they stand."""
    with meshes_withheld(hoist), name_freed(hoist) as name, ExitStack() as undo:
        new = build(design, look_of(hoist), hoist.home, name=name)
        undo.callback(remove, new)
        olds, heirs = hoist.keyed(), new.keyed()
        new.root.parent, new.root.matrix_parent_inverse = hoist.root.parent, hoist.root.matrix_parent_inverse
        new.root.matrix_basis = hoist.root.matrix_basis
        for key in olds.keys() & heirs.keys():
            for name in filter(olds[key].__contains__, (SLEW, LOWERED, REACH, LATCH)):
                heirs[key][name] = olds[key][name]
        undo.enter_context(hand_over(hoist, new))
        undo.pop_all()
    succeed(hoist, new)
    bpy.context.view_layer.update()
    return new


def _rig_boom(
    base: bpy.types.Object,
    holders: list[tuple[Frame, Holder]],
    design: HoistDesign,
    reaches: tuple[float, float],
    store: Store,
) -> None:
    size = design.dimensions
    stops = ", ".join(f"{stop} {metres:g}" for stop, metres in size.stops.items())
    lowered = _slider(base, LOWERED, f"Metres that the head is lowered: {stops}", 0.0, 0.0, size.pool)
    reach = _slider(base, REACH, "Metres that the head has moved inward at BOARD", design.reach, *reaches)
    latch = _slider(base, LATCH, "Opens the head's jaws", 0.0, 0.0, 1.0, "FACTOR")
    drive_frames(holders, {**solve(size, lowered, reach)._asdict(), "latch": latch}, store)


def _slider(
    obj: bpy.types.Object, name: str, description: str, value: float, low: float, high: float, subtype: str = "NONE"
) -> Value:
    """A script can set a property outside its range, so the formula holds it there too."""
    obj[name] = float(value)
    obj.id_properties_ui(name).update(description=description, min=low, max=high, default=value, subtype=subtype)
    return clamp(control(obj, name), low, high)


def _empties(hoist: Mechanism, base: bpy.types.Object, prefix: str) -> Store:
    numbers = count()

    def new_empty() -> bpy.types.Object:
        empty = add_object(hoist, f"{prefix}_stage{next(numbers)}")
        empty.parent, empty.empty_display_size, empty.hide_select = base, 0.01, True
        return empty

    return location_store(new_empty)
