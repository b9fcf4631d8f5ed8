"""How harmony and form turn the light that new paint is laid in."""

import numpy as np

from ....support.arrays import Floats
from .settings import BrushFrame

# As logarithms of the gains in red, green and blue. Neither changes the lightness.
WARM = np.array([0.041, -0.005, -0.07])  # for a chord on the key's sharp side
VIOLET = np.array([0.012, -0.011, 0.024])  # for one that is far from it
USUAL_LEVEL, LEVELS = 0.42, (0.16, 0.7)  # a gain shows less in a dark picture, so it gets more
FROM = np.arctan2(-0.83, -0.55)  # the upper left
SWING = 0.5  # radians


def gains(frame: BrushFrame, level: float) -> Floats:
    """For a view whose mean is `level`."""
    chord = frame.music.music.chord
    amount = frame.settings.harmony * (USUAL_LEVEL / np.clip(level, *LEVELS)) ** 0.85
    return np.asarray(np.exp(amount * (chord.sharpness * WARM + chord.distance * VIOLET)))


def direction(frame: BrushFrame) -> tuple[float, float]:
    """Towards the lamp that the paint's ridges catch."""
    angle = FROM + SWING * min(frame.settings.harmony, 2) * frame.music.music.chord.sharpness
    return float(np.cos(angle)), float(np.sin(angle))
