import pytest

from inner_landscapes import load_piece
from inner_landscapes.audio.listener import Music
from inner_landscapes.control.presets import bundled
from inner_landscapes.cue import Cue
from inner_landscapes.governor import Governor, load_of

EXTREMES = [{"energy": 4, "width": 0.25}, {"style": "classic", "walkers": 100_000, "steps": 16}]


def governed(piece, seconds_a_load):
    """The settings of the last of many loud frames, and the longest that any took."""
    governor, longest = Governor(30), 0
    for _ in range(300):
        cue = governor.limit(Cue(piece, ""))
        seconds = load_of(cue.piece.settings) * seconds_a_load
        governor.note(cue, Music(None, loudness=1), seconds)
        longest = max(longest, seconds)
    return cue.piece.settings, longest


@pytest.mark.parametrize("changes", EXTREMES)
def test_extreme_settings_are_held_back_on_a_slow_machine_only(joy, changes):
    piece = joy.changed(**changes)
    assert governed(piece, 0.025)[1] < 0.07
    assert governed(piece, 0.0001)[0] == piece.settings


def test_the_bundled_pieces_are_never_held_back():
    for piece in map(load_piece, bundled()):
        for styled in (piece, piece.changed(style="classic")):
            assert governed(styled, 1)[0] == styled.settings
