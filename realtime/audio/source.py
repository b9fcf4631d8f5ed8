"""What a live source of sound is, and what it hands over."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..arrays import Floats
from .mel import RATE

KEPT_SECONDS = 60.0  # of sound that waits for a stalled reader, so that a recording loses none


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

    @property
    def seconds(self) -> float:
        return len(self.stereo) / self.rate

    def then(self, later: "Sound") -> "Sound":
        mono = np.concatenate([self.mono, later.mono])
        stereo = np.concatenate([self.stereo, later.stereo])
        return Sound(mono, stereo, self.rate, max(self.peak, later.peak))

    def holding_back(self, seconds: float) -> tuple["Sound", "Sound"]:
        """All but the last `seconds`, and those. The peak is not held back."""
        mono, held_mono = _split_off(self.mono, round(seconds * RATE))
        stereo, held_stereo = _split_off(self.stereo, round(seconds * self.rate))
        return Sound(mono, stereo, self.rate, self.peak), Sound(held_mono, held_stereo, self.rate)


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
