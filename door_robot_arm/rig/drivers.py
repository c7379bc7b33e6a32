"""Writes compiled formulas into Blender as drivers, with the places that hold their intermediate values."""

from collections.abc import Callable, Mapping
from itertools import count

import bpy

from ..kinematics.expression import Expr, NotSimple, Value, symbol
from .compiler import LONGEST_EXPRESSION, Driver, Slot, compile_chain

type Holder = bpy.types.Object | bpy.types.PoseBone
type Store = Callable[[], Slot]


def channel(holder: Holder, name: str, index: int = -1) -> Slot:
    """A built-in property of an object or a pose bone."""
    return Slot(holder.id_data, holder.path_from_id(name), index)


def custom(holder: Holder, name: str) -> Slot:
    prefix = "" if holder == holder.id_data else holder.path_from_id()
    return Slot(holder.id_data, f'{prefix}["{bpy.utils.escape_identifier(name)}"]')


def control(holder: Holder, name: str) -> Expr:
    """A custom property as the input of a formula."""
    return symbol(custom(holder, name))


def property_store(holder: Holder, prefix: str = "stage") -> Store:
    """Keeps intermediate values in custom properties of an object or a pose bone."""

    def new_stage() -> Slot:
        name = next(name for number in count() if (name := f"{prefix}{number}") not in holder)
        holder[name] = 0.0
        return custom(holder, name)

    return new_stage


def location_store(new_empty: Callable[[], bpy.types.Object]) -> Store:
    """Keeps each in the location of an empty of its own, since one array's elements have no order."""
    return lambda: Slot(new_empty(), "location", 0, transform="LOC_X")


def drive(outputs: Mapping[Slot, Value], store: Store) -> None:
    for driver in compile_chain(outputs, store):
        write(driver)


def write(driver: Driver) -> None:
    """The one place that makes a driver."""
    if len(driver.expression) > LONGEST_EXPRESSION:
        raise NotSimple(f"A driver holds {LONGEST_EXPRESSION} characters, not {len(driver.expression)}.")
    target = driver.target
    target.owner.driver_remove(target.path, target.index)
    curves = target.owner.animation_data_create().drivers
    curve = curves.new(target.path, index=max(target.index, 0))
    curve.keyframe_points.clear()  # a new driver has keys at 0 and 1, which snap the values near them
    for name, slot in driver.variables.items():
        variable = curve.driver.variables.new()
        variable.name = name
        variable.type = "TRANSFORMS" if slot.transform else "SINGLE_PROP"
        source = variable.targets[0]
        source.id = slot.owner
        if slot.transform:
            source.transform_type = slot.transform
            source.transform_space = "TRANSFORM_SPACE"
        else:
            source.data_path = slot.path if slot.index < 0 else f"{slot.path}[{slot.index}]"
    curve.driver.type = "SCRIPTED"
    curve.driver.expression = driver.expression
    if not curve.driver.is_simple_expression:
        curves.remove(curve)
        raise NotSimple(f"Not a simple expression: {driver.expression}")
