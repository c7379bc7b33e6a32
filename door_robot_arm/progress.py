"""Long work is a generator of progress notes, so that a caller can show them, and cancel by closing it."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import NamedTuple


class Progress(NamedTuple):
    text: str
    fraction: float


type Steps[T] = Generator[Progress, None, T]


def finish[T](steps: Steps[T], show: Callable[[Progress], object] | None = None) -> T:
    """Runs the steps to their end and returns their result."""
    with closing(steps):
        while True:
            try:
                note = next(steps)
            except StopIteration as end:
                return end.value
            if show:
                show(note)


def within[T](steps: Steps[T], start: float, end: float) -> Steps[T]:
    """The same steps as one stretch of a longer job."""
    with closing(steps):
        while True:
            try:
                note = next(steps)
            except StopIteration as done:
                return done.value
            yield Progress(note.text, start + (end - start) * note.fraction)


def nth[T](steps: Steps[T], number: int, count: int, start: float = 0, end: float = 1) -> Steps[T]:
    """The same steps as one of `count` equal pieces of a stretch."""
    piece = (end - start) / count
    return within(steps, start + number * piece, start + (number + 1) * piece)
