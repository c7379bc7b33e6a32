"""Tileable maps made from seeded noise: the look before any download."""

from collections.abc import Callable

import numpy as np

from ..kinematics.frames import Array

SLOPE = 0.2  # the root mean square slope of each normal map
SPREAD = 0.15  # the standard deviation of the noise in the marks, about 0.5


def _noise(side: int, seed: int, spectrum: Callable[[Array, Array], Array]) -> Array:
    """Noise of mean 0 and deviation 1. Filtering by FFT makes it tile. The spectrum takes cycles per tile."""
    across, up = np.fft.rfftfreq(side, 1 / side)[None], np.fft.fftfreq(side, 1 / side)[:, None]
    white = np.random.default_rng(seed).standard_normal((side, side), np.float32)
    field = np.fft.irfft2(np.fft.rfft2(white) * spectrum(across, up).astype(np.float32))
    return (field - field.mean()) / field.std()


def _fractal(side: int, seed: int, lowest: float, falloff: float) -> Array:
    return _noise(side, seed, lambda x, y: (x * x + y * y + lowest**2) ** (-falloff / 2))


def _normal_map(height: Array) -> Array:
    slopes = np.stack([np.roll(height, 1, axis) - np.roll(height, -1, axis) for axis in (1, 0)], -1)
    normals = np.dstack([slopes * SLOPE / np.sqrt((slopes**2).sum(-1).mean()), np.ones_like(height)])
    return normals / np.linalg.norm(normals, axis=-1, keepdims=True) / 2 + 0.5


def _scratches(side: int, count: int = 150) -> Array:
    """Short curved strokes. The brighter one is, the less wear it takes to show."""
    random = np.random.default_rng(7)
    along = np.linspace(0, 1, 160)
    length = side * random.uniform(0.1, 0.33, (count, 1)) ** 2
    heading = random.uniform(0, 2 * np.pi, (count, 1)) + random.normal(0, 0.15, (count, 1)) * along
    places = random.uniform(0, side, (2, count, 1)) + length * along * np.stack([np.sin(heading), np.cos(heading)])
    depth = random.uniform(0.2, 1, (count, 1)) * np.sin(np.pi * along) ** 0.6
    canvas = np.zeros((side, side), np.float32)
    for corner in ((0, 0), (0, 1), (1, 0), (1, 1)):
        texel = np.floor(places) + np.reshape(corner, (2, 1, 1))
        np.maximum.at(canvas, tuple(texel.astype(int) % side), depth * (1 - abs(texel - places)).prod(0))
    return canvas


def peel() -> Array:
    """The soft dimples of powder coat."""
    return _normal_map(_noise(256, 1, lambda x, y: np.exp(-(x * x + y * y) / 48**2)))


def brushed() -> Array:
    return _normal_map(_noise(256, 2, lambda x, y: np.exp(-((x / 4) ** 2) - (y / 110) ** 2)))


def marks() -> Array:
    """R: the ragged outline of chips. G: clouds of dirt. B: scratches."""
    side = 512
    chips, clouds = _fractal(side, 3, 45, 1.35), _fractal(side, 4, 3, 1.45)
    return np.dstack([0.5 + SPREAD * chips, 0.5 + SPREAD * clouds, _scratches(side)])


MAPS = {"peel": peel, "brushed": brushed, "marks": marks}
