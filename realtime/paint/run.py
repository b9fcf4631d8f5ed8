"""The size, the frame rate and the seed of a painting."""

import math
from dataclasses import dataclass
from fractions import Fraction

from ..analysis.mel import RATE
from ..errors import LandscapeError, check_range, whole_number

SIDES = (16, 8192)
FRAME_RATES = (1, 240)
SEEDS = (0, 2**32 - 1)
LATEST_SECONDS = 1_000_000


@dataclass(frozen=True)
class Run:
    """What stays fixed from a run's first frame to its last."""

    size: tuple[int, int] = (1080, 1080)
    fps: float | Fraction = 30
    seed: int = 0

    def __post_init__(self) -> None:
        if not (isinstance(self.size, tuple | list) and len(self.size) == 2):
            raise LandscapeError(f"The size cannot be {self.size!r}. Give it like (1920, 1080).")
        size = tuple(whole_number("A side of the canvas", side, SIDES) for side in self.size)
        check_range("The frame rate", self.fps, FRAME_RATES)
        object.__setattr__(self, "size", size)
        object.__setattr__(self, "seed", whole_number("The seed", self.seed, SEEDS))

    @property
    def frame_rate(self) -> Fraction:
        return Fraction(self.fps).limit_denominator(1001)

    def samples_by(self, frames: int, rate: int = RATE) -> int:
        """How many samples the first `frames` frames hear. Exact, so that nothing drifts."""
        return frames * rate // self.frame_rate

    def frame_span(self, start: float, end: float | None) -> tuple[int, float]:
        """From seconds: the first frame, and the one after the last, which may be infinite."""
        check_range("--start", start, (0, LATEST_SECONDS))
        first = round(start * self.fps)
        if end is not None:
            check_range("--end", end, (0, math.inf))
        if end is None or end > LATEST_SECONDS:
            return first, math.inf
        if not end > start:
            raise LandscapeError(f"--end cannot be {end:g}. Make it later than --start, {start:g}.")
        return first, max(round(end * self.fps), first + 1)


def as_run(run: object) -> Run:
    if run is not None and not isinstance(run, Run):
        raise LandscapeError(f"The run cannot be {run!r}. Give one like Run(size=(640, 360)).")
    return run or Run()
