"""`compose`, and the camera in `play` and a show, with the real detector."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import mido
import numpy as np
import pytest
from PIL import Image

from inner_landscapes.compose.instruments import VIBRAPHONE
from tests.harness.commands import command
from tests.harness.desktop import Painted
from tests.harness.processes import eventually
from tests.harness.sounds import tone, write_sound
from tests.harness.videos import sound_of

LOW_PRIORITY_PATIENCE = 200  # the detector gets only the time that the other tests leave


@pytest.fixture
def bottles(shared, tmp_path):
    """The first two seconds, so that there is one frame to look at."""
    whole, path = shared / "corpora/video/bottle-detection.mp4", tmp_path / "bottles.mp4"
    subprocess.run(["ffmpeg", "-v", "error", "-i", whole, "-t", "1.9", path], check=True)
    return path


def test_three_bottles_give_three_lines(bottles, detector, tmp_path):
    line = "compose", bottles, "-o", "a.mid", "--roll", "a.png", "--detector", detector
    done = command(*line, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    programs = [m.program for m in mido.MidiFile(tmp_path / "a.mid") if m.type == "program_change"]
    assert programs == [VIBRAPHONE] * 3
    assert Image.open(tmp_path / "a.png").width > 1000


def test_a_scene_with_no_objects_gives_silence_and_says_so(film, detector, fluidsynth, tmp_path):
    video = film("wall.mp4", "-vf", "drawbox=c=gray:t=fill", seconds=1)
    done = command("compose", video, "-o", "a.wav", "--detector", detector, cwd=tmp_path)
    sound, rate = sound_of(tmp_path / "a.wav")
    assert ("no object was seen" in done.stdout, len(sound) / rate, sound.any()) == (True, 1, False)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compose song.wav -o a.mid", "song.wav has no video in it"),
        ("compose text.mp4 -o a.mid", "text.mp4 cannot be read as video"),
        ("compose a.mp4 -o a.mp3", "End it in .mid or .wav or .mp4"),
        ("compose a.mp4 -o a.mp4 --force", "also an input"),
        ("compose a.mp4 -o a.mid --detector .", "has no config.json"),
        ("compose a.mp4 -o a.mid", "could not be downloaded"),
    ],
)
def test_bad_input_or_no_model_and_no_network_gets_one_line(film, tmp_path, line, cause):
    film("a.mp4"), write_sound(tmp_path / "song.wav", tone(440, 1))
    (tmp_path / "text.mp4").write_text("text")
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{unheard.getsockname()[1]}", "NO_PROXY": "*"}
        env = os.environ | hub | {"HF_HUB_CACHE": str(tmp_path / "cache")}
        done = command(*line.split(), cwd=tmp_path, env=env)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert cause in done.stderr
    assert not list(tmp_path.glob("a.m[ip][d3]"))


def test_without_the_extra_the_message_names_it(film):
    program = "import sys; sys.modules['transformers'] = None; import inner_landscapes.__main__"
    line = sys.executable, "-c", program, "compose", (video := film("a.mp4")), "-o", "a.mid"
    done = subprocess.run(line, cwd=video.parent, capture_output=True, text=True)
    assert (done.stderr.count("\n"), "inner-landscapes[compose]" in done.stderr) == (1, True)


def test_a_show_paints_what_its_camera_sees_and_is_deaf_while_that_is_away(
    desktop, bottles, detector, fluidsynth
):
    def status():
        return json.loads(Path("state/status.json").read_text())

    Path("show.toml").write_text(
        f'camera = "door.mp4"\ndetector = "{detector.as_posix()}"\n'
        '[[pieces]]\npiece = "joy"\nsound = "camera"\nduration = 600'
    )
    small = "--state", "state", "--windowed", "--size", "64x64", "--fps", 10
    record = ["parec", "--format=float32le", "--channels=1", "--rate=8000", "--latency-msec=50"]
    with desktop.playing("show", "show.toml", *small) as show:
        eventually(lambda: status()["state"] == "deaf")
        assert "door.mp4' gives no picture" in status()["trouble"]["camera"]
        shutil.copy(bottles, "door.mp4")
        eventually(lambda: status()["state"] == "painting", LOW_PRIORITY_PATIENCE)
        with subprocess.Popen(record, env=desktop.env, stdout=subprocess.PIPE) as room:
            for _ in range(2):  # the second is heard a second after the first
                eventually(
                    lambda: np.frombuffer(room.stdout.read(32_000), np.float32).std() > 0.01,
                    LOW_PRIORITY_PATIENCE,
                )
            room.terminate()
        show.process.terminate()
        show.finish()
    assert Painted.of("".join(show.output)).music_seconds > 0.5
    assert {path.name for path in Path("state").glob("*.png")} == {"canvas.png"}


def test_a_check_finds_a_detector_that_is_damaged(tmp_path, fluidsynth):
    for name in ("config.json", "model.safetensors"):
        (tmp_path / name).write_text("junk")
    show = 'detector = "."\n[[pieces]]\npiece = "joy"\nsound = "camera"\nduration = 9'
    (tmp_path / "show.toml").write_text(show)
    done = command("show", tmp_path / "show.toml", "--check")
    assert (done.returncode, done.stderr.count("\n"), "is damaged" in done.stderr) == (1, 1, True)


def test_play_needs_its_camera_at_the_start_and_rests_until_it_sees_something(
    desktop, film, detector, fluidsynth
):
    line = "play", "-i", "camera", "--detector", detector, "--size", "64x64", "--duration", 1
    absent = command(*line, "--camera", "gone.mp4", env=desktop.env)
    assert (absent.returncode, absent.stderr.count("\n")) == (1, 1)
    assert "The camera 'gone.mp4' gives no picture" in absent.stderr
    over = command(
        *line, "--camera", film("a.mp4"), "--record", "a.mp4", "--force", env=desktop.env
    )
    assert "a.mp4 is also an input" in over.stderr
    done = command(*line, "--camera", "a.mp4", env=desktop.env)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)
    assert "Painting joy to the camera" in done.stdout
    assert Painted.of(done.stdout).music_seconds == 0
