import librosa
import numpy as np
import pytest

from inner_landscapes.analysis.mel import HOP, RATE, WINDOW, Analyser, levels_db, normalise
from tests.harness.sounds import tone


def analyse(profile, blocks):
    analyser = Analyser(profile.filters, profile.zoom_filters)
    return [tick for block in blocks for tick in analyser.feed(block)]


def test_the_hop_is_735_and_the_window_twice_that():
    assert (RATE, HOP, WINDOW) == (22_050, 735, 1470)


@pytest.mark.parametrize(("name", "bins"), [("mel", 64), ("zoom_mel", 96)])
def test_frames_match_librosas(joy, demo, name, bins):
    sound = demo[28 * RATE : 31 * RATE].astype(float)
    ours = np.array([getattr(tick, name) for tick in analyse(joy.checkpoint.profile, [sound])])
    theirs = librosa.feature.melspectrogram(
        y=np.pad(sound, (HOP, 0)),
        sr=RATE,
        n_fft=WINDOW,
        hop_length=HOP,
        center=False,
        n_mels=bins,
        htk=True,
        norm=None,
    )
    # The filters are stored as float16, and the lowest does without the bin that DC reaches.
    np.testing.assert_allclose(ours[:, 1:], theirs.T[:, 1:], rtol=1e-3)


def test_a_dc_offset_changes_no_frame(joy, demo):
    sound = demo[28 * RATE : 29 * RATE].astype(float)
    clean, offset = (analyse(joy.checkpoint.profile, [sound + dc])[1:] for dc in (0, 0.5))
    for name in ("mel", "zoom_mel", "levels_db"):
        wanted = [getattr(tick, name) for tick in clean]
        np.testing.assert_allclose([getattr(tick, name) for tick in offset], wanted, rtol=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_frames_do_not_depend_on_block_size(joy, demo, seed):
    sound = demo[: 2 * RATE]
    cuts = np.sort(np.random.default_rng(seed).integers(len(sound), size=4**seed))
    whole = analyse(joy.checkpoint.profile, [sound])
    pieces = analyse(joy.checkpoint.profile, np.split(sound, cuts))
    assert len(whole) == 60
    np.testing.assert_array_equal([t.mel for t in pieces], [t.mel for t in whole])


@pytest.mark.parametrize(("hz", "band"), [(120, 1), (990, 2), (6000, 3)])
def test_a_tone_shows_its_level_in_its_band(hz, band):
    levels = levels_db(tone(hz, 1, level_db=-20)[:HOP])
    assert levels[[0, band]] == pytest.approx([-20, -20], abs=0.5)
    assert np.delete(levels, [0, band]).max() < -35


def test_normalising_clamps_to_the_saved_bounds():
    assert normalise(np.array([-30, -5, 20]), np.array([-20, 10])).tolist() == [0, 0.5, 1]
