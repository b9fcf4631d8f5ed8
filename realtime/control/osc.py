"""Open Sound Control over UDP. The socket's own buffer is the only queue."""

import logging
import re
import socket
import time
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import islice, product

from pythonosc import osc_message
from pythonosc.osc_bundle import OscBundle

from ..actions import ACTIONS, Apply, Control
from ..errors import LandscapeError, suggestion
from ..settings import Settings, whole_numbers
from ..support.logs import log

LOOPBACK = "127.0.0.1"
LARGEST_PACKET = 65_535
LARGEST_MESSAGE = 1024
BUFFER_BYTES = 1 << 20  # the system may give less
FRAME_SECONDS = 0.006  # the most of a frame that goes on messages; the rest wait for the next
BUNDLE_HEADER = 16  # "#bundle", and a time that is not waited for
MOST_CHOICES = 64  # that the braces of a pattern spell out
COMPLAINTS = 5  # bad messages that are explained; later ones are only counted
ADDRESSES = [*(f"/set/{name}" for name in Settings.model_fields), *(f"/{name}" for name in ACTIONS)]

# python-osc logs each argument of a type that it skips, which would print from the painting thread.
logging.getLogger().addHandler(logging.NullHandler())


class Osc(Control):
    def __init__(self, where: str) -> None:
        """`where` is a port on the loopback address, or ADDRESS:PORT."""
        found = re.fullmatch(r"(?:\[?(.+?)\]?:)?([0-9]{1,5})", where.strip())
        if not found or int(found[2]) > 65_535:
            raise LandscapeError(f"--osc cannot be '{where}'. Write it like 9000 or 0.0.0.0:9000.")
        host = found[1] or LOOPBACK
        self._socket = socket.socket(
            socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM
        )
        try:
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, BUFFER_BYTES)
            self._socket.bind((host, int(found[2])))
        except (OSError, TypeError) as error:
            self._socket.close()
            raise LandscapeError(
                f"OSC cannot listen at {host}:{found[2]} ({getattr(error, 'strerror', error)}). "
                "Give --osc a free port, and only an address of this computer."
            ) from None
        self._socket.setblocking(False)
        self.port: int = self._socket.getsockname()[1]
        self._messages = self._arrivals()
        self._obeyed = self._ignored = 0
        log.info(f"Listening for OSC at {host}:{self.port}.")

    @property
    def news(self) -> str:
        return f"OSC: {self._obeyed} obeyed, {self._ignored} ignored"

    def poll(self, apply: Apply) -> None:
        deadline = time.perf_counter() + FRAME_SECONDS
        while time.perf_counter() < deadline and (message := next(self._messages)) is not None:
            try:
                for command in _commands(message):
                    apply(*command)
                self._obeyed += 1
            except LandscapeError as error:
                self._ignored += 1
                if self._ignored <= COMPLAINTS:
                    log.warning(f"Ignored an OSC message. {error}")

    def close(self) -> None:
        self._socket.close()
        log.info(f"{self.news}.")

    def _arrivals(self) -> Iterator[bytes | None]:
        """Each message, and None whenever there is none."""
        while True:
            try:
                packets = [self._socket.recv(LARGEST_PACKET)]
            except OSError:
                yield None
                continue
            while packets:
                packet = packets.pop()
                if OscBundle.dgram_is_bundle(packet):
                    packets += reversed(_elements(packet))
                else:
                    yield packet


def _elements(bundle: bytes) -> list[bytes]:
    """python-osc reads a size as signed, and never returns from a bundle that has one of -4."""
    elements, at = [], BUNDLE_HEADER
    while at < len(bundle):
        size = int.from_bytes(bundle[at : at + 4])
        elements.append(bundle[at + 4 : at + 4 + size])
        at += 4 + size
    return elements


@lru_cache(maxsize=256)  # a console may send what is meant for another program in every frame
def _hint(address: str) -> str:
    return suggestion(address[:80], ADDRESSES) or " `inner-landscapes settings` lists the names."


@lru_cache(maxsize=256)
def _names(pattern: str) -> list[str]:
    """The settings and actions that an address, or a pattern of OSC 1.0, stands for.

    python-osc's matching backtracks over a pattern of many stars, and fnmatch's does not.
    """
    choices = [
        part.split(",") if n % 2 else [part] for n, part in enumerate(re.split("[{}]", pattern))
    ]
    spelt = ["".join(parts) for parts in islice(product(*choices), MOST_CHOICES)]
    return [
        address.rpartition("/")[2]
        for address in ADDRESSES
        if any(one.count("/") == address.count("/") and fnmatchcase(address, one) for one in spelt)
    ]


def _commands(packet: bytes) -> list[tuple[str, object]]:
    try:
        if len(packet) > LARGEST_MESSAGE or not packet.startswith(b"/"):
            raise ValueError(packet)
        message = osc_message.OscMessage(packet)
    except (osc_message.ParseError, ValueError, OverflowError):
        raise LandscapeError("It is not well formed.") from None
    if not (names := _names(message.address)):
        raise LandscapeError(f"There is no address {message.address!r}.{_hint(message.address)}")
    values = message.params
    value = values if len(values) > 1 else next(iter(values), None)
    # A fader sends nothing but floats.
    whole = round(value) if isinstance(value, float) and abs(value) < 1e9 else value
    return [(name, whole if name in whole_numbers() else value) for name in names]
