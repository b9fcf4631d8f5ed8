"""A tempo from a performer's taps, or from MIDI clock."""

from collections import deque

import numpy as np

from ..actions import Apply
from ..settings import TEMPI

CLOCKS_A_BEAT, CLOCKS_A_SIXTEENTH = 24, 6
SILENT_SECONDS = 0.5  # after which a clock has stopped
LEAST_CHANGE = 0.003  # of a clock's tempo, that is passed on


class Taps:
    """The tempo of the last few beats, which are given in seconds."""

    def __init__(self, kept: int = 12) -> None:
        self._times: deque[float] = deque(maxlen=kept)

    def add(self, seconds: float) -> float | None:
        """A pause, or a beat at quite another pace, starts the count again."""
        times = self._times
        gap = seconds - times[-1] if times else np.inf
        if not 60 / TEMPI[1] * 0.8 <= gap <= 60 / TEMPI[0]:
            times.clear()
        elif len(times) > 1 and abs(gap * (len(times) - 1) / (times[-1] - times[0]) - 1) > 0.3:
            times = self._times = deque([times[-1]], times.maxlen)
        times.append(seconds)
        if len(times) < 2:
            return None
        counts = np.arange(len(times)) - (len(times) - 1) / 2
        period = counts @ (np.array(times) - times[0]) / (counts @ counts)
        return round(float(np.clip(60 / period, *TEMPI)), 2)


class MidiClock:
    """`arrived` is called on the port's thread, and `poll` on the painting's."""

    def __init__(self) -> None:
        self._clocks, self._knows_bars, self._is_stopped, self._last_at = 0, False, False, 0.0
        self._taps, self._tempo = Taps(5), 0.0  # the one that was last passed on, if any
        self._beats: deque[tuple[float, int | None]] = deque(maxlen=8)

    def arrived(self, kind: str, seconds: float, sixteenths: int = 0) -> None:
        """A clock, start, stop, continue or songpos message. Only the last has `sixteenths`."""
        if kind in ("start", "songpos"):
            self._clocks, self._knows_bars = sixteenths * CLOCKS_A_SIXTEENTH, True
        if kind in ("start", "stop", "continue"):
            self._is_stopped = kind == "stop"
        # Many devices go on sending clock while they are stopped, and the song does not move.
        if kind == "clock" and not self._is_stopped:
            beat, within = divmod(self._clocks, CLOCKS_A_BEAT)
            self._clocks, self._last_at = self._clocks + 1, seconds
            if not within:
                self._beats.append((seconds, beat % 4 + 1 if self._knows_bars else None))

    def poll(self, apply: Apply, now: float) -> None:
        for _ in range(len(self._beats)):
            seconds, place = self._beats.popleft()
            if tempo := self._taps.add(seconds):
                self._tempo = tempo if abs(self._tempo / tempo - 1) > LEAST_CHANGE else self._tempo
                apply("tempo", self._tempo)
            if place:  # a clock that was joined in mid-song says nothing of where its beats fall
                apply("beat", place)
        if self._tempo and now - self._last_at > SILENT_SECONDS:
            self._tempo = 0.0
            apply("tempo", "auto")
