"""Sound played through the speakers, and handed to the painter as it is heard."""

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import numpy as np

from ..support.processes import Watcher
from .file import SoundFile
from .portaudio import KEPT_SECONDS
from .read_ahead import CLOSE_SECONDS, PART_SECONDS, ReadAhead, laps_of
from .source import Sound
from .speakers import Speakers

LEAD_SECONDS = 0.5  # by which the speakers are kept ahead, and so the longest stall that is unheard
CLOCK_JUMP_SECONDS = 0.25
CLOCK_SMOOTHING = 0.15  # a part; writes return in bursts, which the picture must not follow


class Player:
    """The picture runs on the wall clock, which the speakers keep correcting while they play."""

    def __init__(
        self, name: str, rate: int, parts: Iterator[Sound], speakers: Speakers | None
    ) -> None:
        self.name, self.rate, self.speakers = name, rate, speakers
        self._ahead = ReadAhead(parts)
        self._began_at = 0.0  # when the first sample left the speakers
        # Parts that the speakers have been given, each with the time that it ends at.
        self._fed: deque[tuple[Sound, float]] = deque(maxlen=round(KEPT_SECONDS / PART_SECONDS))
        self._held, self._held_to = Sound.silence(0, rate), 0.0  # taken from those, and not yet due
        self._feeder = Watcher(self._feed)

    @classmethod
    def of(cls, song: SoundFile, output: str | None, loop: bool) -> Self:
        """Speakers that are named must be there at the start."""
        speakers = Speakers(output, waits=output is None)
        parts = laps_of(song, song.rate, loop, is_needed=True)
        return cls(song.path.name, song.rate, parts, speakers)

    @property
    def seconds_read(self) -> float:
        return self._held_to - self._held.seconds

    @property
    def _lead_seconds(self) -> float:
        return LEAD_SECONDS + (self.speakers.delay_seconds if self.speakers else 0)

    def start(self) -> None:
        self._began_at = time.perf_counter()
        self._feeder.start()

    def read(self) -> Sound | None:
        """What has been heard since the last call, or None once it is all over."""
        if not (self._feeder.is_alive() or self._fed or self._held.seconds):
            return None
        due, parts = time.perf_counter() - self._began_at, [self._held]
        while self._fed and self._held_to < due:
            part, self._held_to = self._fed.popleft()
            parts.append(part)
        sound, self._held = Sound.joined(parts).holding_back(max(self._held_to - due, 0))
        return replace(sound, peak=float(np.abs(sound.stereo).max(initial=0)))

    def close(self) -> None:
        self._feeder.closing.set()
        self._ahead.close()
        if self.speakers:
            self.speakers.close()
        self._feeder.close(CLOSE_SECONDS)

    def _feed(self) -> None:
        fed_samples = 0
        for part in self._ahead:
            starts = fed_samples / self.rate
            while (ahead := self._began_at + starts - time.perf_counter()) > self._lead_seconds:
                if self._feeder.closing.is_set():
                    return
                self._wait(min(max(ahead - self._lead_seconds, 0), PART_SECONDS))
            # If the drive or the whole program has stalled, go on from here.
            self._began_at -= min(ahead, 0)
            fed_samples += len(part.stereo)
            self._fed.append((part, fed_samples / self.rate))
            if self.speakers:
                self.speakers.play(part, fed_samples / self.rate)
                self._wait(0)

    def _wait(self, seconds: float) -> None:
        if not self.speakers:
            time.sleep(seconds)
        elif (began_at := self.speakers.began_at(seconds)) is not None:
            error = began_at - self._began_at
            self._began_at += error * (1 if abs(error) > CLOCK_JUMP_SECONDS else CLOCK_SMOOTHING)
