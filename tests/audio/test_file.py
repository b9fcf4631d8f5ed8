import subprocess

import numpy as np
import pytest

from inner_landscapes import LandscapeError
from inner_landscapes.audio.file import DEMO_TRACK, SoundFile
from inner_landscapes.audio.mel import RATE, Analyser
from inner_landscapes.audio.resample import Tape
from support import tone, write_sound


def heard(path, channels=()):
    return np.concatenate(list(SoundFile(path, channels).mono()))


@pytest.mark.parametrize("rate", [8000, 16_000, 44_100, 48_000, 96_000, 192_000])
def test_a_tone_peaks_in_the_same_band_at_any_rate(joy, tmp_path, rate):
    profile = joy.checkpoint.profile

    def peak(sound):
        return Analyser(profile.filters, profile.zoom_filters).feed(sound)[10].mel.argmax()

    sound = heard(write_sound(tmp_path / "tone.wav", tone(1000, 1, rate), rate))
    assert len(sound) == RATE
    assert peak(sound) == peak(tone(1000, 1))


def test_sound_on_one_of_eight_channels_is_heard_and_can_be_chosen(tmp_path):
    sound = np.zeros((RATE, 8))
    sound[:, 6] = tone(440, 1)
    path = write_sound(tmp_path / "eight.wav", sound)
    assert heard(path).std() == pytest.approx(0.1 / 8, rel=0.01)
    assert heard(path, [7]).std() == pytest.approx(0.1, rel=0.01)
    assert not heard(path, [1, 2]).any()
    with pytest.raises(LandscapeError, match=r"no channel 9\. Choose from 1 to 8"):
        SoundFile(path, [9])


@pytest.mark.parametrize("suffix", ["m4a", "mp3", "flac", "opus", "mkv"])
def test_common_formats_decode_under_an_awkward_name(tmp_path, suffix):
    source = write_sound(tmp_path / "tone.wav", tone(440, 2))
    path = tmp_path / f"Heß 音楽 100% 'a'.{suffix}"
    subprocess.run(["ffmpeg", "-v", "error", "-i", source, path], check=True)
    sound = heard(path)
    assert len(sound) / RATE == pytest.approx(2, abs=0.1)
    assert sound.std() == pytest.approx(0.1, rel=0.1)


def test_a_cut_off_file_plays_as_far_as_it_goes(tmp_path):
    whole = DEMO_TRACK.read_bytes()
    (tmp_path / "cut.ogg").write_bytes(whole[: len(whole) // 2])
    assert 15 < len(heard(tmp_path / "cut.ogg")) / RATE < 25


def test_the_demo_track_is_forty_small_seconds_from_a_hush_to_a_climax(demo):
    assert len(demo) == 40 * RATE
    assert DEMO_TRACK.stat().st_size < 500_000
    assert demo[28 * RATE : 34 * RATE].std() > 4 * demo[: 7 * RATE].std()


def test_a_tape_gives_each_sample_once_and_then_none():
    tape = Tape(np.split(np.arange(100.0), [3, 3, 50]))
    reads = [tape.read_to(position) for position in (0, 10, 11, 90, 120, 130)]
    assert [len(read) for read in reads] == [0, 10, 1, 79, 10, 0]
    np.testing.assert_array_equal(np.concatenate(reads), np.arange(100))
