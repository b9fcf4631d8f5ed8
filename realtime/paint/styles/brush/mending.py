"""Gestures that lie on the canvas. Other strokes keep off one for a moment. The brush then goes
back along it in the picture's own colours, since small strokes alone would leave crumbs of it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from ....support.arrays import Floats
from ....support.state import Stateful
from ...canvas import REFERENCE_SIDE
from .budget import StrokeBudget
from .settings import BrushFrame
from .strokes import STROKE, Records, follow_view, joined, places_along

HOLD_SECONDS = 0.22  # for which a drum's gesture is left to be seen
PASSES, OPACITY = 2, 0.84
SECONDS = (5.0, 0.17)  # that a pass takes, between beats and in loud music
HUSH_PACE = 0.14  # at which it goes in a hush, which has no next beat to wait for
COATS = 1.5  # of small strokes, during the passes
MOST_RATE = 3.5  # coats of the whole field in a second, which bounds what a drop costs
CELL = 60.0  # units, of the grid that says where fresh gestures are
BORDER = 4  # cells
GUARDED_WIDTH = 24.0  # a thinner stroke is not worth a hole in the other paint
GUARDED_SHARES = np.linspace(0.1, 0.9, 5)


@dataclass(frozen=True)
class Due:
    """One frame's mending."""

    frame: BrushFrame
    strokes: Records  # with the part of each that is gone over now
    areas: Floats  # of paint that each is owed now
    fresh: NDArray[np.bool] | None  # by cell

    def points(self, per_area: float) -> Floats:
        """[n, 3], as a brush's sequence has them."""
        random = self.frame.random
        on = np.repeat(np.arange(len(self.strokes)), random.poisson(self.areas * per_area))
        along, *aside, odds = random.random((4, len(on)))
        places = places_along(self.strokes, on, along * self.strokes["grown"][on, 1])
        places += self.strokes["width"][on, None] * (np.transpose(aside) - 0.5)
        return np.column_stack([places / self.frame.field.extent, odds])

    def is_free(self, places: Floats) -> NDArray[np.bool]:
        if self.fresh is None:
            return np.ones(len(places), bool)
        return np.asarray(~self.fresh[_cells(places, self.fresh.shape)])


class Mending(Stateful):
    state_keys: ClassVar = {"strokes": "strokes", "holds": "holds", "passes": "passes"}

    def __init__(self) -> None:
        self.strokes = np.zeros(0, STROKE)
        self.holds: Floats = np.zeros(0)  # the seconds until each is mended
        self.passes: Floats = np.zeros(0)  # that each has had

    def add(self, strokes: Records, linger: float) -> None:
        self.strokes = joined([self.strokes, strokes])
        self.holds = np.append(self.holds, np.full(len(strokes), HOLD_SECONDS * linger))
        self.passes = np.append(self.passes, np.zeros(len(strokes)))

    def due(self, frame: BrushFrame, budget: StrokeBudget, starting: Sequence[Records]) -> Due:
        """`starting` are this frame's own gestures, which have no paths yet."""
        kept = self.passes < PASSES
        self.strokes, self.passes = self.strokes.compress(kept), self.passes[kept]
        self.holds = self.holds[kept] - frame.seconds
        if frame.moved_from:
            follow_view(self.strokes, frame)
        pace = max(budget.pace, HUSH_PACE * budget.hush**2)
        rate = np.interp(pace, (0, 1), 1 / np.array(SECONDS)) / frame.settings.linger
        is_due = self.holds < 0
        due, (done, before) = self.strokes.compress(is_due), np.divmod(self.passes[is_due], 1)
        due["grown"][:, 0] = before
        due["grown"][:, 1] = after = np.minimum(before + rate * frame.seconds, 1)
        self.passes[is_due] = done + after
        areas = COATS / PASSES * due["width"] * due["length"] * (after - before)
        areas /= max(areas.sum() / (MOST_RATE * REFERENCE_SIDE**2 * frame.seconds), 1)
        return Due(frame, due, areas, _near(self._fresh(~is_due, starting), frame))

    def _fresh(self, is_held: NDArray[np.bool], starting: Sequence[Records]) -> Floats:
        held = np.flatnonzero(is_held & (self.strokes["width"] > GUARDED_WIDTH))
        places = [places_along(self.strokes, held[:, None], GUARDED_SHARES).reshape(-1, 2)]
        for starts in (starts[starts["width"] > GUARDED_WIDTH] for starts in starting):
            reach = starts["aim"] * starts["length"][:, None]
            places += [starts["place"] + (share - 0.5) * reach for share in GUARDED_SHARES]
        return np.concatenate(places)


def _near(places: Floats, frame: BrushFrame) -> NDArray[np.bool] | None:
    if not len(places) or frame.change_left:
        return None
    near = np.zeros((np.array(frame.field.extent) / CELL).astype(int) + 2 * BORDER, bool)
    near[_cells(places, near.shape)] = True
    for axis in (0, 1):
        near |= np.roll(near, 1, axis) | np.roll(near, -1, axis)
    return near


def _cells(places: Floats, shape: Sequence[int]) -> tuple[NDArray[np.int64], ...]:
    return tuple((places / CELL + BORDER).astype(int).clip(0, np.array(shape) - 1).T)
