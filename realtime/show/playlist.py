"""A show's entries in their order, turn after turn, as one endless stream of sound."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path
from typing import Protocol

import numpy as np

from ..audio.file import SoundFile
from ..audio.read_ahead import PART_SECONDS, laps_of
from ..audio.source import USUAL_RATE, Sound
from ..errors import LandscapeError, describe
from ..picture.background import Colour
from ..picture.reading import open_picture
from ..pieces import cache
from ..pieces.loader import checkpoint_of, find_piece, learn
from ..pieces.piece import Piece
from ..pieces.presets import is_preset, read_preset
from ..pieces.setlist import Loaded, SetlistEntry
from ..pieces.trainer import Trainer
from ..support.files import check_readable
from ..support.logs import Log
from ..support.progress import Progress
from .file import SECONDS, Entry, Show

FADE_SECONDS = 0.03  # where a duration cuts a song, or it would click
RETRY_PARTS = 50  # of silence, while no entry will open
SILENCE = Sound.silence(PART_SECONDS, USUAL_RATE)


@dataclass(frozen=True)
class Turn:
    """One playing of an entry, with its files open."""

    number: int  # counts on through every round of the show
    entry: Entry
    loaded: Loaded
    song: SoundFile | None


class Band(Protocol):
    """Music without end, at USUAL_RATE, for the entries that watch the camera."""

    @property
    def trouble(self) -> str: ...

    def parts(self) -> Iterator[Sound]: ...


class OwnMusic(Protocol):
    """Likewise, for the entries that play their own music."""

    @property
    def trouble(self) -> str: ...

    def parts(self, piece: Callable[[], Piece], first_verse: int) -> Iterator[Sound]: ...


# Turns to come, each with the time in the stream at which it is 0 seconds old.
Upcoming = deque[tuple[float, Turn]]
# More than are ever decoded ahead. Without it, checkpoints would pile up while a window stalls.
MOST_UPCOMING = 10


class Playlist:
    """An entry that will not open is skipped, and tried again in each round."""

    def __init__(
        self, show: Show, log: Log, band: Band | None = None, own: OwnMusic | None = None
    ) -> None:
        self.show, self._log, self.band, self.own = show, log, band, own
        self.faults: dict[int, str] = {}  # by the entry's index; replaced whole
        self._presets: dict[tuple[Path, Colour | None], Path] = {}  # as each picture last was
        self._trainer, self._learner = Trainer(log), ThreadPoolExecutor(1)
        self._asked: set[str] = set()  # the keys of those that are being learned, or could not be
        self._is_closed = False

    def close(self) -> None:
        self._is_closed = True
        self._trainer.close()
        self._learner.shutdown(cancel_futures=True)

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
        self._log.warn(f"{self.faults[index]} It is skipped.")

    def parts(self, turn: Turn, start_seconds: float, upcoming: Upcoming) -> Iterator[Sound]:
        """From part-way through `turn`, for ever. Entries for the microphone are silent here."""
        samples = 0
        while True:
            upcoming.append((samples / USUAL_RATE - start_seconds, turn))
            for part in self._sound_of(turn, start_seconds):
                samples += len(part.stereo)
                yield part
            while (following := self.turn_from(turn.number + 1)) is None:
                samples += RETRY_PARTS * len(SILENCE.stereo)
                yield from repeat(SILENCE, RETRY_PARTS)
            turn, start_seconds = following, 0

    def _tried(self, number: int, index: int, learning: Progress | None = None) -> Turn | None:
        entry = self.show.entries[index]
        try:
            turn = _opened(number, entry, self._preset_of(entry, learning))
        except Exception as error:  # whatever it is, the others must still play
            self.faults = self.faults | {index: f"{entry.where}: {describe(error)}"}
            return None
        self.faults = {i: fault for i, fault in self.faults.items() if i != index}
        return turn

    def _preset_of(self, entry: Entry, learning: Progress | None) -> Path:
        """While a show runs, a picture that has changed plays as it was until it is learned."""
        if is_preset(path := find_piece(entry.piece)):
            return path
        if preset := cache.find(key := cache.key_of(path, entry.background)):
            self._presets[path, entry.background] = preset
        elif learning:
            preset = cache.store(key, learn(path, entry.background, learning))
            self._presets[path, entry.background] = preset
        elif key not in self._asked:
            open_picture(path)  # so that a damaged one is told of as such
            self._asked.add(key)
            self._learner.submit(self._learn, entry, key)
        if (preset := self._presets.get((path, entry.background))) and cache.is_whole(preset):
            return preset
        raise LandscapeError(f"{path} is not learned yet.")

    def _learn(self, entry: Entry, key: str) -> None:
        try:
            self._trainer.preset_for(entry.piece, entry.background)
            self._asked.discard(key)
        except Exception as error:  # or it would be lost on this thread
            if not self._is_closed:
                self._log.warn(describe(error))

    def _sound_of(self, turn: Turn, start_seconds: float) -> Iterator[Sound]:
        entry, song = turn.entry, turn.song
        parts: Iterator[Sound] = repeat(SILENCE)
        if song:
            loops = entry.seconds is not None
            start = start_seconds % (song.stated_seconds or np.inf) if loops else start_seconds
            parts = laps_of(song, USUAL_RATE, loops, self._log.warn, start)
        elif entry.source == "camera" and self.band:
            parts = self.band.parts()
        elif entry.source == "own" and self.own:
            # A verse lasts many seconds, so no turn, and no resumption, meets one that was heard.
            first_verse = turn.number % 2**32 * (SECONDS[1] + 1) + int(start_seconds)
            parts = self.own.parts(lambda: turn.loaded.piece, first_verse)
        at = round(start_seconds * USUAL_RATE)
        end = np.inf if entry.seconds is None else round(entry.seconds * USUAL_RATE)
        while at < end and (part := next(parts, None)):
            part, _ = part.holding_back(max(at + len(part.stereo) - end, 0) / USUAL_RATE)
            left = (end - at - np.arange(len(part.stereo))) / (FADE_SECONDS * USUAL_RATE)
            gains = (entry.volume * np.minimum(left, 1)).astype(np.float32)
            at += len(part.stereo)
            yield replace(part, stereo=part.stereo * gains[:, None])
        if (short := SECONDS[0] - at / USUAL_RATE) > 0:  # or a blip would change pieces in a blur
            yield Sound.silence(short, USUAL_RATE)


def _opened(number: int, entry: Entry, preset_path: Path) -> Turn:
    path, preset = entry.piece, read_preset(preset_path)
    piece = Piece(path.stem, checkpoint_of(preset), preset.settings.changed(entry.changes))
    _ = piece.checkpoint.small_picture  # worked out here, not on the painting thread
    loaded = Loaded(SetlistEntry(piece.name, path, preset_path), piece, preset)
    return Turn(number, entry, loaded, SoundFile(entry.sound) if entry.sound else None)
