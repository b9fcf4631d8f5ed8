"""Where brush walkers start: evenly over the field, but more and finer where there is detail."""

from functools import cache
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from ....support.arrays import Floats
from ....support.state import Stateful
from ...canvas import REFERENCE_SIDE
from ...context import record
from .budget import DETAIL, SIZES, StrokeBudget
from .settings import BrushFrame
from .view_stats import ViewStats

START = record(place=2, width=1, length=1, boldness=1, detail=1)

SEQUENCE_LENGTH = 54_000  # a product of powers of 2, 3 and 5, so that each lap is even
LAP_SHIFT = np.array([0.7548776662, 0.5698402910, 0.6180339887])  # irrational: no lap repeats
OVERHANG = 0.02  # of the field: starts past its edges cover the border as well as the rest
FOCUS_RADIUS = 0.11  # of the picture
MOST_CROWDING = 4.0  # times as many starts in detail as in the open
SMALLEST_SCALE = 0.36  # of a big brush, in detail
SHYNESS = 0.92
SIZE_SPREAD = (0.6, 1.4)


class Starts(Stateful):
    state_keys: ClassVar = {"owed": "owed", "cursors": "cursors"}

    def __init__(self) -> None:
        self.owed = np.zeros(len(SIZES))  # the fraction of a stroke that each size carries over
        self.cursors = np.zeros(len(SIZES), np.int64)

    def for_size(
        self, frame: BrushFrame, budget: StrokeBudget, stats: ViewStats, index: int
    ) -> NDArray[np.void]:
        """This frame's new walkers for one of the brushes."""
        size, settings, random = SIZES[index], frame.settings, frame.random
        # Loud music takes bigger brushes, as far as the view can bear them.
        room = stats.clarity**1.5 * (0.6 + 0.4 * stats.contrast)
        swell = 0.66 + (budget.abandon * (0.1 + 0.8 * room) - 0.2 * (1 - room)) * size.character
        width = size.width * settings.width**size.character * swell
        length = size.length * settings.length**size.character * swell
        crowding = 1 if index == DETAIL else MOST_CROWDING
        self.owed[index] += crowding * budget.coats[index] * REFERENCE_SIDE**2 / (width * length)
        tries = int(self.owed[index])
        self.owed[index] -= tries
        laps, within = np.divmod(self.cursors[index] + np.arange(tries), SEQUENCE_LENGTH)
        self.cursors[index] += tries
        shifted = _halton()[within] + (laps[:, None] + index) * LAP_SHIFT
        sequence = shifted - np.floor(shifted)

        shares = sequence[:, :2] * (1 + 2 * OVERHANG) - OVERHANG
        places = shares * frame.field.extent
        detail, nearness = self._detail_at(frame, places / frame.field.extent)
        detailed = np.clip(detail * 1.8 - 0.8, 0, 1)
        shrink = detailed * min(4 * size.boldness, 1)
        scale = 1 - (1 - SMALLEST_SCALE) * shrink * (1 - 0.3 * budget.abandon)
        if index == DETAIL:
            odds = detail**3
        else:  # the others leave it the detail at the focus, and in a hush all the rest
            left_alone = np.maximum(nearness, budget.hush) * (not frame.change_left)
            shyness = SHYNESS * detailed * left_alone
            odds = scale**-1.35 / crowding * (1 - shyness)
        kept = sequence[:, 2] < odds
        if frame.change_left:
            kept &= frame.reached(shares)

        starts = np.empty(kept.sum(), START)
        starts["place"] = places[kept]
        starts["width"] = width * scale[kept] * random.uniform(*SIZE_SPREAD, len(starts))
        starts["length"] = length * scale[kept] * random.uniform(*SIZE_SPREAD, len(starts))
        starts["boldness"] = size.boldness
        starts["detail"] = detail[kept]
        return starts

    def _detail_at(self, frame: BrushFrame, shares: Floats) -> tuple[Floats, Floats]:
        """The picture's detail, which counts for more near the focus; and that nearness."""
        points = frame.view.to_picture(shares)
        sides = np.array(frame.maps.regions.shape[1::-1])
        columns, rows = np.clip(points * sides, 0, sides - 1).astype(int).T
        across, down = ((points - frame.focus) * sides / np.sqrt(sides.prod())).T
        nearness = np.exp(-0.5 * (across**2 + down**2) / FOCUS_RADIUS**2)
        detail: Floats = frame.maps.regions[rows, columns, 3] / 255
        return np.minimum(detail * (0.7 + 0.7 * nearness) + 0.2 * nearness, 1), nearness


@cache
def _halton() -> Floats:
    """Points [SEQUENCE_LENGTH, 3] that each fall far from the recent ones, so a coat leaves few
    gaps. The third coordinate decides which starts are kept, and thins them without stripes.
    """
    columns = []
    for base in (2, 3, 5):
        column = np.zeros(1)
        while len(column) < SEQUENCE_LENGTH:
            column = (column + np.arange(base)[:, None] / (base * len(column))).ravel()
        columns.append(column[:SEQUENCE_LENGTH])
    return np.stack(columns, axis=1)
