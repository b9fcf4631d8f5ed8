"""Ordinary files that are a little wrong, or a little unusual, each made here."""

import subprocess
import sys
import zlib
from io import BytesIO
from pathlib import Path

import av
import mido
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps, PngImagePlugin

from inner_landscapes import LandscapeError, render
from inner_landscapes.audio.file import SoundFile, song_with_cover
from inner_landscapes.audio.read_ahead import laps_of
from inner_landscapes.compose.synesthete.topline import top_line
from inner_landscapes.picture.reading import open_picture
from inner_landscapes.support import media
from tests.harness.painting import SMALL, difference, landscape
from tests.harness.sounds import hiss, tone, write_sound
from tests.harness.videos import sound_of

PICTURE = landscape((240, 160))
SCALE = [60, 62, 64, 65, 67, 69, 71, 72]


def ffmpeg(*line):
    subprocess.run(["ffmpeg", "-v", "error", *map(str, line)], check=True)
    return line[-1]


def saved(image, kind, **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


@pytest.fixture
def opened(tmp_path):
    def open_bytes(data, name="picture", **options):
        (tmp_path / name).write_bytes(data)
        return np.asarray(open_picture(tmp_path / name, **options))

    return open_bytes


@pytest.mark.parametrize(
    ("name", "seconds", "silent_seconds"),
    [
        ("dropout.aac", 1.3, 0),
        ("dropout.ts", 8.0, 0),
        ("short-id3.mp3", 5.0, 0),
        ("late-sound.mov", 6.0, 2),
        ("second-track.mkv", 3.0, 0),
        ("track-3-of-3.wav", 2.0, 0),
    ],
)
def test_each_awkward_sound_has_its_length_and_is_heard_in_time(
    shared, name, seconds, silent_seconds
):
    sound, rate = sound_of(shared / "awkward" / name)
    assert (len(sound) / rate, sound.std(axis=0).min() > 0.03) == (
        pytest.approx(seconds, abs=0.05),
        1,
    )
    assert np.flatnonzero(np.abs(sound[:, 0]) > 0.01)[0] / rate == pytest.approx(
        silent_seconds, abs=0.1
    )


@pytest.mark.parametrize("name", ["no-end-marker.jpg", "trailer.jpg", "big-xmp.png", "cover.mp3"])
def test_each_awkward_picture_is_whole(shared, name):
    turned = open_picture(shared / "awkward/exif-as-text.jpg")
    whole = np.asarray(turned.transpose(Image.Transpose.ROTATE_90))
    assert difference(np.asarray(open_picture(shared / "awkward" / name)), whole) < 10


def test_an_hdr_photograph_looks_like_its_makers_ordinary_copy(shared):
    hdr, sdr = (np.asarray(open_picture(shared / f"awkward/hdr{n}.avif")) for n in ("", "-as-sdr"))
    assert difference(hdr, sdr) < 10
    assert np.ptp(hdr.mean(axis=(0, 1)) - sdr.mean(axis=(0, 1))) < 3  # and has no cast


@pytest.mark.parametrize("suffix", ["aac", "ts", "mp3"])
def test_any_damage_in_a_stream_costs_only_that_part(tmp_path, suffix):
    path = ffmpeg("-i", write_sound(tmp_path / "a.wav", hiss(6, -20)), tmp_path / f"a.{suffix}")
    whole, random = path.read_bytes(), np.random.default_rng(1)
    for at in random.integers(4000, len(whole) - 500, 12):
        path.write_bytes(whole[:at] + random.bytes(200) + whole[at + 400 :])
        sound, rate = sound_of(path)
        assert len(sound) / rate == pytest.approx(6, abs=0.8)


def test_a_video_is_heard_by_its_default_track_from_when_that_starts(tmp_path):
    silence, song = (write_sound(tmp_path / f"{n}.wav", n * tone(440, 2)) for n in (0, 1))
    inputs = "-f", "lavfi", "-i", "color=s=32x32:d=3", "-i", silence, "-itsoffset", 1, "-i", song
    tracks = "-map", 0, "-map", 1, "-map", 2, "-disposition:a:0", 0, "-disposition:a:1", "default"
    path = ffmpeg(*inputs, *tracks, "-c:a", "flac", tmp_path / "a.mkv")
    for start in (0, 0.5):
        sound = np.concatenate(list(SoundFile(path).stereo(8000, start)))[:, 0]
        assert np.flatnonzero(sound)[0] / 8000 == pytest.approx(1 - start, abs=0.02)


def test_among_equal_tracks_the_first_is_heard(tmp_path):
    song, other = (write_sound(tmp_path / f"{n}.wav", n * tone(440, 2)) for n in (1, 0))
    tracks = "-map", 0, "-map", 1, "-ar", 48_000, "-b:a:0", "64k", "-b:a:1", "192k"
    assert sound_of(ffmpeg("-i", song, "-i", other, *tracks, tmp_path / "a.ts"))[0].std() > 0.05


def test_silence_is_told_of_in_a_render_and_in_play(joy, log, tmp_path):
    song = write_sound(tmp_path / "a.wav", np.stack([tone(440, 1), np.zeros(22_050)], 1))
    render(joy, tmp_path / "a.mp4", song=song, run=SMALL, warn=log.warn)
    list(laps_of(SoundFile(song), 8000, False))
    assert not log.warnings
    render(joy, tmp_path / "b.mp4", song=song, channels=[2], run=SMALL, warn=log.warn)
    list(laps_of(SoundFile(song, [2]), 8000, False))
    assert ["a.wav is silence" in line for line in log.warnings] == [True, True]


def test_tags_that_are_not_utf_8_do_no_harm(tmp_path):
    source = write_sound(tmp_path / "a.wav", tone(440, 1))
    path = ffmpeg("-i", source, "-metadata", "title=XXXX", tmp_path / "a.flac")
    path.write_bytes(path.read_bytes().replace(b"XXXX", b"He\xdf\xff"))
    assert len(sound_of(path)[0]) == 22_050


def test_a_device_that_has_no_frame_yet_is_asked_again():
    """As FFmpeg's avf_read_packet, which returns EAGAIN whenever it is ahead of the camera."""

    class Camera:
        def __init__(self):
            self.container, self.ready = self, [[], [1], [], [], [2, 3]]

        def demux(self, _):
            yield from self.ready.pop(0)
            if self.ready:
                av.error.err_check(-av.error.errno.EAGAIN)

    assert list(media.packets_of(Camera())) == [1, 2, 3]


def test_a_songs_cover_is_its_picture_and_the_song_its_music(tmp_path):
    PICTURE.save(cover := tmp_path / "cover.png")
    source = write_sound(tmp_path / "a.wav", tone(440, 1))
    song = ffmpeg("-i", source, "-i", cover, "-map", 0, "-map", 1, tmp_path / "a.mp3")
    np.testing.assert_array_equal(open_picture(song), PICTURE)
    assert [song_with_cover(path) for path in (song, cover, source)] == [song, None, None]


def test_a_picture_is_turned_though_another_tag_is_of_the_wrong_type(opened):
    tags = b"\x12\x01\3\0\1\0\0\0\6\0\0\0" + b"\x1a\x01\2\0\3\0\0\x0072\0\0"
    exif = b"Exif\0\0II*\0\x08\0\0\0\2\0" + tags + bytes(4)
    stored = saved(PICTURE.transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif)
    assert difference(opened(stored), PICTURE) < 3


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_jpeg_needs_no_end_marker_but_all_of_its_picture(opened, options):
    whole, random = saved(PICTURE, "JPEG", **options), np.random.default_rng(3)
    for trailer in (b"", bytes(999), b"\xff\x02" + random.bytes(4000) + b"SEFT"):
        np.testing.assert_array_equal(opened(whole[:-2] + trailer), opened(whole))
    for length in random.integers(700, len(whole) - 50, 30):
        with pytest.raises(LandscapeError, match="Export it again"):
            opened(whole[:length])


def test_a_png_with_vast_notes_opens_and_pillows_limits_are_left_as_they_were(opened):
    notes, before = (
        PngImagePlugin.PngInfo(),
        (Image.MAX_IMAGE_PIXELS, PngImagePlugin.MAX_TEXT_CHUNK),
    )
    notes.add_itxt("XML:com.adobe.xmp", "<li>ancestor</li>" * 5_000_000, zip=True)
    np.testing.assert_array_equal(opened(saved(PICTURE, "PNG", pnginfo=notes)), PICTURE)
    assert before == (Image.MAX_IMAGE_PIXELS, PngImagePlugin.MAX_TEXT_CHUNK)


@pytest.mark.parametrize(
    ("inks", "wanted", "ground"),
    [
        (["white"], None, 0),
        (["navy"], None, 255),
        (["white", "black"], None, 128),
        (["white"], (9, 9, 9), 9),
    ],
)
def test_a_logo_lies_on_a_ground_that_it_shows_against(opened, inks, wanted, ground):
    pen = ImageDraw.Draw(logo := Image.new("RGBA", (200, 100)))
    for number, ink in enumerate(inks):
        pen.circle((50 + 100 * number, 50), 40, ink)
        pen.circle((50 + 100 * number, 50), 30, "white")
    assert opened(saved(logo, "PNG"), background=wanted)[0, 0].tolist() == [ground] * 3


@pytest.mark.parametrize(("transfer", "paper_white"), [(16, 148), (18, 191)])
def test_an_hdr_png_shows_paper_white_as_nearly_white(opened, transfer, paper_white):
    """BT.2408 has it at 58% in PQ and 75% in HLG."""
    data, chunk = (
        saved(Image.new("RGB", (8, 8), (paper_white,) * 3), "PNG"),
        b"cICP\x09%c\0\1" % transfer,
    )
    assert (
        opened(data[:33] + b"\0\0\0\4" + chunk + zlib.crc32(chunk).to_bytes(4) + data[33:]).min()
        > 245
    )


def test_a_raw_file_is_not_taken_for_its_thumbnail(opened):
    for name, tags in {
        "a.tif": {254: 1, 50_706: b"\1\4\0\0"},
        "b.tif": {254: 1},
        "c.CR2": {},
    }.items():
        with pytest.raises(LandscapeError, match=r"RAW file\. Export it"):
            opened(saved(ImageOps.scale(PICTURE, 0.5), "TIFF", tiffinfo=tags), name)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda d: d[:14] + b"XFIH\0\0\0\4abcd" + d[14:],
        lambda d: d[:21] + bytes([d[21] + 3]) + d[22:],
        lambda d: d[:21] + bytes([d[21] - 9]) + d[22:],
        lambda d: d[:11] + b"\2" + d[12:],
        lambda d: d[:11] + b"\2" + d[12:21] + b"\7" + d[22:] + d[14:],
    ],
)
def test_a_midi_file_with_odd_chunks_or_counts_gives_its_notes(tmp_path, spoil):
    track = mido.MidiTrack()
    for note in SCALE:
        track += [mido.Message("note_on", note=note), mido.Message("note_off", note=note, time=96)]
    mido.MidiFile(ticks_per_beat=96, tracks=[track]).save(path := tmp_path / "a.mid")
    path.write_bytes(spoil(whole := path.read_bytes()))
    assert top_line(path)[0, ::2].tolist() == SCALE
    path.write_bytes(whole[:-20])
    with pytest.raises(LandscapeError, match="damaged"):
        top_line(path)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_a_pipe_is_named_as_one_and_never_opened(tmp_path):
    subprocess.run(["mkfifo", tmp_path / "pipe"], check=True)
    for path in (tmp_path / "pipe", Path("-")):
        with pytest.raises(LandscapeError, match="is a pipe"):
            SoundFile(path)
