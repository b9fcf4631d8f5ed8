"""A song's features, from passages spread over it."""

from pathlib import Path

import numpy as np

from ...analysis.mel import HOP, MEL_BINS, RATE, ZOOM_BINS, Analyser, filter_bank
from ...audio.file import AUDIBLE, SoundFile
from ...audio.resample import BlockReader
from ...errors import LandscapeError
from ...support.arrays import Floats
from .sound_features import WINDOW_TICKS, features_of, row_of

PASSAGES, PASSAGE_SECONDS = 4, 14
STRIDE = WINDOW_TICKS // 4
SHORTEST_SECONDS = 2


def passages_of(song: SoundFile, count: int, seconds: float) -> list[Floats]:
    """Those that are audible. A song that has no more than they would hold is one passage."""
    length = song.stated_seconds or 0
    if length <= count * seconds:
        passages = [BlockReader(song.mono()).read_to(round(count * seconds * RATE))]
    else:
        starts = (np.arange(count) + 0.5) * length / count - seconds / 2
        passages = [
            BlockReader(song.mono(start)).read_to(round(seconds * RATE)) for start in starts
        ]
    if not (long := [sound for sound in passages if len(sound) >= SHORTEST_SECONDS * RATE]):
        raise LandscapeError(f"{song.path} is under {SHORTEST_SECONDS} s long.")
    if not (audible := [sound for sound in long if is_audible(sound)]):
        raise LandscapeError(f"{song.path} is silent.")
    return audible


def is_audible(sound: Floats) -> bool:
    return bool(sound.std() > AUDIBLE)


def song_features(path: Path) -> Floats:
    """[windows, features]"""
    passages = passages_of(SoundFile(path), PASSAGES, PASSAGE_SECONDS)
    return np.concatenate([sound_features(sound) for sound in passages])


def sound_features(sound: Floats) -> Floats:
    """Of each window but the very quiet ones. A short sound is repeated to fill one."""
    analyser = Analyser(filter_bank(MEL_BINS), filter_bank(ZOOM_BINS))
    ticks = analyser.feed(np.resize(sound, max(len(sound), WINDOW_TICKS * HOP)))
    rows = np.array([row_of(tick) for tick in ticks])
    windows = [
        rows[at : at + WINDOW_TICKS] for at in range(0, len(rows) - WINDOW_TICKS + 1, STRIDE)
    ]
    powers = np.array([window[:, :MEL_BINS].mean() for window in windows])
    return np.array(
        [features_of(windows[n]) for n in np.flatnonzero(powers >= 1e-3 * powers.max())]
    )
