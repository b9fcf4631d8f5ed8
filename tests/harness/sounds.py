"""Sounds for the tests, made from seeds."""

import numpy as np
import soundfile

from inner_landscapes.analysis.mel import RATE


def at_level(sound, level_db):
    return sound * 10 ** (level_db / 20) / np.sqrt(np.mean(sound**2))


def tone(hz, seconds, rate=RATE, level_db=-20):
    times = np.arange(round(seconds * rate)) / rate
    return at_level(sum(np.sin(2 * np.pi * one * times) for one in np.atleast_1d(hz)), level_db)


def hiss(seconds, level_db, slope=0.0):
    """Noise whose amplitude falls as frequency to the power `slope`."""
    spectrum = np.fft.rfft(np.random.default_rng(3).normal(size=round(seconds * RATE)))
    hz = np.maximum(np.arange(len(spectrum)) / seconds, 20)
    return at_level(np.fft.irfft(spectrum / hz**slope), level_db)


def hum(seconds, level_db, mains_hz=50):
    harmonics = sum(tone(mains_hz * n, seconds) / n for n in range(1, 9))
    return at_level(harmonics, level_db) + hiss(seconds, level_db - 25)


def drums(seconds, per_second=2.0, rate=RATE, decay_seconds=0.06):
    """Bursts of noise over a thump, each dying away."""
    since = np.arange(round(seconds * rate)) / rate % (1 / per_second)
    noise = np.random.default_rng(5).normal(size=len(since))
    return (0.15 * noise + 0.4 * np.sin(2 * np.pi * 70 * since)) * np.exp(-since / decay_seconds)


def chords(seconds, per_second=2.0):
    """Soft triads that swell and change."""
    times = np.arange(round(seconds * RATE)) / RATE
    roots = 220 * 2 ** (np.array([0, 5, 3, 7])[(times * per_second / 2).astype(int) % 4] / 12)
    notes = sum(np.sin(2 * np.pi * roots * ratio * times) for ratio in (1, 1.189, 1.498, 2))
    return 0.06 * notes * np.abs(np.sin(np.pi * times * per_second / 2)) ** 0.5


def write_sound(path, sound, rate=RATE):
    soundfile.write(path, sound, rate, subtype="FLOAT")
    return path
