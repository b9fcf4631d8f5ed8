import numpy as np
import pytest

from inner_landscapes import load_piece
from inner_landscapes.analysis.listener import AudioFeatures
from inner_landscapes.control.request import FrameRequest
from inner_landscapes.drivers.adaptive_quality import AdaptiveQuality
from inner_landscapes.paint.styles import STYLES
from inner_landscapes.pieces.presets import bundled

EXTREMES = [{"energy": 4, "width": 0.25}, {"style": "classic", "walkers": 100_000, "steps": 16}]


def load_of(settings):
    return STYLES[settings.style].cost(settings)


def adapted(piece, cost, fps=30, frames=600, loudness=1):
    """Each loud frame's share shed and its seconds, if `cost` gives those from load and frame."""
    quality, rows = AdaptiveQuality(fps), []
    for frame in range(frames):
        request = quality.limit(FrameRequest(piece))
        seconds = cost(load_of(request.settings), frame)
        quality.note(request, AudioFeatures(None, loudness=loudness, resting=False), seconds)
        rows.append((request.shed, seconds))
    assert quality.shed_frames == sum(shed > 0 for shed, _ in rows)
    return np.array(rows).T


@pytest.mark.parametrize("changes", EXTREMES)
def test_extreme_settings_are_held_back_on_a_slow_machine_only(joy, changes):
    piece = joy.changed(**changes)
    assert adapted(piece, lambda load, _: 0.025 * load)[1].max() < 0.07
    assert adapted(piece, lambda load, _: 0.0001 * load)[0][-1] == 0


@pytest.mark.parametrize("style", ["brush", "classic"])
def test_a_slow_spell_sheds_paint_gently_to_keep_the_pace_and_then_takes_it_up(joy, style):
    piece = joy.changed(style=style)
    usual = load_of(piece.settings)
    shed, seconds = adapted(piece, lambda load, n: 0.01 + load / usual * (0.04 if n < 400 else 0))
    assert 0.75 < 30 * seconds[60:400].min() <= 30 * seconds[60:400].max() < 0.95
    assert np.abs(np.diff(shed)).max() < 0.05
    assert not shed[460:].any()


def test_a_fast_machine_is_granted_full_energy_in_moderate_music_but_not_in_a_hush(joy):
    def last_shed(loudness):
        return adapted(joy.changed(energy=4), lambda *_: 0.002, loudness=loudness)[0][-1]

    assert (last_shed(0.7), last_shed(0.2) > 0.3) == (0, True)


def test_a_hopeless_machine_still_paints_to_the_music(joy):
    shed, _ = adapted(joy, lambda *_: 1)
    assert shed[-1] == shed.max() == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("fps", "cost"),
    [
        (120, lambda *_: 0.025),  # the frame rate goes first
        (30, lambda *_: 0.03),
        (30, lambda _, frame: 0.3 if frame % 20 < 3 else 0.02),
        (10, lambda *_: 0.09),
    ],
)
def test_a_machine_that_mostly_keeps_up_sheds_nothing_of_the_bundled_pieces(fps, cost):
    for piece in map(load_piece, bundled()):
        for styled in (piece, piece.changed(style="classic")):
            assert not adapted(styled, cost, fps, 100)[0].any()
