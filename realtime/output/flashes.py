"""Counts changes of light by WCAG 2.3.1, in areas a sixth of the frame on a side.

A flash is a rise and a fall of 0.1 in relative luminance, or of 20/320 in red less green and blue
where the colour is a saturated red.
"""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Pixels
from ..state import Stateful

PROBES = 144  # a side
AREA, STRIDE = PROBES // 6, PROBES // 24  # in probes: areas overlap, so none falls between two
AREAS = (PROBES - AREA) // STRIDE + 1  # a side

# The margins are for light that falls between probes or across areas, and for uneven frames.
THRESHOLDS = 0.8 * np.array([0.1, 20 / 320], np.float32)[:, None, None]
SATURATED = 0.75  # red's share of the light, where the standard has 0.8
MEMORY_SECONDS = 1.05
MOST_CHANGES = 6
BRIGHTEST = 0.9  # the standard counts no change whose darker end is over 0.8

_LEVELS = np.arange(256, dtype=np.float32) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
_STARTS = np.arange(AREAS)[:, None] * STRIDE
_MEANS = ((np.arange(0, PROBES, STRIDE) - _STARTS) // AREA == 0) / np.float32(AREA)
_MIXES = np.array([[0.2126, 0.7152, 0.0722, 0], [1, -1, -1, 0], [1, 0, 0, 0]], np.float32)
_MIXES[2, :3] -= SATURATED


def light_of(probes: Pixels) -> Floats:
    """[3, AREAS, AREAS]: luminance, redness, and a number that is positive for saturated red."""
    rows = _LINEAR.take(probes).reshape(-1, STRIDE, PROBES, 4).sum(axis=1)
    cells = np.moveaxis(rows @ _MIXES.T, 2, 0).reshape(3, len(rows), -1, STRIDE).sum(axis=3)
    light: Floats = np.clip(_MEANS @ cells @ _MEANS.T, 0, None)
    light[0] = np.minimum(light[0], BRIGHTEST)
    return light


class FlashCounter(Stateful):
    """Follows luminance and redness in each area. It starts from black."""

    remembers = ("is_rising", "extreme", "ages", "red_ages")

    def __init__(self) -> None:
        self.is_rising = np.zeros((2, AREAS, AREAS), bool)
        self.extreme: Floats = np.zeros((2, AREAS, AREAS), np.float32)  # since the last change
        # Seconds since each of the last changes, the newest first, and since saturated red.
        self.ages = np.full((MOST_CHANGES - 1, 2, AREAS, AREAS), np.inf)
        self.red_ages = np.full((AREAS, AREAS), np.inf)

    def wait(self, seconds: float) -> None:
        self.ages += seconds
        self.red_ages += seconds

    def allows(self, light: Floats) -> bool:
        """A rise must leave room for the fall that may follow it at any moment."""
        too_many = self._changes(light) & ~self.is_rising & (self.ages[-1] < MEMORY_SECONDS)
        too_many[1] &= (light[2] > 0) | (self.red_ages < MEMORY_SECONDS)
        return not too_many.any()

    def count(self, light: Floats) -> None:
        if (changes := self._changes(light)).any():
            self.ages[1:, changes] = self.ages[:-1, changes]
            self.is_rising ^= changes
        further = np.where(self.is_rising, light[:2] > self.extreme, light[:2] < self.extreme)
        self.extreme = np.where(further, light[:2], self.extreme)
        # A change that goes on, as when a dimmed light is blacked out, is as new as its last step.
        self.ages[0] = np.where(further, 0, self.ages[0])
        self.red_ages[light[2] > 0] = 0

    def _changes(self, light: Floats) -> NDArray[np.bool]:
        back = np.where(self.is_rising, self.extreme - light[:2], light[:2] - self.extreme)
        changes: NDArray[np.bool] = back >= THRESHOLDS
        return changes
