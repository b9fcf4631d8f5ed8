"""Tells music from the room. Faint music and hiss can share a level, so steadiness counts too."""

from typing import ClassVar

import numpy as np

from ..support.arrays import Floats
from ..support.state import Stateful
from .mel import MEL_BINS, RATE, SILENCE_DB, TICKS_PER_SECOND, WINDOW, Tick

ALWAYS_MUSIC_DB = -36.0
NEVER_MUSIC_DB = -85.0
BLOCK_TICKS = 6
BLOCKS = 10
CHANGING_BLOCKS = 3  # a fan that starts or stops changes only two
STEADY_DB = 1.6  # block to block: hiss changes by up to 1.1, rumble 1.5, most music over 2.4

# A faint, steady sound is a held chord only if it is none of these: a whine (very faint, or a
# single pitch), a buzz (with power at the mains' lowest harmonics), or a drone that never ends.
FAINTEST_CHORD_DB = -55.0
MAINS_BINS = 140 * WINDOW // RATE
MOST_MAINS_SHARE = 0.04
BINS_A_NOTE = 4
MOST_NOTES = 6
NOTES_SHARE = 0.8
LONGEST_CHORD_TICKS = 30 * TICKS_PER_SECOND


class Gate(Stateful):
    """Open for anything loud, for a faint sound that changes, and for a faint held chord."""

    state_keys: ClassVar = {"levels_db": "levels_db", "mels": "mels", "power": "power"}
    state_keys |= {"steady_ticks": "steady_ticks", "faint_music": "faint_music"}

    def __init__(self) -> None:
        self.levels_db: Floats = np.full(BLOCK_TICKS * BLOCKS, SILENCE_DB)
        self.mels: Floats = np.zeros((0, MEL_BINS))
        self.power: Floats = np.zeros(WINDOW // 2 + 1)
        self.steady_ticks = 0
        self.faint_music = False

    def update(self, tick: Tick) -> None:
        self.levels_db = np.append(self.levels_db[1:], tick.levels_db[0])
        self.mels = np.vstack([self.mels, tick.mel])[-BLOCK_TICKS * BLOCKS :]
        self.power += (tick.power - self.power) / BLOCK_TICKS
        audible = bool(self.levels_db.max() > NEVER_MUSIC_DB)
        changes = audible and self._changes()
        self.steady_ticks = 0 if changes or not audible else self.steady_ticks + 1
        self.faint_music = changes or self._is_chord()

    def is_open(self, newest_db: float, threshold_db: float | None) -> bool:
        """With a threshold, only the level counts. Either way it holds for 2 s between notes."""
        peak_db = max(newest_db, float(self.levels_db.max()))
        if threshold_db is not None:
            return peak_db > threshold_db
        return peak_db > ALWAYS_MUSIC_DB or self.faint_music

    def _changes(self) -> bool:
        count = len(self.mels) // BLOCK_TICKS
        if count <= CHANGING_BLOCKS:
            return False
        blocks = self.mels[-count * BLOCK_TICKS :].reshape(count, BLOCK_TICKS, MEL_BINS).mean(1)
        # Strong bins count a little more, so that hiss in the empty ones does not hide a soft
        # tune. Only a little, since rumble in a few narrow bins is never steady.
        weights = blocks.mean(axis=0) ** 0.15 + 1e-12
        steps_db = np.abs(np.diff(10 * np.log10(blocks + 1e-12), axis=0))
        changes_db = np.sort(steps_db @ weights / weights.sum())
        return bool(changes_db[-CHANGING_BLOCKS] > STEADY_DB)

    def _is_chord(self) -> bool:
        if self.levels_db[-1] < FAINTEST_CHORD_DB or self.steady_ticks > LONGEST_CHORD_TICKS:
            return False
        shares = self.power / self.power.sum()
        strongest = np.sort(shares)[::-1].cumsum()
        return bool(
            shares[:MAINS_BINS].sum() < MOST_MAINS_SHARE
            and strongest[BINS_A_NOTE - 1] < NOTES_SHARE < strongest[MOST_NOTES * BINS_A_NOTE]
        )
