"""What a style is."""

from abc import ABC, abstractmethod

from ...support.arrays import Floats
from ...support.state import Stateful
from ..frame_context import FrameContext


class Style(Stateful, ABC):
    """Walkers that move in a shader, are told their colours, and leave strokes."""

    @abstractmethod
    def walk(self, frame: FrameContext) -> Floats:
        """Move the walkers. Return the places [n, 2], in shares of the field, that need colours."""

    @abstractmethod
    def draw(self, frame: FrameContext, colours: Floats) -> None:
        """Draw this frame's strokes, given the colours [n, 3] for the places from `walk`."""
