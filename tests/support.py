"""Sounds, pictures and commands for the tests. All are made here, from seeds."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
from PIL import Image, ImageDraw, ImageFilter

from inner_landscapes import Painter, Run, Settings
from inner_landscapes.audio.listener import Listener
from inner_landscapes.audio.mel import HOP, RATE

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "inner_landscapes"]
SMALL = Run(size=(256, 256))
COLON = ";" if sys.platform == "win32" else ":"  # for awkward names, where they may have one
LINUX = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's own tools")


def command(*arguments, **options):
    line = [*COMMAND, *map(str, arguments)]
    return subprocess.run(line, capture_output=True, encoding="utf-8", timeout=240, **options)


class Heard:
    """A log that keeps its lines."""

    def __init__(self):
        self.news, self.warnings, self.failures = [], [], []
        self.say, self.warn, self.fail = (
            self.news.append,
            self.warnings.append,
            self.failures.append,
        )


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


def landscape(size=(480, 360)):
    """Graded sky and ground, a round sun in the middle, and trees."""
    width, height = size
    down = np.linspace(0, 1, height)[:, None, None]
    sky = np.where(down < 0.65, [40, 90, 190] + down * [200, 150, 40], [150, 150, 40] - down * 30)
    image = Image.fromarray(np.broadcast_to(sky, (height, width, 3)).astype(np.uint8))
    pen = ImageDraw.Draw(image)
    random = np.random.default_rng(2)
    for x, y in random.uniform((0, 0.7 * height), size, (30, 2)):
        shade = tuple(random.integers((10, 40, 10), (60, 110, 60)).tolist())
        pen.polygon([(x - 12, y), (x + 12, y), (x, y - 45)], shade)
    pen.circle((width / 2, height / 2), min(size) / 8, (250, 60, 30))
    return image.filter(ImageFilter.GaussianBlur(1))


def listen(profile, sound, settings=None):
    listener, settings = Listener(profile), settings or Settings()
    return [listener.hear(sound[at : at + HOP], settings) for at in range(0, len(sound), HOP)]


def paint(piece, sound, run=SMALL):
    with Painter(piece, run) as painter:
        return np.array(list(painter.feed(sound)))


def difference(one, other):
    return np.abs(one.astype(float) - other).mean()


def motion(frames):
    return np.array([difference(*pair) for pair in zip(frames[1:], frames[:-1], strict=True)])
