"""A live input."""

import time
from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Floats
from .devices import choose, close_stream, devices, opening, portaudio
from .resample import Downmix, check_channels, finite, to_stereo
from .source import KEPT_SECONDS, Sound

BLOCK = 256
VIRTUAL_CHANNELS = 32  # a sound server offers this many or more, and has only a stereo pair
# The callback needs the GIL, which a GL call can hold for tens of milliseconds. This is room to
# wait in, not a delay: each block is still handed over as soon as it is full.
BUFFER_SECONDS = 0.1
DEAF_SECONDS = 3.0


class Microphone:
    """Hands over whatever has arrived."""

    def __init__(
        self, name: str | None, channels: Sequence[int], warn: Callable[[str], None]
    ) -> None:
        """`channels` count from 1; none means all."""
        device = choose(devices("input"), name, "input")
        check_channels(channels, device.channels, f"'{device.name}'")
        self.name, self.rate = device.name, device.rate
        self._channels = channels
        self._warn = warn
        self._warned = False
        self._downmix = Downmix(device.rate, channels)
        self._blocks: deque[Floats] = deque(maxlen=round(KEPT_SECONDS * device.rate / BLOCK))
        self._sound_at = time.monotonic()
        usual = device.channels if device.channels < VIRTUAL_CHANNELS else 2
        with opening(f"'{self.name}'", "--input"):
            self._stream = portaudio().InputStream(
                device=device.index,
                channels=max(channels, default=usual),
                samplerate=device.rate,
                blocksize=BLOCK,
                latency=BUFFER_SECONDS,
                callback=lambda block, *_: self._blocks.append(block.copy()),
            )

    def start(self) -> None:
        with opening(f"'{self.name}'", "--input"):
            self._stream.start()
        self._sound_at = time.monotonic()

    def read(self) -> Sound:
        now = time.monotonic()
        sound = Sound.silence(0, self.rate)
        if blocks := [self._blocks.popleft() for _ in range(len(self._blocks))]:
            block = finite(np.concatenate(blocks))
            peak = np.abs(
                block[:, [channel - 1 for channel in self._channels] or slice(None)]
            ).max()
            stereo = to_stereo(block, self._channels)
            sound = Sound(self._downmix(block), stereo, self.rate, float(peak))
        if sound.peak:
            self._sound_at = now
        elif now - self._sound_at > DEAF_SECONDS and not self._warned:
            self._warned = True
            self._warn(
                f"'{self.name}' gives no sound at all. Check that it is connected and not muted, "
                "that --channels is right, and that this terminal has microphone permission."
            )
        return sound

    def close(self) -> None:
        close_stream(self._stream)
