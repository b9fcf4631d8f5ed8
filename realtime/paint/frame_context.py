"""What a style is given for one frame."""

from dataclasses import astuple, dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..analysis.listener import AudioFeatures
from ..picture.view import Pair, View
from ..support.arrays import Floats
from .canvas import Field
from .map_textures import PictureMaps, Unit
from .transitions import CUT, TRANSITIONS

SPREADING_SHARE = 0.7  # of a change of piece: the rest finishes the corners
FRINGE = 0.3  # of the way to the furthest corner


S = TypeVar("S", covariant=True)


@dataclass(frozen=True)
class FrameContext(Generic[S]):
    music: AudioFeatures
    settings: S  # the style's own
    seconds: float  # that this frame lasts
    field: Field
    maps: PictureMaps
    view: View  # of the picture, on the field
    zoom: float  # the level from 0 to 2, or between two while gliding
    random: np.random.Generator  # seeded by the run's seed and the frame's number
    focus: Pair  # in shares of the picture
    tint: tuple[float, float, float]
    change_seconds: float
    change_left: float = 0.0  # the share of a change of piece that is still to come
    moved_from: View | None = None  # the last frame's view, if the paint has moved with it
    transition: str = "spread"
    set_tint: tuple[float, float, float] = (1, 1, 1)  # before any route has moved it

    @property
    def motion(self) -> tuple[Floats, Floats]:
        """Since the last frame, each share of the field was multiplied by one and shifted."""
        before = self.moved_from or self.view
        first, last = self.view.to_shares(before.edges.reshape(2, 2))
        return last - first, first

    @property
    def field_focus(self) -> Floats:
        """In shares of the field."""
        return self.view.to_shares(np.array(self.focus))

    @property
    def is_cut(self) -> bool:
        """A new piece is to hide the old in this one frame."""
        return self.transition == CUT and self.change_left == 1

    def uniforms(self) -> dict[str, object]:
        """For `field.glsl`."""
        return {"extent": self.field.extent, "view": astuple(self.view)}

    def reached(self, shares: Floats) -> NDArray[np.bool]:
        """Which places [n, 2] a new piece may paint yet.

        It goes by the clock, so that a change takes as long in loud music as in silence.
        """
        away = TRANSITIONS[self.transition](shares, self.field_focus, np.array(self.field.extent))
        front = (1 - self.change_left) / SPREADING_SHARE
        reached: NDArray[np.bool] = away < front + FRINGE * self.random.random(len(away)) ** 3
        return reached

    def wash(self) -> dict[str, object]:
        """For `wash.frag`."""
        return {"colours": Unit.COLOURS, "view": astuple(self.view), "tint": self.tint}
