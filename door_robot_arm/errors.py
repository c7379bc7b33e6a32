"""The failures that users see as one message, never as a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

CRASHED = 3  # the exit code of a fault of ours


class DoorArmError(Exception):
    """A failure that leaves the scene and files as they were."""

    exit_code = 1


class Refusal(DoorArmError):
    """The input is sound, but nothing fits or a check fails."""


class BadInput(DoorArmError):
    """A file, name or setting can't be used."""

    exit_code = 2


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known names nearest to a mistyped one, or nothing."""
    folded = {candidate.casefold(): candidate for candidate in known}
    near = get_close_matches(name.casefold(), folded, n=3, cutoff=0.5)
    near = near or [candidate for candidate in folded if name.casefold() in candidate][:3]
    return f" Did you mean {' or '.join(repr(folded[match]) for match in near)}?" if near else ""


def listed(names: Iterable[str], most: int = 4) -> str:
    quoted = [repr(name) for name in names]
    return ", ".join(quoted[:most]) + f" and {len(quoted) - most} more" * (len(quoted) > most)
