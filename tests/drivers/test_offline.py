import json
import subprocess

import numpy as np
import pytest
from PIL import Image

from inner_landscapes import LandscapeError, Painter, Run, render
from inner_landscapes.analysis.mel import RATE
from inner_landscapes.audio.file import DEMO_TRACK, SoundFile
from inner_landscapes.output.video import video_writer
from tests.harness.commands import COLON
from tests.harness.painting import SMALL, difference, paint
from tests.harness.response import decode, measure
from tests.harness.sounds import drums, tone, write_sound


def streams(video):
    probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", video]
    return json.loads(subprocess.check_output(probe))["streams"]


def frames_in(folder):
    return np.array([np.asarray(Image.open(path)) for path in sorted(folder.iterdir())])


def test_forty_seconds_give_1200_frames_of_h264_and_stereo_aac_in_bt709(joy, tmp_path):
    assert render(joy, tmp_path / "a.mp4", run=Run((64, 64))) == 1200
    video, audio = streams(tmp_path / "a.mp4")
    assert (video["codec_name"], video["pix_fmt"], video["nb_frames"]) == (
        "h264",
        "yuv420p",
        "1200",
    )
    assert {video[f"color_{tag}"] for tag in ("space", "primaries", "transfer")} == {"bt709"}
    assert (audio["codec_name"], audio["channels"], float(audio["duration"])) == ("aac", 2, 40)


def test_good_quality_keeps_40_db_of_luma_and_the_colours_at_the_climax(joy, tmp_path):
    video, folder = tmp_path / "a.mp4", tmp_path / "frames"
    render(joy, video, frames=folder, start=30, end=31, painted=True)
    assert sorted(path.name for path in folder.iterdir()) == [f"{n:06d}.png" for n in range(30)]
    frames = frames_in(folder)
    planes = np.frombuffer(decode(video, "-f", "rawvideo"), np.uint8).reshape(30, -1, 1080)
    luma = 16 + frames @ np.array([0.2126, 0.7152, 0.0722], np.float32) * 219 / 255
    errors = ((planes[:, :1080] - luma) ** 2).mean(axis=(1, 2))
    assert 10 * np.log10(255**2 / errors.mean()) > 40
    # Blue minus luma over the wheat, where BT.601's matrix would be several levels off.
    red, green, blue = frames[-1, 950:].mean(axis=(0, 1))
    expected = 128 + (blue - 0.2126 * red - 0.7152 * green - 0.0722 * blue) / 1.8556 * 224 / 255
    assert planes[-1, 1080:1350].reshape(540, 540)[475:].mean() == pytest.approx(expected, abs=0.5)


def test_the_soundtrack_is_the_original_stereo_cut_to_the_span(joy, tmp_path):
    left, right = tone(440, 4, 48_000) * np.linspace(0, 2, 192_000), drums(4, rate=48_000) / 2
    song = write_sound(tmp_path / "a.wav", np.stack([left, right], 1), 48_000)
    render(joy, tmp_path / "a.mp4", song=song, run=SMALL, start=1, end=3)
    sound = np.concatenate(list(SoundFile(tmp_path / "a.mp4").stereo(48_000)))[:96_000]
    for channel, original in zip(sound.T, (left, right), strict=True):
        assert np.corrcoef(channel, original[48_000:144_000])[0, 1] > 0.95


def test_render_paints_what_the_api_paints(joy, tmp_path):
    stereo = np.concatenate(list(SoundFile(DEMO_TRACK).stereo(44_100)))[: 2 * 44_100]
    render(joy, frames=tmp_path / "frames", run=SMALL, end=1)
    with Painter(joy, SMALL, rate=44_100) as painter:
        np.testing.assert_array_equal(
            frames_in(tmp_path / "frames"), list(painter.feed(stereo))[:30]
        )


def test_an_excerpt_opens_blank_or_painted_and_zooms_in_step_with_the_song(sun, demo, tmp_path):
    sun = sun.changed(view="focus", focus=(0.5, 0.5))
    render(sun, frames=tmp_path / "blank", run=SMALL, start=33, end=33.1)
    render(sun, frames=tmp_path / "painted", run=SMALL, start=33, end=33.1, painted=True)
    assert frames_in(tmp_path / "blank")[0].any(axis=-1).mean() < 0.5
    opening = frames_in(tmp_path / "painted")[0]
    assert opening.any(axis=-1).all()
    whole = paint(sun, demo[: 34 * RATE])
    assert difference(opening, whole[33 * 30]) < 0.6 * difference(opening, whole[6 * 30])


def test_an_odd_size_and_a_fractional_rate_play_unsheared(joy, tmp_path):
    video, run = tmp_path / f"Água{COLON} 100%.mp4", Run((201, 133), 30_000 / 1001)
    render(joy, video, frames=tmp_path / "frames", run=run, end=1, painted=True)
    stream = streams(video)[0]
    assert (stream["width"], stream["height"], stream["r_frame_rate"]) == (202, 134, "30000/1001")
    shown = np.frombuffer(decode(video, "-f", "rawvideo", "-pix_fmt", "rgb24"), np.uint8)
    assert (
        difference(shown.reshape(-1, 134, 202, 3)[:, :133, :201], frames_in(tmp_path / "frames"))
        < 6
    )


def test_a_failed_run_leaves_the_old_files_whole_and_no_litter(joy, tmp_path):
    video, folder = tmp_path / "a.mp4", tmp_path / "frames"
    render(joy, video, frames=folder, run=SMALL, end=0.2)
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def interrupt(done, total):
        if done == 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        render(joy, video, frames=folder, run=Run((64, 64)), force=True, progress=interrupt)
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_frames_are_replaced_only_by_force_and_then_wholly(joy, tmp_path):
    render(joy, frames=tmp_path, run=SMALL, end=0.2)
    (tmp_path / "notes.txt").touch()
    with pytest.raises(LandscapeError, match="--force"):
        render(joy, frames=tmp_path, run=SMALL, end=0.1)
    render(joy, frames=tmp_path, run=SMALL, end=0.1, force=True)
    assert sorted(path.stem for path in tmp_path.iterdir()) == [
        "000000",
        "000001",
        "000002",
        "notes",
    ]


def test_the_classic_style_keeps_the_likeness_to_another_song(sun, trained, tmp_path):
    song = write_sound(tmp_path / "a.wav", drums(10) + tone([220, 330], 10, level_db=-30))
    render(sun.changed(style="classic", focus=(0.5, 0.5)), tmp_path / "a.mp4", song=song, run=SMALL)
    assert measure(tmp_path / "a.mp4", trained.preset.with_name("picture.png"))["likeness"] >= 0.9


def test_a_video_states_a_level_that_allows_its_bit_rate(tmp_path):
    noise = np.random.default_rng(0).integers(256, size=(6, 400, 400, 4), dtype=np.uint8)
    with video_writer(tmp_path / "a.mp4", Run((400, 400)), 48_000, "good") as write:
        for frame in noise:
            write(frame, np.zeros((1600, 2)))
    video = streams(tmp_path / "a.mp4")[0]
    assert (video["level"], 25e6 < int(video["bit_rate"]) < 62.5e6) == (41, True)
    assert len(decode(tmp_path / "a.mp4", "-f", "rawvideo")) == 6 * 400 * 600
