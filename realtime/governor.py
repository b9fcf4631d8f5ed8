"""Keeps extreme settings from stalling a live picture, by laying less paint than they ask for."""

from dataclasses import replace

from .audio.listener import Music
from .cue import Cue
from .settings import Settings

# A load of 1 costs about what the default brush does in loud music.
FREE_LOAD = 1.5  # always allowed, so that ordinary settings paint alike on every machine
CLASSIC_STEPS = 12_000  # in 1/30 s, for a load of 1
SLOW_SECONDS, EASY_SECONDS = 0.07, 0.04  # of work in a frame
RISE = 1.05  # after each easy frame
TELLING_LOUDNESS = 0.85  # a quieter frame says nothing of what the brush can cost


class Governor:
    def __init__(self, fps: float) -> None:
        self._patience = max(1 / fps / SLOW_SECONDS, 1)
        self._allowed = self._asked = FREE_LOAD

    def limit(self, cue: Cue) -> Cue:
        settings = cue.piece.settings
        self._asked = load_of(settings)
        if self._asked <= self._allowed:
            return cue
        name = "energy" if settings.style == "brush" else "steps"
        less = max(round(getattr(settings, name) * self._allowed / self._asked, 2), 0.1)
        return replace(cue, piece=cue.piece.changed(**{name: less}))

    def note(self, cue: Cue, music: Music, seconds: float) -> None:
        """How long a frame's work took."""
        seconds /= self._patience
        is_telling = cue.piece.settings.style == "classic" or music.loudness > TELLING_LOUDNESS
        if seconds > SLOW_SECONDS:
            used = min(self._allowed, self._asked)
            self._allowed = max(used * EASY_SECONDS / seconds, FREE_LOAD)
        elif seconds < EASY_SECONDS and is_telling and not cue.frozen:
            self._allowed = max(min(self._allowed * RISE, self._asked), self._allowed)


def load_of(settings: Settings) -> float:
    if settings.style == "classic":
        return settings.walkers * settings.steps * max(settings.detail_steps, 1) / CLASSIC_STEPS
    smallness = float(max(1 / (settings.width * settings.length), 1) ** 0.7)
    return settings.energy * smallness * max(0.75 + settings.burst / 4, 1)
