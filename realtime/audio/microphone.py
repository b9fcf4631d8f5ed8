"""A live input."""

from contextlib import suppress

import numpy as np

from ..support.logs import log
from .connection import DeviceConnection, OpenDevice
from .devices import Wanted
from .feed import Feed
from .inputs import MIC, Input, InputOptions
from .resample import Downmix, finite, to_stereo
from .source import USUAL_RATE, Sound

DEAF_SECONDS = 3.0
DEAF_REMEDY = (
    "Check that it is connected and not muted, that the channels are right, "
    "and that this program has microphone permission."
)


class Microphone(Input):
    """Hands over whatever has arrived, and nothing while the device is away."""

    takes_drops = True

    def __init__(self, options: InputOptions) -> None:
        super().__init__(options)
        name, channels = options.name, options.channels
        wanted = Wanted("input", None if name.lower() == MIC else name, tuple(channels))
        self._device = DeviceConnection(wanted, waits=options.waits, paused=options.paused)
        self.name, self.rate = name, USUAL_RATE
        if line := self._device.line:
            self.name, self.rate = line.device.name, line.device.rate
        self._line: OpenDevice | None = None  # the one that has been read from
        self._zeros_seconds = 0.0
        self._has_hinted = False

    @property
    def trouble(self) -> str:
        is_deaf = self._zeros_seconds > DEAF_SECONDS
        return self._device.trouble or (f"'{self.name}' gives no sound at all." if is_deaf else "")

    def feed(self, piece: object) -> Feed:
        return Feed(self, is_song=False)

    def start(self) -> None:
        """Nothing to do: sound is kept from the first read on."""

    def read(self) -> Sound:
        sound = self._arrived() or Sound.silence(0, self.rate)
        self._zeros_seconds = 0 if sound.peak else self._zeros_seconds + sound.seconds
        if self._zeros_seconds > DEAF_SECONDS and not self._has_hinted:
            self._has_hinted = True
            log.warning(f"{self.trouble} {DEAF_REMEDY}")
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
        with suppress(EOFError, OSError):  # the connection will notice too
            if line is not before:
                self.name, self.rate = line.device.name, line.device.rate
                self._downmix = Downmix(self.rate, self.options.channels)
                line.pipe.send("start")
            while line.pipe.poll():
                messages.append(line.pipe.recv_bytes())
        if not (frames := b"".join(messages)):
            return None
        block = finite(np.frombuffer(frames, np.float32).reshape(-1, line.device.channels))
        peak = np.abs(
            block[:, [channel - 1 for channel in self.options.channels] or slice(None)]
        ).max()
        mono = self._downmix.promptly(block)
        return Sound(mono, to_stereo(block, self.options.channels), self.rate, float(peak))
