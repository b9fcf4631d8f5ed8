"""Chords for a line."""

import numpy as np
from torch import Tensor

from ..melody import BEATS, REST
from .keys import Key
from .lines import sounding

SPAN = BEATS // 2  # beats for which a chord lasts at least
STRESSES = np.array([2.0, 0.6, 1.0, 0.6])  # of a span's beats
# For the triad on each degree, in the major and the minor. The diminished one is never used.
LIKINGS = np.array([[0.7, 0.1, -0.2, 0.5, 0.6, 0.2, -99], [0.7, -99, 0.2, 0.5, 0.2, 0.4, 0.3]])
RUB_COST = 0.5  # of a note a semitone from one of the chord's
MIDDLE_CHANGE_COST, STAYING_COST = 1.2, 0.4  # within a bar, and across a bar line
HOME_GAIN = 1.5  # for the tonic chord at either end

Chord = tuple[int, int, int]  # pitch classes, from the root


def chords_for(line: Tensor, key: Key) -> list[Chord]:
    """One for each SPAN: the run of the key's triads that holds most of the line's notes."""
    triads = np.array(key.degrees)[(np.arange(7)[:, None] + (0, 2, 4)) % 7]
    pitches = sounding(line).numpy().reshape(-1, 1, SPAN)
    gaps = np.abs((pitches[..., None] - triads[:, None] + 6) % 12 - 6).min(-1)
    fits = ((gaps == 0) - RUB_COST * (gaps == 1)) * (pitches > REST) @ STRESSES  # [spans, 7]
    fits += LIKINGS[int(key.is_minor)]
    fits[[0, -1], 0] += HOME_GAIN
    costs = STAYING_COST * np.eye(7), MIDDLE_CHANGE_COST * (1 - np.eye(7))
    best, runs = fits[0], [[degree] for degree in range(7)]
    for span in range(1, len(fits)):
        moves = best[:, None] - costs[span % 2]
        runs = [[*runs[before], degree] for degree, before in enumerate(moves.argmax(0))]
        best = moves.max(0) + fits[span]
    return [(root, third, fifth) for root, third, fifth in triads[runs[best.argmax()]].tolist()]
