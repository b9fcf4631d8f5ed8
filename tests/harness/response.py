"""How visibly a video answers its soundtrack. `tools/measure/response.py` explains the figures."""

import subprocess
from itertools import pairwise

import numpy as np
from PIL import Image, ImageOps
from scipy.stats import spearmanr

FPS = 30
RATE = 24_000
SIDE = 256
SETTLE_FRAMES = 4 * FPS  # the canvas is still filling


def decode(video: str, *options: str) -> bytes:
    command = ["ffmpeg", "-v", "error", "-i", video, *options, "-"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def read_frames(video: str) -> np.ndarray:
    scale = f"fps={FPS},scale={SIDE}:{SIDE}:flags=area"
    raw = decode(video, "-vf", scale, "-f", "rawvideo", "-pix_fmt", "rgb24")
    return np.frombuffer(raw, np.uint8).reshape(-1, SIDE, SIDE, 3)


def read_loudness(video: str) -> np.ndarray:
    """Decibels of the sound that plays while each frame is shown."""
    samples = np.frombuffer(decode(video, "-ac", "1", "-ar", str(RATE), "-f", "f32le"), np.float32)
    hop = RATE // FPS
    blocks = samples[: len(samples) // hop * hop].reshape(-1, hop)
    return np.asarray(10 * np.log10((blocks**2).mean(axis=1) + 1e-10))


def motion_of(frames: np.ndarray) -> np.ndarray:
    steps = [np.abs(b.astype(np.int16) - a).mean() for a, b in pairwise(frames)]
    return np.array([0.0, *steps])


def lag_of(motion: np.ndarray, loudness: np.ndarray) -> int:
    moves, hits = (np.maximum(np.diff(x), 0) for x in (motion, 10 ** (loudness / 20)))
    return max(range(-4, 9), key=lambda lag: np.corrcoef(np.roll(moves, -lag), hits)[0, 1])


def likeness_of(frames: np.ndarray, picture: str) -> float:
    """Frames are taken to be square; the best of the zooms from 1 to 2.5 counts."""
    image = ImageOps.exif_transpose(Image.open(picture)).convert("RGB")
    square = ImageOps.fit(image, (640, 640))

    def thumbnail(view: Image.Image) -> np.ndarray:
        pixels = np.asarray(view.resize((32, 32), Image.Resampling.BOX), float)
        return np.asarray(pixels - pixels.mean(axis=(0, 1))).ravel()

    views = np.array([thumbnail(ImageOps.crop(square, edge)) for edge in range(0, 193, 4)])
    shown = [thumbnail(Image.fromarray(frame)) for frame in frames[::10]]
    return float(np.median([np.corrcoef(one, views)[0, 1:].max() for one in shown]))


def measure(video: str, picture: str | None = None) -> dict[str, float]:
    frames, loudness = read_frames(video), read_loudness(video)
    span = slice(SETTLE_FRAMES, min(len(frames), len(loudness)))
    motion, loudness = motion_of(frames)[span], loudness[span]
    quiet, loud = np.percentile(loudness, [20, 80])
    busy, still = motion[loudness >= loud].mean(), motion[loudness <= quiet].mean()
    figures = {
        "follow": spearmanr(motion, loudness).statistic,
        "contrast": busy / max(still, 1e-3),
        "motion": busy,
        "lag": lag_of(motion, loudness),
    }
    if picture:
        figures["likeness"] = likeness_of(frames[span], picture)
    return {name: round(float(value), 2) for name, value in figures.items()}
