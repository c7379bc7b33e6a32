"""One door's fit as the search sees it: the site, and what the user has settled."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..design import MARGIN_PER_SIZE, Dimensions
from ..kinematics.frames import Array
from .door import Door
from .site import Site


@dataclass(frozen=True, eq=False)
class Task:
    site: Site
    dimensions: Dimensions
    rail: str | None = None  # the name of one of the site's obstacles
    build_rail: bool = False
    clearance: float | None = None
    size: float | None = None
    grip: Array | None = None  # in the site's space
    elbow: str = "AUTO"

    @cached_property
    def door(self) -> Door:
        return Door(self.site)

    def margin(self, size: Array | float) -> Array:
        return np.asarray(MARGIN_PER_SIZE * size if self.clearance is None else self.clearance + 0 * size)
