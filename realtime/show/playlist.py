"""A show's entries in their order, turn after turn, each opened as its turn comes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..audio.file import SoundFile
from ..errors import LandscapeError, describe
from ..picture.background import Colour
from ..picture.reading import open_picture
from ..pieces import cache
from ..pieces.loader import find_piece, known_preset, piece_of, preset_for
from ..pieces.piece import Piece
from ..pieces.presets import read_preset
from ..pieces.trainer import Trainer
from ..support.files import check_readable
from ..support.logs import Progress, log
from .file import Entry, Show


@dataclass(frozen=True)
class Turn:
    """One playing of an entry, with its files open."""

    number: int  # counts on through every round of the show
    entry: Entry
    piece: Piece
    song: SoundFile | None


class Playlist:
    """An entry that will not open is skipped, and tried again in each round."""

    def __init__(self, show: Show) -> None:
        self.show, self._trainer = show, Trainer()
        self.faults: dict[int, str] = {}  # by the entry's index; replaced whole
        self._presets: dict[tuple[Path, Colour | None], Path] = {}  # as each picture last was
        self._asked: set[str] = set()  # the keys of those that are being learned, or could not be

    @property
    def names(self) -> list[str]:
        return [entry.piece.stem for entry in self.show.entries]

    def close(self) -> None:
        self._trainer.close()

    def missing(self) -> Iterator[str]:
        """A line for each name that leads to no file."""
        for entry in self.show.entries:
            for kind, path in {"piece": entry.piece, "sound": entry.sound}.items():
                try:
                    if path:
                        check_readable(find_piece(path) if kind == "piece" else path, kind)
                except LandscapeError as error:
                    yield f"{entry.where}: {error}"

    def check(self, progress: Progress) -> None:
        """Learn the pictures that are new, and open every entry. What fails is in `faults`."""
        for index in range(len(self.show.entries)):
            self._tried(index, index, progress)

    def index_of(self, number: int) -> int:
        """The entry for a turn. A shuffled round has each once, and none plays twice running."""
        count = len(self.show.entries)
        lap, at = divmod(number, count)
        if self.show.order != "shuffle" or count < 3:
            return at
        before, order = (
            np.random.default_rng([self.show.seed, n % 2**32]).permutation(count)
            for n in (lap - 1, lap)
        )
        if order[0] == before[-1]:
            order[:2] = order[1], order[0]
        return int(order[at])

    def number_of(self, index: int, near: int) -> int:
        """The turn at which an entry plays, in the same round as turn `near`."""
        count = len(self.show.entries)
        first = near - near % count
        return next(n for n in range(first, first + count) if self.index_of(n) == index)

    def turn_from(self, number: int, step: int = 1) -> Turn | None:
        """The first that opens, going forwards or backwards."""
        for n in range(number, number + 2 * len(self.show.entries) * step, step):
            known = self.faults.get(index := self.index_of(n))
            if turn := self._tried(n, index):
                return turn
            if self.faults[index] != known:
                self.tell_of(index)
        return None

    def tell_of(self, index: int) -> None:
        log.warning(f"{self.faults[index]} It is skipped.")

    def _tried(self, number: int, index: int, learning: Progress | None = None) -> Turn | None:
        entry = self.show.entries[index]
        try:
            piece = piece_of(entry.piece, read_preset(self._preset_of(entry, learning)))
            song = SoundFile(entry.sound) if entry.sound else None
            turn = Turn(number, entry, piece.changed(entry.changes), song)
        except Exception as error:  # whatever it is, the others must still play
            self.faults = self.faults | {index: f"{entry.where}: {describe(error)}"}
            return None
        self.faults = {i: fault for i, fault in self.faults.items() if i != index}
        return turn

    def _preset_of(self, entry: Entry, learning: Progress | None) -> Path:
        """While a show runs, a picture that has changed plays as it was until it is learned."""
        path, _ = named = find_piece(entry.piece), entry.background
        if preset := preset_for(*named, learning) if learning else known_preset(*named):
            self._presets[named] = preset
            return preset
        if (key := cache.key_of(*named)) not in self._asked:
            open_picture(path)  # so that a damaged one is told of as such
            self._asked.add(key)
            self._trainer.submit(*named, lambda done: self._asked.discard(key) if done else None)
        if (preset := self._presets.get(named)) and cache.is_whole(preset):
            return preset
        raise LandscapeError(f"{path} is not learned yet.")
