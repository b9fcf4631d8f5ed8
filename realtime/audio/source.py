"""What a song and a live source of sound are, and what they hand over."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import soxr

from ..analysis.mel import RATE
from ..support.arrays import Floats

USUAL_RATE = 48_000


@dataclass(frozen=True)
class Sound:
    """One stretch of sound, as the analyser hears it and as a recording keeps it."""

    mono: Floats  # [samples] at 22,050 Hz
    stereo: Floats  # [samples, 2] at `rate`
    rate: int
    peak: float = 0.0  # of any one channel that is listened to

    @classmethod
    def silence(cls, seconds: float, rate: int) -> "Sound":
        stereo = np.zeros((round(seconds * rate), 2), np.float32)
        return cls(np.zeros(round(seconds * RATE), np.float32), stereo, rate)

    @classmethod
    def joined(cls, sounds: Sequence["Sound"]) -> "Sound":
        """One or more, all at one rate."""
        mono = np.concatenate([sound.mono for sound in sounds])
        stereo = np.concatenate([sound.stereo for sound in sounds])
        return cls(mono, stereo, sounds[0].rate, max(sound.peak for sound in sounds))

    @property
    def seconds(self) -> float:
        return len(self.stereo) / self.rate

    def at_rate(self, rate: int) -> "Sound":
        if rate == self.rate:
            return self
        stereo = soxr.resample(self.stereo.astype(np.float32), self.rate, rate)
        return Sound(self.mono, stereo, rate, self.peak)

    def holding_back(self, seconds: float) -> tuple["Sound", "Sound"]:
        """All but the last `seconds`, and those. The peak is not held back."""
        mono, held_mono = _split_off(self.mono, round(seconds * RATE))
        stereo, held_stereo = _split_off(self.stereo, round(seconds * self.rate))
        return Sound(mono, stereo, self.rate, self.peak), Sound(held_mono, held_stereo, self.rate)


class Song(Protocol):
    """Sound that has an end, and can be read from its start as often as is wanted."""

    path: Path
    rate: int

    @property
    def stated_seconds(self) -> float | None: ...

    def mono(self) -> Iterator[Floats]: ...

    def stereo(self, rate: int) -> Iterator[Floats]: ...


class Source(Protocol):
    """Sound that arrives in its own time."""

    name: str
    rate: int

    def start(self) -> None: ...

    def read(self) -> Sound | None:
        """What has come since the last call, or None at the end. Never waits."""

    def close(self) -> None: ...


def _split_off(samples: Floats, count: int) -> tuple[Floats, Floats]:
    at = max(len(samples) - count, 0)
    return samples[:at].copy(), samples[at:]  # a view would keep all of it alive in a queue
