"""Imports point one way, as the architecture page lists the layers."""

import ast
import re
from pathlib import Path

CHECKOUT = Path(__file__).parent.parent
PACKAGE = CHECKOUT / "door_robot_arm"
ROWS = [
    (re.findall(r"`(\w+)`", names), access == "Yes")
    for names, access in re.findall(
        r"(?m)^\| (`.*?) \|.*\| (Yes|No) \|$", (CHECKOUT / "docs/architecture.md").read_text("utf-8")
    )
]
RANKS = {name: rank for rank, (names, _) in enumerate(ROWS) for name in names}


def imports():
    """For each import, the layer that makes it and the layer or library that it takes from."""
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((parts[0], alias.name, False) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level in (0, len(parts)):
                names = [node.module] if node.module else [alias.name for alias in node.names]
                yield from ((parts[0], name.split(".")[0], bool(node.level)) for name in names)


def test_no_layer_imports_a_later_one():
    last = len(ROWS) - 1
    inner = {(user, used) for user, used, is_ours in imports() if is_ours}
    assert len(inner) > 50
    assert [(user, used) for user, used in inner if RANKS.get(used, last) > RANKS.get(user, last)] == []


def test_layers_without_scene_access_never_import_bpy():
    pure = {name for names, has_access in ROWS if not has_access for name in names}
    assert {"fit", "parts"} < pure
    assert {user for user, used, _ in imports() if used == "bpy"} & pure == set()
