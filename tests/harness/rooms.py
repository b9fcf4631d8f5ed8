"""Sound as a microphone in a room would hear it."""

import numpy as np
from scipy.signal import butter, fftconvolve, lfilter, sosfilt

from inner_landscapes.support.arrays import Floats


def reverberated(
    sound: Floats, rate: int, random: np.random.Generator, seconds: float, direct_db: float
) -> Floats:
    """The tail is `direct_db` under the sound. It falls 60 dB in `seconds`, its treble sooner."""
    time = np.arange(round(seconds * rate)) / rate
    noise = random.normal(size=len(time)) * (time > 0.005)
    dull = lfilter([0.4], [1, -0.6], noise)
    tail = dull * 10 ** (-3 * time / seconds) + (noise - dull) * 10 ** (-5 * time / seconds)
    tail *= 10 ** (-direct_db / 20) / np.sqrt((tail**2).sum())
    tail[0] = 1
    return np.asarray(fftconvolve(sound, tail.astype(np.float32))[: len(sound)], np.float32)


def in_a_room(
    sound: Floats,
    rate: int,
    random: np.random.Generator,
    seconds: float = 0.6,
    direct_db: float = 0,
    lowest_hz: float = 80,
    noise_db: float = 25,
) -> Floats:
    """Reverberation, a microphone that has no deep bass, and noise `noise_db` under the sound."""
    band = butter(2, (lowest_hz, 9000), "bandpass", fs=rate, output="sos")
    heard = sosfilt(band, reverberated(sound, rate, random, seconds, direct_db))
    noise = lfilter([1], [1, -0.9], random.normal(size=len(sound)))
    heard += noise * heard.std() / noise.std() * 10 ** (-noise_db / 20)
    return np.asarray(heard * sound.std() / heard.std(), np.float32)
