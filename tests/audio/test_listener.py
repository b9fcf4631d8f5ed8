import numpy as np
import pytest

from inner_landscapes import Settings
from inner_landscapes.audio.mel import RATE
from support import at_level, drums, hiss, hum, listen, tone
from videos import clicks


@pytest.fixture
def profile(joy):
    return joy.checkpoint.profile


@pytest.fixture
def beat(demo):
    return demo[round(17.5 * RATE) : round(27.5 * RATE)]


def series(heard, name):
    return np.array([getattr(music, name) for music in heard])


@pytest.mark.parametrize(
    "room",
    [
        np.zeros(10 * RATE),
        np.full(10 * RATE, 1e-3),
        hiss(10, -60),
        hiss(10, -45, slope=0.5),
        hiss(10, -45, slope=1.5),
        hum(10, -45),
        hum(10, -45, mains_hz=60),
        np.concatenate([np.zeros(3 * RATE), hiss(7, -50)]),
        at_level(sum(a * tone(100 * n, 10) for n, a in enumerate([0.6, 1, 0.7, 0.4], 1)), -45),
        hiss(10, -70) + tone(8000, 10, level_db=-45),
    ],
    ids=[
        "zeros",
        "offset",
        "hiss",
        "air",
        "rumble",
        "50 Hz",
        "60 Hz",
        "a fan starts",
        "buzz",
        "whine",
    ],
)
def test_the_room_is_not_music(profile, room):
    heard = listen(profile, room)
    assert series(heard, "resting").all()
    assert np.isfinite(series(heard, "mel")).all()


@pytest.mark.parametrize("level_db", [-20, -45])
def test_a_held_chord_is_music_even_at_the_level_of_hum(profile, level_db):
    heard = listen(profile, tone([220, 277, 330], 10, level_db=level_db))
    assert not series(heard[15:], "resting").any()


def test_a_low_input_meets_the_network_at_the_level_it_was_trained_on(profile, beat):
    full, low = (listen(profile, beat * gain)[150:] for gain in (2, 2 * 10**-1.5))
    assert np.abs(series(full, "mel") - series(low, "mel")).mean() < 0.02
    assert np.abs(series(full, "loudness") - series(low, "loudness")).mean() < 0.08


def test_quieter_music_after_long_hiss_gets_a_full_response_within_three_seconds(profile, beat):
    room = hiss(60, -70)
    heard = listen(profile, np.concatenate([beat, room, beat * 10**-1.5 + room[: len(beat)]]))
    assert series(heard[13 * 30 : 70 * 30], "resting").all()
    first, second = (series(heard[(at + 3) * 30 : (at + 6) * 30], "loudness") for at in (0, 70))
    assert second.mean() == pytest.approx(first.mean(), rel=0.2)


def test_a_fader_pulled_down_is_made_up_for_but_a_songs_own_hush_is_not(profile, beat):
    turned_down, hushed = (
        series(listen(profile, np.concatenate([beat, beat, beat * gain, beat * gain])), "loudness")
        for gain in (10**-1.5, 10**-0.6)
    )
    assert turned_down[-200:].mean() == pytest.approx(turned_down[400:600].mean(), rel=0.2)
    assert hushed[-200:].mean() < 0.6 * hushed[400:600].mean()


def test_gain_and_gate_can_be_set_by_hand(profile, beat):
    def loudness(gain, **settings):
        return series(listen(profile, beat * gain, Settings(**settings)), "loudness")

    np.testing.assert_allclose(loudness(0.5, gain_db=6.0206), loudness(1, gain_db=0), atol=1e-3)
    assert loudness(0.3, gain_db=0).mean() < 0.6 * loudness(1, gain_db=0).mean()
    assert not loudness(1, gate_db=-3).any()
    assert not listen(profile, hiss(2, -60), Settings(gate_db=-70))[-1].resting


@pytest.mark.parametrize(("hz", "band"), [(80, "bass"), (900, "middle"), (6000, "treble")])
def test_each_band_answers_its_own_notes(profile, hz, band):
    sound = hiss(8, -24, slope=0.5)
    sound[-RATE // 2 :] += tone(hz, 0.5, level_db=-20)
    heard = listen(profile, sound)[-12:]
    means = {name: series(heard, name).mean() for name in ("bass", "middle", "treble")}
    assert means.pop(band) > 0.9
    assert max(means.values()) < 0.65


def test_an_onset_falls_in_the_frame_of_its_hit(profile):
    onsets = series(listen(profile, np.concatenate([np.zeros(400), drums(6)])), "onset")
    assert onsets[45:180:15].min() > 0.6
    assert np.median(onsets) == 0


def test_listening_is_causal(profile, demo):
    short, long = listen(profile, demo[: 9 * RATE]), listen(profile, demo[: 12 * RATE])
    for name in ("mel", "loudness", "onset", "zoom_level"):
        np.testing.assert_array_equal(series(short, name), series(long[:270], name))


def test_a_faint_chord_that_never_ends_is_the_room_after_all(profile):
    assert listen(profile, tone([220, 277, 330], 33, level_db=-45))[-1].resting


def test_the_silence_between_lone_clicks_is_not_taken_for_loud(joy):
    heard = listen(joy.checkpoint.profile, clicks(12, RATE))[-120:]
    loudness = [music.loudness for music in heard]
    assert np.median(loudness) < 0.1 < 0.9 < max(loudness)
