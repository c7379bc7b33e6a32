"""The last step for any model: one atlas for all its parts, and collision hulls."""

from dataclasses import replace

from ..mesh.atlas import pack
from ..mesh.hulls import hulls
from .model import Model

GUIDE_DENSITY = 0.4  # a rail is long and plain, and would take the texels that the arm needs


def finish(model: Model) -> Model:
    """The model with an atlas on every mesh, and hulls on every rigid part that has none."""
    densities = [GUIDE_DENSITY if part.role == "guide" else 1.0 for part in model.parts]
    packed = pack([part.meshes for part in model.parts], densities)
    parts = (
        replace(part, meshes=meshes, hulls=part.hulls or (() if part.skin else hulls(meshes[0])))
        for part, meshes in zip(model.parts, packed, strict=True)
    )
    return replace(model, parts=tuple(parts))
