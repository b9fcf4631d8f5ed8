"""Word to systemd, as sd_notify(3) gives it. Under anything else it does nothing."""

import os
import socket
import time
from contextlib import suppress

WATCHDOG_SECONDS = 1.0


class Systemd:
    def __init__(self) -> None:
        self._address = os.environ.get("NOTIFY_SOCKET", "")
        self._fed_at: float | None = None

    def feed(self) -> None:
        """Call it from the painting thread, so that the watchdog bites when that stops."""
        now = time.perf_counter()
        if self._fed_at is None:
            self.tell("READY=1")
        if self._fed_at is None or now - self._fed_at > WATCHDOG_SECONDS:
            self._fed_at = now
            self.tell("WATCHDOG=1")

    def tell(self, word: str) -> None:
        if self._address:
            is_abstract = self._address.startswith("@")
            address = "\0" + self._address[1:] if is_abstract else self._address
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
                line.sendto(word.encode(), socket.MSG_DONTWAIT, address)
