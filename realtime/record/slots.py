"""Which frame of the video a painted frame becomes. The sound is the clock."""

from fractions import Fraction

from ..piece import Run

# How far, in frames, a picture may lie from its sound. Within that, frames simply follow one
# another: sound comes in bursts, and following those would drop and repeat frames for nothing.
EARLIEST, LATEST = -1.0, 0.6


class Slots:
    def __init__(self, run: Run) -> None:
        self._fps = run.frame_rate
        self._seconds = Fraction()
        self.last = -1

    def advance(self, seconds: Fraction) -> bool:
        """Move `last` to the slot of a frame that heard this much more. False if it gets none."""
        self._seconds += seconds
        ideal = self._seconds * self._fps - 1  # frame n hears up to the end of n
        if self.last + 1 - ideal > LATEST:
            return False
        self.last = self.last + 1 if self.last + 1 - ideal >= EARLIEST else round(ideal)
        return True
