"""The last step for any model: one atlas for all its parts, and collision hulls."""

from dataclasses import replace
from math import sqrt

import numpy as np

from ..mesh.atlas import map_area, pack
from ..mesh.hulls import MOST_HULLS, hulls
from .model import Model

GUIDE_SHARE = 0.08  # of the atlas, at most, for each fixed part: a rail or a deck is large and plain


def finish(model: Model) -> Model:
    """The model with an atlas on every mesh, and hulls on every rigid part."""
    areas = [map_area(part.meshes[0]) for part in model.parts]
    allowed = GUIDE_SHARE * sum(area for part, area in zip(model.parts, areas, strict=True) if part.role != "guide")
    densities = [
        min(1.0, round(sqrt(allowed / area), 3)) if part.role == "guide" else 1.0
        for part, area in zip(model.parts, areas, strict=True)
    ]
    packed = pack([part.meshes for part in model.parts], densities)
    shapes = [meshes[1] for meshes in packed]  # without the screws, which don't shape a hull
    sizes = [np.ptp(shape.points, axis=0).max() for shape in shapes]
    largest = max(size for part, size in zip(model.parts, sizes, strict=True) if part.role != "guide")
    parts = (
        replace(part, meshes=meshes, hulls=() if part.skin else hulls(shape, _most_hulls(size / largest)))
        for part, meshes, shape, size in zip(model.parts, packed, shapes, sizes, strict=True)
    )
    return replace(model, parts=tuple(parts))


def _most_hulls(share: float) -> int:
    """For a part of this share of the largest one's size. A game gains nothing from the hollows of a roller."""
    return min(max(int(share * 2 * MOST_HULLS), 1), MOST_HULLS)
