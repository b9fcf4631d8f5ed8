"""Blends, with a smaller convolution and fewer steps."""

import numpy as np
import pytest

from inner_landscapes.analysis.mel import RATE
from inner_landscapes.compose.mood import blend, transfer
from tests.harness.sounds import chords, drums, write_sound


@pytest.fixture(autouse=True)
def smaller(monkeypatch):
    for name, value in {"FILTERS": 256, "STEPS": 15, "PHASE_ROUNDS": 8}.items():
        monkeypatch.setattr(transfer, name, value)
    monkeypatch.setattr(blend, "STEPS", 15)


def test_a_blend_has_the_first_songs_notes_and_more_of_the_seconds_timbre(demo, monkeypatch):
    from tools.measure.blend import nearness  # librosa's features take seconds to load

    first, second = demo[4 * RATE : 7 * RATE], drums(3, 3.3).astype(np.float32)
    figures = []
    for steps in (0, 15):
        monkeypatch.setattr(transfer, "STEPS", steps)
        made = transfer.Style(second, 0).applied_to(first, lambda: None)
        figures.append(nearness(made, first, second))
    chroma, other_chroma, onsets, other_onsets, gap = figures[1]
    assert (chroma > other_chroma + 0.3, onsets > other_onsets + 0.3) == (True, True)
    assert gap < figures[0][4] < 1


def test_a_long_blend_goes_round_a_short_song_and_keeps_its_silences(tmp_path, monkeypatch):
    monkeypatch.setattr(blend, "STRETCH_SECONDS", 1)
    first = write_sound(tmp_path / "a.wav", np.concatenate([chords(2), np.zeros(2 * RATE)]))
    second, told = write_sound(tmp_path / "b.wav", drums(3)), []
    sound = np.concatenate(list(blend.blend(first, second, 6, 0, lambda *at: told.append(at))))
    levels = sound[: 6 * 48_000].reshape(12, -1).std(1)
    assert (levels[[0, 1, 2, 3, 8, 9, 10, 11]] > 0.02).all()
    assert (levels[5:7] < 1e-3).all()
    assert np.abs(sound).max() <= 1
    assert told == [(done, 90) for done in range(1, 91)]


def test_a_short_blend_is_not_taken_from_a_pause(tmp_path):
    song = write_sound(tmp_path / "a.wav", np.concatenate([np.zeros(9 * RATE), chords(3)]))
    assert np.concatenate(list(blend.blend(song, song, 1, 0, lambda *_: None))).std() > 0.02
