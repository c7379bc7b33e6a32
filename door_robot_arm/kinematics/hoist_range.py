"""Which dimensions and reaches give a hoist that works, found by running its motion."""

from dataclasses import fields, replace
from math import ceil, degrees, floor

import numpy as np

from ..design import require_range
from ..errors import BadInput
from ..hoist_design import HoistDimensions
from .frames import Array
from .hoist import LIMITS, STRETCH, moved_inward, solve

# The parts are known to hold together inside these, in metres.
BOUNDS = {
    "pivot_out": (1.5, 2.5),
    "pivot_up": (0.6, 1.5),
    "shoulder_out": (4.0, 12.0),
    "shoulder_up": (0.3, 2.0),
    "link": (1.8, 6.0),
    "board": (1.0, 12.0),
    "pool": (1.0, 24.0),
    "reach": (0.0, 8.0),
}
ELBOW_ROOM = 1.2  # from the boom's pivot to the stowed elbow: the boom is solid up to there
STEEPEST = 0.08  # the stowed boom's slope; the links lie level inside it
INNERMOST = 1.9  # the elbow's and the wrist's least distance from the hub's axis, which keeps six booms apart
_STEP = 0.005
_SAMPLES = 96  # of each leg of the handle's way


def _faults(size: HoistDimensions, reach: float | Array) -> dict[str, Array]:
    """Whether each thing that can go wrong does. One value may be a column of candidates."""
    share = np.linspace(0, 1, _SAMPLES)
    past_board = size.board + 1e-9
    lowered = np.concatenate(np.broadcast_arrays(size.board * share, past_board + (size.pool - past_board) * share), -1)
    angles = solve(size, lowered, reach)
    out, up = size.shoulder_out - size.pivot_out, size.shoulder_up - size.pivot_up
    wrist_out = size.shoulder_out - moved_inward(size, lowered, reach)
    longest = 2 * STRETCH * size.link
    faults = {
        "POOL is not below BOARD": size.pool <= size.board,
        "the folded links don't fit in the boom": out - size.link < ELBOW_ROOM - 1e-6,
        "the stowed boom is too steep to hold the links": np.abs(up) > STEEPEST * out,
        "the links can't reach BOARD": np.hypot(reach, size.board) > longest,
        "the head can't reach POOL": np.hypot(wrist_out - size.pivot_out, lowered - up) > np.hypot(out, up) + longest,
        "the boom jumps at BOARD": np.abs(np.atleast_2d(angles.boom)[:, _SAMPLES, None]) > 1e-5,
    }
    for joint, angle in angles._asdict().items():
        faults[f"the {joint} passes its limit of {degrees(LIMITS[joint]):.0f} degrees"] = angle > LIMITS[joint]
        faults[f"the {joint} folds past its stowed position"] = angle < -1e-6
    faults["the links come too near the hub's axis"] = (
        np.minimum(wrist_out, wrist_out - size.link * np.cos(angles.wrist)) < INNERMOST
    )
    return {fault: np.atleast_2d(found).any(axis=-1) for fault, found in faults.items()}


def valid_range(size: HoistDimensions, reach: float, name: str = "reach") -> tuple[float, float] | None:
    """The unbroken range of one setting, nearest to its value, that works while the others stay as they are."""
    low, high = BOUNDS[name]
    value = reach if name == "reach" else getattr(size, name)
    tried = np.union1d(np.arange(low, high + _STEP / 2, _STEP).round(6), np.clip(value, low, high))
    column = tried[:, None]
    faults = _faults(size, column) if name == "reach" else _faults(replace(size, **{name: column}), reach)  # type: ignore[arg-type]
    works = np.flatnonzero(~np.any(np.broadcast_arrays(tried < low, *faults.values()), axis=0))
    if not len(works):
        return None
    runs = np.split(tried[works], np.flatnonzero(np.diff(works) > 1) + 1)
    nearest = min(runs, key=lambda run: np.abs(run - value).min())
    return float(nearest[0]), float(nearest[-1])


def reach_range(size: HoistDimensions, reach: float) -> tuple[float, float]:
    """The reaches that work with these dimensions. Refuses values that don't, and says which would."""
    names = [setting.name for setting in fields(size)]
    for name in names:
        require_range(name, getattr(size, name), *BOUNDS[name])
    if not np.isfinite(reach):
        raise BadInput(f"reach must be a number of metres, not {reach}.")
    found = [fault for fault, happens in _faults(size, reach).items() if happens.any()]
    if not found and reach >= 0 and (span := valid_range(size, reach)):
        return span
    changed = [name for name in names if abs(getattr(size, name) - getattr(HoistDimensions, name)) > 1e-6]
    cures = _cures(size, reach, ["reach", *changed]) or _cures(size, reach, names)
    advice = f"Set {', or '.join(cures)}." if cures else "No single setting cures that: start from the defaults."
    raise BadInput(f"With reach {reach:.4g} and these dimensions {(found or ['the head moves outward'])[0]}. {advice}")


def _cures(size: HoistDimensions, reach: float, names: list[str]) -> list[str]:
    """Ranges are rounded inward, so that their ends work as they are written."""
    ranges = {name: valid_range(size, reach, name) for name in names}
    return [
        f"{name} between {ceil(span[0] * 1000 - 1e-6) / 1000:g} and {floor(span[1] * 1000 + 1e-6) / 1000:g} m"
        for name, span in ranges.items()
        if span
    ]
