"""Counts changes of light by WCAG 2.3.1, in areas a sixth of the frame on a side.

A flash is a rise and a fall of 0.1 in relative luminance, or of 20/320 in red less green and blue
where the colour is a saturated red.
"""

from typing import ClassVar

import numpy as np

from ..support.arrays import Floats
from ..support.state import Stateful
from .metering import CELLS

AREA = CELLS // 6  # an area starts at every cell, so none falls between two
AREAS = CELLS - AREA + 1  # a side

# The margins are for light that falls between probes or across areas, and for uneven frames.
STANDARD = np.array([0.1, 20 / 320], np.float32)[:, None, None]
# Red has the wider one, since a small shift at the edge of a red shape is enough to count.
COUNTED = np.array([0.85, 0.6], np.float32)[:, None, None] * STANDARD  # a change
HELD = np.array([0.75, 0.4], np.float32)[:, None, None] * STANDARD  # the most of a barred rise
SATURATED = 0.75  # red's share of the light, where the standard has 0.8
MEMORY_SECONDS = 1.05
MOST_CHANGES = 6
BRIGHTEST = 0.9  # the standard counts no change whose darker end is over 0.8

_MEANS = ((np.arange(CELLS) - np.arange(AREAS)[:, None]) // AREA == 0) / np.float32(AREA)
_MIXES = np.array([[0.2126, 0.7152, 0.0722], [1, -1, -1], [1, 0, 0]], np.float32)
_MIXES[2] -= SATURATED
_ACROSS = np.einsum("ax,sc->xcsa", _MEANS, _MIXES).reshape(3 * CELLS, 3 * AREAS)  # both at once
_MOST = np.array([BRIGHTEST, 1, 1], np.float32)[:, None, None]


def light_of(cells: Floats) -> Floats:
    """[3, AREAS, AREAS]: luminance, redness, and a number that is positive for saturated red."""
    light = (_MEANS @ cells.reshape(CELLS, -1) @ _ACROSS).reshape(AREAS, 3, AREAS).swapaxes(0, 1)
    bounded: Floats = np.minimum(np.maximum(light, 0), _MOST, order="C")
    return bounded


def swing_between(under: Floats, paint: Floats) -> Floats:
    """[2, n]: the change in luminance and in red from colours [n, 3], as a share of `HELD`."""
    before, after = (np.einsum("nc,sc->sn", colours**2.2, _MIXES) for colours in (under, paint))
    light, red = np.abs(np.maximum(after[:2], 0) - np.maximum(before[:2], 0)) / HELD[:, 0]
    is_red = np.maximum(before[2], before[2] + after[2]) > 0  # before, or when it is half covered
    return np.stack([light, red * is_red])


class FlashCounter(Stateful):
    """Follows luminance and redness in each area. It starts from black."""

    state_keys: ClassVar = {"now": "now", "way": "way", "extreme": "extreme"}
    state_keys |= {"changed_at": "changed_at", "red_at": "red_at", "busy_until": "busy_until"}

    def __init__(self) -> None:
        self.now = 0.0  # in seconds
        self.way = np.full((2, AREAS, AREAS), -1, np.float32)  # 1 if it last rose
        self.extreme: Floats = np.zeros((2, AREAS, AREAS), np.float32)  # since the last change
        self.changed_at = np.full((MOST_CHANGES - 1, 2, AREAS, AREAS), -np.inf)  # newest first
        self.red_at = np.full((AREAS, AREAS), -np.inf)  # when each was last a saturated red
        self.busy_until = 0.0  # no rise is barred after this

    def allows(self, light: Floats) -> bool:
        """A rise must leave room for the fall that may follow it at any moment."""
        if self.now >= self.busy_until:
            return True
        lately = self.now - MEMORY_SECONDS
        is_barred = (self.changed_at[-1] > lately) & (self.way < 0)
        is_barred[1] &= (light[2] > 0) | (self.red_at > lately)
        return not (is_barred & (light[:2] - self.extreme >= HELD)).any()

    def count(self, light: Floats) -> None:
        onwards = (light[:2] - self.extreme) * self.way
        if np.count_nonzero(turns := onwards <= -COUNTED):
            np.copyto(self.changed_at[1:], self.changed_at[:-1], where=turns)
            np.negative(self.way, out=self.way, where=turns)
            self.busy_until = float(self.changed_at[-1].max()) + MEMORY_SECONDS
        # A change that goes on, as when a dimmed light is blacked out, is as new as its last step.
        moves = turns | (onwards > 0)
        np.copyto(self.extreme, light[:2], where=moves)
        np.copyto(self.changed_at[0], self.now, where=moves)
        np.copyto(self.red_at, self.now, where=light[2] > 0)
