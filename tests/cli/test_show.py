"""`show` and `doctor` as users run them, in a real window with a real sound server."""

import json
import os
import re
import signal
import socket
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
import soundfile
from PIL import Image

from inner_landscapes.audio.file import DEMO_TRACK
from inner_landscapes.pieces.presets import BUNDLED_PRESETS
from tests.harness.commands import command
from tests.harness.painting import difference
from tests.harness.processes import eventually, running
from tests.harness.sounds import tone, write_sound

SMALL = "--state", "state", "--windowed", "--size", "160x160"


def status():
    return json.loads(Path("state/status.json").read_text())


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def write_show(top, *entries, path="show.toml"):
    tables = "".join("[[pieces]]\n" + entry.replace("; ", "\n") + "\n" for entry in entries)
    Path(path).write_text(f"{top}\n{tables}", encoding="utf-8")
    return path


def test_the_example_runs_as_it_is_and_its_keys_work(desktop):
    with desktop.playing("show", BUNDLED_PRESETS / "shows/gallery.toml", "--fps", 10) as show:
        eventually(lambda: desktop.painted_box() == (0, 0, 1280, 1200))
        desktop.press("Left")
        show.said("Now painting grief")
        desktop.press("3")
        show.said("Now painting nostalgia")
        desktop.press("Escape")
        show.finish()
    assert all("gives no sound" in line for line in show.errors)
    folder = Path(show.find(r"status are in (.*)\.\n")[1])
    left = {path.name for path in folder.iterdir()} - {"show.lock"}
    assert left == {"canvas.png", "show.log", "status.json"}


def test_osc_steers_a_show_whose_keys_are_locked(desktop):
    entries = (f'piece = "{name}"; sound = "demo"' for name in ("joy", "calm", "grief"))
    path = write_show("lock_keys = true", *entries)
    with desktop.playing("show", path, *SMALL, "--osc", 0) as show:
        osc = show.osc()
        eventually(desktop.painted_box)
        osc.send_message("/piece", "grief")
        eventually(lambda: status().get("piece") == "grief")
        osc.send_message("/set/dimmer", 0.0)
        eventually(lambda: not desktop.painted_box())
        osc.send_message("/record", 1)
        show.said("This show does not record")
        osc.send_message("/quit", 1)
        show.finish()
    assert "OSC: 3 obeyed, 1 ignored" in Path("state/show.log").read_text()


