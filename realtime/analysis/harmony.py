"""Where the chord lies on the circle of fifths, seen from the key."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..support.arrays import Floats
from ..support.state import Stateful
from .mel import BIN_HZ, TICKS_PER_SECOND
from .tune import BINS

RANGE_HZ = (180, 2000)  # under it, a bin is wider than a semitone
CHORD_TICKS = 0.6 * TICKS_PER_SECOND
KEY_TICKS = 25 * TICKS_PER_SECOND
USUAL_MOVE = 0.2  # about a fifth's worth, past which the measures ease off

_FIFTHS = np.exp(2j * np.pi * 7 * np.arange(12) / 12)


@dataclass(frozen=True)
class Chord:
    """Each runs from -1 to 1, and averages to nothing over a song."""

    sharpness: float = 0.0  # towards the dominant, or the subdominant
    distance: float = 0.0  # further from the key than usual, or nearer


class Harmony(Stateful):
    state_keys: ClassVar = {"chord": "chord", "key": "key", "ticks": "ticks"}

    def __init__(self) -> None:
        self.chord = self.key = 0j
        self.ticks = 0

    def update(self, partials: Floats | None) -> Chord:
        """With no `partials` it is at rest, and goes home."""
        if partials is None:
            self.chord += (self.key - self.chord) / CHORD_TICKS
        else:
            self.ticks = min(self.ticks + 1, KEY_TICKS)
            self.chord += (_place_of(partials) - self.chord) / min(self.ticks, CHORD_TICKS)
            self.key += (self.chord - self.key) / self.ticks
        move = (self.chord - self.key) * self.key.conjugate() / (abs(self.key) + 1e-6)
        move *= float(np.tanh(abs(move) / USUAL_MOVE)) / (abs(move) + 1e-9)
        return Chord(move.imag, -move.real)


def _place_of(partials: Floats) -> complex:
    below, peak, above = partials[:-2], partials[1:-1], partials[2:]
    hertz = BIN_HZ[1 : BINS - 1] + BIN_HZ[1] * (above - below) / (below + peak + above + 1e-9)
    kept = (peak > below) & (peak >= above) & (hertz > RANGE_HZ[0]) & (hertz < RANGE_HZ[1])
    classes = np.round(12 * np.log2(hertz[kept] / 440)).astype(int) % 12
    return complex(peak[kept] @ _FIFTHS[classes] / (peak[kept].sum() + 1e-9))
