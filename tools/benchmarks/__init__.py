"""Timing and table helpers. Every other module here is a topic, run inside a Blender of its own.

A topic's docstring is its section of docs/benchmarks.md: a title line, then the method. Its `run()` yields Markdown,
usually from `table`.
"""

import resource
import statistics
import time
from collections.abc import Callable, Iterable, Sequence


def seconds(work: Callable[[], object], repeat: int = 3, before: Callable[[], object] | None = None) -> float:
    """The median wall-clock time of `work`. `before` runs untimed ahead of each repeat."""
    times = []
    for _ in range(repeat):
        if before:
            before()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def duration(value: float) -> str:
    return f"{value:.0f} s" if value >= 100 else f"{value:.3g} s" if value >= 1 else f"{value * 1000:.3g} ms"


def ratio(value: float) -> str:
    return f"{value:.{2 if value < 2 else 1}f}x"


def peak_memory() -> str:
    """Of this process so far, on Linux."""
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))
