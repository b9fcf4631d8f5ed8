"""What a style is given for one frame, and what it must do with it."""

from abc import ABC, abstractmethod
from dataclasses import astuple, dataclass
from enum import IntEnum

import moderngl
import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Pixels
from ..audio.listener import Music
from ..settings import Settings
from ..state import Stateful
from ..view import View
from .canvas import Field

SPREADING_SHARE = 0.7  # of a change of piece: the rest finishes the corners
FRINGE = 0.3  # of the way to the furthest corner


class Unit(IntEnum):
    """Texture units."""

    CANVAS = 0
    REGIONS = 1
    FLOW = 2
    COLOURS = 3
    MARKS = 4


@dataclass(frozen=True)
class Scene:
    music: Music
    settings: Settings
    seconds: float  # that this frame lasts
    field: Field
    view: View  # of the picture, on the field
    zoom: float  # the level from 0 to 2, or between two while gliding
    random: np.random.Generator  # seeded by the run's seed and the frame's number
    change_left: float = 0.0  # the share of a change of piece that is still to come

    @property
    def focus(self) -> Floats:
        """In shares of the field."""
        view, point = self.view, np.array(self.settings.focus)
        shares: Floats = (point - (view.left, view.top)) / (view.width, view.height)
        return shares

    def uniforms(self) -> dict[str, object]:
        """For `field.glsl`."""
        return {"extent": self.field.extent, "view": astuple(self.view)}

    def reached(self, shares: Floats) -> NDArray[np.bool]:
        """Which places [n, 2] a new piece may paint yet.

        It spreads from its focus, so that a change takes as long in loud music as in silence.
        """
        focus, extent = self.focus, self.field.extent
        furthest = np.linalg.norm(np.maximum(focus, 1 - focus) * extent)
        away = np.linalg.norm((shares - focus) * extent, axis=1) / furthest
        front = (1 - self.change_left) / SPREADING_SHARE
        reached: NDArray[np.bool] = away < front + FRINGE * self.random.random(len(away)) ** 3
        return reached

    def wash(self) -> dict[str, object]:
        """For `wash.frag`."""
        return {"colours": Unit.COLOURS, "view": astuple(self.view), "tint": self.settings.tint}


class Style(Stateful, ABC):
    """Walkers that move in a shader, are told their colours, and leave strokes."""

    @abstractmethod
    def walk(self, scene: Scene) -> Floats:
        """Move the walkers. Return the places [n, 2], in shares of the field, that need colours."""

    @abstractmethod
    def draw(self, scene: Scene, colours: Floats) -> None:
        """Draw this frame's strokes, given the colours [n, 3] for the places from `walk`."""


class Guides:
    """The maps that steer walkers, as textures over the whole picture."""

    def __init__(self, gl: moderngl.Context, regions: Pixels, flow: Pixels, colours: Pixels):
        self.regions = regions
        self.colours = colours
        self._textures = {}
        for unit, pixels in {Unit.REGIONS: regions, Unit.FLOW: flow, Unit.COLOURS: colours}.items():
            height, width, channels = pixels.shape
            texture = self._textures[unit] = gl.texture((width, height), channels, pixels.tobytes())
            texture.repeat_x = texture.repeat_y = False
        self._textures[Unit.COLOURS].build_mipmaps()

    def use(self) -> None:
        for unit, texture in self._textures.items():
            texture.use(unit)

    def release(self) -> None:
        for texture in self._textures.values():
            texture.release()
