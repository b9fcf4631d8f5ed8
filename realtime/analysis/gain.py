"""The automatic gain, and levels stretched between what is quiet and loud for this music."""

from typing import ClassVar

import numpy as np

from ..support.arrays import Floats
from ..support.state import Stateful
from .mel import TICKS_PER_SECOND, percentiles
from .profile import LEVEL_PERCENTILES

MEMORY_TICKS = 60 * TICKS_PER_SECOND
SETTLE_TICKS = 2 * TICKS_PER_SECOND
REST_TICKS = 2 * TICKS_PER_SECOND  # after a rest this long, the next sound is a new song
OPENING_TICKS = 12 * TICKS_PER_SECOND
HUSH_DB = (-35.0, -33.0, -25.0, -19.0)  # an opening between these levels may be a hush
FADER_TICKS = 8 * TICKS_PER_SECOND
FADER_DB = 22.0  # all of FADER_TICKS this far under the loud level: the input was turned down
PEAK_PERCENTILE = 99
PEAK_HEADROOM_DB = 12.0  # the most that those peaks lie over the loud level
HALF_SPAN_DB = (2.0, 12.0)  # from the usual level to the quiet or the loud one
ABSENT_BAND_DB = np.array([0.0, 24.0, 24.0, 42.0])  # a band this far under the rest is not lifted


class AutoGain(Stateful):
    """Percentiles of the music heard lately, which start from the training song's."""

    state_keys: ClassVar = {"heard_db": "heard_db", "ticks_at_rest": "ticks_at_rest"}
    state_keys |= {"learned_db": "learned_db", "song_db": "song_db"}

    def __init__(self, saved_db: Floats) -> None:
        self._saved_db = saved_db
        self.heard_db: Floats = np.zeros((0, 4))
        self.ticks_at_rest = 0
        self.learned_db = saved_db.copy()  # [3, 4], as the profile has them
        self.song_db = float(saved_db[-1, 0])  # the loud level, followed far more slowly

    def rest(self) -> None:
        """A tick with the gate shut. It teaches nothing, so hiss is never lifted."""
        self.ticks_at_rest += 1
        if self.ticks_at_rest == REST_TICKS:
            self.heard_db, self.learned_db = self.heard_db[:0], self._saved_db.copy()

    def learn(self, levels_db: Floats) -> None:
        """A tick of music."""
        self.ticks_at_rest = 0
        self.heard_db = np.vstack([self.heard_db, levels_db])[-MEMORY_TICKS:]
        lately = self.heard_db[-FADER_TICKS:]
        turned_down = lately[:, 0].max() < self.learned_db[-1, 0] - FADER_DB
        if turned_down:
            self.heard_db = lately

        found = percentiles(self.heard_db, (*LEVEL_PERCENTILES, PEAK_PERCENTILE))
        heard, peaks_db = found[:-1], found[-1, 0]
        # Clicks and lone hits are too brief to reach the loud percentile, which is then silence.
        heard[-1, 0] = max(heard[-1, 0], peaks_db - PEAK_HEADROOM_DB)
        ticks, loud_db = len(self.heard_db), heard[-1, 0]
        trust = min(ticks / SETTLE_TICKS, 1)
        # Nothing tells a soft opening from a low input, so one at the level of a recording's
        # hush keeps its headroom for a while. Anything fainter is taken for a low input.
        hush = np.interp(loud_db, HUSH_DB, [0, 1, 1, 0]) * max(1 - (ticks / OPENING_TICKS) ** 2, 0)
        headroom = max(self._saved_db[-1, 0] - loud_db, 0) * max(hush, 1 - trust)
        top = np.maximum(heard[-1], loud_db - ABSENT_BAND_DB) + headroom
        under = trust * (heard[-1] - heard) + (1 - trust) * (self._saved_db[-1] - self._saved_db)
        self.learned_db = top - under - headroom * trust * np.array([[1], [0.5], [0]])
        just_begun = ticks <= 2 * SETTLE_TICKS or turned_down
        self.song_db += (top[0] - self.song_db) / (1 if just_begun else MEMORY_TICKS)

    def power_gains(self, gain_db: float | None) -> Floats:
        """Factors that bring the music to the training song's level: for colour, then for zoom.

        Zoom's is the slower, or it would cancel the very climax that zoom should close in on.
        """
        loud_db = np.array([self.learned_db[-1, 0], self.song_db])
        gains_db = self._saved_db[-1, 0] - loud_db if gain_db is None else np.full(2, gain_db)
        gains: Floats = 10 ** (gains_db / 10)
        return gains

    def stretch(self, levels_db: Floats, gain_db: float | None) -> Floats:
        """0.1 at the quiet level, 0.5 at the usual and 0.9 at the loud, easing off beyond."""
        quiet, usual, loud = self.learned_db if gain_db is None else self._saved_db - gain_db
        middle = loud - np.clip(loud - usual, *HALF_SPAN_DB)
        half_span = np.where(levels_db > middle, loud - middle, middle - quiet)
        position = (levels_db - middle) / np.clip(half_span, *HALF_SPAN_DB)
        stretched: Floats = 0.5 + 0.6 * np.tanh(0.8 * position)
        return np.maximum(stretched, 0)
