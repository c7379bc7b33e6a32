"""Fit

`api.fit` with nothing named and full detail: detection, search, build and Check. The bay is one sliding door with a
floor rail. Its floor and wall are subdivided and roughened to reach the triangle counts. The large ship adds 5,000
objects of 1,000 triangles each to the bay, spread over 400 m. Each row is one run after a warm-up fit.
"""

from collections.abc import Iterator

import bmesh
import bpy
import numpy as np

from door_robot_arm import api
from tests.scenery import link, sliding_bay

from . import duration, peak_memory, ratio, seconds, table

FRAMES = 120


def _rough_sheet(name: str, triangles: int, size: float) -> bpy.types.Mesh:
    shape, mesh, side = bmesh.new(), bpy.data.meshes.new(name), round((triangles / 2) ** 0.5)
    bmesh.ops.create_grid(shape, x_segments=side, y_segments=side, size=size / 2)
    shape.to_mesh(mesh)
    shape.free()
    points = np.empty((len(mesh.vertices), 3), np.float32)
    mesh.vertices.foreach_get("co", points.ravel())
    points[:, 2] = np.random.default_rng(0).uniform(0.001, 0.004, len(points))
    mesh.vertices.foreach_set("co", points.ravel())
    return mesh


def _bay(triangles: int) -> None:
    api.new_file()
    sliding_bay(frames=FRAMES)
    link("Paving", _rough_sheet("Paving", triangles // 2, 8), location=(1, -4, 0))
    link("Cladding", _rough_sheet("Cladding", triangles // 2, 8), location=(1, 0.1, 4)).rotation_euler.x = np.pi / 2


def _large_ship() -> None:
    _bay(20_000)
    cargo = _rough_sheet("Cargo", 1000, 1.5)
    for place in np.random.default_rng(0).uniform((-200, -20, 5), (200, 20, 30), (5000, 3)):
        link("Cargo", cargo.copy(), location=place)


def _demo_ship() -> None:
    api.new_file()
    api.add_demo_ship()


def run() -> Iterator[str]:
    seconds(api.fit, 1, lambda: _bay(100))
    small, large = (seconds(api.fit, 1, lambda count=count: _bay(count)) for count in (100_000, 1_000_000))
    rows = [
        ("The demo ship, two doors", duration(seconds(api.fit, 1, _demo_ship))),
        ("The bay, 100,000 triangles", duration(small)),
        ("The bay, 1,000,000 triangles", f"{duration(large)} ({ratio(large / small)})"),
        ("The large ship, 5 million triangles", duration(seconds(api.fit, 1, _large_ship))),
        ("Peak memory over all of these", peak_memory()),
    ]
    yield table(("Scene", "Fit"), rows)
