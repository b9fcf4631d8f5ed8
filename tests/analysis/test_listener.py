import numpy as np
import pytest

from inner_landscapes import Settings
from inner_landscapes.analysis.listener import Listener
from inner_landscapes.analysis.mel import RATE
from inner_landscapes.audio.file import SoundFile
from tests.harness.painting import listen
from tests.harness.sounds import at_level, drums, hiss, hum, tone, write_sound
from tests.harness.videos import clicks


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


def test_quieter_music_after_ten_minutes_of_hiss_gets_a_full_response_in_three_seconds(
    profile, beat
):
    listener, settings, room = Listener(profile), Settings(), hiss(60, -70)

    def hear(sound, frames):
        return [listener.hear(part, settings) for part in np.split(sound, frames)]

    first = series(hear(beat, 300), "loudness")
    waiting = hear(np.tile(room, 10), 600)  # the gate holds for 2 s, so none of it would be missed
    second = series(hear(beat * 10**-1.5 + room[: len(beat)], 300), "loudness")
    assert series(waiting[3:], "resting").all()
    assert second[90:180].mean() == pytest.approx(first[90:180].mean(), rel=0.2)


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


def with_spikes(sound, values):
    spoiled = sound.copy()
    spoiled[2000::7001] = np.resize(values, spoiled[2000::7001].shape[::-1]).T
    return spoiled


@pytest.mark.parametrize(
    "spoil",
    [
        lambda stereo: stereo + 0.5,
        lambda stereo: np.clip(stereo * 6, -1, 1),
        lambda stereo: with_spikes(stereo, [np.nan, np.inf, -np.inf, 3e38, -1e9]),
        lambda stereo: stereo * [1, np.nan],
        lambda stereo: stereo * 32_768,
        lambda stereo: stereo * [1, -1],
        lambda stereo: stereo * [1, -1] + [0.3, 0.2],
    ],
    ids=["offset", "clipped", "spikes", "NaN side", "16-bit scale", "cancelling", "both"],
)
def test_a_spoiled_sound_drives_both_styles_as_the_clean_one_does(profile, beat, tmp_path, spoil):
    def heard(stereo):
        sound = SoundFile(write_sound(tmp_path / "song.wav", stereo, 2 * RATE))
        return listen(profile, np.concatenate(list(sound.mono())))[75:]

    stereo = np.tile(beat[: 5 * RATE].repeat(2)[:, None] * 2, 2)
    clean, spoiled = heard(stereo), heard(spoil(stereo))
    for name in ("loudness", "intensity"):  # which move the brush and the classic walkers
        wanted, found = series(clean, name), series(spoiled, name)
        assert np.abs(found - wanted).mean() < 0.05
        assert np.corrcoef(found, wanted)[0, 1] > 0.9
