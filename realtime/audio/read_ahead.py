"""Sound decoded a few seconds ahead on a thread, so that a slow drive never interrupts it."""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from queue import Empty, Queue

from ..analysis.mel import RATE
from ..errors import LandscapeError
from ..support.logs import log
from ..support.processes import start_thread
from .file import SoundFile, is_audible, silence_warning
from .resample import BlockReader
from .source import Sound

PART_SECONDS = 0.1
FIRST_PARTS, PARTS = 30, 50
CLOSE_SECONDS = 1.0  # a drive that has gone may never answer


def _parts_of(song: SoundFile, rate: int, start_seconds: float) -> Iterator[Sound]:
    mono = BlockReader(song.mono(start_seconds))
    stereo = BlockReader(song.stereo(rate, start_seconds))
    for part in count(1):
        seconds = PART_SECONDS * part
        if not len(pairs := stereo.read_to(round(seconds * rate))):
            break
        yield Sound(mono.read_to(round(seconds * RATE)), pairs, rate)
    if not (stereo.position or start_seconds):  # or a loop would spin
        raise LandscapeError(f"{song.path} has lost its sound. Use a whole copy of it.")


def laps_of(
    song: SoundFile, rate: int, loop: bool, start_seconds: float = 0, is_needed: bool = False
) -> Iterator[Sound]:
    """A song that was never to end is waited for, in silence, while it cannot be read."""
    was_read, was_heard = True, start_seconds > 0
    for lap in count() if loop else range(1):
        try:
            for part in _parts_of(song, rate, 0 if lap else start_seconds):
                was_heard = was_heard or is_audible(part.mono)
                yield part
            if not was_heard:
                log.warning(silence_warning(song.path))
            was_read = was_heard = True
        except LandscapeError as error:
            if was_read:
                tell = log.error if is_needed and not loop else log.warning
                tell(f"The song stops early. {error}")
            was_read = False
            if loop:
                yield from [Sound.silence(PART_SECONDS, rate)] * PARTS


class ReadAhead:
    """Iterating it waits for a store of parts, then for each, and ends early when it is closed."""

    def __init__(self, parts: Iterator[Sound]) -> None:
        self._parts: Queue[Sound | None] = Queue(PARTS)
        self._is_closed = False
        self._decoder = start_thread(self._decode, parts)

    def __iter__(self) -> Iterator[Sound]:
        while self._decoder.is_alive() and self._parts.qsize() < FIRST_PARTS:
            time.sleep(PART_SECONDS / 10)
        while not self._is_closed:
            with suppress(Empty):
                if (part := self._parts.get(timeout=PART_SECONDS)) is None:
                    return
                yield part

    def close(self) -> None:
        self._is_closed = True
        with suppress(Empty):
            while True:  # the decoder may be waiting for room
                self._parts.get_nowait()
        self._decoder.join(CLOSE_SECONDS)

    def _decode(self, parts: Iterator[Sound]) -> None:
        try:
            for part in parts:
                if self._is_closed:
                    break
                self._parts.put(part)
        finally:
            self._parts.put(None)
