"""A live input."""

import time
from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Floats
from .devices import choose, close_stream, devices, opening, portaudio
from .mel import RATE
from .resample import Downmix, check_channels

BLOCK = 256
VIRTUAL_CHANNELS = 32  # a sound server offers this many or more, and has only a stereo pair
KEPT_SECONDS = 1.0
# The callback needs the GIL, which a GL call can hold for tens of milliseconds. This is room to
# wait in, not a delay: each block is still handed over as soon as it is full.
BUFFER_SECONDS = 0.1
OUTAGE_SECONDS = 0.25
DEAF_SECONDS = 3.0


class Microphone:
    """Hands over whatever has arrived, and silence while nothing does."""

    def __init__(
        self, name: str | None, channels: Sequence[int], warn: Callable[[str], None]
    ) -> None:
        """`channels` count from 1; none means all."""
        device = choose(devices("input"), name, "input")
        check_channels(channels, device.channels, f"'{device.name}'")
        self.name = device.name
        self._warn = warn
        self._warned = False
        self._downmix = Downmix(device.rate, channels)
        self._blocks: deque[Floats] = deque(maxlen=round(KEPT_SECONDS * device.rate / BLOCK))
        self._read_at = self._block_at = self._sound_at = time.monotonic()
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
        self._read_at = self._block_at = self._sound_at = time.monotonic()

    def read(self) -> Floats:
        now = time.monotonic()
        waited, self._read_at = now - self._read_at, now
        blocks = [self._blocks.popleft() for _ in range(len(self._blocks))]
        if blocks:
            self._block_at = now
            samples = self._downmix(np.concatenate(blocks))
        else:
            is_outage = now - self._block_at > OUTAGE_SECONDS
            samples = np.zeros(round(min(waited, KEPT_SECONDS) * RATE) if is_outage else 0)
        if samples.any():
            self._sound_at = now
        elif now - self._sound_at > DEAF_SECONDS and not self._warned:
            self._warned = True
            self._warn(
                f"'{self.name}' gives no sound at all. Check that it is connected and not muted, "
                "that --channels is right, and that this terminal has microphone permission."
            )
        return samples

    def close(self) -> None:
        close_stream(self._stream)
