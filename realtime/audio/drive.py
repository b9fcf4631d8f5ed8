"""The automatic gain, and levels stretched between what is quiet and loud for this music."""

import numpy as np

from ..arrays import Floats
from ..state import Stateful
from .mel import TICKS_PER_SECOND
from .profile import LEVEL_PERCENTILES

MEMORY_TICKS = 40 * TICKS_PER_SECOND
SETTLE_TICKS = 2 * TICKS_PER_SECOND
REST_TICKS = 2 * TICKS_PER_SECOND  # after a rest this long, the next sound is a new song
OPENING_TICKS = 12 * TICKS_PER_SECOND
HUSH_DB = (8.0, 12.0, 22.0, 26.0)  # an opening this far under the reference may be a hush
FADER_TICKS = 8 * TICKS_PER_SECOND
FADER_DB = 22.0  # all of FADER_TICKS this far under the loud level: the input was turned down
SPAN_DB = (4.0, 36.0)
ABSENT_BAND_DB = np.array([0.0, 24.0, 24.0, 42.0])  # a band this far under the rest is not lifted


class Drive(Stateful):
    """Percentiles of the music heard lately, which start from the training song's."""

    remembers = ("heard_db", "ticks_at_rest", "learned_db")

    def __init__(self, saved_db: Floats) -> None:
        self._saved_db = saved_db
        self.heard_db: Floats = np.zeros((0, 4))
        self.ticks_at_rest = 0
        self.learned_db = saved_db.copy()  # [low and high, loudness and three bands]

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
        if lately[:, 0].max() < self.learned_db[1, 0] - FADER_DB:
            self.heard_db = lately

        low, high = np.percentile(self.heard_db, LEVEL_PERCENTILES, axis=0)
        saved_low, saved_high = self._saved_db
        ticks = len(self.heard_db)
        # Nothing tells a soft opening from a low input, so one that is a hush's distance under
        # the reference keeps its headroom for a while. One far under it is a low input.
        under_db = saved_high[0] - high[0]
        hush = np.interp(under_db, HUSH_DB, [0, 1, 1, 0]) * max(1 - (ticks / OPENING_TICKS) ** 2, 0)
        trust = min(ticks / SETTLE_TICKS, 1)
        span = trust * (high - low) + (1 - trust) * (saved_high - saved_low)
        headroom = max(under_db, 0) * max(hush, 1 - trust)
        top = np.maximum(high, high[0] - ABSENT_BAND_DB) + headroom
        self.learned_db = np.array([top - np.clip(span + headroom * trust, *SPAN_DB), top])

    def bounds_db(self, gain_db: float | None) -> Floats:
        """What counts as quiet and loud. A gain set by hand keeps the training song's."""
        return self.learned_db if gain_db is None else self._saved_db - gain_db

    def power_gain(self, gain_db: float | None) -> float:
        """The factor that brings the music's power to the level that the network was trained on."""
        return float(10 ** ((self._saved_db[1, 0] - self.bounds_db(gain_db)[1, 0]) / 10))

    def stretch(self, levels_db: Floats, gain_db: float | None) -> Floats:
        """About 0.1 at the quiet percentile and 0.9 at the loud one, and never flat beyond them."""
        low, high = self.bounds_db(gain_db)
        position = (levels_db - low) / np.maximum(high - low, SPAN_DB[0])
        stretched: Floats = 0.5 + 0.6 * np.tanh(1.6 * (position - 0.5))
        return np.maximum(stretched, 0)
