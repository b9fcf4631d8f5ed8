"""What is painted, and at what size and pace."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Self

from .audio.mel import RATE
from .errors import LandscapeError, check_range
from .settings import Settings

if TYPE_CHECKING:
    from .network.checkpoint import Checkpoint

SIDES = (16, 8192)
FRAME_RATES = (1, 240)
SEEDS = (0, 2**32 - 1)
LATEST_SECONDS = 1_000_000


@dataclass(frozen=True)
class Piece:
    """A checkpoint, and the settings that its preset paints it with."""

    name: str
    checkpoint: "Checkpoint"
    settings: Settings

    def changed(self, **changes: object) -> Self:
        """The same piece with other settings: `piece.changed(style="classic", zoom=1)`."""
        return replace(self, settings=self.settings.changed(changes))


@dataclass(frozen=True)
class Run:
    """What stays fixed from a run's first frame to its last."""

    size: tuple[int, int] = (1080, 1080)
    fps: float | Fraction = 30
    seed: int = 0

    def __post_init__(self) -> None:
        for side in self.size:
            check_range("A side of the canvas", side, SIDES)
        check_range("The frame rate", float(self.fps), FRAME_RATES)
        check_range("The seed", self.seed, SEEDS)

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
        if end is None or end > LATEST_SECONDS:
            return first, math.inf
        if not end > start:
            raise LandscapeError(f"--end cannot be {end:g}. Make it later than --start, {start:g}.")
        return first, max(round(end * self.fps), first + 1)
