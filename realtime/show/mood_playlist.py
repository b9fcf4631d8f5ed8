"""The piece that a show paints when that follows the mood, and not the turn of its sound."""

from concurrent.futures import ThreadPoolExecutor

from ..pieces.setlist import Loaded
from ..support.logs import Log
from .file import Show
from .playlist import Playlist, Turn


class MoodPlaylist:
    """No method waits, but for making and closing one. A thread opens the pieces."""

    def __init__(self, show: Show, turn: Turn, resumed: int | None, log: Log) -> None:
        self._playlist = Playlist(show, log)  # its own, since another thread plays the sound's
        self._turn = turn if resumed is None else self._playlist.turn_from(resumed) or turn
        self._cursor = self._turn.number
        self._opener = ThreadPoolExecutor(1)

    @property
    def loaded(self) -> Loaded:
        return self._turn.loaded

    @property
    def index(self) -> int:
        return self._playlist.index_of(self._turn.number)

    def go_to(self, index: int) -> None:
        self._cursor = index
        self._opener.submit(self._open, index, 1)

    def step(self, by: int) -> None:
        self._cursor += by
        self._opener.submit(self._open, self._cursor, by)

    def choose(self, wanted: object) -> None:
        self.go_to(self._playlist.show.index_for(wanted))

    def close(self) -> None:
        self._opener.shutdown(cancel_futures=True)
        self._playlist.close()

    def _open(self, number: int, step: int) -> None:
        if number == self._cursor and (turn := self._playlist.turn_from(number, step)):
            self._turn = turn
            if number == self._cursor:
                self._cursor = turn.number
