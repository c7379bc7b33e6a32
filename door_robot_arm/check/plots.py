"""Line charts over frames, as inline SVG."""

import math
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

WIDTH, LEFT, RIGHT, TOP, BOTTOM = 900, 58, 14, 22, 40
COLOURS = ("#e8590c", "#1c7ed6", "#2f9e44", "#ae3ec9", "#d9a400", "#0ca6a6", "#868e96", "#e64980")


class Line(NamedTuple):
    name: str
    values: Sequence[float]
    mark: tuple[float, float] | None = None  # a frame and a value to point out


def chart(frames: Sequence[float], lines: Sequence[Line], unit: str, height: int, margin: float | None = None) -> str:
    """A figure with its legend. `margin` shades all that lies below it."""
    values = [value for line in lines for value in line.values]
    ticks = _ticks(min(values if margin is None else [0]), max([*values, margin or -math.inf]), height // 55)
    first, last = frames[0], frames[-1]

    def x(frame: float) -> str:
        return f"{LEFT + (frame - first) / (last - first) * (WIDTH - LEFT - RIGHT):.1f}"

    def y(value: float) -> float:
        return round(TOP + (ticks[-1] - value) / (ticks[-1] - ticks[0]) * (height - TOP - BOTTOM), 1)

    shapes = [f'<text x="{LEFT - 8}" y="10" text-anchor="end">{unit}</text>']
    for tick in ticks:
        shapes.append(f'<path class="grid" d="M{LEFT} {y(tick)}H{WIDTH - RIGHT}"/>')
        shapes.append(f'<text x="{LEFT - 8}" y="{y(tick) + 4}" text-anchor="end">{tick:g}</text>')
    for tick in _ticks(first, last, 12):
        if first <= tick <= last:
            shapes.append(f'<path class="grid" d="M{x(tick)} {TOP}V{height - BOTTOM + 5}"/>')
            shapes.append(f'<text x="{x(tick)}" y="{height - BOTTOM + 19}" text-anchor="middle">{tick:g}</text>')
    shapes.append(f'<text x="{WIDTH - RIGHT}" y="{height - 4}" text-anchor="end">frame</text>')
    legend = []
    if margin:
        shapes.append(f'<path class="margin" d="M{LEFT} {y(0)}V{y(margin)}H{WIDTH - RIGHT}V{y(0)}"/>')
    for number, line in enumerate(lines):
        colour = COLOURS[number % len(COLOURS)]
        points = " ".join(f"{x(frame)},{y(value)}" for frame, value in zip(frames, line.values, strict=True))
        shapes.append(f'<polyline stroke="{colour}" points="{points}"><title>{escape(line.name)}</title></polyline>')
        if line.mark:
            shapes.append(f'<circle fill="{colour}" cx="{x(line.mark[0])}" cy="{y(line.mark[1])}" r="4.5"/>')
        legend.append(f'<span><i style="background:{colour}"></i>{escape(line.name)}</span>')
    if margin:
        legend.append('<span><i class="margin"></i>margin</span>')
    svg = f'<svg viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{unit} by frame">{"".join(shapes)}</svg>'
    return f"<figure>{svg}<figcaption>{''.join(legend)}</figcaption></figure>"


def _ticks(low: float, high: float, about: int) -> list[float]:
    """Round numbers that span the range."""
    if high - low < 1e-3:
        high = low + 1
    least = (high - low) / (about + 1)
    step = next(size for factor in (1, 2, 5, 10) if (size := factor * 10 ** math.floor(math.log10(least))) >= least)
    return [number * step for number in range(math.floor(low / step + 1e-6), math.ceil(high / step - 1e-6) + 1)]
