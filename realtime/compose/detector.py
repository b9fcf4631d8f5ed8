"""Finding objects, in a process of low priority."""

from collections.abc import Sequence
from pathlib import Path

from ..support.arrays import Pixels
from ..support.processes import Priority, Supervisor
from .hub import fetched
from .primer import Box

MODEL = "facebook/detr-resnet-50"
FAILURE = "The detector has {}. Check that there is time and 1 GB of memory for it."


def model_files(folder: Path | None) -> list[Path]:
    return fetched(MODEL, folder, "The detector", "--detector")


class Detector:
    """Its process starts at the first frame, and again after a failure."""

    def __init__(self, folder: Path | None, priority: Priority = Priority.LOW) -> None:
        self._folder = folder
        self.child = Supervisor(f"{__package__}.detr:detect", priority, FAILURE)

    def find(self, pixels: Pixels) -> Sequence[Box]:
        """The objects in an RGB frame, surest first. It takes a second or more."""
        if not self.child.process:
            self.child.start(*model_files(self._folder))
        self.child.send(pixels)
        return list(self.child.receive())

    def close(self) -> None:
        self.child.close()
