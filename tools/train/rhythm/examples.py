"""Clips as arrays of ticks, kept on disk in shards."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inner_landscapes.analysis.bands import DELAY_SECONDS, STEPS, STEPS_PER_SECOND, magnitudes
from inner_landscapes.analysis.mel import HOP, TICKS_PER_SECOND, WINDOW
from inner_landscapes.support.arrays import Floats
from inner_landscapes.support.saving import replacing
from tools.train.rhythm.clips import SECONDS, Clip

TICKS = SECONDS * TICKS_PER_SECOND
UNKNOWN, NO_PULSE = -1.0, -2.0


def store(clips: Iterable[Clip], path: Path) -> None:
    examples = list(map(_example, clips))
    arrays = {key: np.array([each[key] for each in examples], np.float16) for key in examples[0]}
    with replacing(path) as unfinished, unfinished.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def _example(clip: Clip) -> dict[str, Floats]:
    windows = sliding_window_view(np.pad(clip.sound, (WINDOW - HOP, 0)), WINDOW)[::HOP]
    events = np.stack([_steps(times) for times in (clip.beats, *(clip.hits or [()] * 3))], axis=-1)
    if clip.hits is None:
        events[..., 1:] = UNKNOWN
    phases = firsts = np.full(TICKS, NO_PULSE)
    if len(clip.beats):
        ends, count = (np.arange(TICKS) + 1) / TICKS_PER_SECOND, np.arange(len(clip.beats))
        position = np.interp(ends, clip.beats, count, UNKNOWN, UNKNOWN)
        phases = np.where(position < 0, UNKNOWN, position % 1)
        # A bar is judged in the middle of its first beat, once that has been heard.
        is_judged = (phases > 0.15) & (phases < 0.7)
        firsts = np.where(is_judged, clip.firsts[position.astype(int)], UNKNOWN)
    return {"bands": magnitudes(windows), "events": events, "phases": phases, "firsts": firsts}


def _steps(times: Iterable[float]) -> Floats:
    """[TICKS, STEPS]: 1 at the step that should report each."""
    at = np.round((np.array([*times]) + DELAY_SECONDS) * STEPS_PER_SECOND).astype(int) - 1
    steps = np.zeros(TICKS * STEPS)
    steps[at[(at >= 0) & (at < len(steps))]] = 1
    return steps.reshape(TICKS, STEPS)
