"""Music without end from a camera, a phrase behind what it sees."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ..audio.source import Sound
from ..support.logs import Log
from ..support.processes import Priority
from .camera import Camera
from .composed_input import ComposedInput
from .composer import BAR_SECONDS, Composer
from .detector import Detector, model_files
from .object_watcher import ObjectWatcher
from .score import Score


class CameraInput:
    name = "the camera"

    def __init__(
        self, camera: str | None, detector: Path | None, soundfont: Path | None, seed: int, log: Log
    ) -> None:
        self._model, self._performance = detector, ComposedInput(soundfont, log)
        self._camera, self._composer = Camera(camera, log), Composer(seed)
        self.watcher = ObjectWatcher(self._camera, Detector(detector, Priority.IDLE), log)
        self._numbers, self._lines = count(), 0

    @property
    def trouble(self) -> str:
        return self._performance.fault or self.watcher.trouble

    @property
    def news(self) -> str:
        return self.trouble or f"Camera: {self._lines} lines"

    def check(self) -> None:
        """Raises for what is missing now. It fetches the detector, but does not load it."""
        self._performance.check()
        model_files(self._model)
        self._camera.check()

    def parts(self) -> Iterator[Sound]:
        """Each phrase is composed as it is asked for, and never waits for the detector."""
        return self._performance.parts(self._phrases)

    def close(self) -> None:
        self.watcher.close()

    def _phrases(self) -> Iterator[Score]:
        while True:
            phrase = self._composer.phrase(next(self._numbers), self.watcher.scene())
            self._lines = len(phrase.parts)
            # A rest lasts only a bar, so that whoever walks in is soon heard.
            yield phrase if phrase.notes else phrase.cut(BAR_SECONDS)
