"""A sound output, which takes what it is given whether or not the device is there."""

import time
from contextlib import suppress

from .connection import DeviceConnection, OpenDevice
from .devices import Wanted
from .resample import OneRate
from .source import Sound


class Speakers:
    def __init__(self, name: str | None, *, waits: bool) -> None:
        self._device = DeviceConnection(Wanted("output", name), waits=waits)
        self.name = line.device.name if (line := self._device.line) else name
        self._line: OpenDevice | None = None  # the one that has been played to
        self.delay_seconds = 0.0  # from the program to the ear, which for wireless ones is long

    @property
    def trouble(self) -> str:
        return self._device.trouble

    def play(self, sound: Sound, end_seconds: float) -> None:
        """Queue `sound`, which ends at this time in the stream."""
        before, self._line = self._line, self._device.line
        if line := self._line:
            if line is not before:
                self._resample = OneRate(line.device.rate)
            block = self._resample(sound.stereo, sound.rate)
            mixed = block if line.device.channels == 2 else block.mean(axis=1)
            with suppress(OSError):  # the connection will notice too
                line.pipe.send((mixed.tobytes(), end_seconds))

    def began_at(self, patience_seconds: float) -> float | None:
        """When, by the latest sound to be played, the stream began; or None if none plays."""
        if line := self._line:
            with suppress(EOFError, OSError):
                if not line.pipe.poll(patience_seconds):
                    return None
                began_at, self.delay_seconds = line.pipe.recv()
                return float(began_at)
        time.sleep(patience_seconds)
        return None

    def close(self) -> None:
        self._device.close()
