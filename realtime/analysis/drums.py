"""Each kick, snare and hat: when it was, how hard, and where between the speakers."""

from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar

import numpy as np

from ..support.arrays import Floats
from ..support.state import Stateful
from .bands import DELAY_SECONDS, STEPS, STEPS_PER_SECOND
from .mel import BIN_HZ, HOP, RATE, WINDOW
from .rhythm import Rhythm
from .stereo import Balance, pan_of


class Drum(IntEnum):
    KICK = 0
    SNARE = 1
    HAT = 2


# The network is less sure of drums that are buried, so a hit is judged against its recent best.
THRESHOLD, FAINTEST = 0.6, (0.05, 0.05, 0.25)
BEST_KEPT = 0.994  # from one tick to the next
RIVALRY = 0.8  # how far a surer snare counts against a kick, and the other way round
GAP_STEPS = 7  # the least between two hits of one drum
RANGES_HZ = (30, 150), (400, 5000), (6000, 11_000)
# Nor can there be a kick with no bass, or a snare or a hat with no noise above the notes.
NEEDED_HZ, NEEDED_SHARES = ((30, 200), (3500, 11_000), (3500, 11_000)), (3e-3, 5e-5, 2e-5)
FADE_DB = 1.5 * HOP / RATE  # in a tick, of the hardest hit that is remembered
SOFTEST_DB = 18.0  # under that one

_BINS, _NEEDED = (
    [slice(low * WINDOW // RATE, high * WINDOW // RATE) for low, high in ranges]
    for ranges in (RANGES_HZ, NEEDED_HZ)
)


@dataclass(frozen=True)
class Hit:
    drum: Drum
    strength: float  # from 0 to 1, against this drum's other hits
    pan: float  # from -1 at the left to 1
    ago: float  # seconds before the end of the tick


class Drums(Stateful):
    state_keys: ClassVar = {"waits": "waits", "hardest_db": "hardest_db", "best": "best"}

    def __init__(self) -> None:
        self.waits = np.zeros(len(Drum), np.int64)  # in steps
        self.hardest_db: Floats = np.full(len(Drum), -120.0)
        self.best: Floats = np.full(len(Drum), 0.5)

    def update(
        self, rhythm: Rhythm, levels_db: Floats, power: Floats, balance: Balance
    ) -> list[Hit]:
        """`levels_db` are those of the bass, the middle and the treble."""
        hits, likely, rivals = [], rhythm.hits, rhythm.hits.max(axis=0)[[Drum.SNARE, Drum.KICK]]
        likely = likely - RIVALRY * np.maximum(np.append(rivals, 0) - likely, 0)
        thresholds = np.maximum(THRESHOLD * self.best, FAINTEST)
        self.best = np.maximum(BEST_KEPT * self.best, likely.max(axis=0))
        for drum in Drum:
            if power[_NEEDED[drum]].sum() < NEEDED_SHARES[drum] * power.sum():
                continue
            odds = likely[:, drum] * (np.arange(STEPS) >= self.waits[drum])
            if odds[step := int(odds.argmax())] > thresholds[drum]:
                self.waits[drum], bins = step + GAP_STEPS, _BINS[drum]
                self.hardest_db[drum] = max(self.hardest_db[drum], levels_db[drum])
                level = 1 - (self.hardest_db[drum] - levels_db[drum]) / SOFTEST_DB
                strength = float(np.sqrt(max(level, 0.1)) * min(odds[step] + 0.25, 1))
                ago = (STEPS - 1 - step) / STEPS_PER_SECOND + DELAY_SECONDS
                hits.append(Hit(drum, strength, pan_of(balance, BIN_HZ[bins], power[bins]), ago))
        self.waits = np.maximum(self.waits - STEPS, 0)
        self.hardest_db = np.maximum(self.hardest_db - FADE_DB, -120)
        return hits
