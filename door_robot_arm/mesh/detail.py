"""How finely shapes are made. Every level of a part comes from the same code with another Detail."""

from dataclasses import dataclass
from math import pi, sqrt


@dataclass(frozen=True)
class Detail:
    tolerance: float  # how far a facet may lie from the true curve, in metres at size 1
    smallest: float  # features narrower than this are left out

    def sides(self, radius: float) -> int:
        """Of a whole circle."""
        exact = pi * sqrt(radius / (2 * self.tolerance))
        return 6 if exact < 6 else max(8, 4 * round(exact / 4))

    def steps(self, radius: float, angle: float) -> int:
        """Along an arc. 0 where a corner may as well be sharp."""
        if radius < 2 * self.tolerance:
            return 0
        return max(1, int(abs(angle) * sqrt(radius / (8 * self.tolerance)) + 0.4))

    def count(self, finest: int, least: int = 1) -> int:
        """For a curve that needs `finest` steps at the highest detail."""
        return max(least, round(finest * sqrt(FINEST.tolerance / self.tolerance)))

    def finer(self) -> "Detail":
        """For the few outlines that are seen from closest, against the background."""
        return Detail(self.tolerance / 2.2, self.smallest)

    def shows(self, size: float) -> bool:
        return size >= self.smallest


FINEST = Detail(0.0006, 0.0)
COARSE = Detail(0.005, 0.045)

# The full mesh, LOD1 and LOD2 for each of the design's settings.
LEVELS: dict[str, tuple[Detail, ...]] = {
    "HIGH": (FINEST, Detail(0.0019, 0.018), COARSE),
    "MEDIUM": (Detail(0.00095, 0.006), Detail(0.0022, 0.0205), Detail(0.008, 0.08)),
    "LOW": (Detail(0.0015, 0.01), Detail(0.0034, 0.032), Detail(0.016, 0.13)),
}
