"""Sheds paint when a live picture cannot keep its pace, and takes it up again when it can."""

from collections import deque
from dataclasses import replace
from statistics import median

from ..analysis.listener import AudioFeatures
from ..control.request import FrameRequest
from .pacing import LONGEST_FRAME_SECONDS

# A load is what a style's `cost` gives.
USUAL_LOAD = 2.5  # granted at once; more is granted as the machine proves that it can bear it
LEAST_SHARE = 0.4  # of a usual load: with less, the music would hardly show

# Strain is the share of its time that a frame took, up to the swap, which needs the rest.
EASY, BEHIND, STALLED = 0.8, 0.92, 2.0
JUDGED_FRAMES = 15  # so that one slow frame, or one burst of paint, sheds nothing
FALL, RISE = 0.97, 1.02  # of the allowed load, in a frame


class AdaptiveQuality:
    def __init__(self, fps: float) -> None:
        # A higher frame rate is given up before any paint is.
        self._frame_seconds = max(1 / fps, LONGEST_FRAME_SECONDS)
        self._strains = deque([0.0] * JUDGED_FRAMES, JUDGED_FRAMES)
        self._allowed = self._asked = USUAL_LOAD
        self.shed_frames = 0

    def limit(self, request: FrameRequest) -> FrameRequest:
        self._asked = request.style.cost(request.piece.settings)
        self._allowed = max(self._allowed, LEAST_SHARE * min(self._asked, USUAL_LOAD))
        if self._asked <= self._allowed or request.frozen:
            return request
        return replace(request, shed=round(1 - self._allowed / self._asked, 4))

    def note(self, request: FrameRequest, music: AudioFeatures, seconds: float) -> None:
        """How long a frame took, less any wait for the screen, which no shedding would shorten."""
        if request.frozen or (activity := request.style.activity(music)) is None:
            return
        self.shed_frames += request.shed > 0
        self._strains.append(strain := seconds / self._frame_seconds)
        usual, used = median(self._strains), min(self._allowed, self._asked)
        if strain > STALLED and used > USUAL_LOAD:
            self._allowed = max(used / strain, USUAL_LOAD)
        elif min(usual, strain) > BEHIND:
            self._allowed = used * FALL
        elif max(usual, strain) < EASY:
            # A quiet frame proves little of what a loud one will cost.
            proven = max(used * activity * EASY / max(strain, 1e-3), USUAL_LOAD, self._allowed)
            self._allowed = min(self._allowed * RISE, proven)
