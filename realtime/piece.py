"""What is painted, and at what size and pace."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Self

from .audio.mel import RATE
from .errors import check_range
from .settings import Settings

if TYPE_CHECKING:
    from .network.checkpoint import Checkpoint

SIDES = (16, 8192)
FRAME_RATES = (1, 240)
SEEDS = (0, 2**32 - 1)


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
