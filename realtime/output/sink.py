"""What a sink is, and the frame that it is given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ..analysis.listener import AudioFeatures
from ..audio.source import Sound
from ..paint.finish import Finished

if TYPE_CHECKING:
    from ..control.request import FrameRequest
    from ..engine import Engine


@dataclass(frozen=True)
class Frame:
    """One that has just been painted. Its canvas is the engine's, until the next is."""

    request: "FrameRequest"
    sound: Sound
    music: AudioFeatures
    engine: "Engine"
    _read: Callable[[], Finished]

    @cached_property
    def pixels(self) -> Finished:
        """RGBA, with the dimmer, the blackout and the flash limit. Read only if a sink asks."""
        return self._read()


class Sink:
    """Whatever is given each frame. It runs on the painting thread, so live it must never wait."""

    def start(self, engine: "Engine") -> None:
        """Before the first frame."""

    def prepare(self, engine: "Engine", request: "FrameRequest") -> None:
        """Before each frame is painted."""

    def take(self, frame: Frame) -> None: ...

    def stop(self, engine: "Engine") -> None:
        """After the last frame, while the canvas can still be read."""

    def close(self) -> None: ...
