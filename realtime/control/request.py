"""All that is asked of one frame. Every driver paints by these, and a take stores them."""

from dataclasses import dataclass
from typing import Any

from ..analysis.listener import AudioFeatures
from ..analysis.mel import RATE
from ..engine import Engine
from ..paint.finish import Light
from ..paint.styles import STYLES, Style
from ..pieces.piece import Piece
from ..settings import Settings
from ..support.arrays import Floats

MOST_HEARD = RATE  # after a stall, listening to more than the last second would stall again


@dataclass(frozen=True)
class FrameRequest:
    piece: Piece  # with the live changes in its settings
    blackout: bool = False
    frozen: bool = False
    clear: bool = False
    shed: float = 0.0  # the share of the paint that is left out, for want of time
    work: float = 1.0  # in frames: more than one, to make up for those that were late

    @property
    def style(self) -> type[Style[Any]]:
        return STYLES[self.piece.settings.style]

    @property
    def light(self) -> Light:
        settings = self.piece.settings
        return Light(0.0 if self.blackout else settings.dimmer, settings.flash_limit)

    @property
    def settings(self) -> Settings:
        """As they are painted."""
        asked, amount = self.piece.settings, self.style.amount
        less = {amount: getattr(asked, amount) * (1 - self.shed)}
        return asked.model_copy(update=less) if self.shed else asked

    def set_up(self, engine: Engine) -> None:
        if self.piece.checkpoint is not engine.checkpoint:
            engine.change(self.piece.checkpoint)
        if self.clear:
            engine.clear()

    def perform(self, engine: Engine, samples: Floats) -> AudioFeatures:
        self.set_up(engine)
        step = engine.listen if self.frozen else engine.step
        return step(samples[-MOST_HEARD:], self.settings, self.work)
