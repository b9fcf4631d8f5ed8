"""The device lists here stand in for hardware; test_play.py opens real streams."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from inner_landscapes import LandscapeError
from inner_landscapes.audio import portaudio
from inner_landscapes.audio.devices import Device, Wanted, choose

NAMES = ["Built-in Mic", "Scarlett 18i20", "USB Camera", "Built-in Mic 2", "USB"]
OFFERED = [Device(index, name, 2, 48_000, index == 0) for index, name in enumerate(NAMES)]


@pytest.mark.parametrize(("name", "index"), [(None, 0), ("scarlett", 1), ("CAMERA", 2), ("usb", 4)])
def test_a_device_is_found_by_part_of_its_name(name, index):
    assert choose(OFFERED, name, "input").index == index


def test_an_unknown_name_lists_the_devices_and_opens_none():
    with pytest.raises(LandscapeError, match=r"no sound input named 'Zoom'.*'USB Camera'"):
        choose(OFFERED, "Zoom", "input")


def test_an_ambiguous_name_is_refused():
    with pytest.raises(LandscapeError, match="could be"):
        choose(OFFERED, "ca", "input")


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("Scarlett 2i2 USB: Audio (hw:1,0)", "Scarlett 2i2 USB: Audio (hw:2,0)"),
        ("Microphone (USB Audio CODEC)", "Microphone (2- USB Audio CODEC)"),
    ],
)
def test_a_device_that_was_open_is_known_in_another_socket_and_nothing_takes_its_place(was, now):
    wanted = Wanted("input", None, was=was)
    offered = [*OFFERED, Device(9, now, 2, 48_000, False)]
    assert wanted.among(offered).index == choose(offered, was, "input").index == 9
    with pytest.raises(LandscapeError, match="not connected"):
        wanted.among(OFFERED)


@pytest.mark.parametrize(("part", "index"), [("stereo mix", 6), ("cable", 7), (None, 7)])
def test_windows_devices_are_listed_and_chosen_once(monkeypatch, part, index):
    """As PortAudio lists them: MME cuts names at 31 characters, and WDM-KS has the driver's."""
    names = ["Stereo Mix (Realtek High Definition Audio)", "CABLE Output (VB-Audio Virtual Cable)"]
    by_host = {
        "MME": ["Microsoft Sound Mapper - Input", *(name[:31] for name in names)],
        "Windows DirectSound": ["Primary Sound Capture Driver", *names],
        "Windows WASAPI": names,
        "Windows WDM-KS": [
            "Stereo Mix (Realtek HD Audio Stereo input)",
            "CABLE Output (VB-Audio Point)",
        ],
    }
    listed = [(host, name) for host, offered in enumerate(by_host.values()) for name in offered]
    usual = {"max_input_channels": 2, "default_samplerate": 48_000.0}
    sounddevice = SimpleNamespace(
        query_devices=lambda: [
            usual | {"index": n, "hostapi": host, "name": name}
            for n, (host, name) in enumerate(listed)
        ],
        query_hostapis=lambda: [
            {"name": host, "default_input_device": default}
            for host, default in zip(by_host, (2, 3, 7, 8), strict=True)
        ],
        default=SimpleNamespace(device={"input": 2}),
    )
    monkeypatch.setattr(portaudio, "_sounddevice", lambda: sounddevice)
    offered = portaudio._devices("input")
    assert [device.name for device in offered] == names
    assert choose(offered, part, "input").index == index


THROUGH_ONE_HOST = """
import os, sys, threading, time
from multiprocessing import Pipe
import numpy as np, sounddevice
from inner_landscapes.audio import devices, portaudio

portaudio.WINDOWS_HOSTS = (sys.argv[1],)
name = max((device.name for device in portaudio._devices("output")), key=len)
ours, theirs = Pipe()
wanted = devices.Wanted("output", name)
threading.Thread(target=portaudio.playback, args=[theirs, wanted], daemon=True).start()
rate = ours.recv().rate
heard = sounddevice.rec(4 * rate, rate, 1)
ours.send(((0.3 * np.sin(np.arange(4 * rate) // 2 / 20)).astype("f4").tobytes(), 2.0))
sounddevice.wait()
print((heard.reshape(400, -1).std(axis=1) > 0.1).sum() / 100, flush=True)
os._exit(0)
"""


@pytest.mark.skipif(
    sys.platform != "win32" or "AUDIO_RIG" not in os.environ, reason="needs Windows' sound, looped"
)
@pytest.mark.parametrize("host", portaudio.WINDOWS_HOSTS)
def test_two_seconds_last_two_seconds_through_each_of_windows_hosts(host):
    heard = subprocess.check_output([sys.executable, "-c", THROUGH_ONE_HOST, host])
    assert float(heard) == pytest.approx(2, abs=0.3)
