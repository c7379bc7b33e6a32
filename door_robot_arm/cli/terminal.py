"""What the command line prints. Results and progress go to standard output, failures to standard error."""

import shutil
import sys
import time

from ..progress import Progress, Steps, finish

QUIET_SECONDS = 3.0  # between lines of progress in a log


def _printable(text: str) -> str:
    """A Windows console's code page can't show every name."""
    return text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


def say(*lines: str) -> None:
    for line in lines:
        print(_printable(line), flush=True)


def complain(text: object) -> None:
    print(text, file=sys.stderr, flush=True)


def follow[T](steps: Steps[T]) -> T:
    """Runs the steps, and shows their progress: in place on a terminal, and now and then in a log."""
    live = sys.stdout.isatty()
    width = shutil.get_terminal_size().columns - 1
    last, logged = time.monotonic(), ""

    def show(note: Progress) -> None:
        nonlocal last, logged
        line = f"{note.fraction:4.0%} {note.text}"
        if live:
            print(f"{_printable(line):<{width}.{width}}", end="\r", flush=True)
        elif time.monotonic() - last > QUIET_SECONDS and line != logged:
            last, logged = time.monotonic(), line
            say(line)

    try:
        return finish(steps, show)
    finally:
        if live:
            print(" " * width, end="\r", flush=True)
