"""Videos in and out, the synthesiser, and a camera that comes and goes."""

import subprocess

import av
import numpy as np
import psutil
import pytest
from PIL import Image

from inner_landscapes import LandscapeError
from inner_landscapes.compose.camera import Camera
from inner_landscapes.compose.roll import LINES, piano_roll
from inner_landscapes.compose.score import Note, Part, Score
from inner_landscapes.compose.synth import RATE, Synth
from inner_landscapes.compose.video import Video
from inner_landscapes.compose.writing import write_video
from tests.harness.painting import difference
from tests.harness.processes import eventually
from tests.harness.sounds import tone
from tests.harness.videos import sound_of

FLUTE_A = Score(120, 4, [Part(0, 0, 73, 100, 64, 70)], [Note(0, 69, 2, 2, 90)])


def turned(path):
    """As a phone held upright saves it."""
    with av.open(path) as source, av.open(new := path.with_name("turned.mov"), "w") as file:
        stream = file.add_stream_from_template(source.streams.video[0])
        stream.set_display_rotation(90)
        for packet in source.demux():
            if packet.dts is not None:
                packet.stream = stream
                file.mux(packet)
    return new


def test_a_frame_is_taken_for_each_interval_as_a_player_would_show_it(film, tmp_path):
    video = Video(turned(film("a.mp4", seconds=4.5)))
    frames = list(video.samples(2))
    assert (len(frames), video.seconds) == (3, pytest.approx(4.5))
    size = "{1}x{0}".format(*frames[0].shape)
    line = "ffmpeg", "-i", video.path, "-frames", "1", "-s", size, "-pix_fmt", "rgb24"
    shown = subprocess.run([*line, "-f", "rawvideo", "-"], capture_output=True).stdout
    assert frames[0].shape[0] > frames[0].shape[1]
    assert difference(frames[0].ravel(), np.frombuffer(shown, np.uint8)) < 4


@pytest.mark.parametrize(
    "name",
    [
        "a.mp4",
        "turned",
        "a.mkv",
        "a.ts",
        "hevc.mov",
        "a.avi",
        "a.webm",
        "a.gif",
        "a.h264",
        "Água: 1.mov",
    ],
)
def test_any_video_keeps_its_pictures_under_a_sound_of_its_length(film, tmp_path, name):
    codec = ["-c:v", "libx265", "-x265-params", "log-level=none"] * name.startswith("hevc")
    video = Video(turned(film("a.mp4")) if name == "turned" else film(name, *codec))
    (before,) = video.samples(9)
    stereo = np.stack([tone(440, 4, RATE)] * 2, axis=1)
    write_video(tmp_path / "out.mp4", video, np.split(stereo, 4))
    written = Video(tmp_path / "out.mp4")
    (after,), (sound, rate) = written.samples(9), sound_of(written.path)
    assert difference(*(np.asarray(Image.fromarray(x).reduce(10)) for x in (before, after))) < 4
    assert [written.seconds, len(sound) / rate] == pytest.approx([video.seconds] * 2, abs=0.05)
    assert video.seconds == pytest.approx(3, abs=0.11)
    assert sound[-2000:].std() < 0.2 * sound[:rate].std()


def test_videos_that_were_joined_end_to_end_play_through(film):
    (path := film("a.ts")).write_bytes(path.read_bytes() * 2)
    video = Video(path)
    assert (len(list(video.samples(1))), video.seconds) == (6, pytest.approx(6))


def test_an_unknown_codec_gets_one_line(film):
    (path := film("a.mkv")).write_bytes(path.read_bytes().replace(b"ISO/AVC", b"ISO/XYZ"))
    with pytest.raises(LandscapeError, match="unknown codec"):
        Video(path)


def test_a_score_sounds_at_its_pitch_and_time_and_rings_into_the_next(fluidsynth):
    first, rest = Synth().stream([FLUTE_A, Score(120, 4, [], [])])
    assert first.shape == rest.shape == (2 * RATE, 2)
    silence, note = np.split(first[:, 0], 2)
    assert (np.abs(silence).max() < 1e-3, 0.02 < note.std() < 0.3) == (True, True)
    assert np.abs(np.fft.rfft(note)).argmax() == pytest.approx(440, abs=5)
    assert rest[: RATE // 20].std() > 0.2 * note.std()


def test_a_missing_synthesiser_or_a_false_soundfont_gets_one_line(fluidsynth, film, monkeypatch):
    with pytest.raises(LandscapeError, match=r"a\.mp4 is not a General MIDI SoundFont"):
        Synth(film("a.mp4"))
    monkeypatch.setenv("PATH", "")
    with pytest.raises(LandscapeError, match="install fluidsynth"):
        Synth()


def test_the_piano_roll_shows_a_note_where_it_sounds():
    roll = np.asarray(piano_roll(FLUTE_A, 1))
    rows, columns = np.nonzero((roll == list(bytes.fromhex(LINES[0][1:]))).all(axis=-1))
    assert (set(rows // 8), columns.min(), columns.max()) == ({107 - 69}, 628, 1226)


def test_a_camera_that_is_absent_freezes_or_dies_is_told_of_once_and_comes_back(film, log):
    path = film("a.mp4").with_name("camera.mp4")
    with pytest.raises(LandscapeError, match=r"camera\.mp4' gives no picture .*--camera"):
        Camera(str(path)).check()
    camera = Camera(str(path))
    assert (camera.frame(), camera.frame(), len(log.warnings)) == (None, None, 1)
    path.with_name("a.mp4").rename(path)
    for fault in (psutil.Process.suspend, psutil.Process.kill):
        assert (camera.frame().shape, camera.trouble) == ((450, 800, 3), "")
        fault(process := psutil.Process(camera.child.process.pid))
        eventually(lambda: camera.frame() is None)
        assert not process.is_running()
    camera.close()
    assert (len(log.warnings), len(log.news), "frozen" in log.warnings[1]) == (3, 2, True)
