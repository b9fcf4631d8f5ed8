"""`play` as users run it: a real window on Xvfb, and PortAudio on a private PulseAudio."""

import re
import signal
from pathlib import Path

import numpy as np
import pytest
import soundfile

from inner_landscapes.analysis.mel import RATE
from inner_landscapes.audio.file import DEMO_TRACK
from tests.harness.commands import command
from tests.harness.painting import difference
from tests.harness.processes import eventually, running
from tests.harness.sounds import drums, write_sound


def finish(play):
    """The seconds painted, the seconds of music heard, and the warnings."""
    play.finish()
    found = play.find(r"frames in ([\d.]+) s .* heard ([\d.]+) s")
    return float(found[1]), float(found[2]), "".join(play.errors)


def test_the_microphone_hears_a_song_and_the_window_paints_it(desktop, demo, tmp_path):
    song = write_sound(tmp_path / "climax.wav", demo[27 * RATE : 33 * RATE])
    with desktop.playing("play", "joy", "--input", "mic") as play:
        eventually(lambda: desktop.painted_box() == (100, 60, 1180, 1140))
        desktop.run("paplay", song)
        shown = desktop.screen()[60:1140, 100:1180]
        desktop.press("Escape")
        _, music_seconds, _ = finish(play)
    assert 5 < music_seconds < 10
    assert (shown.max(axis=-1) > 0).mean() > 0.99
    sky, wheat = shown[:200].mean(axis=(0, 1)), shown[-200:].mean(axis=(0, 1))
    assert sky[2] > 2 * wheat[2]  # the right way up


def test_a_silent_microphone_gets_a_hint(desktop):
    with desktop.playing("play", "--input", "defau", "--duration", 4, "--size", "200x200") as play:
        _, music_seconds, errors = finish(play)
    assert music_seconds == 0
    assert "permission" in errors


def test_a_file_is_heard_through_the_speakers_and_play_ends_with_it(desktop, tmp_path):
    sound = drums(3, rate=48_000)
    song = write_sound(tmp_path / "drums.wav", sound, 48_000)
    record = ["parec", "--format=float32le", "--channels=1", "--rate=48000", "--file-format=wav"]
    with (
        running(*record, "--latency-msec=50", tmp_path / "heard.wav", env=desktop.env),
        desktop.playing("play", "--input", song, "--size", "200x200") as play,
    ):
        _, music_seconds, errors = finish(play)
    assert (music_seconds, "without" in errors) == (3, False)
    heard, _ = soundfile.read(tmp_path / "heard.wav")
    assert np.sum(heard**2) == pytest.approx(np.sum(sound**2), rel=0.1)


def test_with_no_speakers_a_file_loops_silently(desktop, tmp_path):
    (tmp_path / "alsa.conf").write_text("pcm.absent { type hw card 31 }")
    desktop.env["ALSA_CONFIG_PATH"] = str(tmp_path / "alsa.conf")
    song = write_sound(tmp_path / "drums.wav", drums(1))
    with desktop.playing("play", "-i", song, "--loop", "--duration", 3, "--size", "99x99") as play:
        _, music_seconds, errors = finish(play)
    assert music_seconds > 2
    assert "Painting without sound" in errors


def test_a_looping_song_that_is_taken_away_does_not_end_the_run(desktop):
    song = write_sound(Path("drums.wav"), drums(1))
    with desktop.playing("play", "-i", song, "--loop", "--duration", 9, "--size", "99x99") as play:
        song.unlink()
        seconds, _, errors = finish(play)
    assert (seconds > 8.9, errors.count("The song stops early")) == (True, 1)


def test_the_canvas_is_shown_whole_in_any_window(desktop):
    with desktop.playing("play", "-i", DEMO_TRACK, "--loop", "--size", "400x200") as play:
        eventually(lambda: desktop.painted_box() == (440, 500, 840, 700))
        desktop.xdotool("windowsize", 600, 600)
        eventually(lambda: desktop.painted_box() == (440, 650, 1040, 950))
        play.process.send_signal(signal.SIGINT)
        finish(play)


def test_fullscreen_takes_the_monitors_shape(desktop):
    with desktop.playing("play", "-i", "demo", "--loop", "--fullscreen", "--monitor", 1) as play:
        eventually(lambda: desktop.painted_box() == (0, 0, 1280, 1200))
        play.process.terminate()
        finish(play)


def test_the_bare_command_plays_the_demo(desktop):
    with desktop.playing() as play:
        eventually(lambda: desktop.screen().mean() > 60)
        desktop.press("q")
        assert finish(play)[1] > 0


@pytest.mark.parametrize(("source", "fate"), [("mic", "kill"), ("demo", "freeze")])
def test_painting_goes_on_and_quits_when_the_sound_server_dies_or_freezes(desktop, source, fate):
    with desktop.playing("play", "-i", source, "--size", "200x200") as play:
        eventually(lambda: desktop.painted_box())
        getattr(desktop.rig, fate)()
        play.said("has stopped")
        before = desktop.screen()
        eventually(lambda: difference(desktop.screen(), before) > 0.01)
        desktop.press("q")
        finish(play)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--input", "Scarlett 2.0"], "no sound input named 'Scarlett 2.0'. Choose from 'default'"),
        (["--input", "gone.mp3"], "no sound at gone.mp3"),
        (["--input", "demo", "--output", "HDMI"], "no sound output named 'HDMI'"),
        (["--channels", "99"], "no channel 99"),
        (["--monitor", "0"], "no monitor 0"),
        (["--learn", "dimmer"], "need a MIDI input"),
        (["--osc", "port"], "--osc cannot be"),
        (["--loop"], "--loop is for a file"),
    ],
)
def test_an_unknown_device_gets_one_line(desktop, arguments, cause):
    done = command("play", *arguments, env=desktop.env)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr


def test_a_window_without_opengl_3_3_gets_one_line(desktop):
    done = command("play", env=desktop.env | {"MESA_GL_VERSION_OVERRIDE": "2.1"})
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "OpenGL 3.3" in done.stderr


def test_devices_lists_inputs_outputs_monitors_and_midi(desktop):
    listing = command("devices", env=desktop.env).stdout
    assert re.search(r"input.*default.*output.*default.*1280x1200.*MIDI", listing, re.S)
