"""The beat clock. It runs on by itself, and the music, a set tempo or a tap keeps correcting it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..support.state import Stateful
from .bar import BarCounter
from .mel import TICKS_PER_SECOND
from .pulse import Pulse, PulseFilter
from .rhythm import Rhythm

TICK_SECONDS = 1 / TICKS_PER_SECOND
CONFIDENT, DOUBTFUL = 0.28, 0.13  # at which a grid is taken up, and let go
CONFIDENCE_SECONDS = 1.2
SURENESS_SECONDS = 0.2
SURE, LOST = 0.6, 0.8  # a confidence, and the share of it at which the beat has been lost
LOSS_GAP_SECONDS = 4.0
PULL = 0.35  # the share of the phase's error that is put right in a tick
SMALL_ERROR = 0.15  # of a beat: all that the music may correct once a performer has given the beat
LEAST_GAP = 0.55  # of a beat, between two
TAP_HOLD_BEATS = 2.5  # in which the music corrects nothing


@dataclass(frozen=True)
class Beat:
    """The grid as it stands. With too little confidence there is none, and no beat is due."""

    tempo: float = 120.0
    phase: float = 0.0  # the share of the beat that has passed
    place: int = 0  # of that beat in its bar, from 0
    metre: int = 4
    count: float = 0.0  # beats so far, with the phase. It runs on without a grid
    confidence: float = 0.0
    has_grid: bool = False
    due: float | None = None  # seconds from the end of this tick to a beat that is about to fall
    starts_bar: bool = False  # that one does


class BeatClock(Stateful):
    state_keys: ClassVar = {
        name: name
        for name in (
            *("pulse", "tempo", "phase", "count", "confidence", "has_grid", "bar"),
            *("since_beat", "since_tap", "is_led", "sureness", "is_lost", "since_lost"),
        )
    }

    def __init__(self) -> None:
        self.pulse, self.bar = PulseFilter(), BarCounter()
        self.tempo, self.phase, self.count, self.confidence = 120.0, 0.0, 0.0, 0.0
        self.has_grid = self.is_led = self.is_lost = False
        self.sureness, self.since_lost = 0.0, 0.0  # a quicker confidence, and seconds
        self.since_beat, self.since_tap = 1.0, TAP_HOLD_BEATS  # in beats

    def tap(self, place: int | None) -> None:
        """A beat falls now, and perhaps its `place` in a bar of four is known."""
        is_told = self.since_beat < LEAST_GAP
        self.phase, self.since_tap, self.is_led = 0.0 if is_told else 0.999, 0.0, True
        if place is not None:
            self.bar.set(place - (not is_told))

    def update(self, rhythm: Rhythm, is_music: bool, set_tempo: float | None) -> Beat:
        heard = self.pulse.update(rhythm, set_tempo)
        self.confidence += (
            (heard.sureness * is_music - self.confidence) * TICK_SECONDS / CONFIDENCE_SECONDS
        )
        self._notice_loss(heard)
        least = DOUBTFUL if self.has_grid else CONFIDENT
        self.has_grid = bool(set_tempo) or (is_music and self.confidence > least)
        self.is_led = self.is_led and (bool(set_tempo) or self.since_tap < TAP_HOLD_BEATS)
        self.tempo = set_tempo or self._eased(heard)
        stride = self.tempo / 60 * TICK_SECONDS
        moved = stride + self._correction(heard, stride, set_tempo)
        self.since_beat, self.since_tap = (
            self.since_beat + stride,
            min(self.since_tap + stride, TAP_HOLD_BEATS),
        )
        self.phase += moved

        # Told a tick ahead, since paint takes that long to reach the screen.
        due = None
        if self.phase + stride >= 1:
            self.phase -= 1
            if self.since_beat > LEAST_GAP:
                due, self.since_beat = -self.phase / stride * TICK_SECONDS, 0.0
                self.bar.count(is_led=self.is_led)
        elif self.phase < -0.5:
            self.phase += 1
        self.bar.hear(rhythm.first, self.phase, stride)
        return self._beat(due if self.has_grid else None, stride, bool(set_tempo))

    def _notice_loss(self, heard: Pulse) -> None:
        """A new song is found in a second from nothing, but in several from the last one's beat."""
        self.sureness += (heard.sureness - self.sureness) * TICK_SECONDS / SURENESS_SECONDS
        self.since_lost = min(self.since_lost + TICK_SECONDS, LOSS_GAP_SECONDS)
        was_sure = self.confidence > SURE and self.since_lost == LOSS_GAP_SECONDS
        self.is_lost = was_sure and self.sureness < LOST * self.confidence
        if self.is_lost:
            self.pulse, self.since_lost = PulseFilter(), 0.0

    def _eased(self, heard: Pulse) -> float:
        if not self.has_grid:
            return self.tempo
        is_new = abs(heard.tempo / self.tempo - 1) > 0.06
        return self.tempo + (heard.tempo - self.tempo) * (1 if is_new else 0.1)

    def _correction(self, heard: Pulse, stride: float, set_tempo: float | None) -> float:
        error = (heard.phase - self.phase - stride + 0.5) % 1 - 0.5
        if set_tempo and (self.confidence < CONFIDENT or abs(heard.tempo / set_tempo - 1) > 0.04):
            return 0.0
        if self.is_led and (self.since_tap < TAP_HOLD_BEATS or abs(error) > SMALL_ERROR):
            return 0.0
        return PULL * error

    def _beat(self, due: float | None, stride: float, is_set: bool) -> Beat:
        place, metre, phase = self.bar.place, self.bar.metre, min(max(self.phase, 0), 1)
        # The count is drawn towards the bar, so that an oscillator is in step and never jumps.
        self.count += stride
        error = (place + self.phase - self.count + metre / 2) % metre - metre / 2
        self.count += float(np.clip(0.1 * error, -stride / 2, stride)) * self.has_grid
        confidence, starts_bar = (
            1.0 if is_set else max(self.confidence, 0.0),
            due is not None and not place,
        )
        return Beat(
            self.tempo, phase, place, metre, self.count, confidence, self.has_grid, due, starts_bar
        )
