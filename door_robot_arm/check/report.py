"""What a check found. Lengths are in the scene's unit, angles degrees, times frames, and objects go by name."""

from dataclasses import dataclass, field
from enum import StrEnum


class Severity(StrEnum):
    ERROR = "error"  # fails the check
    WARNING = "warning"


class Topic(StrEnum):
    PARTS = "parts"
    DRIVERS = "drivers"
    GRIP = "grip"
    JOINTS = "joints"
    RAIL = "rail"
    CLEARANCE = "clearance"
    HIDDEN = "hidden"
    GAME = "game"


@dataclass(frozen=True)
class Finding:
    severity: Severity
    topic: Topic
    message: str  # one plain sentence that names the objects and the frame
    frame: float | None = None
    objects: tuple[str, ...] = ()  # of a pair, the mechanism's part comes first
    distance: float | None = None  # of a pair that is too close; 0 where it crosses
    version: str | None = None  # where only one version is concerned


@dataclass(frozen=True)
class Clearance:
    """The closest approach to one kind of obstacle: "scene", "other arms", "self" or "cables"."""

    against: str
    distance: float
    frame: float | None  # None, with no objects, where nothing comes within `distance`
    objects: tuple[str, ...]
    curve: list[float]  # at each of the verdict's `frames`


@dataclass(frozen=True)
class Joint:
    name: str
    unit: str  # "deg" or "m"
    low: float
    high: float
    limits: tuple[float, float] | None
    speed: float  # the peak, in units a frame
    curve: list[float]  # at each of the verdict's `frames`


@dataclass(frozen=True)
class Grip:
    slip: float
    turn: float
    allowed_slip: float
    allowed_turn: float


@dataclass(frozen=True)
class Contact:
    """Two objects that run close by design. They need no margin, and must never cross."""

    objects: tuple[str, str]
    reason: str
    crosses: bool


@dataclass
class Verdict:
    """All about one arm or hoist."""

    name: str
    kind: str
    margin: float
    metres_per_unit: float = 1.0
    door: str | None = None
    rail: str | None = None
    ignored: list[str] = field(default_factory=list)
    included: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    drivers: int = 0
    triangles: dict[str, int] = field(default_factory=dict)  # by version; under "" where there are no versions
    grip: Grip | None = None
    rail_margins: tuple[float, float] | None = None  # the travel left at each end
    frames: list[float] = field(default_factory=list)
    clearances: list[Clearance] = field(default_factory=list)
    joints: list[Joint] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return all(finding.severity != Severity.ERROR for finding in self.findings)

    def length(self, units: float) -> str:
        return length(units * self.metres_per_unit)

    def millimetres(self, units: float) -> float:
        return units * self.metres_per_unit * 1000


@dataclass(frozen=True)
class Report:
    verdicts: list[Verdict]

    @property
    def passed(self) -> bool:
        return all(verdict.passed for verdict in self.verdicts)

    @property
    def findings(self) -> list[Finding]:
        """Of all mechanisms, errors first."""
        found = (finding for verdict in self.verdicts for finding in verdict.findings)
        return sorted(found, key=lambda finding: list(Severity).index(finding.severity))

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == Severity.ERROR]

    def summary(self) -> list[str]:
        """One line a mechanism."""
        return [_summary(verdict) for verdict in self.verdicts]


def length(metres: float) -> str:
    """A length as people read it."""
    millimetres = metres * 1000
    return f"{metres:.2f} m" if metres >= 1 else f"{millimetres:.{0 if millimetres >= 100 else 1}f} mm"


def at_frame(frame: float) -> str:
    return f"at frame {round(frame, 2):g}"


def _summary(verdict: Verdict) -> str:
    errors = sum(finding.severity == Severity.ERROR for finding in verdict.findings)
    said = [f"{verdict.name} fails with {errors} error{'s' * (errors > 1)}" if errors else f"{verdict.name} passes"]
    said += [
        f"least clearance {verdict.length(least.distance)} to {least.objects[1]!r} {at_frame(least.frame)}"
        for least in verdict.clearances
        if least.against == "scene" and least.frame is not None
    ]
    if verdict.grip:
        said.append(f"grip error {verdict.millimetres(verdict.grip.slip):.3f} mm")
    return ", ".join(said) + "."
