"""Where export cuts a motion into clips."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from door_robot_arm.export.clips import cut


def clips(keys, last=None):
    """For a point keyed as {frame: x or (x, y)}, each clip's frames."""
    frames = np.arange(1, (last or max(keys)) + 1)
    places = np.array([np.resize([*np.atleast_1d(place), 0, 0], 3) for place in keys.values()])
    track = np.column_stack([np.interp(frames, list(keys), column) for column in places.T])
    return {clip.name: frames[clip.samples].tolist() for clip in cut(track[:, None], 1e-5, ("Open", "Close"))}


@pytest.mark.parametrize(
    ("keys", "last", "opens", "closes"),
    [
        ({1: 0, 12: (0, 1.2), 48: (6, 1.2), 72: (6, 1.2), 108: (0, 1.2), 120: 0}, None, (1, 48), (72, 120)),
        ({10: 0, 20: 2, 30: 2, 40: 0}, 60, (10, 20), (30, 40)),
        ({1: 0, 20: 2, 40: 0}, None, (1, 20), (20, 40)),
        ({1: 0, 5: 0.3, 9: 0.3, 20: 2, 40: 0}, None, (1, 20), (20, 40)),
        ({1: 0, 5: 1.8, 9: 1.8, 20: 2, 25: 2, 40: 0}, None, (1, 20), (25, 40)),
        ({1: 0, 10: 2.3, 14: 1.9, 16: 2, 25: 2, 35: 0, 37: 0.2, 39: 0}, 50, (1, 16), (25, 39)),
        ({1: 0, 10: 2, 15: 2, 25: 0, 30: 0, 40: 3, 45: 3, 55: 0}, None, (30, 40), (45, 55)),
        ({1: 0, 10: 2, 15: 2, 25: 0, 30: 0, 40: 2, 45: 2, 55: 0}, None, (1, 10), (15, 25)),
        ({1: 0, 10: 2, 15: 2, 25: 0.004}, 30, (1, 10), (15, 25)),
        ({5: 0, 20: 2}, 30, (5, 20), (20, 5)),
        ({1: 0, 10: 2, 20: 0, 30: 2}, None, (1, 10), (10, 20)),
        ({1: 0, 10: 2, 20: 0, 30: 2, 40: 0}, None, (1, 10), (10, 20)),
    ],
    ids="ship waits turns_back pauses pauses_late bounces ajar_first twice nearly_shut stays_open loop loops".split(),  # noqa: SIM905
)
def test_clips_begin_and_end_where_the_door_does(keys, last, opens, closes):
    found = clips(keys, last)
    assert [(found[name][0], found[name][-1]) for name in ("Open", "Close")] == [opens, closes]


def test_a_door_that_stays_open_is_given_its_way_back():
    assert clips({3: 0, 6: 1}, 7)["Cycle"] == [1, 2, 3, 4, 5, 6, 7, 6, 5, 4, 3]


def test_noise_is_no_motion():
    assert cut(np.random.default_rng(0).normal(size=(30, 6, 3)) * 1e-6, 1e-5, ("Open", "Close")) == ()


@settings(derandomize=True, max_examples=200, database=None, deadline=None)
@given(st.lists(st.integers(-3, 3), min_size=2, max_size=14).filter(lambda values: len(set(values)) > 1))
def test_clips_of_any_motion_join_up(values):
    found = clips(dict(enumerate(values, 1)))
    cycle, opening, closing = ([values[frame - 1] for frame in found[name]] for name in ("Cycle", "Open", "Close"))
    assert cycle[: len(values)] == values
    assert cycle[-1] == opening[0] == closing[-1] == values[0]
    assert opening[-1] == closing[0] != values[0]
    assert opening[0] != opening[1] and closing[0] != closing[1]
