"""What the user asks of a fit. It is stored with the arm, so that a refit keeps it."""

from dataclasses import dataclass

from ..design import SIZE_RANGE, require_choice, require_range
from ..errors import BadInput
from ..kinematics.frames import Vector

ELBOW_SIDES = ("AUTO", "LEADING", "TRAILING")


@dataclass(frozen=True)
class Request:
    """Objects and collections go by name. Whatever is left out is detected or solved."""

    door: str = ""  # an object, or "Armature:Bone"
    rail: str = ""
    build_rail: bool = False  # even where the scene has a bar that could serve
    ignore: tuple[str, ...] = ()
    include: tuple[str, ...] = ()  # hidden objects and collections that count as obstacles
    clearance: float | None = None  # in the scene's unit; by default design.MARGIN_PER_SIZE of the size
    size: float | None = None
    grip: Vector | None = None  # a world position at the current frame, on or near the door
    elbow: str = "AUTO"  # whether the elbow goes ahead of the tool or behind it as the door opens

    def __post_init__(self) -> None:
        if self.rail and self.build_rail:
            raise BadInput("Name a rail or have one built, not both.")
        require_choice("elbow", self.elbow, ELBOW_SIDES)
        if self.size is not None:
            require_range("size", self.size, *SIZE_RANGE)
        if self.clearance is not None:
            require_range("clearance", self.clearance, 0, SIZE_RANGE[1])
