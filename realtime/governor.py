"""Sheds paint when a live picture cannot keep its pace, and takes it up again when it can."""

from collections import deque
from dataclasses import replace
from statistics import median

from .audio.listener import Music
from .cue import Cue
from .pace import LONGEST_FRAME_SECONDS
from .settings import Settings

# A load of 1 costs about what the default brush does in loud music.
USUAL_LOAD = 1.5  # granted at once; more is granted as the machine proves that it can bear it
LEAST_SHARE = 0.4  # of a usual load: with less, the music would hardly show
CLASSIC_STEPS = 12_000  # in 1/30 s, for a load of 1

# Strain is a frame's work as a share of the time that it has. Waiting for a 30 Hz monitor gives 1.
EASY, BEHIND, STALLED = 0.7, 1.05, 2.0
JUDGED_FRAMES = 15  # so that one slow frame, or one burst of paint, sheds nothing
FALL, SLOW_RISE, QUICK_RISE = 0.97, 1.01, 1.05  # of the allowed load, in a frame
TELLING_LOUDNESS = 0.85  # a quieter frame says nothing of what the brush can cost


class Governor:
    def __init__(self, fps: float) -> None:
        # A higher frame rate is given up before any paint is.
        self._frame_seconds = max(1 / fps, LONGEST_FRAME_SECONDS)
        self._strains = deque([0.0] * JUDGED_FRAMES, JUDGED_FRAMES)
        self._allowed = self._asked = USUAL_LOAD
        self.shed_frames = 0

    def limit(self, cue: Cue) -> Cue:
        self._asked = load_of(cue.piece.settings)
        self._allowed = max(self._allowed, LEAST_SHARE * min(self._asked, USUAL_LOAD))
        if self._asked <= self._allowed or cue.frozen:
            return cue
        self.shed_frames += 1
        return replace(cue, shed=round(1 - self._allowed / self._asked, 4))

    def note(self, cue: Cue, music: Music, seconds: float) -> None:
        """How long a frame's work took."""
        if cue.frozen:
            return
        self._strains.append(strain := seconds / self._frame_seconds)
        usual, used = median(self._strains), min(self._allowed, self._asked)
        is_telling = cue.piece.settings.style == "classic" or music.loudness > TELLING_LOUDNESS
        if strain > STALLED and used > USUAL_LOAD:
            self._allowed = max(used / strain, USUAL_LOAD)
        elif min(usual, strain) > BEHIND:
            self._allowed = used * FALL
        elif strain <= BEHIND:
            risen = self._allowed * (QUICK_RISE if max(usual, strain) < EASY else SLOW_RISE)
            most = max(self._asked if is_telling else 0, self._allowed, USUAL_LOAD)
            self._allowed = min(risen, most)


def load_of(settings: Settings) -> float:
    if settings.style == "classic":
        return settings.walkers * settings.steps * max(settings.detail_steps, 1) / CLASSIC_STEPS
    smallness = float(max(1 / (settings.width * settings.length), 1) ** 0.7)
    return settings.energy * smallness * max(0.75 + settings.burst / 4, 1)
