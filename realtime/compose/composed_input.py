"""Scores without end, as the sound that a live run plays."""

from collections.abc import Callable, Iterator
from itertools import repeat
from pathlib import Path

import numpy as np

from ..audio.read_ahead import PART_SECONDS
from ..audio.resample import Downmix
from ..audio.source import Sound
from ..errors import LandscapeError, describe
from ..support.logs import Log
from .score import Score
from .synth import RATE, Synth

REST_SECONDS = 8


class ComposedInput:
    """Whatever fails is its `fault`, and is tried again while the music rests."""

    def __init__(self, soundfont: Path | None, log: Log) -> None:
        self._soundfont, self._log = soundfont, log
        self.fault = ""

    def check(self) -> None:
        Synth(self._soundfont)

    def parts(self, scores: Callable[[], Iterator[Score]]) -> Iterator[Sound]:
        downmix = Downmix(RATE)
        while True:
            try:
                for block in Synth(self._soundfont).stream(scores()):
                    self.fault = ""
                    for stereo in np.array_split(block, round(len(block) / RATE / PART_SECONDS)):
                        yield Sound(downmix.promptly(stereo), stereo, RATE)
            except (LandscapeError, OSError) as error:
                if not self.fault:
                    self._log.warn(f"{describe(error)} The music rests.")
                self.fault, rest = describe(error), Sound.silence(PART_SECONDS, RATE)
                yield from repeat(rest, round(REST_SECONDS / PART_SECONDS))
