"""Percent Recognition: how often a picture picks the one song of its mood from among four."""

from collections.abc import Sequence
from math import comb

import numpy as np

from ...support.arrays import Floats
from .encoders import NOISE, Encoders, Mood, learned

LEAST_TO_MEASURE = 2 * NOISE  # of a mood's songs and of its pictures: half of them are held out
MOST_FOLDS = 5


def recognition(scores: Sequence[Sequence[Floats]]) -> float:
    """From scores[a picture's mood][a song's mood], each [pictures, songs].

    It is the exact mean over every draw of four songs. Each mood counts alike, or preferring the
    commonest would beat chance.
    """
    shares = []
    for mood, row in enumerate(scores):
        others = np.hstack([*row[:mood], *row[mood + 1 :]])
        beaten = (row[mood][:, :, None] > others[:, None]).sum(-1)
        ways = np.array([float(comb(count, NOISE)) for count in range(others.shape[1] + 1)])
        shares.append(ways[beaten].mean() / ways[-1])
    return float(np.mean(shares))


def scores_for(encoders: Encoders, moods: Sequence[Mood]) -> list[list[Floats]]:
    seen = [encoders.picture.embed(np.array(mood.pictures)) for mood in moods]
    heard = [np.array([encoders.song(song) for song in mood.songs]) for mood in moods]
    return [[pictures @ songs.T for songs in heard] for pictures in seen]


def held_out_recognition(moods: Sequence[Mood]) -> float | None:
    """Each part of the files in turn is left out of the learning. None if there are too few.

    A part is a run of neighbours by name, so that an album or a shoot mostly stays together.
    """
    fewest = min(len(files) for mood in moods for files in (mood.pictures, mood.songs))
    if fewest < LEAST_TO_MEASURE:
        return None
    folds, shares = min(fewest // NOISE, MOST_FOLDS), []
    for fold in range(folds):

        def part(files: Sequence[Floats], is_held: bool, fold: int = fold) -> list[Floats]:
            return [f for n, f in enumerate(files) if (n * folds // len(files) == fold) == is_held]

        kept, held = (
            [Mood(part(m.pictures, h), part(m.songs, h)) for m in moods] for h in (False, True)
        )
        shares.append(recognition(scores_for(learned(kept), held)))
    return float(np.mean(shares))
