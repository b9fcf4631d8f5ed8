"""The monitors, and which of them is the projector as they come and go."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import glfw

from ..errors import LandscapeError
from ..paint.run import Run

Size = tuple[int, int]
USUAL_PROJECTOR = (1920, 1080)


class NoScreenError(LandscapeError):
    """There is nowhere to open a window."""


@dataclass(frozen=True)
class Monitor:
    name: str
    corner: tuple[int, int]
    size: Size
    refresh_hz: int
    handle: Any  # valid until the next events are taken

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.corner[0] < self.size[0] and 0 <= y - self.corner[1] < self.size[1]


def monitors() -> list[Monitor]:
    """The primary one comes first. There are none while every screen is switched off."""
    glfw.ERROR_REPORTING = "ignore"  # every call that can fail is checked
    if not glfw.init():
        raise NoScreenError("There is no screen to open a window on. Use `render` to make a video.")
    found = []
    for handle in glfw.get_monitors():
        if mode := glfw.get_video_mode(handle):
            name, corner = glfw.get_monitor_name(handle), glfw.get_monitor_pos(handle)
            size, text = (*mode.size,), name.decode(errors="replace")
            found.append(Monitor(text, corner, size, mode.refresh_rate, handle))
    return found


class Projector:
    """A monitor chosen by number. Numbers shift, so it is then known as none of the others."""

    def __init__(self, number: int, present: list[Monitor]) -> None:
        if number < 1:
            raise LandscapeError(f"There is no monitor {number}. `devices` numbers them from 1.")
        self.number = number
        self._name = present[number - 1].name if number <= len(present) else None
        self._others = Counter(m.name for n, m in enumerate(present, 1) if n != number)

    def among(self, present: list[Monitor]) -> Monitor | None:
        new = Counter(monitor.name for monitor in present) - self._others
        names = [self._name] if self._name in new else list(new)
        found = [monitor for monitor in present if monitor.name in names]
        if not found:
            return None
        numbered = present[self.number - 1 : self.number]
        chosen = numbered[0] if numbered and numbered[0].name in names else found[-1]
        self._name = chosen.name
        self._others |= Counter(monitor.name for monitor in present if monitor is not chosen)
        return chosen


class Screen:
    """Where a live session is shown, and the run that suits it."""

    def __init__(
        self, number: int | None, fullscreen: bool, size: Size | None, fps: Fraction, seed: int
    ) -> None:
        """With no `size`, a full screen has its monitor's shape, and a short side up to 1080."""
        present, self.fullscreen = monitors(), fullscreen
        self.projector = None if number is None else Projector(number, present)
        monitor = self.projector.among(present) if self.projector else next(iter(present), None)
        width, height = monitor.size if monitor else USUAL_PROJECTOR
        scale = min(1080 / min(width, height), 1)
        usual = (round(width * scale), round(height * scale)) if fullscreen else Run().size
        self.run = Run(size or usual, fps, seed)
