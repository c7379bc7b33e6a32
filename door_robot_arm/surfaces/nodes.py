"""Shader nodes written as formulas."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import bpy

type Input = Wire | float | Sequence[float]


@dataclass(frozen=True)
class Wire:
    """A node's output. Arithmetic on it adds Math nodes, or Vector Math nodes for a vector or colour."""

    socket: bpy.types.NodeSocket

    @property
    def graph(self) -> "Graph":
        return Graph(self.socket.id_data)

    def _combine(self, operation: str, *inputs: Input) -> "Wire":
        combine = self.graph.math if self.socket.type == "VALUE" else self.graph.vector
        return combine(operation, *inputs)

    def __add__(self, other: Input) -> "Wire":
        return self._combine("ADD", self, other)

    def __sub__(self, other: Input) -> "Wire":
        return self._combine("SUBTRACT", self, other)

    def __rsub__(self, other: Input) -> "Wire":
        return self._combine("SUBTRACT", other, self)

    def __mul__(self, other: Input) -> "Wire":
        return self._combine("MULTIPLY", self, other)

    def __abs__(self) -> "Wire":
        return self._combine("ABSOLUTE", self)

    def max(self, other: Input) -> "Wire":
        return self._combine("MAXIMUM", self, other)

    def min(self, other: Input) -> "Wire":
        return self._combine("MINIMUM", self, other)

    def ramp(self, low: Input, high: Input, start: Input = 0.0, end: Input = 1.0) -> "Wire":
        """`start` up to `low`, `end` from `high` on, and linear between."""
        return self.graph.add("MapRange", {0: self, 1: low, 2: high, 3: start, 4: end})[0]

    def dot(self, other: Input) -> "Wire":
        return self.graph.add("VectorMath", {0: self, 1: other}, operation="DOT_PRODUCT")["Value"]

    def split(self) -> tuple["Wire", "Wire", "Wire"]:
        parts = self.graph.add("SeparateXYZ", {0: self})
        return parts[0], parts[1], parts[2]


@dataclass(frozen=True)
class Outputs:
    node: bpy.types.Node

    def __getitem__(self, key: str | int) -> Wire:
        return Wire(self.node.outputs[key])


@dataclass(frozen=True)
class Graph:
    tree: bpy.types.NodeTree

    def add(self, kind: str, inputs: dict[Any, Input] | None = None, **properties: object) -> Outputs:
        node = self.tree.nodes.new(kind if "Node" in kind else f"ShaderNode{kind}")
        for name, value in properties.items():
            setattr(node, name, value)
        for key, source in (inputs or {}).items():
            self.feed(node.inputs[key], source)
        return Outputs(node)

    def feed(self, socket: bpy.types.NodeSocket, source: Input) -> None:
        if isinstance(source, Wire):
            self.tree.links.new(source.socket, socket)
        elif socket.type in ("RGBA", "VECTOR"):
            triple = tuple(source)[:3] if isinstance(source, Sequence) else (source,) * 3
            socket.default_value = (*triple, 1) if socket.type == "RGBA" else triple
        else:
            socket.default_value = source

    def math(self, operation: str, *inputs: Input) -> Wire:
        return self.add("Math", dict(enumerate(inputs)), operation=operation, hide=True)[0]

    def vector(self, operation: str, *inputs: Input) -> Wire:
        return self.add("VectorMath", dict(enumerate(inputs)), operation=operation, hide=True)[0]

    def join(self, x: Input, y: Input, z: Input) -> Wire:
        return self.add("CombineXYZ", {0: x, 1: y, 2: z})[0]

    def mix_colours(self, share: Input, first: Input, second: Input) -> Wire:
        return self.add("Mix", {0: share, 6: first, 7: second}, data_type="RGBA")[2]

    def mix(self, share: Input, first: Input, second: Input) -> Wire:
        return self.add("Mix", {0: share, 2: first, 3: second})[0]

    def attribute(self, name: str, kind: str = "GEOMETRY") -> Outputs:
        return self.add("Attribute", attribute_name=name, attribute_type=kind)

    def show(self, shader: Wire) -> None:
        """Makes the shader the material's surface, and tidies the tree."""
        self.add("OutputMaterial", {"Surface": shader})
        self.arrange()

    def arrange(self) -> None:
        """Puts each node one column left of all that it feeds."""
        depth: defaultdict[str, int] = defaultdict(int)
        # Links are made in the order of the formula, so in reverse every reader precedes its source.
        for link in reversed(self.tree.links):
            depth[link.from_node.name] = max(depth[link.from_node.name], depth[link.to_node.name] + 1)
        filled: defaultdict[int, int] = defaultdict(int)
        for node in self.tree.nodes:
            column = depth[node.name]
            node.location = (-280 * column, -filled[column])
            filled[column] += 50 if node.hide else 380


def blank(owner: bpy.types.Material | bpy.types.World) -> Graph:
    owner.node_tree.nodes.clear()
    return Graph(owner.node_tree)
