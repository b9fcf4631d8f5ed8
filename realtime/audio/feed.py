"""The sound of a live run: one source at a time, kept up with the clock and delayed on request."""

import math
import threading
import time

from .portaudio import KEPT_SECONDS
from .source import Sound, Source

OUTAGE_SECONDS = 0.3  # this much missing for this long is an outage, not a late block
LONGEST_WAIT_SECONDS = 0.1  # of one read that counts as waiting: the reader may have stalled
DRIFT_SECONDS = 30.0  # over which a small debt is forgiven, since no two clocks agree


class Feed:
    """Fills any outage with silence, so that the painting rests and a recording keeps its time."""

    def __init__(self, source: Source, *, is_song: bool) -> None:
        """The feed ends with a first source that `is_song`, unless another takes its place."""
        self._microphone = None if is_song else source
        self._song = source if is_song else None
        self._last_song = self._song
        self._held = Sound.silence(0, source.rate)
        self._read_at = time.perf_counter()
        self._owed_seconds = self._waited_seconds = 0.0
        self._swapping = threading.Lock()

    @property
    def name(self) -> str:
        source = self._song or self._microphone
        return source.name if source else "silence"

    @property
    def rate(self) -> int:
        return self._held.rate

    def start(self) -> None:
        for source in filter(None, (self._microphone, self._song)):
            source.start()
        self._read_at = time.perf_counter()

    def stop_song(self) -> None:
        """Free the speakers. It may wait for them, so call it off the painting thread."""
        self._last_song = None
        if song := self._swap(None):
            song.close()

    def play(self, song: Source) -> None:
        """Listen to `song` until its end, and then to the microphone if there is one."""
        song.start()
        self._swap(song)

    def read(self, delay_seconds: float = 0) -> Sound | None:
        """The sound since the last call, as it was `delay_seconds` ago; or None at the end."""
        now = time.perf_counter()
        elapsed, self._read_at = now - self._read_at, now
        sound = self._microphone.read() if self._microphone else None
        if song := self._song:
            sound = song.read()
            if sound is None and song is self._last_song:
                if not self._held.seconds:
                    return None
                sound, self._held = self._held.holding_back(max(self._held.seconds - elapsed, 0))
                return sound
            if sound is None:
                with self._swapping:
                    if self._song is song:
                        self._song = None
                        threading.Thread(target=song.close).start()
        sound = self._kept_up(sound or Sound.silence(0, self.rate), elapsed)
        sound = Sound.joined([self._held.at_rate(sound.rate), sound])
        sound, self._held = sound.holding_back(delay_seconds)
        return sound

    def close(self) -> None:
        for source in filter(None, (self._microphone, self._song)):
            source.close()

    def _swap(self, song: Source | None) -> Source | None:
        with self._swapping:
            before, self._song = self._song, song
        return before

    def _kept_up(self, sound: Sound, elapsed: float) -> Sound:
        self._owed_seconds = max(self._owed_seconds + elapsed - sound.seconds, -OUTAGE_SECONDS)
        still_away = self._waited_seconds > OUTAGE_SECONDS and not sound.seconds
        if self._owed_seconds < OUTAGE_SECONDS and not still_away:
            self._owed_seconds *= math.exp(-elapsed / DRIFT_SECONDS)
            self._waited_seconds = 0.0
        elif sound.seconds < 2 * elapsed:  # or else a backlog is on its way in
            self._waited_seconds += min(elapsed, LONGEST_WAIT_SECONDS)
        if self._waited_seconds <= OUTAGE_SECONDS:
            return sound
        missing, self._owed_seconds = min(self._owed_seconds, KEPT_SECONDS), 0.0
        return Sound.joined([Sound.silence(missing, sound.rate), sound])
