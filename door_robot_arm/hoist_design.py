"""What the user chooses about a docking hoist, and the names of its controls."""

from dataclasses import dataclass

from .design import DETAILS, require_choice, require_range

RIGS = ("objects", "armature")
BOOM_RANGE = (1, 6)
STOPS = ("STOWED", "BOARD", "POOL")
SADDLE_DROP = 1.06  # from the wrist down to the face that a load is bolted to

# The controls: the first on the hoist's root, the others on each boom's root.
SLEW = "slew"
LOWERED = "lowered_m"
REACH = "reach_in_m"
LATCH = "latch_open"


@dataclass(frozen=True)
class HoistDimensions:
    """Metres. `board` and `pool` are stops of the handle: how far the wrist is below its stowed place."""

    pivot_out: float = 1.5
    pivot_up: float = 0.85
    shoulder_out: float = 6.0
    shoulder_up: float = 0.94
    link: float = 3.0
    board: float = 5.3
    pool: float = 9.3

    @property
    def stops(self) -> dict[str, float]:
        return dict(zip(STOPS, (0.0, self.board, self.pool), strict=True))


@dataclass(frozen=True)
class HoistDesign:
    """Whether the dimensions and the reach work together is found when the hoist is built."""

    dimensions: HoistDimensions = HoistDimensions()
    booms: int = 3
    reach: float = 2.34
    rig: str = "objects"
    detail: str = "HIGH"
    props: bool = False  # a tender on the first boom, and a deck with a well

    def __post_init__(self) -> None:
        require_range("booms", self.booms, *BOOM_RANGE)
        require_choice("rig", self.rig, RIGS)
        require_choice("detail", self.detail, DETAILS)
