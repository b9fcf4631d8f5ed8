"""The rolling analyser: samples in, one tick of Mel frames and levels out, 30 times a second."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from ..support.arrays import Floats
from ..support.state import Stateful

RATE = 22_050
TICKS_PER_SECOND = 30
HOP = RATE // TICKS_PER_SECOND
WINDOW = 2 * HOP
MEL_BINS = 64
ZOOM_BINS = 96
FILTERS = Path(__file__).with_name("filters.npz")  # librosa's, from tools/generate/filters.py
POWER_FLOOR = 1e-9
OFFSET_BINS = 2  # 0 and 15 Hz: all that a periodic Hann window lets a DC offset reach
BIN_HZ = np.fft.rfftfreq(WINDOW, 1 / RATE)

BAND_STARTS_HZ = (30, 250, 2500)  # bass, middle, treble
SILENCE_DB = -120.0

_HANN = np.hanning(WINDOW + 1)[:-1]
# Flat but for 4 ms at each end: a Hann window would hear a hit in the newest samples late.
_FLAT_TOP = np.sin(np.pi / 2 * np.minimum(np.minimum(np.arange(HOP), np.arange(HOP)[::-1]) / 90, 1))
_BAND_STARTS = [round(hz * HOP / RATE) for hz in BAND_STARTS_HZ]


@dataclass(frozen=True)
class Tick:
    """The window that ends at one hop."""

    samples: Floats  # [WINDOW]
    power: Floats  # [WINDOW // 2 + 1], by frequency
    mel: Floats  # [MEL_BINS] power, for the network
    zoom_mel: Floats  # [ZOOM_BINS] power, for zoom
    levels_db: Floats  # [4] of the last hop: loudness, bass, middle, treble


def filter_bank(bins: int) -> Floats:
    """HTK Mel filters without area normalisation, in the precision that a checkpoint stores."""
    with np.load(FILTERS) as banks:
        bank: Floats = banks[str(bins)]
    return bank


def log_power(power: Floats) -> Floats:
    logs: Floats = np.log(power + POWER_FLOOR)
    return logs


def normalise(values: Floats, bounds: Floats) -> Floats:
    """Map bounds[0]..bounds[1] to 0..1, and clamp."""
    scaled: Floats = (values - bounds[0]) / max(bounds[1] - bounds[0], 1e-6)
    return np.clip(scaled, 0, 1)


def percentiles(values: Floats, wanted: Sequence[float]) -> Floats:
    """Down the first axis, as `numpy.percentile` gives them, which takes many times as long."""
    ordered, places = np.sort(values, axis=0), np.multiply(wanted, (len(values) - 1) / 100)
    below, above = ordered[places.astype(int)], ordered[np.ceil(places).astype(int)]
    return np.asarray(below + ((above - below).T * (places % 1)).T)


def levels_db(hop: Floats) -> Floats:
    """Loudness, bass, middle and treble of one hop of samples, in dBFS."""
    centred = hop - hop.mean()
    power = np.abs(np.fft.rfft(centred * _FLAT_TOP)) ** 2 * 2 / (HOP * (_FLAT_TOP**2).sum())
    powers = np.array([np.mean(centred**2), *np.add.reduceat(power, _BAND_STARTS)])
    levels: Floats = 10 * np.log10(powers + 10 ** (SILENCE_DB / 10))
    return levels


class Analyser(Stateful):
    """Tick k covers the WINDOW samples before (k + 1) * HOP, however they were cut into blocks."""

    state_keys: ClassVar = {"recent": "recent", "samples_heard": "samples_heard"}

    def __init__(self, filters: Floats, zoom_filters: Floats) -> None:
        self._filters = filters.astype(np.float64)
        self._zoom_filters = zoom_filters.astype(np.float64)
        self.recent: Floats = np.zeros(WINDOW)
        self.samples_heard = 0

    def feed(self, samples: Floats) -> list[Tick]:
        """Take mono samples at RATE; return the ticks that they complete."""
        sound = np.concatenate([self.recent, samples])
        first_end = WINDOW + HOP - self.samples_heard % HOP
        self.recent = sound[-WINDOW:].copy()
        self.samples_heard += len(samples)
        return [
            self._tick(sound[end - WINDOW : end]) for end in range(first_end, len(sound) + 1, HOP)
        ]

    def newest_levels_db(self) -> Floats:
        return levels_db(self.recent[-HOP:])

    def _tick(self, window: Floats) -> Tick:
        power = np.abs(np.fft.rfft(window * _HANN)) ** 2
        power[:OFFSET_BINS] = 0
        mels = self._filters @ power, self._zoom_filters @ power
        return Tick(window, power, *mels, levels_db(window[-HOP:]))
