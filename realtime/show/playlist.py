"""A show's entries in their order, turn after turn, each opened as its turn comes."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ..audio.file import SoundFile
from ..errors import LandscapeError, describe
from ..pieces.folders import pieces_in
from ..pieces.loader import find_piece, piece_of, preset_for
from ..pieces.piece import Piece
from ..pieces.presets import is_preset, read_preset
from ..pieces.trainer import Trainer
from ..support.files import check_readable
from ..support.logs import Progress, log, unwatched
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
        self._opening = threading.Lock()
        self.faults: dict[int, str] = {}  # by the entry's index; replaced whole
        # The entries, with a folder's pieces in its place; and what is added to a turn's number,
        # so that the show keeps its place when they change. The two are replaced together.
        self._listed = self._scanned(), 0
        self._last: int | None = None  # the number of the turn that was last opened

    @property
    def entries(self) -> list[Entry]:
        return self._listed[0]

    @property
    def names(self) -> list[str]:
        return [entry.piece.stem for entry in self.entries]

    def close(self) -> None:
        self._trainer.close()

    def missing(self) -> Iterator[str]:
        """A line for each name that leads to no file."""
        for entry in self.show.entries:
            for kind, path in {"piece": entry.piece, "sound": entry.sound}.items():
                try:
                    if path and kind == "piece" and path.is_dir():
                        pieces_in(path)
                    elif path:
                        check_readable(find_piece(path) if kind == "piece" else path, kind)
                except LandscapeError as error:
                    yield f"{entry.where}: {error}"

    def check(self, learning: Progress | None = None) -> None:
        """Open the entries, and note in `faults` what fails.

        Given `learning`, it also learns the pictures that are new, and opens all of a folder's.
        """
        for index, entry in enumerate(self.entries):
            if learning or entry in self.show.entries:
                self._tried(index, index, entry, learning)

    def index_of(self, number: int) -> int:
        """The entry for a turn."""
        entries, shift = self._listed
        lap, at = divmod(number + shift, len(entries))
        return self._round(lap, len(entries))[at]

    def number_of(self, index: int, near: int) -> int:
        """The turn at which an entry plays, in the same round as turn `near`."""
        entries, shift = self._listed
        lap, at = divmod(near + shift, len(entries))
        return near - at + self._round(lap, len(entries)).index(min(index, len(entries) - 1))

    def turn_from(self, number: int, step: int = 1) -> Turn | None:
        """The first that opens, going forwards or backwards."""
        with self._opening:
            if not self.show.model:  # which knows only the pictures that it has met
                self._follow_folders(number)
            for n in range(number, number + 2 * len(self.entries) * step, step):
                known = self.faults.get(index := self.index_of(n))
                if turn := self._tried(n, index, self.entries[index]):
                    self._last = n
                    return turn
                if self.faults[index] != known:
                    self.tell_of(index)
            return None

    def tell_of(self, index: int) -> None:
        log.warning(f"{self.faults[index]} It is skipped.")

    def _tried(
        self, number: int, index: int, entry: Entry, learning: Progress | None = None
    ) -> Turn | None:
        try:
            song = SoundFile(entry.sound) if entry.sound else None  # first, since it is quick
            piece = self._piece_of(entry, learning)
            turn = Turn(number, entry, replace(piece.changed(entry.changes), look=entry.look), song)
        except Exception as error:  # whatever it is, the others must still play
            self.faults = self.faults | {index: f"{entry.where}: {describe(error)}"}
            return None
        self.faults = {i: fault for i, fault in self.faults.items() if i != index}
        return turn

    def _piece_of(self, entry: Entry, learning: Progress | None) -> Piece:
        if (path := find_piece(entry.piece)).is_dir():
            path = pieces_in(path)[0]  # or it says why there is none
        if learning or is_preset(path):
            preset = preset_for(path, entry.background, learning or unwatched)
            return piece_of(path, read_preset(preset))
        return self._trainer.piece_for(path, entry.background)

    def _round(self, lap: int, count: int) -> list[int]:
        """A shuffled round has each entry once, and none plays twice running."""
        if self.show.order != "shuffle" or count < 3:
            return list(range(count))
        before, order = (
            np.random.default_rng([self.show.seed, n % 2**32]).permutation(count).tolist()
            for n in (lap - 1, lap)
        )
        if order[0] == before[-1]:
            order[:2] = order[1], order[0]
        return list(order)

    def _scanned(self) -> list[Entry]:
        """A folder with nothing to give stays as it is, to be told of when its turn comes."""
        entries = []
        for entry in self.show.entries:
            pieces = [entry.piece]
            with suppress(LandscapeError, OSError):
                pieces = pieces_in(entry.piece) if entry.piece.is_dir() else pieces
            entries += [entry.model_copy(update={"piece": piece}) for piece in pieces]
        return entries

    def _follow_folders(self, number: int) -> None:
        """Turn `number` follows on from the last, or keeps its entry, or gets the nearest."""
        (before, shift), entries = self._listed, self._scanned()
        if entries == before:
            return
        places = {(entry.where, entry.piece): index for index, entry in enumerate(entries)}
        now_at = [places.get((entry.where, entry.piece)) for entry in before]
        due, last = self.index_of(number), now_at[self.index_of(number - 1)]
        new = (n for n, e in enumerate(entries) if e.where == before[due].where and n not in now_at)
        index = next((at for at in [now_at[due], *new, *now_at[due:]] if at is not None), 0)
        if self.show.order == "listed" and self._last == number - 1 and last is not None:
            index = (last + 1) % len(entries)
        self._listed = entries, shift
        self._listed = entries, shift + self.number_of(index, number) - number
        moved = {now_at[at]: fault for at, fault in self.faults.items()}
        self.faults = {at: fault for at, fault in moved.items() if at is not None}
