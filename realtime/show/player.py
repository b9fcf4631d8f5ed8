"""Runs a programme in time: it is a show's sound source, its set list and its doorkeeper."""

import threading
from dataclasses import dataclass
from datetime import datetime

from ..actions import Apply
from ..audio.microphone import Microphone
from ..audio.player import Player
from ..audio.source import USUAL_RATE, Sound
from ..audio.speakers import Speakers
from ..pieces.setlist import Loaded
from ..support.logs import Log
from .file import LIVE
from .playlist import MOST_UPCOMING, Playlist, Turn, Upcoming

TEND_SECONDS = 0.1


@dataclass(frozen=True)
class Place:
    turn: Turn
    seconds: float  # into it
    painted: int | None = None  # the entry whose piece the mood has chosen


class ShowPlayer:
    """No method waits, but for making and closing one. A thread starts and stops the sound."""

    def __init__(self, playlist: Playlist, place: Place, log: Log) -> None:
        self._playlist, self._show, self._log = playlist, playlist.show, log
        self.place = place  # of the sound that was last read
        self.name, self.rate = "the show", USUAL_RATE
        self.is_open = self._was_open = True
        self._playing: tuple[Player, Upcoming] | None = None
        self._read_from: Player | None = None
        self._turn_began = 0.0  # in that player's time
        self._cursor = place.turn.number
        self._jumps: list[tuple[int, int]] = []  # a turn's number, and which way to look from it
        self.other_troubles: dict[str, str] = {}
        self._microphone = None
        if any(entry.listens for entry in self._show.entries):
            is_closed = not self._show.hours.is_open(datetime.now())
            self._microphone = Microphone(
                self._show.input, self._show.channels, log, waits=True, paused=is_closed
            )
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._tend, daemon=True)

    @property
    def loaded(self) -> Loaded:
        return self.place.turn.loaded

    @property
    def news(self) -> str:
        return "" if self.is_open else "closed"

    @property
    def is_deaf(self) -> bool:
        needs = {"mic": "microphone", "camera": "camera", "own": "synthesiser"}
        return bool(self.troubles.get(needs.get(self.place.turn.entry.source, "")))

    @property
    def troubles(self) -> dict[str, str]:
        playing = self._playing
        speakers = playing[0].speakers if playing else None
        return self.other_troubles | {
            "microphone": self._microphone.trouble if self._microphone else "",
            "camera": band.trouble if (band := self._playlist.band) else "",
            "synthesiser": own.trouble if (own := self._playlist.own) else "",
            "speakers": speakers.trouble if speakers else "",
            "pieces": next(iter(self._playlist.faults.values()), ""),
        }

    def start(self) -> None:
        self.is_open = self._show.hours.is_open(datetime.now())
        self._thread.start()

    def read(self) -> Sound:
        heard = self._microphone.read() if self._microphone else None
        played = self._read_song(*playing) if (playing := self._playing) else None
        turn = self.place.turn
        if self._microphone and turn.entry.listens:
            self.name, played = self._microphone.name, heard
        else:
            self.name = turn.song.path.name if turn.song else LIVE[turn.entry.source]
        return played if played and self.is_open else Sound.silence(0, self.rate)

    def poll(self, apply: Apply) -> None:
        if (is_open := self.is_open) != self._was_open:
            self._was_open = is_open
            self._log.say(self._show.hours.in_words(datetime.now()))
            apply("blackout", int(not is_open))
            apply("freeze", int(not is_open))

    def step(self, by: int) -> None:
        self._cursor += by
        self._jumps[:] = [(self._cursor, by)]

    def choose(self, wanted: object) -> None:
        self._cursor = self._playlist.number_of(self._show.index_for(wanted), self._cursor)
        self._jumps[:] = [(self._cursor, 1)]

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()
        self._stop()
        if self._microphone:
            self._microphone.close()

    def _read_song(self, player: Player, upcoming: Upcoming) -> Sound | None:
        if (sound := player.read()) is None:  # which only a fault in its decoder brings about
            self._jumps[:] = [(self.place.turn.number + 1, 1)]
        turn = self.place.turn
        while upcoming and upcoming[0][0] <= player.seconds_read:
            self._turn_began, turn = upcoming.popleft()
            self._read_from, self._cursor = player, turn.number
        if self._read_from is player:
            self.place = Place(turn, player.seconds_read - self._turn_began)
        return sound

    def _tend(self) -> None:
        while not self._closing.is_set():
            self.is_open = self._show.hours.is_open(datetime.now())
            if self._microphone:
                self._microphone.pause(not self.is_open)
            if not self.is_open or self._jumps:
                self._stop()
            if self.is_open and not self._playing:
                turn = self._playlist.turn_from(*self._jumps.pop()) if self._jumps else None
                self._play(Place(turn, 0) if turn else self.place)
            self._closing.wait(TEND_SECONDS)

    def _play(self, place: Place) -> None:
        upcoming = Upcoming(maxlen=MOST_UPCOMING)
        parts = self._playlist.parts(place.turn, place.seconds, upcoming)
        has_songs = not all(entry.listens for entry in self._show.entries)
        speakers = Speakers(self._show.output, self._log, waits=True) if has_songs else None
        player = Player("the show", USUAL_RATE, parts, speakers)
        player.start()
        self._playing = player, upcoming

    def _stop(self) -> None:
        playing, self._playing = self._playing, None
        if playing:
            playing[0].close()
