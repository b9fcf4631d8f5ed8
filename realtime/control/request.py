"""What a performer has asked of one frame. A performance and its replay both paint by cues."""

from dataclasses import dataclass

from ..analysis.features import AudioFeatures
from ..analysis.mel import RATE
from ..engine import Engine
from ..paint.finish import Light
from ..pieces.piece import Piece
from ..settings import Settings
from ..support.arrays import Floats

MOST_HEARD = RATE  # after a stall, listening to more than the last second would stall again


@dataclass(frozen=True)
class FrameRequest:
    piece: Piece  # with the live changes in its settings
    preset: str  # the text of the piece's preset
    blackout: bool = False
    frozen: bool = False
    clear: bool = False
    shed: float = 0.0  # the share of the paint that is left out, for want of time

    @property
    def light(self) -> Light:
        return Light.of(self.piece.settings, self.blackout)

    @property
    def settings(self) -> Settings:
        """As they are painted."""
        asked = self.piece.settings
        if not self.shed:
            return asked
        less = getattr(asked, asked.amount) * (1 - self.shed)
        return asked.model_copy(update={asked.amount: less})

    def perform(self, engine: Engine, samples: Floats, work: float = 1) -> AudioFeatures:
        if self.piece.checkpoint is not engine.checkpoint:
            engine.change(self.piece.checkpoint)
        if self.clear:
            engine.clear()
        step = engine.listen if self.frozen else engine.step
        return step(samples[-MOST_HEARD:], self.settings, work)
