"""Arithmetic that computes when given numbers or arrays, and builds a graph when given symbols.

Every operation is total: no finite argument is outside its domain, so no input can kill a driver.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

import numpy as np

type Value = Any  # a float, an array of floats or an Expr

SMALLEST_DIVISOR = 1e-12


class NotSimple(TypeError):
    """The formula can't be written as Blender's simple expressions."""


class Operation(NamedTuple):
    template: str
    compute: Callable[..., Any]
    binding: int = 4  # how tightly the text holds together: 4 for a call, 0 for a conditional
    needs: tuple[int, ...] = (0, 0, 0)  # the least binding of each argument that needs no brackets
    compares: slice = slice(0)  # the arguments that it compares


def _divide(top: Value, bottom: Value) -> Value:
    safe = np.abs(bottom) > SMALLEST_DIVISOR
    return np.where(safe, top / np.where(safe, bottom, 1.0), 0.0)


OPERATIONS = {
    "add": Operation("{0}+{1}", np.add, 1, (1, 2)),
    "subtract": Operation("{0}-{1}", np.subtract, 1, (1, 2)),
    "multiply": Operation("{0}*{1}", np.multiply, 2, (2, 3)),
    "negate": Operation("-{0}", np.negative, 3, (4,)),
    "divide": Operation(f"{{0}}/{{1}} if abs({{1}})>{SMALLEST_DIVISOR} else 0", _divide, 0, (2, 3), slice(1, 2)),
    "sin": Operation("sin({0})", np.sin),
    "cos": Operation("cos({0})", np.cos),
    "atan2": Operation("atan2({0},{1})", np.arctan2),
    "abs": Operation("abs({0})", np.abs),
    "sqrt": Operation("sqrt(max({0},0))", lambda x: np.sqrt(np.maximum(x, 0)), compares=slice(None)),
    "acos": Operation("acos(clamp({0},-1,1))", lambda x: np.arccos(np.clip(x, -1, 1)), compares=slice(None)),
    "asin": Operation("asin(clamp({0},-1,1))", lambda x: np.arcsin(np.clip(x, -1, 1)), compares=slice(None)),
    "min": Operation("min({0},{1})", np.minimum, compares=slice(None)),
    "max": Operation("max({0},{1})", np.maximum, compares=slice(None)),
    "if_less": Operation(
        "{2} if {0}<{1} else {3}", lambda a, b, then, other: np.where(a < b, then, other), 0, (1, 1, 1, 0), slice(2)
    ),
}


@dataclass(frozen=True, eq=False)
class Expr:
    """A node of a formula: an operation on arguments, or an input with the source that it reads."""

    operation: str
    arguments: tuple[Expr | float, ...] = ()
    source: Hashable = None

    __array_ufunc__ = None  # NumPy scalars hand over to the reflected operators

    def __add__(self, other: Value) -> Value:
        return self if _is(other, 0) else _apply("add", self, other)

    __radd__ = __add__

    def __sub__(self, other: Value) -> Value:
        return self if _is(other, 0) else _apply("subtract", self, other)

    def __rsub__(self, other: Value) -> Value:
        return -self if _is(other, 0) else _apply("subtract", other, self)

    def __mul__(self, other: Value) -> Value:
        if _is(other, 0):
            return 0.0
        return self if _is(other, 1) else -self if _is(other, -1) else _apply("multiply", self, other)

    __rmul__ = __mul__

    def __truediv__(self, other: Value) -> Value:
        return divide(self, other)

    def __rtruediv__(self, other: Value) -> Value:
        return divide(other, self)

    def __neg__(self) -> Value:
        return self.arguments[0] if self.operation == "negate" else _apply("negate", self)

    def __abs__(self) -> Value:
        return _apply("abs", self)

    def _refuse(self, *_: object) -> NoReturn:
        raise NotSimple("A formula may use + - * /, abs and the functions of kinematics.expression, and no branch.")

    __pow__ = __rpow__ = __mod__ = __rmod__ = __floordiv__ = __rfloordiv__ = _refuse
    __bool__ = __float__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse


def symbol(source: Hashable) -> Expr:
    """An input of a formula."""
    return Expr("input", source=source)


def _is(value: Value, number: float) -> bool:
    return not isinstance(value, Expr) and value == number


def _apply(operation: str, *arguments: Value) -> Value:
    if any(isinstance(argument, Expr) for argument in arguments):
        return Expr(operation, tuple(each if isinstance(each, Expr) else float(each) for each in arguments))
    return OPERATIONS[operation].compute(*arguments)


def divide(top: Value, bottom: Value) -> Value:
    """The quotient, or 0 where the divisor vanishes."""
    if isinstance(top, Expr) and not isinstance(bottom, Expr):
        return top * _divide(1.0, bottom)
    return _apply("divide", top, bottom)


def sin(angle: Value) -> Value:
    return _apply("sin", angle)


def cos(angle: Value) -> Value:
    return _apply("cos", angle)


def atan2(y: Value, x: Value) -> Value:
    return _apply("atan2", y, x)


def sqrt(value: Value) -> Value:
    return _apply("sqrt", value)


def acos(value: Value) -> Value:
    return _apply("acos", value)


def asin(value: Value) -> Value:
    return _apply("asin", value)


def minimum(a: Value, b: Value) -> Value:
    return _apply("min", a, b)


def maximum(a: Value, b: Value) -> Value:
    return _apply("max", a, b)


def clamp(value: Value, low: Value, high: Value) -> Value:
    return minimum(maximum(value, low), high)


def if_less(a: Value, b: Value, then: Value, otherwise: Value) -> Value:
    return _apply("if_less", a, b, then, otherwise)


def hypot(a: Value, b: Value) -> Value:
    return sqrt(a * a + b * b)
