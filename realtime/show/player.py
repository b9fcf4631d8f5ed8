"""A show's sound: one turn after another, without a gap, in its opening hours."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np

from ..audio.inputs import KINDS, SILENCE, Input
from ..audio.player import Player
from ..audio.read_ahead import laps_of
from ..audio.source import USUAL_RATE, Sound
from ..audio.speakers import Speakers
from ..support.processes import Watcher
from .file import SECONDS
from .playlist import Playlist, Turn

POLL_SECONDS = 0.1
FADE_SECONDS = 0.03  # where a duration cuts a song, or it would click
RETRY_PARTS = 50  # of silence, while no entry will open
# Turns to come, each with the time in the stream at which it is 0 seconds old.
Upcoming = deque[tuple[float, Turn]]
# More than are ever decoded ahead. Without it, checkpoints would pile up while a window stalls.
MOST_UPCOMING = 10


@dataclass(frozen=True)
class Place:
    turn: Turn
    seconds: float  # into it


class ShowPlayer:
    """A source of sound. No method waits, but for closing: a thread starts and stops it."""

    def __init__(self, playlist: Playlist, place: Place, inputs: Mapping[str, Input]) -> None:
        """`inputs` has one of each kind that the entries name, but for songs."""
        self._playlist, self.show, self._inputs = playlist, playlist.show, inputs
        self.place = place  # of the sound that was last read
        self.name, self.rate, self.is_open = "the show", USUAL_RATE, self.show.hours.is_open()
        self._playing: tuple[Player, Upcoming] | None = None
        self._read_from: Player | None = None
        self._turn_began = 0.0  # in that player's time
        self._jumps: list[tuple[int, int]] = []  # a turn's number, and which way to look from it
        self.other_troubles: dict[str, str] = {}
        self._thread = Watcher(self._keep_playing)

    @property
    def is_deaf(self) -> bool:
        source = self._inputs.get(self.place.turn.entry.source)
        return bool(source and source.trouble)

    @property
    def troubles(self) -> dict[str, str]:
        speakers = playing[0].speakers if (playing := self._playing) else None
        troubles = {KINDS[kind].part: source.trouble for kind, source in self._inputs.items()}
        troubles["speakers"] = speakers.trouble if speakers else ""
        troubles["pieces"] = next(iter(self._playlist.faults.values()), "")
        return {part: why for part, why in (self.other_troubles | troubles).items() if why}

    def start(self) -> None:
        self._thread.start()

    def read(self) -> Sound:
        heard = {kind: source.read() for kind, source in self._inputs.items()}
        played = self._read_speakers(*playing) if (playing := self._playing) else None
        turn = self.place.turn
        self.name = turn.song.path.name if turn.song else self._inputs[turn.entry.source].name
        sound = heard.get(turn.entry.source) or played
        return sound if sound and self.is_open else Sound.silence(0, self.rate)

    def jump(self, number: int, step: int) -> None:
        """To the first turn that opens, from this one in the direction of `step`."""
        self._jumps[:] = [(number, step)]

    def close(self) -> None:
        self._thread.close()
        self._stop()

    def parts(self, turn: Turn, start_seconds: float, upcoming: Upcoming) -> Iterator[Sound]:
        """What the speakers play, from part-way through `turn`, for ever."""
        samples = 0
        while True:
            upcoming.append((samples / USUAL_RATE - start_seconds, turn))
            for part in self._sound_of(turn, start_seconds):
                samples += len(part.stereo)
                yield part
            while (following := self._playlist.turn_from(turn.number + 1)) is None:
                samples += RETRY_PARTS * len(SILENCE.stereo)
                yield from repeat(SILENCE, RETRY_PARTS)
            turn, start_seconds = following, 0

    def _sound_of(self, turn: Turn, start_seconds: float) -> Iterator[Sound]:
        entry, song = turn.entry, turn.song
        if song:
            loops = entry.duration is not None
            start = start_seconds % (song.stated_seconds or np.inf) if loops else start_seconds
            parts = laps_of(song, USUAL_RATE, loops, start)
        else:  # a verse lasts many seconds, so no turn, and no resumption, meets one that was heard
            first = turn.number % 2**32 * (SECONDS[1] + 1) + int(start_seconds)
            parts = self._inputs[entry.source].parts(lambda: turn.piece, first)
        at = round(start_seconds * USUAL_RATE)
        end = np.inf if entry.duration is None else round(entry.duration * USUAL_RATE)
        while at < end and (part := next(parts, None)):
            part, _ = part.holding_back(max(at + len(part.stereo) - end, 0) / USUAL_RATE)
            left = (end - at - np.arange(len(part.stereo))) / (FADE_SECONDS * USUAL_RATE)
            gains = (self.show.volume * entry.volume * np.minimum(left, 1)).astype(np.float32)
            at += len(part.stereo)
            yield replace(part, stereo=part.stereo * gains[:, None])
        if (short := SECONDS[0] - at / USUAL_RATE) > 0:  # or a blip would change pieces in a blur
            yield Sound.silence(short, USUAL_RATE)

    def _read_speakers(self, player: Player, upcoming: Upcoming) -> Sound | None:
        if (sound := player.read()) is None:  # which only a fault in its decoder brings about
            self.jump(self.place.turn.number + 1, 1)
        turn = self.place.turn
        while upcoming and upcoming[0][0] <= player.seconds_read:
            self._read_from, (self._turn_began, turn) = player, upcoming.popleft()
        if self._read_from is player:
            self.place = Place(turn, player.seconds_read - self._turn_began)
        return sound

    def _keep_playing(self) -> None:
        while not self._thread.closing.is_set():
            self.is_open = self.show.hours.is_open()
            for source in self._inputs.values():
                source.pause(not self.is_open)
            if not self.is_open or self._jumps:
                self._stop()
            if self.is_open and not self._playing:
                turn = self._playlist.turn_from(*self._jumps.pop()) if self._jumps else None
                self._play(Place(turn, 0) if turn else self.place)
            self._thread.closing.wait(POLL_SECONDS)

    def _play(self, place: Place) -> None:
        upcoming = Upcoming(maxlen=MOST_UPCOMING)
        is_heard = any(KINDS[entry.source].plays for entry in self.show.entries)
        speakers = Speakers(self.show.output, waits=True) if is_heard else None
        parts = self.parts(place.turn, place.seconds, upcoming)
        (player := Player("the show", USUAL_RATE, parts, speakers)).start()
        self._playing = player, upcoming

    def _stop(self) -> None:
        playing, self._playing = self._playing, None
        if playing:
            playing[0].close()
