"""What the user chooses about an export."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..design import VERSIONS, require_choice
from ..errors import BadInput
from ..surfaces.quality import Quality

ENGINES = ("unreal", "unity", "godot")
ORIGINS = ("scene", "root")  # what an asset's origin is: the scene's own, or the mechanism's root


@dataclass
class Choices:
    engines: Sequence[str] = ("unreal",)
    versions: Sequence[str] = VERSIONS
    with_door: bool = False
    origin: str = "scene"
    quality: str = "final"
    texture_size: int | None = None

    def __post_init__(self) -> None:
        self.engines = _in_order("engine", self.engines, ENGINES)
        self.versions = _in_order("version", self.versions, VERSIONS)
        require_choice("origin", self.origin, ORIGINS)
        self.texture_size = Quality.named(self.quality).side(self.texture_size)


def _in_order(name: str, values: Sequence[str], choices: tuple[str, ...]) -> list[str]:
    values = [values] if isinstance(values, str) else values
    for value in values:
        require_choice(name, value, choices)
    if not values:
        raise BadInput(f"Choose at least one {name}: {', '.join(choices)}.")
    return [choice for choice in choices if choice in values]


def folder_beside(blend: str) -> Path:
    """Where files go when no folder is chosen."""
    if not blend:
        raise BadInput("Save the file first, or choose a folder to export to.")
    return Path(blend).with_name(f"{Path(blend).stem}_export")
