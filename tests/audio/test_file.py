import os
import subprocess

import numpy as np
import pytest

from inner_landscapes import LandscapeError
from inner_landscapes.analysis.mel import RATE, Analyser
from inner_landscapes.audio.file import DEMO_TRACK, SoundFile
from inner_landscapes.audio.resample import BlockReader, Downmix
from tests.harness.sounds import drums, hiss, tone, write_sound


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
    assert heard(path).std() == pytest.approx(0.1 / 2, rel=0.01)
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


@pytest.mark.parametrize("name", ["video.mp4", "cover.mp3"])
def test_the_sound_is_found_beside_a_video_or_a_cover(tmp_path, name):
    source = write_sound(tmp_path / "tone.wav", tone(440, 2))
    inputs = ["-f", "lavfi", "-i", "color=s=32x32:r=1:d=1", "-i", source]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, tmp_path / name], check=True)
    assert heard(tmp_path / name).std() == pytest.approx(0.1, rel=0.1)


@pytest.mark.parametrize(("share", "cause"), [(0, "is empty"), (0.5, "Use a whole")])
def test_an_empty_file_or_an_m4a_without_its_end_names_the_cause(tmp_path, share, cause):
    source, path = write_sound(tmp_path / "tone.wav", tone(440, 2)), tmp_path / "cut.m4a"
    subprocess.run(["ffmpeg", "-v", "error", "-i", source, path], check=True)
    os.truncate(path, int(path.stat().st_size * share))
    with pytest.raises(LandscapeError, match=cause):
        SoundFile(path)


def test_a_cut_off_file_plays_as_far_as_it_goes(tmp_path):
    whole = DEMO_TRACK.read_bytes()
    (tmp_path / "cut.ogg").write_bytes(whole[: len(whole) // 2])
    assert 15 < len(heard(tmp_path / "cut.ogg")) / RATE < 25


def test_the_demo_track_is_forty_small_seconds_from_a_hush_to_a_climax(demo):
    assert len(demo) == 40 * RATE
    assert DEMO_TRACK.stat().st_size < 500_000
    assert demo[28 * RATE : 34 * RATE].std() > 4 * demo[: 7 * RATE].std()


def test_a_tape_gives_each_sample_once_and_then_none():
    reader = BlockReader(np.split(np.arange(100.0), [3, 3, 50]))
    reads = [reader.read_to(position) for position in (0, 10, 11, 90, 120, 130)]
    assert [len(read) for read in reads] == [0, 10, 1, 79, 10, 0]
    np.testing.assert_array_equal(np.concatenate(reads), np.arange(100))


@pytest.mark.parametrize(("count", "channels"), [(10, [9, 10]), (32, []), (6, [4])])
def test_a_multitracks_sound_reaches_both_speakers(tmp_path, count, channels):
    sound = np.zeros((RATE, count))
    sound[:, np.array(channels or [31, 32]) - 1] = tone(440, 1)[:, None]
    file = SoundFile(write_sound(tmp_path / "many.wav", sound), channels)
    assert np.concatenate(list(file.stereo(48_000))).std(axis=0).min() > 0.005


def test_files_joined_end_to_end_play_through_a_change_of_format(tmp_path):
    source, joined = write_sound(tmp_path / "tone.wav", tone(440, 2)), b""
    for options in (["-ar", "44100", "-ac", "2"], ["-ar", "48000", "-ac", "1"]):
        line = ["ffmpeg", "-v", "error", "-i", source, *options, "-f", "mp3", "-"]
        joined += subprocess.check_output(line)
    (tmp_path / "joined.mp3").write_bytes(joined)
    assert len(heard(tmp_path / "joined.mp3")) / RATE == pytest.approx(4, abs=0.2)


@pytest.mark.parametrize("codec", ["libvorbis", "libopus"])
def test_a_chained_ogg_plays_through_its_joins(tmp_path, codec):
    with (tmp_path / "chained.ogg").open("wb") as chained:
        for hz, channels in [(300, "2"), (600, "1"), (900, "2")]:
            link = ["-f", "lavfi", "-i", f"sine={hz}:d=1", "-ac", channels, "-c:a", codec]
            chained.write(
                subprocess.check_output(["ffmpeg", "-v", "error", *link, "-f", "ogg", "-"])
            )
    links = np.array_split(heard(tmp_path / "chained.ogg"), 3)
    pitches = [np.abs(np.fft.rfft(link)).argmax() for link in links]
    assert pitches == pytest.approx([300, 600, 900], rel=0.02)


def test_ordinary_stereo_is_summed_through_a_moment_out_of_phase():
    left, right = drums(4), hiss(4, -20)
    right[2 * RATE : 5 * RATE // 2] = -left[2 * RATE : 5 * RATE // 2]
    stereo = np.stack([left, right], axis=1).astype(np.float32)
    np.testing.assert_array_equal(Downmix(RATE)(stereo), stereo.sum(axis=1) / 2)


def test_one_channel_is_followed_through_rests_for_as_long_as_they_cancel():
    hits, noise = drums(8, per_second=0.5), hiss(8, -70)
    stereo = np.stack([hits, noise - hits], axis=1).astype(np.float32)
    stereo[6 * RATE :, 1] *= -0.5
    mono = Downmix(RATE)(stereo)
    assert np.abs(np.abs(mono) - np.abs(hits))[RATE // 10 : 6 * RATE].max() < 0.002
    np.testing.assert_array_equal(mono[7 * RATE :], stereo[7 * RATE :].sum(axis=1) / 2)


def test_a_gap_in_a_soundtrack_is_silence_and_keeps_its_time(tmp_path):
    source, path = write_sound(tmp_path / "tone.wav", tone(440, 6)), tmp_path / "gap.mkv"
    gap = ["-af", "aselect='not(between(t,2,4))'", "-c:a", "pcm_s16le"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", source, *gap, path], check=True)
    sound = heard(path)
    assert len(sound) / RATE == pytest.approx(6, abs=0.02)
    assert not sound[round(2.5 * RATE) : round(3.5 * RATE)].any()


@pytest.mark.parametrize("rate", [8000, 22_050, 44_100, 44_101, 48_000, 192_000])
def test_a_prompt_downmix_gives_the_same_samples_within_three_milliseconds(rate):
    sound, downmix, parts = np.random.default_rng(0).normal(0, 0.3, 2 * rate), Downmix(rate), []
    for taken, block in zip(range(1, 201), np.array_split(sound, 200), strict=True):
        parts.append(downmix.promptly(block))
        assert taken / 100 - sum(map(len, parts)) / RATE < 0.003
    heard = np.concatenate([*parts, downmix(np.zeros(0), last=True)])
    np.testing.assert_allclose(heard, Downmix(rate)(sound, last=True), atol=1e-4)
