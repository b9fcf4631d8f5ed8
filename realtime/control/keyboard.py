"""The keys of the window."""

from typing import TYPE_CHECKING

from ..actions import ACTIONS, Apply, Control
from ..errors import LandscapeError
from ..support.logs import log

if TYPE_CHECKING:
    from ..drivers.live import Session

KEYS = {key: name for name, action in ACTIONS.items() for key in action.keys}
VALUES = {"beat": 1}


class Keyboard(Control):
    def __init__(self, session: "Session") -> None:
        self._pressed = session.window.events

    def poll(self, apply: Apply) -> None:
        for key in filter(KEYS.__contains__, self._pressed()):
            try:
                apply(KEYS[key], int(key) if KEYS[key] == "piece" else VALUES.get(KEYS[key]))
            except LandscapeError as error:
                log.warning(str(error))
