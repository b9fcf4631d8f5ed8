"""What a style is."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic, TypeVar

import moderngl
from pydantic import BaseModel

from ...analysis.listener import AudioFeatures
from ...support.arrays import Floats
from ...support.state import Stateful
from ..frame_context import FrameContext

S = TypeVar("S", bound=BaseModel)


class Style(Stateful, ABC, Generic[S]):
    """Walkers that move in a shader, are told their colours, and leave strokes."""

    settings: ClassVar[type[BaseModel]]  # its own, which become part of `Settings`
    amount: ClassVar[str]  # the one for how much paint it lays, which adaptive quality turns down
    travels: ClassVar[bool] = False  # with its paint. If not, the view only zooms on the focus

    @abstractmethod
    def __init__(self, gl: moderngl.Context) -> None: ...

    @staticmethod
    @abstractmethod
    def cost(settings: S) -> float:
        """1 is about what the default brush costs in loud music."""

    @staticmethod
    def activity(music: AudioFeatures) -> float | None:
        """The share of that cost which this frame's music calls for. None if it has no bearing."""
        return 1

    @staticmethod
    def is_still_at_rest(settings: S) -> bool:
        return False

    @staticmethod
    def form(settings: S) -> float:
        """How far a song's builds, drops and bars move the view and the colours, from 0 to 1."""
        return 0

    @abstractmethod
    def walk(self, frame: FrameContext[S]) -> Floats:
        """Move the walkers. Return the places [n, 2], in shares of the field, that need colours."""

    @abstractmethod
    def draw(self, frame: FrameContext[S], colours: Floats) -> None:
        """Draw this frame's strokes, given the colours [n, 3] for the places from `walk`."""

    def restart(self, *, is_covered: bool = False) -> None:
        """The canvas has been cleared, or else covered with a saved painting."""
