"""A file decoded a few seconds ahead on a thread, so that a slow drive never stalls a frame."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from queue import Empty, Queue

import numpy as np

from ..arrays import Floats
from ..errors import LandscapeError
from .devices import CLOSE_SECONDS
from .file import SoundFile
from .mel import RATE
from .resample import Tape
from .source import Sound

PART_SECONDS = 0.1
PARTS = 50


def laps(blocks: Callable[[], Iterator[Floats]], loop: bool) -> Iterator[Floats]:
    yield from blocks()
    while loop:
        yield from blocks()


class ReadAhead:
    def __init__(self, sound: SoundFile, loop: bool, warn: Callable[[str], None]) -> None:
        self._parts: Queue[Sound | None] = Queue(PARTS)
        self._held = Sound.silence(0, sound.rate)
        self._taken = 0  # samples, from the queue
        self._has_ended = self._is_closed = False
        self._decoder = threading.Thread(target=self._decode, args=[sound, loop, warn], daemon=True)
        self._decoder.start()

    @property
    def seconds_read(self) -> float:
        return self._taken / self._held.rate - self._held.seconds

    def read_to(self, seconds: float) -> Sound | None:
        """As much as is ready, up to this time in the file; or None after its end."""
        rate = self._held.rate
        with suppress(Empty):
            while self._taken < seconds * rate:
                if (part := self._parts.get_nowait()) is None:
                    self._has_ended = True
                else:
                    self._held = self._held.then(part)
                    self._taken += len(part.stereo)
        if self._has_ended and not self._held.seconds:
            return None
        sound, self._held = self._held.holding_back(max(self._taken / rate - seconds, 0))
        return Sound(sound.mono, sound.stereo, rate, float(np.abs(sound.stereo).max(initial=0)))

    def close(self) -> None:
        self._is_closed = True
        with suppress(Empty):
            while True:  # the decoder may be waiting for room
                self._parts.get_nowait()
        self._decoder.join(CLOSE_SECONDS)

    def _decode(self, sound: SoundFile, loop: bool, warn: Callable[[str], None]) -> None:
        mono = Tape(laps(sound.mono, loop))
        stereo = Tape(laps(lambda: sound.stereo(sound.rate), loop))
        try:
            for seconds in (PART_SECONDS * part for part in count(1)):
                pairs = stereo.read_to(round(seconds * sound.rate))
                if self._is_closed or not len(pairs):
                    break
                self._parts.put(Sound(mono.read_to(round(seconds * RATE)), pairs, sound.rate))
        except LandscapeError as error:
            warn(f"The song stops early. {error}")
            if loop:  # which was never to end, so the painting rests instead
                return
        self._parts.put(None)
