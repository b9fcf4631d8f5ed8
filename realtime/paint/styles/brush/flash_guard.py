"""Softens a gesture that would be one flash too many in its place.

The flash limit would otherwise have to dim the whole frame for it.
"""

from typing import ClassVar

import numpy as np

from ....support.arrays import Floats
from ....support.state import Stateful
from ...flashes import swing_between
from .settings import BrushFrame
from .strokes import Records, places_along

CELLS = 12  # a side. The limit's areas are two of these wide
SHARES = np.linspace(0.1, 0.9, 5)
FILLED = 0.6  # the share of a stroke's bounds that its paint covers
STRONG, SOFTENED = 0.5, 0.33  # of a swing that the limit allows. Several gestures may add up
LEAST_SHARE = 0.5
# On a red ground the other brushwork uses up most of the room, and one strong gesture is enough.
RED_GROUND, RED_MARGIN = 0.2, 2.2
MEMORY_SECONDS = 1.25


class FlashGuard(Stateful):
    state_keys: ClassVar = {"ages": "ages"}

    def __init__(self) -> None:
        self.ages: Floats = np.full((2, CELLS - 1, CELLS - 1), MEMORY_SECONDS)  # of the last two

    def wait(self, seconds: float) -> None:
        self.ages = np.minimum(self.ages + seconds, MEMORY_SECONDS)

    def allowed(self, strokes: Records, under: Floats, frame: BrushFrame, linger: float) -> float:
        """The share of their difference from the colours `under` them that they may keep."""
        least = min(LEAST_SHARE * linger, 1)  # one that stays is slow to flash
        extent, count = np.array(frame.field.extent), len(SHARES)
        paints = (strokes["colour"] + strokes["streak"]) / 2
        light, red = swing_between(under, paints)
        is_on_red = (under[:, 0] - under[:, 1:].sum(axis=1)).mean() > RED_GROUND
        amounts = np.maximum(light, red * (RED_MARGIN if is_on_red else 1))
        amounts *= strokes["width"] * strokes["length"] * FILLED
        places = places_along(strokes, np.arange(len(strokes))[:, None], SHARES).reshape(-1, 2)
        cells = np.zeros((CELLS, CELLS))
        at = (places / extent * CELLS).astype(int).clip(0, CELLS - 1)
        np.add.at(cells, tuple(at.T), amounts.repeat(count) / count)
        pairs = cells[1:] + cells[:-1]
        swings = (pairs[:, 1:] + pairs[:, :-1]) / (4 * extent.prod() / CELLS**2)
        worst = swings[self.ages[int(not is_on_red)] < MEMORY_SECONDS].max(initial=0)
        share = max(SOFTENED / worst, 0 if is_on_red else least) if worst > STRONG else 1.0
        is_strong = share * swings > STRONG
        self.ages[1, is_strong], self.ages[0, is_strong] = self.ages[0, is_strong], 0
        return float(share)
