"""Which piece a show paints: that of the turn that is heard, or the one that the mood chooses."""

from concurrent.futures import ThreadPoolExecutor

from ..pieces.piece import Piece
from ..pieces.selector import index_of
from .player import ShowPlayer
from .playlist import Playlist, Turn


class SoundSelector:
    """To change the piece is to change the sound."""

    def __init__(self, playlist: Playlist, player: ShowPlayer) -> None:
        self._playlist, self._player = playlist, player
        self._cursor, self._asked_in = 0, object()

    @property
    def current(self) -> Piece:
        return self._player.place.turn.piece

    def step(self, by: int) -> None:
        self._go_to(self._number() + by, by)

    def choose(self, wanted: object) -> None:
        index = index_of(wanted, self._playlist.names)
        self._go_to(self._playlist.number_of(index, self._number()), 1)

    def _number(self) -> int:
        """Presses add up until the sound has caught up with them."""
        turn = self._player.place.turn
        return self._cursor if turn.piece.identity is self._asked_in else turn.number

    def _go_to(self, number: int, step: int) -> None:
        self._cursor, self._asked_in = number, self.current.identity
        self._player.jump(number, step)


class MoodSelector:
    """No method waits, but for making and closing one. A thread opens the pieces."""

    def __init__(self, playlist: Playlist, turn: Turn, resumed: int | None) -> None:
        """It needs a `playlist` of its own, since another thread plays the sound's."""
        self._playlist, self._opener = playlist, ThreadPoolExecutor(1)
        self._turn = turn if resumed is None else playlist.turn_from(resumed) or turn
        self._cursor = self._turn.number

    @property
    def current(self) -> Piece:
        return self._turn.piece

    def index(self) -> int:
        return self._playlist.index_of(self._turn.number)

    def go_to(self, number: int, step: int = 1) -> None:
        self._cursor = number
        self._opener.submit(self._open, number, step)

    def step(self, by: int) -> None:
        self.go_to(self._cursor + by, by)

    def choose(self, wanted: object) -> None:
        self.go_to(index_of(wanted, self._playlist.names))

    def close(self) -> None:
        self._opener.shutdown(cancel_futures=True)
        self._playlist.close()

    def _open(self, number: int, step: int) -> None:
        if number == self._cursor and (turn := self._playlist.turn_from(number, step)):
            self._turn = turn
            if number == self._cursor:
                self._cursor = turn.number
