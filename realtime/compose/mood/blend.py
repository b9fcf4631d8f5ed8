"""Two songs blended into a score of any length, a stretch at a time."""

import math
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np

from ...analysis.mel import RATE
from ...audio.file import SoundFile
from ...audio.resample import BlockReader, OneRate, to_stereo
from ...support.arrays import Floats
from ...support.logs import Progress
from .. import synth
from .songs import passages_of
from .transfer import STEPS, Style

STRETCH_SECONDS, JOIN_SECONDS = 10, 0.25
STYLE_PASSAGES, STYLE_SECONDS = 4, 5
STARTS = 8
RISE_SECONDS = 0.05
LOUDEST = 0.8  # peaks above it are rounded off


def blend(
    first: Path, second: Path, seconds: float, seed: int, progress: Progress
) -> Iterator[Floats]:
    """Stereo blocks at the synthesiser's rate: `first`'s notes in `second`'s timbre."""
    one_rate = OneRate(synth.RATE)
    passages = passages_of(SoundFile(second), STYLE_PASSAGES, STYLE_SECONDS)
    style = Style(np.concatenate(passages), seed)
    # The last stretch runs past the end, so what the resampler holds back is not missed.
    for mono in _stretches(SoundFile(first), style, seconds, progress):
        stereo = one_rate(to_stereo(mono[:, None], ()), RATE)
        over = np.maximum(np.abs(stereo) - LOUDEST, 0)
        yield stereo - np.sign(stereo) * (over - (1 - LOUDEST) * np.tanh(over / (1 - LOUDEST)))


def _stretches(
    song: SoundFile, style: Style, seconds: float, progress: Progress
) -> Iterator[Floats]:
    """Each overlaps the last. Their phases are unrelated, so they cross at constant power."""
    total, join = math.ceil(seconds * RATE), round(JOIN_SECONDS * RATE)
    stretches, done = math.ceil(seconds / STRETCH_SECONDS), count(1)
    reader = BlockReader(_round_and_round(song, _start_in(song, seconds)))
    rising = np.sin(np.linspace(0, np.pi / 2, join, dtype=np.float32))
    shared, tail = np.zeros(0, np.float32), None
    for number in range(1, stretches + 1):
        content = np.concatenate([shared, reader.read_to(total * number // stretches + join)])
        sound = style.applied_to(content, lambda: progress(next(done), stretches * STEPS))
        if tail is None:
            sound *= np.minimum(np.arange(len(sound)) / (RISE_SECONDS * RATE), 1)
        else:
            sound[:join] = sound[:join] * rising + tail * rising[::-1]
        shared, tail = content[-join:], sound[-join:]
        yield sound if number == stretches else sound[:-join]


def _start_in(song: SoundFile, seconds: float) -> float:
    """The loudest of a few places that leave room for the score, so that it is not a pause."""

    def power(start: float) -> float:
        opening = BlockReader(song.mono(start)).read_to(round(min(seconds, STRETCH_SECONDS) * RATE))
        return float(np.square(opening).sum())

    spare = max((song.stated_seconds or 0) - seconds, 0)
    return float(max(np.linspace(0, spare, STARTS), key=power)) if spare else 0.0


def _round_and_round(song: SoundFile, start_seconds: float) -> Iterator[Floats]:
    yield from song.mono(start_seconds)
    while True:
        yield from song.mono()
