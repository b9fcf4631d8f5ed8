"""What a training song teaches the analyser: its normalisation, levels and zoom thresholds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ..errors import LandscapeError
from ..support.arrays import Floats
from .mel import MEL_BINS, TICKS_PER_SECOND, ZOOM_BINS, Analyser, filter_bank, log_power, normalise
from .zoom import THRESHOLD_PERCENTILES, ZoomLevel, ZoomSignal

LEVEL_PERCENTILES = (12, 55, 92)  # quiet, usual, loud
AUDIBLE_DB = -80.0
SHORTEST_SECONDS = 2
PASSAGE_TICKS = 10 * TICKS_PER_SECOND  # longer than zoom's average and its hold
MOST_PASSAGES = 60
LOUDNESS = MEL_BINS + ZOOM_BINS  # its place in a tick's row: after both frames, before the bands


@dataclass(frozen=True)
class SongProfile:
    """The part of a checkpoint that listening needs. Bounds are a low and a high."""

    filters: Floats  # [MEL_BINS, frequencies]
    zoom_filters: Floats  # [ZOOM_BINS, frequencies]
    mel_bounds: Floats  # [2] log power
    zoom_mel_bounds: Floats  # [2] log power
    zoom_signal_bounds: Floats  # [2]
    zoom_thresholds: Floats  # [2] as shares of zoom_signal_bounds
    levels_db: Floats  # [3, 4] percentiles of loudness and the bands; [-1, 0] is the reference
    typical_mel: Floats  # [MEL_BINS] normalised: the colours of silence


@dataclass(frozen=True)
class StudiedSong:
    """A song's profile, and its audible ticks to train on."""

    profile: SongProfile
    mels: Floats  # [ticks, MEL_BINS] normalised
    zoom_levels: Floats  # [ticks]


def study(blocks: Iterable[Floats], name: str) -> StudiedSong:
    """Run mono blocks at RATE through the analyser that painting uses."""
    filters, zoom_filters = filter_bank(MEL_BINS), filter_bank(ZOOM_BINS)
    analyser = Analyser(filters, zoom_filters)
    rows = _excerpts(
        np.concatenate([tick.mel, tick.zoom_mel, tick.levels_db], dtype=np.float32)
        for block in blocks
        for tick in analyser.feed(block)
    )
    is_mute = len(rows) and not _audible(rows).any()  # then a longer copy would be no remedy
    if len(rows) < SHORTEST_SECONDS * TICKS_PER_SECOND and not is_mute:
        raise LandscapeError(f"{name} is too short to train on. Use {SHORTEST_SECONDS} s or more.")
    mel, zoom_mel, levels = np.split(rows, [MEL_BINS, LOUDNESS], axis=1)
    audible = _audible(rows)
    if audible.sum() < TICKS_PER_SECOND:
        raise LandscapeError(f"{name} is silent. Train on a recording with music in it.")

    mel_bounds, zoom_mel_bounds = _bounds(log_power(mel)), _bounds(log_power(zoom_mel))
    mels = normalise(log_power(mel[audible]), mel_bounds)
    average = ZoomSignal(zoom_mel_bounds)
    signal = np.array([average.update(frame) for frame in zoom_mel])
    signal_bounds = _bounds(signal[audible])
    thresholds = np.percentile(normalise(signal[audible], signal_bounds), THRESHOLD_PERCENTILES)
    zoom = ZoomLevel(signal_bounds, thresholds)
    usual = np.percentile(levels[audible], LEVEL_PERCENTILES, axis=0), np.median(mels, axis=0)
    bounds = mel_bounds, zoom_mel_bounds, signal_bounds
    profile = SongProfile(filters, zoom_filters, *bounds, thresholds, *usual)
    return StudiedSong(profile, mels, np.array([zoom.update(value) for value in signal])[audible])


def _excerpts(rows: Iterator[Floats]) -> Floats:
    """All of a song's rows, or of a long one's, passages spread evenly over its audible parts."""
    kept: list[Floats] = []
    silence: list[Floats] = []
    stride, seen, is_long = 1, 0, False
    while len(passage := np.array(list(islice(rows, PASSAGE_TICKS)))):
        if not _audible(passage).any():
            silence = silence or [passage]
            if is_long:
                continue
        if seen % stride == 0:
            kept.append(passage)
        seen += 1
        if len(kept) > MOST_PASSAGES and not is_long:
            kept = [passage for passage in kept if _audible(passage).any()]
            seen, is_long = len(kept), True
        if len(kept) > MOST_PASSAGES:
            kept, stride = kept[::2], 2 * stride
    # One silent passage stays, since it sets the low bounds, as it would in a short song.
    return np.concatenate(silence + kept if is_long else kept or [passage])


def _audible(rows: Floats) -> NDArray[np.bool]:
    return rows[:, LOUDNESS] > AUDIBLE_DB


def _bounds(values: Floats) -> Floats:
    return np.array([values.min(), values.max()], np.float64)
