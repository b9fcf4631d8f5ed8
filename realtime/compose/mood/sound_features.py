"""Eight seconds of the analyser's ticks as about a hundred numbers, none of which is their level.

A stored model depends on each of these numbers, so a change here needs a new format.
"""

import numpy as np

from ...analysis.mel import MEL_BINS, RATE, TICKS_PER_SECOND, WINDOW, Tick
from ...support.arrays import Floats

WINDOW_TICKS = 8 * TICKS_PER_SECOND
FEATURES = 120
FLOOR = 1e-4  # of the mean power: what is fainter is the room's, or the encoder's
TINY = 1e-12

_HZ = np.fft.rfftfreq(WINDOW, 1 / RATE)
_PITCHED = slice(*np.searchsorted(_HZ, (200, 2500)))  # where the bins can tell notes apart
_SEMITONES = 69 + 12 * np.log2(_HZ[_PITCHED] / 440)
_CHROMA = np.maximum(1 - np.abs((_SEMITONES - np.arange(12)[:, None] + 6) % 12 - 6), 0) ** 2
_TONAL_EDGES = np.searchsorted(_HZ, (100, 600, 1800, 4000, 8000))
_COSINES = np.cos(np.pi * np.outer(np.arange(MEL_BINS) + 0.5, range(12)) / MEL_BINS) / 8
_RIPPLES_IN_TIME, _RIPPLES_IN_PITCH = (1, 3, 6, 11, 20, 38, 64), (0, 1, 3, 6, 12, 20)  # cycles
_BEAT_LAGS = slice(7, 2 * TICKS_PER_SECOND)
# Krumhansl and Kessler's profiles of the major and the minor, and then the two triads.
_PROFILES = np.array(
    [
        [6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88],
        [6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17],
        np.isin(range(12), (0, 4, 7)),
        np.isin(range(12), (0, 3, 7)),
    ]
)


def row_of(tick: Tick) -> Floats:
    """Mel power, the strength of each pitch class, and how noisy each of four bands is."""
    power = tick.power[: _TONAL_EDGES[-1]]
    power = power + 1e-3 * FLOOR * power.mean() + TINY
    sums = np.add.reduceat([np.log(power), power], _TONAL_EDGES[:-1], 1) / np.diff(_TONAL_EDGES)
    chroma = _CHROMA @ np.sqrt(tick.power[_PITCHED])
    return np.concatenate([tick.mel, chroma, sums[0] - np.log(sums[1])], dtype=np.float32)


def features_of(rows: Floats) -> Floats:
    """[WINDOW_TICKS, row] -> [features]"""
    mel, chroma, noisiness = np.split(rows.astype(np.float64), [MEL_BINS, MEL_BINS + 12], axis=1)
    logs = np.log(mel / (mel.mean() + TINY) + FLOOR)
    parts = [*_timbre(logs), noisiness.mean(0), noisiness.std(0), *_motion(logs), *_harmony(chroma)]
    return np.hstack(parts, dtype=np.float32)


def _timbre(logs: Floats) -> list[Floats]:
    """The spectrum's shape, how far it ranges, and how fast."""
    cepstra = logs @ _COSINES
    return [cepstra.mean(0), *(np.log(c.std(0) + 0.1) for c in (cepstra, np.diff(cepstra, axis=0)))]


def _motion(logs: Floats) -> list[Floats]:
    """Ripples across time and pitch, how hard notes are struck, and how steady the beat is."""
    ripples = np.abs(np.fft.rfft2(logs - logs.mean(0)))[: WINDOW_TICKS // 2] ** 2
    ripples = np.add.reduceat(np.add.reduceat(ripples, _RIPPLES_IN_TIME), _RIPPLES_IN_PITCH, 1)
    changes = np.diff(logs, axis=0)
    leaps = _pooled(changes, 4)
    suddenness = np.cbrt(np.mean(leaps**3, 0) / (leaps.std(0) ** 3 + TINY))
    onsets = _pooled(np.maximum(changes, 0), 4)
    power = np.abs(np.fft.rfft(onsets - onsets.mean(0), 2 * WINDOW_TICKS, axis=0)) ** 2
    echoes = np.fft.irfft(power, axis=0)
    steadiness = echoes[_BEAT_LAGS].max(0) / (echoes[0] + TINY)
    return [np.log(ripples.ravel() + 1), suddenness, np.log(onsets.mean(0) + 0.02), steadiness]


def _harmony(chroma: Floats) -> list[Floats]:
    chords = unit(chroma.reshape(-1, 8, 12).sum(1))  # about four a second
    patterns = unit(np.stack([np.roll(_PROFILES, tonic, 1) for tonic in range(12)], -2))
    keys = (patterns[:2] @ unit(chords.sum(0))).max(1)
    triads = (patterns[2:] @ chords.T).max(1).mean(1)
    stillness = [(chords[lag:] * chords[:-lag]).sum(1).mean() for lag in (1, 2, 4, 8)]
    shares = chroma / (chroma.sum(1, keepdims=True) + TINY)
    spans = shares, shares.reshape(4, -1, 12).mean(1)
    intervals = [np.log(np.abs(np.fft.rfft(span))[:, 1:].mean(0) + 1e-3) for span in spans]
    return [keys, np.diff(keys), triads, np.diff(triads), np.array(stillness), *intervals]


def _pooled(values: Floats, bands: int) -> Floats:
    pooled: Floats = values.reshape(len(values), bands, -1).mean(2)
    return pooled


def unit(values: Floats) -> Floats:
    """Such that the dot product of two is their correlation."""
    centred = values - values.mean(-1, keepdims=True)
    scaled: Floats = centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + TINY)
    return scaled
