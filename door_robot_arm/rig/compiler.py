"""Cuts formulas into a chain of simple expressions that Blender evaluates without Python."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from string import ascii_letters
from typing import Any, NamedTuple

from ..kinematics.expression import OPERATIONS, SMALLEST_DIVISOR, Expr, NotSimple, Value

LONGEST_EXPRESSION = 255  # Blender cuts longer text silently
CHEAPER_TO_REPEAT = 48  # characters: below this, working a term out again costs less than one more driver
STORED_DIGITS = 39  # a stored value is a single-precision float
SAFE_DIGITS = 300  # past a double's range lies infinity, and sin(inf) kills a driver
FIRST_MARK = 0xE000  # while compiling, each slot stands in the text as one private-use character


@dataclass(frozen=True)
class Slot:
    """A number in Blender's data that a driver can write or read."""

    owner: Any
    path: str
    index: int = -1
    transform: str = ""  # read through this transform channel, such as LOC_X, in place of the path
    unchecked: bool = False  # may hold NaN, as a broken object's matrix does

    @property
    def is_custom_property(self) -> bool:
        return self.path.endswith('"]')


class Driver(NamedTuple):
    target: Slot
    expression: str
    variables: dict[str, Slot]


@dataclass(frozen=True)
class _Term:
    text: str
    binding: int = 4
    digits: float = STORED_DIGITS  # log10 of a bound on its magnitude
    unchecked: bool = False


def compile_chain(outputs: Mapping[Slot, Value], new_stage: Callable[[], Slot]) -> list[Driver]:
    """Drivers, in the order of their dependence, that keep each output slot at its formula's value."""
    return _Chain(outputs, new_stage).drivers


class _Chain:
    def __init__(self, outputs: Mapping[Slot, Value], new_stage: Callable[[], Slot]) -> None:
        self.drivers: list[Driver] = []
        self._new_stage = new_stage
        self._slots: list[Slot] = []
        self._nodes: list[Expr] = []  # each distinct term once, after its arguments
        self._distinct: dict[Hashable, Expr] = {}
        self._terms: dict[Expr, _Term] = {}
        seen: dict[Expr, Expr] = {}
        roots = {slot: self._share(value, seen) for slot, value in outputs.items()}
        uses = Counter(roots.values())
        for node in self._nodes:
            uses.update(node.arguments * 2 if node.operation == "divide" else node.arguments)
        homes = {node: slot for slot, node in roots.items() if slot.is_custom_property}
        for node in self._nodes:
            self._terms[node] = self._spell(node)
            if node in homes:
                self._store(node, homes[node])
            elif (uses[node] - 1) * (len(self._terms[node].text) - 1) > CHEAPER_TO_REPEAT:
                self._store(node)
        written = {driver.target for driver in self.drivers}
        for slot, root in roots.items():
            if slot not in written:
                self._emit(slot, self._term(root))

    def _share(self, value: Value, seen: dict[Expr, Expr]) -> Expr | float:
        """The one node that stands for all equal terms."""
        if not isinstance(value, Expr):
            return float(value)
        pending = [value]
        while pending:
            node = pending.pop()
            if node in seen:
                continue
            if unseen := [each for each in node.arguments if isinstance(each, Expr) and each not in seen]:
                pending += [node, *unseen]
                continue
            arguments = tuple(seen[each] if isinstance(each, Expr) else each for each in node.arguments)
            signature = (node.operation, arguments, node.source)
            if signature not in self._distinct:
                self._distinct[signature] = replace(node, arguments=arguments)
                self._nodes.append(self._distinct[signature])
            seen[node] = self._distinct[signature]
        return seen[value]

    def _term(self, value: Expr | float) -> _Term:
        if isinstance(value, Expr):
            return self._terms[value]
        if not abs(value) < 10.0**STORED_DIGITS:
            raise NotSimple(f"{value} can't stand in a driver.")
        return _Term(f"{value:.9g}", 3 if value < 0 else 4, math.log10(max(abs(value), 1)))

    def _read(self, slot: Slot) -> _Term:
        self._slots.append(slot)
        return _Term(chr(FIRST_MARK + len(self._slots) - 1), unchecked=slot.unchecked)

    def _spell(self, node: Expr) -> _Term:
        if isinstance(node.source, Slot):
            return self._read(node.source)
        if node.operation not in OPERATIONS:
            raise NotSimple(f"{node.source or node.operation!r} can't stand in a simple expression.")
        inner = [argument for argument in node.arguments if isinstance(argument, Expr)]
        # Comparing NaN kills a driver, but one that merely yields NaN stores 0.
        for argument in node.arguments[OPERATIONS[node.operation].compares]:
            if isinstance(argument, Expr) and self._terms[argument].unchecked:
                self._store(argument)
        while True:
            term = self._combine(node)
            if len(term.text) > LONGEST_EXPRESSION or len(_marks(term.text)) > len(ascii_letters):
                self._store(max(inner, key=lambda argument: len(self._terms[argument].text)))
            elif term.digits > SAFE_DIGITS:
                self._store(max(inner, key=lambda argument: self._terms[argument].digits))
            else:
                return term

    def _combine(self, node: Expr) -> _Term:
        operation = OPERATIONS[node.operation]
        terms = [self._term(argument) for argument in node.arguments]
        texts = (
            term.text if term.binding >= needed else f"({term.text})"
            for term, needed in zip(terms, operation.needs, strict=False)
        )
        match node.operation:
            case "multiply":
                digits = terms[0].digits + terms[1].digits
            case "divide":
                digits = terms[0].digits - math.log10(SMALLEST_DIVISOR)
            case "sin" | "cos" | "atan2" | "acos" | "asin":
                digits = 1.0
            case _:
                digits = max(term.digits for term in terms) + 0.4
        return _Term(operation.template.format(*texts), operation.binding, digits, any(t.unchecked for t in terms))

    def _store(self, node: Expr, slot: Slot | None = None) -> None:
        slot = slot or self._new_stage()
        self._emit(slot, self._terms[node])
        self._terms[node] = self._read(slot)

    def _emit(self, slot: Slot, term: _Term) -> None:
        names = dict(zip(_marks(term.text), ascii_letters, strict=False))
        variables = {name: self._slots[ord(mark) - FIRST_MARK] for mark, name in names.items()}
        self.drivers.append(Driver(slot, term.text.translate(str.maketrans(names)), variables))


def _marks(text: str) -> list[str]:
    return [character for character in dict.fromkeys(text) if ord(character) >= FIRST_MARK]
