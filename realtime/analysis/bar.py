"""Counts the beats of a bar, and recounts when the music plainly says that it should."""

from typing import ClassVar

import numpy as np

from ..support.arrays import Floats
from ..support.state import Stateful

# The places in a bar of four and in a bar of three, as one list of states.
PLACES, METRES = np.array([0, 1, 2, 3, 0, 1, 2]), np.array([4, 4, 4, 4, 3, 3, 3])
BEFORE, AFTER = np.array([3, 0, 1, 2, 6, 4, 5]), np.array([1, 2, 3, 0, 5, 6, 4])
LOST = np.where(METRES == 4, 0.004, 0.0005)  # the odds, in a beat, that the count is now this
JUDGED = (0.2, 0.65)  # the part of a beat in which the network says whether it began a bar
POWER = 2.0  # of what it says, over a whole beat
PLAINLY = 2.5  # times as likely as the count
LEAST_BEATS = 2  # in a bar that a recount cuts short
SETTLED_BEATS = 5  # between recounts, so that a bar always comes


class BarCounter(Stateful):
    state_keys: ClassVar = {"odds": "odds", "state": "state", "since_recount": "since_recount"}

    def __init__(self) -> None:
        self.odds: Floats = LOST / LOST.sum()  # of each state, for the last beat
        self.state, self.since_recount = 3, SETTLED_BEATS

    @property
    def place(self) -> int:
        return int(PLACES[self.state])

    @property
    def metre(self) -> int:
        return int(METRES[self.state])

    def set(self, place: int) -> None:
        """Of the last beat, in a bar of four."""
        self.state = place % 4
        self.odds = (np.arange(len(PLACES)) == self.state).astype(float)

    def count(self, *, is_led: bool) -> None:
        """The next beat. While a performer leads, a count that they have set stands."""
        self.odds = self.odds[BEFORE] + LOST * (not (is_led and self.odds.max() == 1))
        beats, self.state, best = self.place + 1, int(AFTER[self.state]), int(self.odds.argmax())
        self.since_recount = min(self.since_recount + 1, SETTLED_BEATS)
        may_recount = self.since_recount == SETTLED_BEATS and (PLACES[best] or beats >= LEAST_BEATS)
        if may_recount and self.odds[best] > PLAINLY * self.odds[self.state]:
            self.state, self.since_recount = best, 0

    def hear(self, first: float, phase: float, beats: float) -> None:
        """`first` is how likely it is that this beat began a bar. The tick lasts `beats`."""
        if JUDGED[0] < phase < JUDGED[1]:
            odds = 3 * (first + 0.02) / (1.02 - first)
            self.odds = self.odds * np.where(PLACES, 1, odds ** (POWER * beats))
        self.odds = self.odds / self.odds.sum()
