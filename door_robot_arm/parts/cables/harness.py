"""The arm's cables as skinned parts."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...design import Design, Dimensions
from ...kinematics.frames import Array
from ...mesh.data import Finish
from ...mesh.detail import LEVELS, Detail
from ...mesh.outlines import circle, spaced
from ..model import Model, Part
from .hardware import collar, spacer
from .route import Route, Strung
from .routes import BUNDLE, STRAND, THICK, THICK_APART, THIN, THIN_APART, routes


def harness(design: Design) -> Model:
    """The cables, and the frames that bend them. Those hang from the arm's own frames."""
    spans = (span for route in routes(design.dimensions) for span in route.spans)
    parts = (
        replace(part, meshes=tuple(mesh.scaled(design.size) for mesh in part.meshes))
        for part in _cables(design.dimensions, design.detail)
    )
    return Model(tuple(frame.scaled(design.size) for span in spans for frame in span.frames), tuple(parts))


@lru_cache(8)
def _cables(dimensions: Dimensions, detail: str) -> tuple[Part, ...]:
    bundle, thick, thin = routes(dimensions)
    levels = LEVELS[detail]
    return (
        bundle.part(
            "cable_bundle",
            (_bundle(level, bundle) for level in levels),
            ("guide", "carriage", "turret", "crank", "rod", "lower_arm"),
        ),
        thick.part(
            "cable_thick",
            (_pair(level, thick, THICK, THICK_APART) for level in levels),
            ("turret", "lower_arm", "crank", "rod", "cable_thin"),
        ),
        thin.part(
            "cable_thin",
            (_pair(level, thin, THIN, THIN_APART) for level in levels),
            ("lower_arm", "elbow", "forearm", "rod"),
        ),
    )


def _bundle(detail: Detail, route: Route) -> list[Strung]:
    def laid(along: Array) -> Array:
        return (BUNDLE - STRAND) * np.outer(spaced(3, 1, 0.25), np.ones(len(along)))

    if not detail.shows(2 * STRAND - 0.003):
        return route.tubes(detail, 0.9 * BUNDLE, lambda along: np.zeros((1, len(along))))
    strap = collar(detail, circle(detail, BUNDLE + 0.002), Finish.GUNMETAL, 0.026)
    return [*route.tubes(detail, STRAND, laid), route.threaded(strap, *(route.share(1, n / 6) for n in range(1, 6)))]


def _pair(detail: Detail, route: Route, radius: float, apart: float) -> list[Strung]:
    loose = [number for number, span in enumerate(route.spans) if span.frames]
    clips = route.threaded(spacer(detail, radius, apart), *(route.share(span, n / 3) for span in loose for n in (1, 2)))
    return [*route.tubes(detail, radius, lambda along: np.outer((-apart / 2, apart / 2), np.ones(len(along)))), clips]
