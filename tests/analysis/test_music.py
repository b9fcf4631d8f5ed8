"""The beat, the drums, the tune, harmony and form, as the painter hears them."""

import numpy as np
import pytest

from inner_landscapes import Settings, listen
from inner_landscapes.analysis.listener import Listener
from inner_landscapes.analysis.mel import HOP, RATE
from inner_landscapes.analysis.stereo import balance_of
from tests.harness.band import club_track, drum, groove, groove_times, mixed, share_found, voice
from tests.harness.rooms import in_a_room
from tests.harness.sounds import hiss, write_sound


@pytest.fixture
def hear(tmp_path):
    return lambda sound: listen(write_sound(tmp_path / "sound.wav", sound))


@pytest.fixture
def ticks(joy):
    def heard(stereo, taps=(), **changes):
        listener, settings, music = Listener(joy.checkpoint.profile), Settings(**changes), []
        for number, block in enumerate(
            np.split(stereo[: len(stereo) // HOP * HOP], len(stereo) // HOP)
        ):
            if number in taps:
                listener.tracker.beat.tap(taps[number])
            music.append(listener.hear(block.mean(axis=1), settings, balance_of(block, RATE)).music)
        return music

    return heard


def beats_of(music, bars=False):
    told = [(n, m.beat) for n, m in enumerate(music, 1) if m.beat.due is not None]
    return np.array([n / 30 + beat.due for n, beat in told if beat.starts_bar or not bars])


@pytest.mark.parametrize(("tempo", "has_room"), [(88, False), (120, True), (143, False)])
def test_the_beat_and_each_drum_of_a_groove_are_heard(hear, tempo, has_room):
    sound, times = groove(14, tempo).mean(axis=1), groove_times(14, tempo)
    heard = hear(in_a_room(sound, RATE, np.random.default_rng(0)) if has_room else sound)
    assert heard.tempo == pytest.approx(tempo, rel=0.02)
    assert share_found(times["beats"][times["beats"] > 4], heard.beats) > 0.95
    for name, found in {"kick": heard.kicks, "snare": heard.snares}.items():
        assert min(share_found(times[name], found), share_found(found, times[name])) > 0.8, name
    assert share_found(times["hat"], heard.hats) > 0.7


def test_the_demo_track_has_its_tempo_and_its_bars(hear, demo):
    heard = hear(demo)
    assert heard.tempo == pytest.approx(96, abs=1)
    assert share_found(np.arange(17.5, 33, 2.5), heard.bars, 0.07) > 0.8


def test_it_locks_within_four_seconds_of_a_change_of_song(hear):
    heard = hear(np.vstack([groove(10.1, 100), groove(10, 131)]))
    beats = groove_times(10, 131)["beats"]
    assert share_found(10.1 + beats[beats > 4], heard.beats) == 1


def test_what_is_heard_depends_on_nothing_later_nor_on_the_level(hear, demo):
    whole, early, faint = hear(demo), hear(demo[: 25 * RATE]), hear(demo / 8)
    for name, times in vars(early).items():
        if isinstance(times, list):
            assert times == getattr(whole, name)[: len(times)], name
    assert share_found(whole.kicks, faint.kicks) > 0.95


def test_free_playing_and_noise_get_no_grid(hear):
    random = np.random.default_rng(1)
    starts = random.exponential(0.45, 60).cumsum() + 0.12 * np.arange(60)
    free = mixed(20, [(at, voice(random.integers(55, 76), 1)) for at in starts[starts < 19]])
    assert len(hear(free).beats) < 8
    assert (heard := hear(hiss(10, -25))).tempo is None
    assert len(heard.kicks + heard.snares) < 3


def test_a_set_tempo_runs_on_in_silence_and_a_tap_places_its_bar(ticks):
    music = ticks(np.zeros((10 * RATE, 2)), {70: 0}, tempo=90)
    beats, bars = beats_of(music), beats_of(music, bars=True)
    np.testing.assert_allclose(np.diff(beats[beats > 2.5]), 60 / 90, atol=1e-3)
    np.testing.assert_allclose(bars[bars > 3], 70 / 30 + np.array([1, 2]) * 240 / 90, atol=0.04)


def test_a_set_tempo_finds_the_musics_phase_unless_it_is_tapped_against_it(ticks):
    sound, wanted = groove(14), groove_times(14, 120)["beats"][-8:-1]
    assert share_found(wanted, beats_of(ticks(sound, tempo=120))) == 1
    assert share_found(wanted + 0.25, beats_of(ticks(sound, {150: None}, tempo=120))) == 1


def test_each_note_of_a_tune_over_a_groove_has_its_pitch_and_its_place(ticks):
    pitches, pans = [64, 72, 79, 67, 76, 76, 84, 69], [-0.8, 0.8, 0, 0.4, -0.4, 0.8, -0.8, 0]
    tune = [
        (1 + n * 0.7, 1.5 * voice(p, 0.6), pan)
        for n, (p, pan) in enumerate(zip(pitches, pans, strict=True))
    ]
    music = ticks(0.5 * groove(7) + mixed(7, tune))
    for (start, _, pan), pitch in zip(tune, pitches, strict=True):
        new = [m.note for m in music[round(start * 30) :][:7] if m.note and m.note.is_new]
        assert (new[-1].pitch, new[-1].pan) == pytest.approx((pitch, pan), abs=0.5)


def test_a_note_may_be_all_on_one_side_but_one_microphone_in_a_stereo_input_is_central(ticks):
    for sides, wanted in {(-1, 1): [-1, 1], (-1, -1): [0, 0]}.items():
        music = ticks(mixed(6, [(n / 2, voice(69, 0.5), sides[n % 2]) for n in range(12)]))
        assert [music[at].note.pan for at in (157, 172)] == pytest.approx(wanted, abs=0.05)


def test_the_dominant_is_sharp_and_the_subdominant_flat_in_any_key(ticks):
    for key in (57, 62):
        roots = np.tile([0, 7, 0, 5], 2)
        music = ticks(
            mixed(
                16, [(2 * n, voice(key + r + np.array([0, 4, 7]), 2)) for n, r in enumerate(roots)]
            )
        )
        assert music[12 * 30 - 3].chord.sharpness > 0.4
        assert music[16 * 30 - 3].chord.sharpness < -0.4


def test_a_breakdown_a_build_and_a_drop_are_heard_in_turn(ticks):
    forms = [music.form for music in ticks(club_track())]
    (drop,) = [number for number, form in enumerate(forms) if form.is_drop]
    assert 600 <= drop <= 602
    assert forms[12 * 30].breakdown > 0.5 > forms[12 * 30].build
    assert forms[19 * 30].build > 0.7
    assert forms[drop].is_section
    assert any(form.is_section for form in forms[8 * 30 : 13 * 30])


def test_a_steady_groove_has_no_form(ticks):
    forms = [music.form for music in ticks(groove(30))]
    assert not any(form.is_drop or form.is_section or form.build > 0.3 for form in forms)


def test_bars_keep_coming_though_every_beat_is_alike(hear):
    heard = hear(mixed(30, [(time, drum("kick")) for time in np.arange(0, 29.5, 0.5)]))
    assert len(heard.bars) > 9
    assert 0.9 < np.diff(heard.bars).min() <= np.diff(heard.bars).max() < 4.1


def test_the_attack_of_a_note_is_no_drum(hear):
    heard = hear(mixed(10, [(n / 2, voice(60 + 5 * (n % 4), 0.5)) for n in range(19)]))
    assert (len(heard.notes), heard.kicks + heard.snares + heard.hats) == (19, [])
