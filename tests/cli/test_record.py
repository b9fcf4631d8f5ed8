"""`play --record` in a real window, and what can befall it."""

import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from inner_landscapes import replay
from inner_landscapes.analysis.mel import RATE
from inner_landscapes.record.reader import Take
from tests.harness.commands import command
from tests.harness.painting import difference
from tests.harness.processes import eventually, running
from tests.harness.sounds import write_sound
from tests.harness.videos import click_offsets, clicks, frames_of, psnr_db, sound_of

SMALL = "--size", "160x160", "--set", "zoom=1", "--set", "idle=0"


def seconds_of(video):
    """Of its picture and of its sound, once FFmpeg has found no fault in it."""
    line = "ffmpeg", "-v", "error", "-i", video, "-f", "null", "-"
    assert subprocess.run(line, capture_output=True, text=True).stderr == ""
    sound, rate = sound_of(Path(video))
    return sum(1 for _ in frames_of(Path(video))) / 30, len(sound) / rate


def recorded(seconds, take="a.take"):
    heard = Path(take, "heard.f32")
    eventually(lambda: heard.exists() and heard.stat().st_size > 4 * RATE * seconds)


def is_moving(desktop):
    before = desktop.screen()
    return eventually(lambda: difference(desktop.screen(), before) > 0.001)


def encoder_of(play):
    return next(child for child in psutil.Process(play.process.pid).children() if child.nice())


def test_the_key_records_an_odd_canvas_through_a_resize_and_the_take_replays(desktop, demo):
    song = write_sound(Path("song.wav"), np.stack([demo, -demo / 2], 1)[25 * RATE :])
    with desktop.playing("play", "-i", song, "--loop", "--size", "251x167") as play:
        eventually(desktop.painted_box)
        assert {path.name for path in Path().iterdir()} <= {"song.wav", "cache"}
        desktop.press("r")
        video = Path(play.said(r"Recording (inner-landscapes-[\d-]+\.mp4)")[1])
        desktop.xdotool("windowsize", 500, 500)
        desktop.press("2", "Up")
        recorded(3, video.with_suffix(".take"))
        desktop.press("r")
        play.said("Recorded")
        desktop.press("q")
        play.finish()
    picture, sound = seconds_of(video)
    assert picture == pytest.approx(sound, abs=0.1)
    assert command("replay", video, "-o", "again.mp4").returncode == 0
    pairs = list(zip(frames_of(video), frames_of(Path("again.mp4")), strict=True))
    assert pairs[0][0].shape == (168, 252, 3)
    assert np.median([psnr_db(*pair) for pair in pairs]) > 29

    kept, whole = sound_of(Take(video).sound)[0], sound_of(song)[0]
    assert kept.tobytes() in np.tile(whole, (3, 1)).tobytes()


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_after_kill_9_the_video_plays_in_sync_and_the_take_replays(desktop, kill):
    song = write_sound(Path("clicks.wav"), clicks(90, 44_100), 44_100)
    line = "play", "-i", song, "--record", "a.mp4", *SMALL
    with desktop.playing(*line, start_new_session=True) as play:
        recorded(6.5)
        children = psutil.Process(play.process.pid).children(recursive=True)
        kill(play.process.pid, signal.SIGKILL)
        _, left = psutil.wait_procs(children, 5)
    assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []
    picture, sound = seconds_of("a.mp4")
    assert picture == pytest.approx(sound, abs=0.2)
    assert picture > replay("a.mp4", "again.mp4") / 30 - 2 > 4
    assert abs(np.median(click_offsets(Path("a.mp4")))) <= 1


@pytest.mark.parametrize(("source", "stopped"), [("mic", "screen"), ("clicks.wav", "program")])
def test_a_stall_leaves_the_video_whole_and_in_sync(desktop, source, stopped):
    song = write_sound(Path("clicks.wav"), clicks(20, 44_100), 44_100)
    with (
        desktop.playing(
            "play", "-i", source, "--record", "a.mp4", "--duration", 10, *SMALL
        ) as play,
        running("paplay", song, env=desktop.env),
    ):
        recorded(1)
        pid = desktop.x_pid if stopped == "screen" else play.process.pid
        os.kill(pid, signal.SIGSTOP)
        time.sleep(3)
        os.kill(pid, signal.SIGCONT)
        play.finish()
    assert seconds_of("a.mp4") == pytest.approx([10, 10], abs=0.5)
    assert abs(np.median(click_offsets(Path("a.mp4"))[-4:])) <= 1


def test_a_dead_encoder_ends_the_recording_and_not_the_picture(desktop):
    with desktop.playing("play", "-i", "demo", "--record", "a.mp4", "--osc", 0, *SMALL) as play:
        recorded(3)
        encoder_of(play).kill()
        play.said("The recording has stopped: its encoder has stopped. a.mp4 plays up to there.")
        assert is_moving(desktop)
        play.osc().send_message("/record", 1)
        recorded(0.5, Path(play.said(r"Recording (inner.*mp4)")[1]).with_suffix(".take"))
        os.kill(encoder_of(play).pid, signal.SIGINT)  # Ctrl-C reaches both
        play.process.send_signal(signal.SIGINT)
        play.finish(status=1)
    assert seconds_of("a.mp4")[0] >= 1
    assert seconds_of(play.find(r"Recorded .* to (.*mp4)")[1])[0] >= 0.5


def test_a_full_disk_ends_the_recording_and_not_the_picture(desktop):
    """A limit on the size of files refuses a write just as a full disk does."""
    with desktop.playing("play", "-i", "demo", "--record", "a.mp4", *SMALL) as play:
        recorded(2.5)
        limit = Path("a.mp4").stat().st_size + 1000
        encoder_of(play).rlimit(psutil.RLIMIT_FSIZE, (limit, limit))
        play.said("The recording has stopped: File too large. a.mp4 plays up to there.")
        assert is_moving(desktop)
        desktop.press("q")
        play.finish(status=1)
    assert seconds_of("a.mp4")[0] >= 1
    assert Take(Path("a.mp4")).slots > 60


def test_ctrl_c_again_and_again_still_leaves_an_ordinary_file(desktop):
    with desktop.playing("play", "-i", "demo", "--record", "a.mp4", "--duration", "1:30") as play:
        recorded(2)
        while not play.find("Recorded") and play.process.poll() is None:
            play.process.send_signal(signal.SIGINT)
            time.sleep(0.02)
    video = Path("a.mp4").read_bytes()
    assert video.rindex(b"moov") > video.rindex(b"moof")  # the index, which hides the fragments
    assert seconds_of("a.mp4")[0] > 1.9


def test_a_recording_of_nothing_is_a_failure_and_replaces_nothing(desktop):
    Path("a.mp4").write_text("last night")
    done = command(
        "play", "-i", "demo", "--record", "a.mp4", "--force", "--duration", 0, env=desktop.env
    )
    assert (done.returncode, "No video was written" in done.stderr) == (1, True)
    assert [path.read_text() for path in Path().glob("a*")] == ["last night"]


CRASHING = """
from inner_landscapes.audio.file import SoundFile
from inner_landscapes.cli.main import main

if __name__ == "__main__":
    SoundFile.mono = lambda *_: (1 / 0 for _ in "a")
    main()
"""


def test_a_crash_in_decoding_does_not_pass_for_the_songs_end(desktop):
    with desktop.playing("play", "-i", "demo", *SMALL, by=["-c", CRASHING]) as play:
        play.finish(status=1)
    assert play.find("A thread failed: ZeroDivisionError")
