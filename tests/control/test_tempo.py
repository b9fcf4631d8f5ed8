"""Taps, MIDI clock, and changes of piece that wait for the bar."""

import numpy as np
import pytest

from inner_landscapes import LandscapeError, Painter, Run
from inner_landscapes.control.tempo import MidiClock, Taps
from tests.harness.band import groove

TINY = Run((32, 32))


def test_taps_set_the_tempo_and_reset_gives_it_back(joy):
    with Painter(joy, TINY) as painter:
        for frame, _ in enumerate(painter.feed(np.zeros(4 * 22_050))):
            if frame % 18 == 0:
                painter.apply("tap")
        assert painter.settings.tempo == 100
        painter.apply("reset")
        assert painter.settings.tempo == "auto"
        with pytest.raises(LandscapeError, match="1 to 4"):
            painter.apply("beat", 7)


def test_a_pause_or_a_new_pace_starts_the_count_again():
    taps = Taps()
    tempi = [taps.add(time) for time in (0, 0.5, 1, 1.5, 9, 9.4, 9.8, 10.6, 11.4, 11.42)]
    assert tempi == [None, 120, 120, 120, None, 150, 150, 75, 75, None]


def test_midi_clock_gives_the_tempo_and_the_bar_and_lets_go_when_it_stops():
    clock, told, random = MidiClock(), [], np.random.default_rng(0)
    clock.arrived("songpos", 0, 8)
    clock.arrived("continue", 0)
    for time in np.arange(24 * 6) * 60 / 128 / 24:
        clock.arrived("clock", time + random.uniform(0, 0.002))
        clock.poll(lambda *command: told.append(command), time)
    assert [value for name, value in told if name == "beat"] == [3, 4, 1, 2, 3, 4]
    assert told[-2] == ("tempo", pytest.approx(128, abs=0.6))
    clock.arrived("stop", time)
    clock.arrived("clock", time + 0.6)
    clock.poll(lambda *command: told.append(command), time + 0.6)
    assert told[-1] == ("tempo", "auto")


@pytest.mark.parametrize(("change_on", "frames"), [("auto", 0), ("beat", 10), ("bar", 40)])
def test_a_change_of_piece_waits_for_what_it_is_told_to(joy, change_on, frames):
    with Painter(joy.changed(change_on=change_on, tempo=120), TINY) as painter:
        painter.apply("beat", 1)
        list(painter.feed(np.zeros(735)))
        painted = painter.feed(groove(5)[round(0.25 * 22_050) + 735 :])
        for _ in range(79):
            next(painted)
        painter.apply("next")
        waited = sum(painter.engine.checkpoint is joy.checkpoint for _ in painted)
    assert waited == pytest.approx(frames, abs=1)


def test_with_no_beat_a_change_does_not_wait(joy):
    with Painter(joy.changed(change_on="bar"), TINY) as painter:
        list(painter.feed(np.zeros(735)))
        painter.apply("next")
        list(painter.feed(np.zeros(735)))
        assert painter.engine.checkpoint is not joy.checkpoint


def test_a_clock_that_is_joined_in_mid_song_gives_only_the_tempo():
    clock, told = MidiClock(), []
    for time in np.arange(24 * 4) / 48:
        clock.arrived("clock", time)
        clock.poll(lambda *command: told.append(command), time)
    assert set(told) == {("tempo", 120)}
