"""All that is asked of one frame. Every driver paints by these, and a take stores them."""

from dataclasses import dataclass
from typing import Any

from ..analysis.listener import AudioFeatures
from ..analysis.mel import RATE
from ..analysis.stereo import Balance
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
    beat: int | None = None  # one falls now, by a tap or a clock: its place in the bar from 1, or 0
    balance: Balance = ()  # of this frame's sound. It is here so that a take stores it

    @property
    def style(self) -> type[Style[Any]]:
        return STYLES[self.piece.settings.style]

    def light(self, engine: Engine) -> Light:
        """Once it has been performed, since a route may move the dimmer."""
        settings = engine.routed(self.piece.settings)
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
        if self.beat is not None:
            engine.listener.tracker.beat.tap(self.beat - 1 if self.beat else None)

    def perform(self, engine: Engine, samples: Floats) -> AudioFeatures:
        self.set_up(engine)
        step = engine.listen if self.frozen else engine.step
        return step(samples[-MOST_HEARD:], self.settings, self.work, self.balance)
