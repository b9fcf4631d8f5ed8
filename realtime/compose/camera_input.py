"""Music without end from a camera, a phrase behind what it sees."""

from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path

import numpy as np

from ..audio.inputs import InputOptions
from ..audio.source import Sound
from ..support.parsing import names_a_file
from ..support.processes import Priority
from .camera import Camera
from .composed_input import ComposedInput
from .composer import BAR_SECONDS, Composer
from .detector import Detector, model_files
from .object_watcher import ObjectWatcher
from .score import Score
from .video import Video


class CameraInput(ComposedInput):
    def __init__(self, options: InputOptions) -> None:
        super().__init__(options)
        self._camera, self._composer = Camera(options.camera), Composer(options.seed)
        self.watcher = ObjectWatcher(self._camera, Detector(options.detector, Priority.IDLE))
        self._numbers = count()

    @property
    def trouble(self) -> str:
        return self.fault or self.watcher.trouble

    def check(self) -> None:
        """For `play`, the detector is fetched but not loaded, which would hold up the start."""
        super().check()
        model_files(self.options.detector)
        if not self.options.waits:
            self._camera.check()
            return
        if self.options.camera and names_a_file(self.options.camera):
            Video(Path(self.options.camera))
        with closing(Detector(self.options.detector)) as detector:
            detector.find(np.zeros((64, 64, 3), np.uint8))

    def parts(self, piece: object, first: int = 0) -> Iterator[Sound]:
        """Each phrase is composed as it is asked for, and never waits for the detector."""
        return self.played(self._phrases)

    def pause(self, paused: bool) -> None:
        self.watcher.pause(paused)

    def close(self) -> None:
        self.watcher.close()

    def _phrases(self) -> Iterator[Score]:
        while True:
            phrase = self._composer.phrase(next(self._numbers), self.watcher.scene())
            self.playing = f"Camera: {len(phrase.parts)} lines"
            # A rest lasts only a bar, so that whoever walks in is soon heard.
            yield phrase if phrase.notes else phrase.cut(BAR_SECONDS)
