"""A file played through the speakers, and handed to the painter as it is heard."""

import math
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from ..errors import LandscapeError
from .ahead import ReadAhead, laps
from .devices import choose, close_stream, devices, opening, portaudio
from .file import SoundFile
from .resample import Tape
from .source import KEPT_SECONDS, Sound

BUFFER_SECONDS = 0.15
BLOCK = 512
LONGEST_LEAD_SECONDS = 1.0  # that one read may go beyond the speakers
CLOCK_JUMP_SECONDS = 0.25
CLOCK_SMOOTHING = 0.02  # a block; writes return in bursts, which the picture must not follow


class Player:
    """The picture runs on the wall clock, which the speakers keep correcting while they play."""

    def __init__(
        self, sound: SoundFile, output: str | None, loop: bool, warn: Callable[[str], None]
    ) -> None:
        self.name, self.rate = sound.path.name, sound.rate
        self._sound = sound
        self._loop = loop
        self._warn = warn
        self._fed_seconds = 0.0
        self._began_at = 0.0  # when the first sample left the speakers
        self._closing = threading.Event()
        self._feeder = threading.Thread(target=self._feed_speakers, daemon=True)
        try:
            self._stream = _open_speakers(output)
        except LandscapeError as error:
            if output is not None:
                raise
            self._stream = None
            warn(f"{error} Painting without sound.")
        self._ahead = ReadAhead(sound, loop, warn)

    def start(self) -> None:
        self._began_at = time.monotonic()
        if self._stream is not None:
            with opening("The speakers", "--output"):
                self._stream.start()
            self._began_at = time.monotonic() + self._stream.latency
            self._feeder.start()

    def read(self) -> Sound | None:
        """What has been heard since the last call, or None once the file is over."""
        due = time.monotonic() - self._began_at
        read = self._ahead.seconds_read
        # If the speakers played on, only the reader stalled. If not, the whole program did.
        reach = self._fed_seconds if self._feeder.is_alive() else math.inf
        furthest = min(max(reach, read + LONGEST_LEAD_SECONDS), read + KEPT_SECONDS)
        if due > furthest:
            self._began_at += due - furthest
            due = furthest
        return self._ahead.read_to(max(due, read))

    def close(self) -> None:
        self._closing.set()
        self._ahead.close()
        if self._stream is not None:
            close_stream(self._stream, self._feeder)

    def _feed_speakers(self) -> None:
        stream = self._stream
        rate = round(stream.samplerate)
        tape = Tape(laps(lambda: self._sound.stereo(rate), self._loop))
        try:
            while not self._closing.is_set() and len(block := tape.read_to(tape.position + BLOCK)):
                mixed = block if stream.channels == 2 else block.mean(axis=1, keepdims=True)
                stream.write(np.ascontiguousarray(mixed))
                self._fed_seconds = tape.position / rate
                queued_seconds = stream.latency - stream.write_available / rate
                began_at = time.monotonic() + queued_seconds - self._fed_seconds
                error = began_at - self._began_at
                self._began_at += error * (
                    1 if abs(error) > CLOCK_JUMP_SECONDS else CLOCK_SMOOTHING
                )
        except LandscapeError:
            return  # the painter's own reader meets the same fault, and reports it
        except portaudio().PortAudioError as failure:
            self._warn(f"The sound has stopped ({failure.args[0]}). Painting without it.")


def _open_speakers(name: str | None) -> Any:
    device = choose(devices("output"), name, "output")
    with opening(f"'{device.name}'", "--output"):
        return portaudio().OutputStream(
            device=device.index,
            channels=min(device.channels, 2),
            samplerate=device.rate,
            blocksize=BLOCK,
            latency=BUFFER_SECONDS,
        )
