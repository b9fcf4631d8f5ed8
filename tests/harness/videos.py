"""Reading recordings back, for tests and measurements: their frames, sound, sync and likeness."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import av
import numpy as np

from inner_landscapes.audio.file import SoundFile
from inner_landscapes.support.arrays import Floats, Pixels

LEAST_JUMP = 1.5  # levels; a keyframe alone changes a still picture by less


def frames_of(video: Path, size: tuple[int, int] | None = None) -> Iterator[Pixels]:
    width, height = size or (None, None)
    with av.open(str(video)) as file:
        for frame in file.decode(video=0):
            scaled = frame.reformat(width, height, "rgb24", interpolation="AREA")
            yield np.asarray(scaled.to_ndarray(), np.uint8)


def sound_of(path: Path) -> tuple[Floats, int]:
    sound = SoundFile(path)
    return np.concatenate(list(sound.stereo(sound.rate))), sound.rate


def clicks(seconds: int, rate: int) -> Floats:
    """A 25 ms burst of noise in the middle of each second."""
    second = np.zeros(rate, np.float32)
    second[rate // 2 : rate // 2 + rate // 40] = np.random.default_rng(1).normal(0, 0.2, rate // 40)
    return np.tile(second, seconds)


def click_offsets(video: Path) -> list[int]:
    """For each click, how many frames after the one that it sounds in the paint jumps.

    A click with no jump, such as one in a stall, is left out.
    """
    with av.open(str(video)) as file:
        fps = float(file.streams.video[0].guessed_rate or 0)
    frames = (frame.astype(np.int16) for frame in frames_of(video, (64, 64)))
    motion = np.array([0, *(np.abs(after - before).mean() for before, after in pairwise(frames))])
    sound, rate = sound_of(video)
    loud = np.flatnonzero(np.abs(sound[:, 0]) > 0.05)
    offsets, reach = [], round(0.4 * fps)
    for sample in loud[np.diff(loud, prepend=-rate) > rate / 2]:
        frame = int(sample / rate * fps)
        if reach <= frame < len(motion) - reach:
            around = motion[frame - reach : frame + reach]
            risen = around - np.median(around)
            if risen.max() > LEAST_JUMP:
                offsets.append(int(np.argmax(risen > risen.max() / 3)) - reach)
    return offsets


def psnr_db(one: Pixels, other: Pixels) -> float:
    error = np.mean((one.astype(np.float32) - other) ** 2)
    return float(10 * np.log10(255**2 / max(float(error), 1e-10)))
