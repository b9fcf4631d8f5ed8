"""Steering `play` as a performer does: real keys, real drops and real OSC."""

import os
import pty
import re
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

import numpy as np
import psutil
import pytest
from jeepney import MessageType, new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
from PIL import Image

from inner_landscapes.pieces import cache
from tests.harness.commands import COMMAND
from tests.harness.painting import difference, landscape
from tests.harness.processes import eventually, running
from tests.harness.sounds import drums, write_sound

SMALL = "--size", "200x200", "--set", "zoom=1", "--set", "change_seconds=0.5"


def canvas(desktop):
    return desktop.screen()[500:700, 540:740].astype(int)


def is_covered(desktop):
    return (canvas(desktop).max(axis=-1) > 0).mean() > 0.99


def is_still(desktop):
    before = canvas(desktop)
    time.sleep(0.4)
    return np.array_equal(canvas(desktop), before)


def shows_the_sun(desktop):
    return canvas(desktop)[90:110, 90:110].mean(axis=(0, 1)) @ [1, -1, -1] > 70


def test_keys_and_osc_steer_the_picture(desktop):
    with desktop.playing("play", "-i", "demo", "--loop", "--osc", 0, *SMALL) as play:
        osc = play.osc()
        eventually(lambda: is_covered(desktop))
        desktop.press("space")
        eventually(lambda: is_still(desktop))
        frozen = canvas(desktop)

        desktop.press("b")
        eventually(lambda: desktop.painted_box() is None)
        desktop.press("ctrl+c", "s")  # a shortcut is not a key, and a snapshot is not blacked out
        snapshot = np.asarray(Image.open(play.said(r"Saved (.*\.png)")[1]))
        assert np.abs(snapshot - frozen).max() <= 1
        osc.send_message("/blackout", 0)
        eventually(lambda: np.array_equal(canvas(desktop), frozen))
        osc.send_message("/set/flip", "horizontal")
        osc.send_message("/set/dimmer", 0.5)
        eventually(lambda: np.abs(canvas(desktop) - frozen[:, ::-1] / 2).max() <= 1)
        desktop.press("c")
        eventually(lambda: desktop.painted_box() is None)

        desktop.press("space", "3", "h")
        play.said("Now painting grief")
        play.said("1 anxiety, 2 calm")
        eventually(
            lambda: is_covered(desktop) and np.argmax(canvas(desktop).mean(axis=(0, 1))) == 2
        )
        desktop.press("f")
        eventually(lambda: desktop.painted_box() == (40, 0, 1240, 1200))
        osc.send_message("/fullscreen", 0)
        eventually(lambda: desktop.painted_box() == (540, 500, 740, 700))
        osc.send_message("/set/dimmer", 7)
        osc.send_message("/quit", [])
        play.finish()
    assert play.find("OSC: 5 obeyed, 1 ignored")


def test_a_dropped_picture_takes_over_trains_when_idle_and_is_cached_by_content(desktop):
    picture = Path("Água 100% 音楽.png")
    landscape((120, 90)).save(picture)
    Path("broken.jpg").write_text("not a picture")
    song = write_sound(Path("drums.wav"), drums(1))
    with desktop.playing("play", "--fps", 10, *SMALL) as play:
        desktop.drop(song, Path("broken.jpg"))
        play.said("Playing drums.wav")
        play.said("broken.jpg is not a picture")
        desktop.drop(picture)
        play.said("Now painting Água 100% 音楽")
        children = psutil.Process(play.process.pid).children
        eventually(lambda: any(child.nice() == 19 for child in children()))
        eventually(lambda: shows_the_sun(desktop))
        play.said("Learned Água 100% 音楽", patience=900)  # it yields to all other tests
        desktop.press("q")  # the song's end did not end the run
        play.finish()
    assert float(play.find(r"heard ([\d.]+) s")[1]) > 0.5
    assert "".join(play.output).count("Now painting") == 1
    assert cache.find(cache.key_of(Path(shutil.copy(picture, "copy.png")), None))


def test_a_named_picture_is_the_first_painted_and_its_training_dies_with_the_program(desktop):
    landscape().save("new.png")
    with desktop.playing("play", "new.png", *SMALL) as play:
        assert play.find("Painting new")
        process = psutil.Process(play.process.pid)
        eventually(lambda: any(child.nice() == 19 for child in process.children()))
        children = process.children()
        process.kill()
        eventually(lambda: all(map(has_ended, children)))
    assert not list(Path("cache").rglob("*.safetensors"))


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_terminal_gets_a_panel_and_one_that_is_not_read_does_not_stop_the_picture(desktop):
    song = write_sound(Path("[red]hot.wav"), np.clip(8 * drums(2), -1, 1))
    ours, theirs = pty.openpty()
    line = [*COMMAND, "play", "-i", song, "--loop", "--record", "a.mp4", *SMALL]
    env = desktop.env | {"TERM": "xterm", "COLUMNS": "80", "LINES": "30"}
    with subprocess.Popen(line, env=env, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            shown = b""
            while b"RECORDING 0:01" not in shown:
                shown += os.read(ours, 4096)
            os.write(ours, b"\x13")  # Ctrl-S
            time.sleep(0.5)
            before = canvas(desktop)
            eventually(lambda: difference(canvas(desktop), before) > 1)
        finally:
            process.kill()
    plain = re.sub(r"\x1b\[[0-9;?]*\w", "", shown.decode(errors="replace"))
    for part in ("joy, zoom 1.0 held", "CLIPPING [red]hot.wav", "treble", "onset", "fps", "late"):
        assert part in plain


@pytest.mark.skipif(not shutil.which("dbus-daemon"), reason="needs dbus-daemon")
def test_the_screen_is_kept_awake_for_as_long_as_it_plays(desktop, tmp_path):
    """A real bus, with a stand-in for the desktop's screensaver."""
    options = "--session", "--print-address", f"--address=unix:abstract={tmp_path}"
    with running("dbus-daemon", *options) as bus:
        address = desktop.env["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
        calls = []
        with open_dbus_connection(address) as saver:
            saver.send_and_get_reply(message_bus.RequestName("org.freedesktop.ScreenSaver"))

            def serve():
                while "UnInhibit" not in calls:
                    if (call := saver.receive()).header.message_type == MessageType.method_call:
                        calls.append(call.header.fields[3])
                        reply = ("u", (1,)) if calls[-1] == "Inhibit" else ()
                        saver.send(new_method_return(call, *reply))

            Thread(target=serve, daemon=True).start()
            with desktop.playing("play", *SMALL) as play:
                eventually(desktop.painted_box)
                assert calls == ["Inhibit"]
                desktop.press("q")
                play.finish()
    assert calls == ["Inhibit", "UnInhibit"]
