"""Where the hoist's assemblies meet. It is drawn at half size, where the arm's fittings are in proportion.

Stowed, the links lie inside each other and inside the boom, so each has planes of its own. A plane is a distance
from the boom's middle plane. Points of a side view are complex, x + iz.
"""

from dataclasses import dataclass

from ...hoist_design import HoistDimensions
from ...mesh.detail import Detail

SIZE = 2.0  # metres to a unit of the drawing
GAP = 0.004
TOUCH = 0.0005  # between parts that are meant to touch

LOWER_HALF = 0.074
EAR = (0.078, 0.1)  # the head's, inner and outer
UPPER = (0.124, 0.134, 0.16)  # the liner's inner and outer face, and the white plate's outer face
BEAM = (0.206, 0.222, 0.278)

ROOT_RADIUS, TIP_RADIUS = 0.215, 0.16  # of the boom
LINK_RADIUS = 0.135  # of the upper link's ends, which nothing of the folded links rises above

ANCHOR = complex(-0.275, 0.875)  # the ram's pin on the hub, from the boom's pivot
HORN = complex(0.25, 0.36)  # and on the boom
EYE_HALF = 0.036

# The full mesh, LOD1 and LOD2. A hoist is seen from further off than an arm, and has three booms to pay for.
LEVELS = {
    "HIGH": (Detail(0.0014, 0.006), Detail(0.0028, 0.024), Detail(0.011, 0.1)),
    "MEDIUM": (Detail(0.0019, 0.012), Detail(0.004, 0.034), Detail(0.018, 0.15)),
    "LOW": (Detail(0.0026, 0.019), Detail(0.007, 0.065), Detail(0.026, 0.2)),
}


@dataclass(frozen=True)
class Plan:
    """All that shapes a part, in the drawing's units."""

    dimensions: HoistDimensions
    detail: Detail

    @property
    def pivot(self) -> complex:
        return complex(self.dimensions.pivot_out, self.dimensions.pivot_up) / SIZE

    @property
    def shoulder(self) -> complex:
        return complex(self.dimensions.shoulder_out, self.dimensions.shoulder_up) / SIZE

    @property
    def link(self) -> float:
        return self.dimensions.link / SIZE
