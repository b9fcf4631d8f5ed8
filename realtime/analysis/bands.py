"""What the rhythm network is shown of each tick. Training uses the same code on batches."""

from functools import cache
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from ..support.arrays import Floats
from ..support.state import Stateful
from .mel import HOP, RATE, TICKS_PER_SECOND, WINDOW

STEPS = 3  # in a tick, so that a hit is placed to within 11 ms
STEP = HOP // STEPS
STEPS_PER_SECOND = STEPS * TICKS_PER_SECOND
DELAY_SECONDS = 0.022  # on average, from a hit to the end of the step that reports it
SHORT_BANDS, LONG_BANDS = 40, 64  # of each step's window, and of the tick's own
BANDS = STEPS * SHORT_BANDS + LONG_BANDS
FEATURES = 2 * BANDS

MEMORY_TICKS = 2 * TICKS_PER_SECOND
FAINTEST = 1e-4  # a magnitude some 110 dB under a full-scale tone's
BAND_FLOOR = 0.03  # of the whole's level, under which an empty band is not lifted


def magnitudes(windows: Floats) -> Floats:
    """[..., WINDOW] samples -> [..., BANDS]"""
    ends = WINDOW - STEP * np.arange(STEPS)[::-1]
    steps = np.stack([windows[..., end - HOP : end] for end in ends], axis=-2)
    short = _bands(steps, SHORT_BANDS, 10_500).reshape(*windows.shape[:-1], -1)
    return np.concatenate([short, _bands(windows, LONG_BANDS, 4200)], axis=-1)


def centres_hz() -> Floats:
    """[BANDS]"""
    short, long = _edges(HOP, SHORT_BANDS, 10_500), _edges(WINDOW, LONG_BANDS, 4200)
    return np.concatenate([*[short[:-1] * RATE / HOP] * STEPS, long[:-1] * RATE / WINDOW])


class Normaliser(Stateful):
    """Takes out the level, and from the rises the colour of the room and the microphone too."""

    state_keys: ClassVar = {"usual": "usual", "before": "before", "ticks": "ticks"}

    def __init__(self) -> None:
        self.usual: Floats = np.zeros(BANDS, np.float32)
        self.before: Floats = np.zeros(BANDS, np.float32)
        self.ticks = 0

    def __call__(self, bands: Floats) -> Floats:
        """[..., BANDS] -> [..., FEATURES]: each band's level, and its rise."""
        self.ticks = min(self.ticks + 1, MEMORY_TICKS)
        self.usual = self.usual + (bands - self.usual) / self.ticks
        whole = self.usual.mean(axis=-1, keepdims=True) + FAINTEST
        own = self.usual + BAND_FLOOR * whole
        last, long = slice(-LONG_BANDS - SHORT_BANDS, -LONG_BANDS), slice(-LONG_BANDS, None)
        before = np.broadcast_to(self.before, bands.shape)
        parts = before[..., last], bands[..., : last.start], before[..., long]
        rises = np.log((own + 3 * bands) / (own + 3 * np.concatenate(parts, axis=-1)))
        self.before = bands
        return np.concatenate([np.log(0.03 + bands / whole) / 2, 2 * rises], axis=-1)


def _bands(samples: Floats, count: int, highest_hz: float) -> Floats:
    size = samples.shape[-1]
    edges = _edges(size, count, highest_hz)
    spectrum = np.fft.rfft(samples.astype(np.float32) * _hann(size))[..., : edges[-1]]
    bands: Floats = np.sqrt(np.add.reduceat(np.abs(spectrum) ** 2, edges[:-1], axis=-1))
    return bands


@cache
def _hann(size: int) -> Floats:
    return (np.hanning(size + 1)[:-1] * HOP / size).astype(np.float32)


@cache
def _edges(size: int, count: int, highest_hz: float) -> NDArray[np.int64]:
    """Single bins from the second, then bands that widen evenly in pitch."""
    edges = [2]
    for left in range(count, 0, -1):
        ratio = (highest_hz * size / RATE / edges[-1]) ** (1 / left)
        edges.append(max(round(edges[-1] * ratio), edges[-1] + 1))
    return np.array(edges)
