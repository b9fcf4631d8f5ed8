"""Chooses the piece that suits the last several seconds of sound, on the painting thread."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from ...analysis.listener import AudioFeatures
from ...analysis.mel import TICKS_PER_SECOND
from ...errors import LandscapeError
from ...output.sink import Frame, Sink
from ...pieces.setlist import Setlist
from ...support.arrays import Floats
from ..sources import picture_at
from .model import Model, load_model
from .sound_features import WINDOW_TICKS, features_of, row_of

LEAST_MUSIC = 0.7  # of a window: a pause between songs says nothing of their moods
VERDICTS = 4  # one a second. In each of them, a piece must have led the one that is painted
LEAD = 0.1  # by this much, in cosines

Key = TypeVar("Key", bound=Hashable)


def direction_of(model: Model, piece: Path) -> Floats:
    """Of length one, or a picture with a faint mood would never be chosen."""
    if (embedding := model.embedding_of(picture_at(piece))) is None:
        raise LandscapeError(
            f"The mood model has not met {piece}. Copy it, with any checkpoint of its own, into a "
            "mood's folder, and run `match learn` again."
        )
    return _unit(embedding)


def chooser_for(setlist: Setlist, model_path: Path, hold_seconds: float) -> "Chooser[str]":
    model = load_model(model_path)
    directions = {entry.name: direction_of(model, entry.path) for entry in setlist.entries}
    return Chooser(model, directions, setlist.choose, lambda: setlist.current.name, hold_seconds)


class Chooser(Sink, Generic[Key]):
    """A piece that has come on, by its choice or by a performer's, stays for the hold."""

    def __init__(
        self,
        model: Model,
        directions: Mapping[Key, Floats],
        choose: Callable[[Key], None],
        painted: Callable[[], Key],
        hold_seconds: float,
    ) -> None:
        self._head, self._directions, self._choose = model.encoders.sound, dict(directions), choose
        self._now_painted, self._hold_ticks = painted, hold_seconds * TICKS_PER_SECOND
        self._rows: deque[Floats] = deque(maxlen=WINDOW_TICKS)
        self._is_music: deque[bool] = deque(maxlen=WINDOW_TICKS)
        self._moods: deque[Floats] = deque(maxlen=VERDICTS)
        self._painted: Key | None = None
        self._ticks, self._free_at = 0, 0.0

    def take(self, frame: Frame) -> None:
        self.hear(frame.music)

    def hear(self, music: AudioFeatures) -> None:
        painted = self._now_painted()
        if self._painted not in (None, painted):
            self._free_at = self._ticks + self._hold_ticks
        self._painted = painted
        for tick in music.ticks:
            self._rows.append(row_of(tick))
            self._is_music.append(not music.resting)
            self._ticks += 1
            if self._ticks >= WINDOW_TICKS and self._ticks % TICKS_PER_SECOND == 0:
                self._judge(painted)

    def _judge(self, painted: Key) -> None:
        if np.mean(self._is_music) < LEAST_MUSIC:
            self._moods.clear()
            return
        self._moods.append(_unit(self._head.embed(features_of(np.array(self._rows)))))
        if len(self._moods) < VERDICTS or self._ticks < self._free_at or not self._directions:
            return
        scores = {key: np.array(self._moods) @ way for key, way in self._directions.items()}
        best = max(scores, key=lambda key: float(scores[key].mean()))
        if (scores[best] > scores.get(painted, -np.inf) + LEAD).all():
            self._free_at = self._ticks + self._hold_ticks
            try:
                self._choose(best)
            except LandscapeError:  # its picture would not train, which has been told of
                del self._directions[best]


def _unit(embedding: Floats) -> Floats:
    return embedding / (float(np.linalg.norm(embedding)) + 1e-9)