def test_the_speakers_play_round_and_round_with_no_gap_past_a_broken_piece(desktop):
    folder = Path("Heß 音楽: 100% 'a'")
    folder.mkdir()
    write_sound(folder / "Água 1.wav", tone(440, 1, 48_000), 48_000)
    (folder / "cut.mp3").write_bytes(b"ID3")
    names = {"joy": "Água 1.wav", "grief": "cut.mp3", "calm": "Água 1.wav"}
    entries = [f'piece = "{piece}"; sound = "{song}"' for piece, song in names.items()]
    path = write_show("volume = 0.5", *entries, path=folder / "show.toml")
    record = ["parec", "--format=float32le", "--channels=1", "--rate=48000", "--file-format=wav"]
    with (
        running(*record, "--latency-msec=50", "heard.wav", env=desktop.env),
        desktop.playing("show", path, *SMALL) as show,
    ):
        show.said("(?s)Now painting calm.*Now painting joy.*Now painting calm")
        show.process.terminate()
        show.finish()
    assert len(show.errors) == 1
    heard = np.trim_zeros(soundfile.read("heard.wav")[0])
    levels = heard[: len(heard) // 480 * 480].reshape(-1, 480).std(axis=1)
    for join in (100, 200):  # only these are judged, since a busy machine may starve the server
        np.testing.assert_allclose(levels[join - 3 : join + 3], 0.05, rtol=0.1)
    assert Path("state/show.log").read_text(encoding="utf-8").count("cut.mp3 cannot be read") == 1


def test_the_status_tells_painting_deaf_and_frozen_apart_and_so_does_the_watchdog(desktop):
    def told():
        words = []
        with suppress(BlockingIOError):
            while True:
                words.append(systemd.recv(100).decode())
        return words

    path = write_show('input = "desk"\nlock_keys = true', 'piece = "joy"; duration = 600')
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as systemd:
        systemd.bind(f"\0{Path.cwd()}")
        desktop.env["NOTIFY_SOCKET"] = f"@{Path.cwd()}"
        with (
            desktop.playing("show", path, *SMALL) as show,
            running("paplay", DEMO_TRACK, env=desktop.env),
        ):
            eventually(lambda: status()["state"] == "deaf" and desktop.painted_box())
            assert "no sound input named 'desk'" in status()["trouble"]["microphone"]
            assert {"READY=1", "WATCHDOG=1"} <= set(told())
            desktop.press("Escape", "q", "space")
            desktop.rig.offer(desk=desktop.rig)
            eventually(lambda: (status()["state"], status()["trouble"]) == ("painting", {}))
            os.kill(desktop.x_pid, signal.SIGSTOP)
            try:
                eventually(lambda: told() is not None and status()["state"] == "frozen")
                time.sleep(1.2)
                assert "WATCHDOG=1" not in told()
            finally:
                os.kill(desktop.x_pid, signal.SIGCONT)
            eventually(lambda: "WATCHDOG=1" in told())
            eventually(lambda: told() is not None and status()["state"] == "painting")
            desktop.press("ctrl+shift+q")
            show.finish()
        assert ("STOPPING=1" in told(), status()["state"]) == (True, "stopped")


def test_after_a_power_cut_it_resumes_its_place_and_canvas_though_a_file_is_lost(desktop):
    write_sound("first.wav", tone(440, 1))
    entries = 'piece = "joy"; sound = "first.wav"', 'piece = "calm"; sound = "demo"'
    path = write_show("", *entries)
    with desktop.playing("show", path, *SMALL) as show:
        eventually(Path("state/canvas.png").exists)
        second = command("show", path, *SMALL, env=desktop.env)
        assert (second.returncode, status()["pid"]) == (1, show.process.pid)
        assert second.stderr.startswith("A show is already running in state.")
        family = psutil.Process(show.process.pid).children()
        show.process.kill()
    eventually(lambda: not any(map(is_alive, family)))
    saved = np.asarray(Image.open("state/canvas.png"))
    Path("first.wav").unlink()
    Path("state/.unfinished-x").mkdir()  # as 0.3.0 left them, with no lock
    os.utime("state/.unfinished-x", (0, 0))
    done = command("show", path, *SMALL, "--duration", 0, env=desktop.env)
    assert done.returncode == 0
    assert re.search(r"Resuming calm at ([2-9]|[1-3]\d) s", done.stdout)
    assert "no sound at first.wav. Check the path. It is skipped." in done.stderr
    assert difference(np.asarray(Image.open("state/canvas.png")), saved) < 3 < 50 < saved.mean()
    assert not Path("state/.unfinished-x").exists()


def test_a_new_show_that_names_a_missing_file_is_refused_and_check_lists_every_fault(desktop):
    entries = 'piece = "joy"; sound = "gone.mp3"', 'piece = "gone.jpg"; sound = "gone.wav"'
    path = write_show("", 'piece = "calm"; sound = "demo"', *entries)
    refused, checked = command("show", path, *SMALL), command("show", path, "--check")
    assert (refused.returncode, checked.returncode) == (1, 1)
    assert refused.stderr == "show.toml, line 6: There is no sound at gone.mp3. Check the path.\n"
    assert "gone.mp3" in Path("state/show.log").read_text()
    assert "gone.mp3" in status()["trouble"]["show"]
    assert re.fullmatch(
        r".*line 6.*gone\.mp3.*\n.*line 9.*gone\.jpg.*\n.*gone\.wav.*\n", checked.stderr
    )


def test_check_reads_the_midi_map(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("map.toml").write_text('[notes]\n1 = "nxet"')
    path = write_show("", 'piece = "joy"; sound = "demo"')
    done = command("show", path, "--check", "--midi", "mpk", "--midi-map", "map.toml")
    assert (done.returncode, "map.toml, line 2" in done.stderr) == (1, True)


def test_doctor_reports_each_part_that_works(desktop):
    with running("paplay", DEMO_TRACK, env=desktop.env):
        report = command("doctor", env=desktop.env).stdout
    for part in ("OpenGL .*llvmpipe", "Microphone .*peaking", "Speakers", "Encoder", "FluidSynth"):
        assert re.search(f"^ok +{part}", report, re.M)
    assert re.search("^note Camera .*no picture.*Only composing needs it", report, re.M)
    assert re.search(r"1280x1200(?s:.*)Speed +\d+ fps in loud music", report)


def test_doctor_says_what_to_do_about_each_failure(desktop):
    desktop.rig.kill()
    done = command(
        "doctor", "--camera", "none", env=desktop.env | {"MESA_GL_VERSION_OVERRIDE": "2.1"}
    )
    failures = dict(re.findall(r"^FAIL (\w+) +(.*)", done.stdout, re.M))
    assert (done.returncode, done.stderr) == (1, "")
    assert set(failures) == {"OpenGL", "Screen", "Microphone", "Speakers", "Camera", "Speed"}
    assert "Update the graphics driver" in failures["OpenGL"]
    assert "sound server" in failures["Speakers"]


@pytest.mark.parametrize("name", ["canvas.png", "status.json", "show.log.1"])
def test_a_folder_that_holds_a_users_file_of_a_shows_name_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path(name).write_text('{"state": "mine"}')
    done = command("show", write_show("", 'piece = "joy"; sound = "demo"'), "--state", ".")
    assert (done.returncode, done.stderr.startswith(f"{name} is not a show's")) == (1, True)
    assert (Path(name).read_text(), len(list(Path().iterdir()))) == ('{"state": "mine"}', 2)


@pytest.mark.parametrize("is_allowed", [False, True])
def test_a_show_records_only_if_its_file_allows_and_its_status_says_so(desktop, is_allowed):
    path = write_show("allow_recording = true" * is_allowed, 'piece = "joy"; duration = 60')
    with desktop.playing("show", path, *SMALL) as show:
        eventually(desktop.painted_box)
        desktop.press("r")
        show.said("Recording inner" if is_allowed else "This show does not record")
        eventually(lambda: status()["recording"] is is_allowed)
        eventually(lambda: sum(path.stat().st_size for path in Path().glob("*.mp4")) >= is_allowed)
        desktop.press("q")
        show.finish()
    assert (len(list(Path().glob("*.take"))), status()["recording"]) == (is_allowed, False)
