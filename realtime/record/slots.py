"""Which frame of the video a painted frame becomes. The sound is the clock."""

from fractions import Fraction

from ..paint.run import Run

# How far, in frames, a picture may lie before and after its sound. Within these, frames simply
# follow one another: sound comes in bursts, and following those would make the video judder.
AT_ONCE = (-1.6, 1.1)
ON_AVERAGE = (-0.85, 0.35)
AVERAGED_FRAMES = 8


class Slots:
    def __init__(self, run: Run) -> None:
        self._fps = run.frame_rate
        self._seconds = Fraction()
        self._mean_lateness = 0.0
        self.last = -1

    def advance(self, seconds: Fraction) -> bool:
        """Move `last` to the slot of a frame that heard this much more. False if it gets none."""
        self._seconds += seconds
        ideal = self._seconds * self._fps - 1  # frame n hears up to the end of n
        lateness = float(self.last + 1 - ideal)
        self._mean_lateness += (lateness - self._mean_lateness) / AVERAGED_FRAMES
        if ideal < -0.5 or lateness > AT_ONCE[1] or self._mean_lateness > ON_AVERAGE[1]:
            stride = 0
        elif lateness < AT_ONCE[0] or self._mean_lateness < ON_AVERAGE[0]:
            stride = max(round(ideal) - self.last, 1)
        else:
            stride = 1
        if stride != 1:
            self._mean_lateness = sum(ON_AVERAGE) / 2
        self.last += stride
        return stride > 0
