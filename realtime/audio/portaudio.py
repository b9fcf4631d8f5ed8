"""PortAudio, which only ever runs in a child process.

A dead sound server raises nothing, a frozen one hangs every call, and either may take the process
with it. So each job here ends its own process at the first sign of trouble, and
`connection` starts another. They import no numpy, so as to start in a moment.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from ..errors import LandscapeError, describe
from .devices import Device, Direction, Wanted, check_channels

KEPT_SECONDS = 60.0  # of sound that waits for a stalled reader, so that a recording loses none
OPENING_SECONDS = 15.0
FIRST_SOUND_SECONDS = 3.0  # wireless devices are slow to start
STALL_SECONDS = 1.0
RETRY_SECONDS = 0.5
TRIES = 120  # then a fresh process takes over, in case all that probing leaks
VIRTUAL_CHANNELS = 32  # a sound server offers ALSA this many or more, and has only a stereo pair
# Windows offers each device through all of these, and through WDM-KS, which shuts other programs
# out. MME cuts names at 31 characters. Only the first that has any devices is used.
WASAPI = "Windows WASAPI"
WINDOWS_HOSTS = (WASAPI, "Windows DirectSound", "MME")
INPUT_BLOCK, OUTPUT_BLOCK = 256, 512
INPUT_BUFFER_SECONDS = 0.035  # room to wait in; a sound server hands over a part of it at a time
OUTPUT_BUFFER_SECONDS = 0.15


def listing(pipe: Connection) -> None:
    """Sends the devices of each direction."""
    _Watchdog()
    pipe.send({direction: _devices(direction) for direction in ("input", "output")})


def capture(pipe: Connection, wanted: Wanted) -> None:
    """Opens as `_open` tells. Then, once it is sent a word, it sends float32 frames as bytes."""
    watchdog, arrived = _Watchdog(), threading.Event()
    blocks: deque[bytes] = deque()

    def keep(block: Any, *_: object) -> None:
        blocks.append(bytes(block))
        watchdog.seconds_left = STALL_SECONDS
        arrived.set()

    def stream_for(device: Device) -> Any:
        nonlocal blocks
        blocks = deque(maxlen=round(KEPT_SECONDS * device.rate / INPUT_BLOCK))
        is_virtual = device.host == "ALSA" and "(hw:" not in device.name
        usual = 2 if is_virtual and device.channels >= VIRTUAL_CHANNELS else device.channels
        stream = _raw("Input", device, max(wanted.channels, default=usual))
        return stream(blocksize=INPUT_BLOCK, latency=INPUT_BUFFER_SECONDS, callback=keep)

    _stream = _open(pipe, wanted, stream_for, watchdog)
    pipe.recv()
    blocks.clear()
    while arrived.wait():
        arrived.clear()
        pipe.send_bytes(b"".join([blocks.popleft() for _ in range(len(blocks))]))


def playback(pipe: Connection, wanted: Wanted) -> None:
    """Opens as `_open` tells. Then it plays float32 frames, sent with the time that they end at.

    Each is answered with the moment, by `perf_counter`, at which time 0 would have been heard, and
    with the seconds that sound takes to get through the device.
    """
    watchdog, queued, taking = _Watchdog(), bytearray(), threading.Lock()
    running = threading.Event()
    rate, delay, next_heard_at = 0, 0.0, 0.0  # the last is for the first of what is queued

    def give(block: Any, frames: int, times: Any, _status: object) -> None:
        """By a callback, since some of PortAudio's hosts drop or refuse a blocking write."""
        nonlocal delay, next_heard_at
        with taking:
            block[:] = queued[: len(block)].ljust(len(block), b"\0")
            del queued[: len(block)]
            delay = max(times.outputBufferDacTime - times.currentTime, 0.0)
            next_heard_at = time.perf_counter() + delay + frames / rate
        watchdog.seconds_left = max(watchdog.seconds_left, STALL_SECONDS + delay)
        running.set()

    def stream_for(device: Device) -> Any:
        nonlocal rate
        rate = device.rate
        stream = _raw("Output", device, min(device.channels, 2))
        return stream(blocksize=OUTPUT_BLOCK, latency=OUTPUT_BUFFER_SECONDS, callback=give)

    stream = _open(pipe, wanted, stream_for, watchdog)
    while True:
        frames, end_seconds = pipe.recv()
        running.wait()
        with taking:
            queued.extend(frames)
            ends_at = next_heard_at + len(queued) / (stream.samplesize * stream.channels * rate)
        pipe.send((ends_at - end_seconds, delay))


