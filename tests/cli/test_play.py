"""`play` as users run it: a real window on Xvfb, and PortAudio on a private PulseAudio."""

import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import soundfile
from PIL import ImageGrab

from inner_landscapes.audio.file import DEMO_TRACK
from inner_landscapes.audio.mel import RATE
from support import COMMAND, ROOT, command, difference, drums, write_sound

NEEDS = ["Xvfb", "xdotool", "pulseaudio", "paplay"]
pytestmark = pytest.mark.skipif(not all(map(shutil.which, NEEDS)), reason=f"needs {NEEDS}")


@contextmanager
def running(*line, **options):
    with subprocess.Popen(line, stdout=subprocess.PIPE, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def stage():
    """The environment of a 1280x1200 screen, and of speakers that the microphone hears."""
    with running(
        "Xvfb", "-displayfd", "1", "-screen", "0", "1280x1200x24", "-nolisten", "tcp"
    ) as x:
        display = ":" + x.stdout.readline().decode().strip()
        rig = [ROOT / "tools/with-audio-rig", "sh", "-c", "env -0; echo END; read _"]
        with subprocess.Popen(rig, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as daemon:
            told = b"".join(until_end(daemon))
            pairs = (entry.split("=", 1) for entry in told.decode().split("\0")[:-1])
            yield dict(pairs) | {"DISPLAY": display, "XDG_SESSION_TYPE": "x11"}


def until_end(process):
    for line in process.stdout:
        yield line
        if line.endswith(b"\0END\n"):
            return


@contextmanager
def playing(stage, *arguments):
    """Yields once the window is open."""
    line = [*COMMAND, *map(str, arguments)]
    with running(*line, env=stage, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline().startswith("Painting"), process.stderr.read()
        yield process


def finish(process):
    """The seconds painted, the seconds of music heard, and the warnings."""
    output, errors = process.communicate(timeout=60)
    assert process.returncode == 0, errors
    found = re.search(r"frames in ([\d.]+) s .* heard ([\d.]+) s", output)
    return float(found[1]), float(found[2]), errors


def screen(stage):
    return np.asarray(ImageGrab.grab(xdisplay=stage["DISPLAY"]))


def painted_box(stage):
    """Left, top, right and bottom of what is not black."""
    return ImageGrab.grab(xdisplay=stage["DISPLAY"]).getbbox()


def eventually(condition):
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def xdotool(stage, *actions):
    search = ["xdotool", "search", "--name", "Inner Landscapes"]
    subprocess.run([*search, *map(str, actions)], env=stage, check=True)


def press(stage, key):
    xdotool(stage, "windowfocus", "--sync")
    subprocess.run(["xdotool", "key", key], env=stage, check=True)


def test_the_microphone_hears_a_song_and_the_window_paints_it(stage, demo, tmp_path):
    song = write_sound(tmp_path / "climax.wav", demo[27 * RATE : 33 * RATE])
    with playing(stage, "play", "joy", "--input", "mic") as process:
        eventually(lambda: painted_box(stage) == (100, 60, 1180, 1140))
        subprocess.run(["paplay", song], env=stage, check=True)
        shown = screen(stage)[60:1140, 100:1180]
        press(stage, "Escape")
        _, music_seconds, _ = finish(process)
    assert 5 < music_seconds < 10
    assert (shown.max(axis=-1) > 0).mean() > 0.99
    sky, wheat = shown[:200].mean(axis=(0, 1)), shown[-200:].mean(axis=(0, 1))
    assert sky[2] > 2 * wheat[2]  # the right way up


def test_a_silent_microphone_gets_a_hint(stage):
    with playing(
        stage, "play", "--input", "defau", "--duration", 4, "--size", "200x200"
    ) as process:
        _, music_seconds, errors = finish(process)
    assert music_seconds == 0
    assert "permission" in errors


def test_a_file_is_heard_through_the_speakers_and_play_ends_with_it(stage, tmp_path):
    sound = drums(3, rate=48_000)
    song = write_sound(tmp_path / "drums.wav", sound, 48_000)
    record = ["parec", "--format=float32le", "--channels=1", "--rate=48000", "--file-format=wav"]
    with (
        running(*record, "--latency-msec=50", tmp_path / "heard.wav", env=stage),
        playing(stage, "play", "--input", song, "--size", "200x200") as process,
    ):
        _, music_seconds, errors = finish(process)
    assert (music_seconds, "without" in errors) == (3, False)
    heard, _ = soundfile.read(tmp_path / "heard.wav")
    assert np.sum(heard**2) == pytest.approx(np.sum(sound**2), rel=0.1)


def test_with_no_speakers_a_file_loops_silently(stage, tmp_path):
    (tmp_path / "alsa.conf").write_text("pcm.absent { type hw card 31 }")
    deaf = stage | {"ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")}
    song = write_sound(tmp_path / "drums.wav", drums(1))
    with playing(deaf, "play", "-i", song, "--loop", "--duration", 3, "--size", "99x99") as process:
        _, music_seconds, errors = finish(process)
    assert music_seconds > 2
    assert "Painting without sound" in errors


def test_the_canvas_is_shown_whole_in_any_window(stage):
    with playing(stage, "play", "-i", DEMO_TRACK, "--loop", "--size", "400x200") as process:
        eventually(lambda: painted_box(stage) == (440, 500, 840, 700))
        xdotool(stage, "windowsize", 600, 600)
        eventually(lambda: painted_box(stage) == (440, 650, 1040, 950))
        process.send_signal(signal.SIGINT)
        finish(process)


def test_fullscreen_takes_the_monitors_shape(stage):
    with playing(stage, "play", "-i", "demo", "--loop", "--fullscreen", "--monitor", 1) as process:
        eventually(lambda: painted_box(stage) == (0, 0, 1280, 1200))
        process.terminate()
        finish(process)


def test_the_bare_command_plays_the_demo(stage):
    with playing(stage) as process:
        eventually(lambda: screen(stage).mean() > 60)
        press(stage, "q")
        assert finish(process)[1] > 0


@pytest.mark.parametrize("source", ["mic", "demo"])
@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
def test_painting_goes_on_and_quits_when_the_sound_server_dies_or_freezes(stage, source, fate):
    with playing(stage, "play", "-i", source, "--size", "200x200") as process:
        eventually(lambda: painted_box(stage))
        os.kill(int(Path(stage["AUDIO_RIG"], "pid").read_text()), fate)
        time.sleep(1)
        before = screen(stage)
        eventually(lambda: difference(screen(stage), before) > 0.01)
        press(stage, "q")
        finish(process)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--input", "Scarlett 2.0"], "no sound input named 'Scarlett 2.0'. Choose from 'default'"),
        (["--input", "gone.mp3"], "no sound at gone.mp3"),
        (["--input", "demo", "--output", "HDMI"], "no sound output named 'HDMI'"),
        (["--channels", "99"], "no channel 99"),
        (["--monitor", "3"], "no monitor 3"),
        (["--loop"], "for playing a file"),
    ],
)
def test_an_unknown_device_gets_one_line(stage, arguments, cause):
    done = command("play", *arguments, env=stage)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr


def test_a_window_without_opengl_3_3_gets_one_line(stage):
    done = command("play", env=stage | {"MESA_GL_VERSION_OVERRIDE": "2.1"})
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "OpenGL 3.3" in done.stderr


def test_devices_lists_inputs_outputs_and_monitors(stage):
    listing = command("devices", env=stage).stdout
    assert re.search(r"input.*default.*output.*default.*1280x1200", listing, re.S)
