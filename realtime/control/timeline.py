"""Settings and actions at set times, which stand in for a performer when a file is rendered."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from ..actions import Apply, Control
from ..errors import LandscapeError, check_range
from ..paint.run import LATEST_SECONDS, Run

Event = Sequence[Any]  # the seconds, a setting's or an action's name, and perhaps a value


class Timeline(Control):
    """Events at one time keep their order."""

    def __init__(self, events: Sequence[Event], run: Run) -> None:
        for event in events:
            if not (isinstance(event, tuple | list) and len(event) in (2, 3)):
                raise LandscapeError(f"An event cannot be {event!r}. Give one like (9, 'zoom', 2).")
            check_range("An event's time", event[0], (0, LATEST_SECONDS))
        self.events = deque(sorted(events, key=lambda event: event[0]))  # those still to come
        self._fps, self._frame = run.fps, 0

    def rehearse(self, apply: Apply) -> None:
        """Try them all, so that a fault is found before any painting."""
        for seconds, name, *value in self.events:
            try:
                apply(str(name), next(iter(value), None))
            except LandscapeError as error:
                raise LandscapeError(f"At {seconds:g} s: {error}") from None

    def poll(self, apply: Apply) -> None:
        while self.events and round(self.events[0][0] * self._fps) <= self._frame:
            _, name, *value = self.events.popleft()
            apply(name, next(iter(value), None))
        self._frame += 1
