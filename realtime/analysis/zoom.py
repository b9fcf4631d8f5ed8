"""Which of the three zoom levels the music asks for."""

from typing import ClassVar

import numpy as np

from ..support.arrays import Floats
from ..support.state import Stateful
from .mel import TICKS_PER_SECOND, log_power, normalise, percentiles

AVERAGE_TICKS = 2 * TICKS_PER_SECOND
HOLD_TICKS = 6 * TICKS_PER_SECOND
HYSTERESIS = 0.2  # of the gap between the thresholds
LEAST_HYSTERESIS = 0.004  # of the training song's whole range
CENTRING_DROP = 0.12
CENTRING_TICKS = (8 * TICKS_PER_SECOND, 40 * TICKS_PER_SECOND)  # at first, and at most
THRESHOLD_PERCENTILES = (40, 75)


class ZoomSignal(Stateful):
    """The moving average of each 96-bin frame's 75th percentile."""

    state_keys: ClassVar = {"recent": "recent"}

    def __init__(self, mel_bounds: Floats) -> None:
        self._mel_bounds = mel_bounds
        self.recent: Floats = np.zeros(0)

    def update(self, zoom_mel: Floats) -> float:
        strength = percentiles(normalise(log_power(zoom_mel), self._mel_bounds), [75])
        self.recent = np.append(self.recent, strength)[-AVERAGE_TICKS:]
        return float(self.recent.mean())


class ZoomLevel(Stateful):
    """Level 0, 1 or 2, from the signal: it must pass a threshold by a margin, after a hold."""

    state_keys: ClassVar = {"level": "level", "ticks_held": "ticks_held", "offset": "offset"}
    state_keys |= {"centring_ticks": "centring_ticks"}

    def __init__(self, signal_bounds: Floats, thresholds: Floats) -> None:
        self._signal_bounds = signal_bounds
        self._thresholds = thresholds
        self._margin = max(HYSTERESIS * (thresholds[1] - thresholds[0]), LEAST_HYSTERESIS)
        self.level = 0
        self.ticks_held = 0
        self.offset = 0.0
        self.centring_ticks = CENTRING_TICKS[0]

    def centre_on(self, signal: float) -> None:
        """Slowly cancel how much brighter or duller this music is than the training song.

        Without it, most other songs would stay at one level from start to end.
        """
        self.centring_ticks = min(self.centring_ticks + 1, CENTRING_TICKS[1])
        error = float(self._position(signal) - self._thresholds[0])
        # Limited downwards, or a fade-in would make all that follows it a climax.
        self.offset += max(error, -CENTRING_DROP) / self.centring_ticks

    def update(self, signal: float) -> int:
        position = self._position(signal)
        at_least = int((position > self._thresholds + self._margin).sum())
        at_most = int((position > self._thresholds - self._margin).sum())
        wanted = min(max(self.level, at_least), at_most)
        self.ticks_held += 1
        if wanted != self.level and self.ticks_held >= HOLD_TICKS:
            self.level, self.ticks_held = wanted, 0
        return self.level

    def _position(self, signal: float) -> float:
        low, high = self._signal_bounds
        return float((signal - low) / max(high - low, 1e-6)) - self.offset
