"""Music without end from a camera, a phrase behind what it sees."""

from collections.abc import Iterator
from itertools import count, repeat
from pathlib import Path

import numpy as np

from ..audio.ahead import PART_SECONDS
from ..audio.resample import Downmix
from ..audio.source import Sound
from ..child import Priority
from ..errors import LandscapeError, describe
from ..log import Log
from .camera import Camera
from .composer import BAR_SECONDS, PHRASE_SECONDS, Composer
from .detector import Detector, model_files
from .lookout import Lookout
from .score import Score
from .synth import RATE, Synth


class CameraBand:
    """Whatever fails is its `trouble`, and is tried again while the music rests."""

    name, rate = "the camera", RATE

    def __init__(
        self, camera: str | None, detector: Path | None, soundfont: Path | None, seed: int, log: Log
    ) -> None:
        self._model, self._soundfont, self._log = detector, soundfont, log
        self._camera, self._composer = Camera(camera, log), Composer(seed)
        self.lookout = Lookout(self._camera, Detector(detector, Priority.HUMBLE), log)
        self._numbers, self._lines, self._fault = count(), 0, ""

    @property
    def trouble(self) -> str:
        return self._fault or self.lookout.trouble

    @property
    def news(self) -> str:
        return self.trouble or f"Camera: {self._lines} lines"

    def check(self) -> None:
        """Raises for what is missing now. It fetches the detector, but does not load it."""
        Synth(self._soundfont)
        model_files(self._model)
        self._camera.check()

    def parts(self) -> Iterator[Sound]:
        """Each phrase is composed as it is asked for, and never waits for the detector."""
        downmix = Downmix(RATE)
        while True:
            try:
                for block in Synth(self._soundfont).stream(self._phrases()):
                    self._fault = ""
                    for stereo in np.split(block, round(len(block) / RATE / PART_SECONDS)):
                        yield Sound(downmix.promptly(stereo), stereo, RATE)
            except (LandscapeError, OSError) as error:
                if not self._fault:
                    self._log.warn(f"{describe(error)} The music rests.")
                self._fault, rest = describe(error), Sound.silence(PART_SECONDS, RATE)
                yield from repeat(rest, round(PHRASE_SECONDS / PART_SECONDS))

    def close(self) -> None:
        self.lookout.close()

    def _phrases(self) -> Iterator[Score]:
        while True:
            phrase = self._composer.phrase(next(self._numbers), self.lookout.scene())
            self._lines = len(phrase.parts)
            # A rest lasts only a bar, so that whoever walks in is soon heard.
            yield phrase if phrase.notes else phrase.cut(BAR_SECONDS)