class _Watchdog:
    """Ends the process when `seconds_left` runs out. Time spent asleep is not counted."""

    STEP_SECONDS = 0.1

    def __init__(self) -> None:
        self.seconds_left = OPENING_SECONDS
        # ALSA writes to the terminal of every fault, which the parent tells of in one line.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        threading.Thread(target=self._count_down, daemon=True).start()

    def _count_down(self) -> None:
        while self.seconds_left > 0:
            self.seconds_left -= self.STEP_SECONDS
            time.sleep(self.STEP_SECONDS)
        os._exit(1)


def _open(
    pipe: Connection, wanted: Wanted, stream_for: Callable[[Device], Any], watchdog: _Watchdog
) -> Any:
    """Sends why each try failed, and at last the device, with the channels that are open."""
    for tried in range(TRIES):
        watchdog.seconds_left = OPENING_SECONDS
        try:
            if tried:  # PortAudio lists devices only as it starts, and there is no public restart
                _sounddevice()._terminate()
                _sounddevice()._initialize()
            device = wanted.among(_devices(wanted.direction))
            stream = _started(device, wanted, stream_for)
        except Exception as error:
            pipe.send(describe(error))
            time.sleep(RETRY_SECONDS)
        else:
            watchdog.seconds_left = FIRST_SOUND_SECONDS
            pipe.send(replace(device, channels=stream.channels))
            return stream
    raise SystemExit


def _started(device: Device, wanted: Wanted, stream_for: Callable[[Device], Any]) -> Any:
    check_channels(wanted.channels, device.channels, f"'{device.name}'")
    try:
        stream = stream_for(device)
        stream.start()
    except _sounddevice().PortAudioError as error:
        raise LandscapeError(
            f"'{device.name}' would not open ({error.args[0]}). "
            f"Close whatever else has the device, or choose another {wanted.direction}."
        ) from None
    return stream


def _devices(direction: Direction) -> list[Device]:
    sounddevice = _sounddevice()
    hosts, offered = sounddevice.query_hostapis(), []
    for info in sounddevice.query_devices():
        host = hosts[info["hostapi"]]
        is_windows = host["name"] in WINDOWS_HOSTS
        default = (
            host[f"default_{direction}_device"]
            if is_windows
            else sounddevice.default.device[direction]
        )
        if channels := info[f"max_{direction}_channels"]:
            rate, is_default = round(info["default_samplerate"]), info["index"] == default
            offered.append(
                Device(info["index"], info["name"], channels, rate, is_default, host["name"])
            )
    by_host = ([device for device in offered if device.host == host] for host in WINDOWS_HOSTS)
    return next(filter(None, by_host), offered)


def _raw(direction: str, device: Device, channels: int) -> Callable[..., Any]:
    """Without its setting, WASAPI would take only as many channels as the system mixes."""
    extra = _sounddevice().WasapiSettings(auto_convert=True) if device.host == WASAPI else None
    stream = partial(getattr(_sounddevice(), f"Raw{direction}Stream"), extra_settings=extra)
    return partial(stream, device=device.index, channels=channels, samplerate=device.rate)


def _sounddevice() -> Any:
    """Its import fails where PortAudio is not installed, or cannot start."""
    try:
        import sounddevice
    except Exception as error:
        remedy = "On Debian or Ubuntu, install libportaudio2"
        raise LandscapeError(
            f"Sound devices are out of reach ({error}). "
            f"{remedy if isinstance(error, OSError) else 'Start the sound server'}."
        ) from None
    return sounddevice
