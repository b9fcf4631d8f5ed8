"""The monitors, and which of them is the projector as they come and go."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import glfw

from ..errors import LandscapeError

USUAL_PROJECTOR = (1920, 1080)


class NoScreenError(LandscapeError):
    """There is nowhere to open a window."""


@dataclass(frozen=True)
class Monitor:
    name: str
    corner: tuple[int, int]
    size: tuple[int, int]
    refresh_hz: int
    handle: Any  # valid until the next events are taken

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.corner[0] < self.size[0] and 0 <= y - self.corner[1] < self.size[1]


def monitors() -> list[Monitor]:
    """The primary one comes first. There are none while every screen is switched off."""
    glfw.ERROR_REPORTING = "ignore"  # every call that can fail is checked
    if not glfw.init():
        raise NoScreenError("There is no screen to open a window on. Use `render` to make a video.")
    return [
        Monitor(
            glfw.get_monitor_name(handle).decode(errors="replace"),
            glfw.get_monitor_pos(handle),
            (*mode.size,),
            mode.refresh_rate,
            handle,
        )
        for handle in glfw.get_monitors()
        if (mode := glfw.get_video_mode(handle))
    ]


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


def projection(number: int | None) -> tuple[Projector | None, tuple[int, int]]:
    """The projector, if one is numbered, and the canvas that would fill it or the first monitor.

    That has a short side of 1080 at most: 4K is for those who ask.
    """
    present = monitors()
    projector = None if number is None else Projector(number, present)
    screen = projector.among(present) if projector else next(iter(present), None)
    width, height = screen.size if screen else USUAL_PROJECTOR
    scale = min(1080 / min(width, height), 1)
    return projector, (round(width * scale), round(height * scale))
