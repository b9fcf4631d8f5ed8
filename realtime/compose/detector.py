"""Finding objects, in a process of low priority."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import LandscapeError
from ..support.arrays import Pixels
from ..support.processes import Child, Priority
from .hub import fetched
from .primer import Box

MODEL = "facebook/detr-resnet-50"


def model_files(folder: Path | None) -> list[Path]:
    return fetched(MODEL, folder, "The detector", "--detector")


class Detector:
    """Its process starts at the first frame, and again after a failure."""

    def __init__(self, folder: Path | None, priority: Priority = Priority.LOW) -> None:
        self._folder, self._priority = folder, priority
        self._child: Child | None = None

    def find(self, pixels: Pixels) -> Sequence[Box]:
        """The objects in an RGB frame, surest first. It takes a second or more."""
        try:
            child = self._child = self._child or Child(
                f"{__package__}.detr:detect", *model_files(self._folder), priority=self._priority
            )
            child.pipe.send(pixels)
            word: list[Box] | str = child.pipe.recv()
        except (EOFError, OSError):
            word = "The detector has stopped. Check that there is time and 1 GB of memory for it."
        if isinstance(word, str):
            self.close()
            raise LandscapeError(word)
        return word

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.end()
