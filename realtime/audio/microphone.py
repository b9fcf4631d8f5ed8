"""A live input."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ..support.logs import Log
from .device_supervisor import DeviceSupervisor, OpenDevice
from .devices import Wanted
from .resample import Downmix, finite, to_stereo
from .source import USUAL_RATE, Sound

DEAF_SECONDS = 3.0
DEAF_REMEDY = (
    "Check that it is connected and not muted, that the channels are right, "
    "and that this program has microphone permission."
)


class Microphone:
    """Hands over whatever has arrived, and nothing while the device is away."""

    def __init__(
        self,
        name: str,
        channels: Sequence[int],
        log: Log,
        *,
        waits: bool = False,
        paused: bool = False,
    ) -> None:
        """`name` may be part of one, or 'mic'. `channels` count from 1; none means all."""
        wanted = Wanted("input", None if name.lower() == "mic" else name, tuple(channels))
        self._device = DeviceSupervisor(wanted, log, waits=waits, paused=paused)
        self.name, self.rate = name, USUAL_RATE
        if line := self._device.line:
            self.name, self.rate = line.device.name, line.device.rate
        self._channels, self._log = channels, log
        self._line: OpenDevice | None = None  # the one that has been read from
        self._zeros_seconds = 0.0
        self._has_hinted = False

    @property
    def trouble(self) -> str:
        """Why nothing is heard, if so."""
        is_deaf = self._zeros_seconds > DEAF_SECONDS
        return self._device.trouble or (f"'{self.name}' gives no sound at all." if is_deaf else "")

    def start(self) -> None:
        """Nothing to do: sound is kept from the first read on."""

    def read(self) -> Sound:
        sound = self._arrived() or Sound.silence(0, self.rate)
        self._zeros_seconds = 0 if sound.peak else self._zeros_seconds + sound.seconds
        if self._zeros_seconds > DEAF_SECONDS and not self._has_hinted:
            self._has_hinted = True
            self._log.warn(f"{self.trouble} {DEAF_REMEDY}")
        return sound

    def pause(self, paused: bool) -> None:
        self._device.pause(paused)
        if paused:
            self._zeros_seconds = 0.0

    def close(self) -> None:
        self._device.close()

    def _arrived(self) -> Sound | None:
        before, self._line = self._line, self._device.line
        if not (line := self._line):
            return None
        messages = []
        with suppress(EOFError, OSError):  # the link will notice too
            if line is not before:
                self.name, self.rate = line.device.name, line.device.rate
                self._downmix = Downmix(self.rate, self._channels)
                line.pipe.send("start")
            while line.pipe.poll():
                messages.append(line.pipe.recv_bytes())
        if not (frames := b"".join(messages)):
            return None
        block = finite(np.frombuffer(frames, np.float32).reshape(-1, line.device.channels))
        peak = np.abs(block[:, [channel - 1 for channel in self._channels] or slice(None)]).max()
        mono = self._downmix.promptly(block)
        return Sound(mono, to_stereo(block, self._channels), self.rate, float(peak))
