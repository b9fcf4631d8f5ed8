import numpy as np
import pytest

from inner_landscapes.analysis.zoom import AVERAGE_TICKS, HOLD_TICKS, ZoomLevel, ZoomSignal
from tests.harness.painting import listen


def levels_for(signal):
    zoom = ZoomLevel(np.array([0, 1]), np.array([0.4, 0.7]))
    return np.array([zoom.update(value) for value in signal])


def test_the_signal_is_a_moving_average_of_the_75th_percentile():
    signal = ZoomSignal(np.array([0.0, 10.0]))
    for _ in range(AVERAGE_TICKS):
        steady = signal.update(np.exp(np.linspace(0, 10, 96)))
    assert steady == pytest.approx(0.75)
    assert signal.update(np.ones(96)) == pytest.approx(0.75 * (1 - 1 / AVERAGE_TICKS))


@pytest.mark.parametrize(("signal", "level"), [(0.2, 0), (0.55, 1), (0.9, 2)])
def test_two_thresholds_give_three_levels(signal, level):
    assert levels_for([signal] * 2 * HOLD_TICKS)[-1] == level


@pytest.mark.parametrize(("start", "level"), [(0.2, 0), (0.55, 1)])
def test_a_signal_that_hovers_at_a_threshold_changes_nothing(start, level):
    hovering = 0.4 + 0.03 * np.sin(np.arange(600))
    assert set(levels_for([*[start] * HOLD_TICKS, *hovering])[HOLD_TICKS:]) == {level}


def test_a_level_is_held_before_it_changes_again():
    changes = np.flatnonzero(np.diff(levels_for(np.random.default_rng(0).random(2000))))
    assert len(changes) > 5
    assert np.diff(changes).min() >= HOLD_TICKS


def test_another_song_opens_wide_and_closes_in_at_its_climax(joy, demo):
    levels = [music.zoom_level for music in listen(joy.checkpoint.profile, demo)]
    assert (levels[30], levels[33 * 30]) == (0, 2)
