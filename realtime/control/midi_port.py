"""A MIDI input, found by name, and opened again whenever it returns."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any

from ..audio.devices import matching, not_one
from ..errors import LandscapeError, needs_extra
from ..support.logs import log
from ..support.processes import Watcher

WATCH_SECONDS = 0.5


def ports() -> list[str]:
    with _reaching_midi() as mido:
        return list(dict.fromkeys(mido.get_input_names()))


class Port:
    """`receive` gets each message on the port's thread, and None when the device has gone."""

    def __init__(self, name: str, receive: Callable[[Any], None], *, waits: bool) -> None:
        self._wanted, self._receive, self.name = name, receive, ""
        self._port: Any = None
        try:
            self._follow(ports())
        except LandscapeError as error:
            if not (waits and find_spec("rtmidi")):
                raise
            log.warning(f"{error} The show goes on, and looks for it.")
        self._watcher = Watcher(self._watch)
        self._watcher.start()

    def close(self) -> None:
        self._watcher.close()
        if self._port:
            self._port.close()

    def _open(self, name: str) -> None:
        with _reaching_midi() as mido:
            self._port = mido.open_input(name, callback=self._receive)
        self.name = name

    def _watch(self) -> None:
        """No system tells an open port that its device has gone."""
        while not self._watcher.closing.wait(WATCH_SECONDS):
            with suppress(LandscapeError):  # a port that has just appeared may not open yet
                self._follow(ports())

    def _follow(self, offered: list[str]) -> None:
        if not self.name:
            if len(matches := matching(offered, wanted := self._wanted)) != 1:
                raise not_one(wanted, f"MIDI input named '{wanted}'", matches, offered)
            self._open(matches[0])
            self._twins = set(offered) - {self.name}  # which must not be taken for it
            log.info(f"Listening for MIDI from {self.name}.")
        same = [name for name in offered if _lasting(name) == _lasting(self.name)]
        if self._port and self.name not in same:
            port, self._port = self._port, None
            port.close()
            self._receive(None)
            log.warning(f"The MIDI input '{self.name}' has gone. It is looked for.")
        if not self._port and (new := [name for name in same if name not in self._twins]):
            self._open(new[0])
            log.info(f"The MIDI input '{self.name}' is back.")


def _lasting(name: str) -> str:
    """Without the numbers that ALSA ('MPK 20:0') or Windows ('2- MPK 1') gives it each time."""
    return re.sub(r"^\d+- | \d+(?=:\d+$)| \d+$", "", name)


@contextmanager
def _reaching_midi() -> Iterator[Any]:
    try:
        import mido

        yield mido
    except ImportError:
        raise needs_extra("MIDI", "midi") from None
    except (OSError, RuntimeError) as error:
        raise LandscapeError(f"MIDI is out of reach ({error}). Check its driver.") from None
