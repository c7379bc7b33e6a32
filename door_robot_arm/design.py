"""What the user chooses about an arm: its size, proportions, detail and look."""

from dataclasses import dataclass, field, fields

from .errors import BadInput

VERSIONS = ("A", "B")
DETAILS = ("LOW", "MEDIUM", "HIGH")
SIZE_RANGE = (0.02, 2000.0)  # a scene whose unit is the centimetre needs about 100
PROPORTION_RANGE = (0.8, 1.25)  # of each default; the parts are known to hold together inside it
MARGIN_PER_SIZE = 0.05

type Colour = tuple[float, float, float]


def require_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise BadInput(f"{name} must be between {low:.4g} and {high:.4g}, not {value:.4g}.")


def require_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise BadInput(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


@dataclass(frozen=True)
class Dimensions:
    """Link lengths and main diameters, in metres at size 1."""

    lower_arm: float = 1.9
    forearm: float = 1.8
    tool: float = 0.75
    shoulder_drum: float = 0.8
    elbow_drum: float = 0.55
    forearm_root: float = 0.4
    wrist_drum: float = 0.26

    def __post_init__(self) -> None:
        for setting in fields(self):
            default = getattr(Dimensions, setting.name)
            low, high = (default * share for share in PROPORTION_RANGE)
            require_range(setting.name, getattr(self, setting.name), low - 1e-6, high + 1e-6)


@dataclass(frozen=True)
class Design:
    """All that shapes an arm's links."""

    size: float = 1.0
    dimensions: Dimensions = Dimensions()
    detail: str = "HIGH"

    def __post_init__(self) -> None:
        require_range("size", self.size, *SIZE_RANGE)
        require_choice("detail", self.detail, DETAILS)


@dataclass(frozen=True)
class Look:
    """Colours are linear RGB. `sets` maps a finish's name to a texture set in the `textures` folder."""

    paint: Colour = (0.8, 0.8, 0.78)
    accent: Colour = (0.9, 0.2, 0.01)
    wear: float = 0.35
    textures: str = ""
    sets: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_range("wear", self.wear, 0, 1)
