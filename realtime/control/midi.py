"""A MIDI input, played through a map, which can learn controls as they are moved."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..actions import Obey
from ..audio.devices import matching, not_one
from ..errors import LandscapeError, describe, needs_extra
from ..log import Log
from ..settings import at_share
from .midimap import DEFAULT_MAP, Address, Binding, own_map, read_map, write_binding

MOST_WAITING = 256  # messages; a cable carries 35 in a frame
DOWN = 64  # a controller at or over this is a button that is down
MOST = 127


def ports() -> list[str]:
    with _reaching_midi() as mido:
        return list(dict.fromkeys(mido.get_input_names()))


class Midi:
    def __init__(self, name: str, map_path: Path | None, learn: Sequence[str], log: Log) -> None:
        """`name` is part of a port's. Each of `learn` is bound to the next control that moves."""
        self._path = map_path or own_map()
        is_new = not self._path.exists() and (map_path is None or bool(learn))
        self._bindings = read_map(DEFAULT_MAP if is_new else self._path)
        for text in learn:
            Binding.parse(text, "controllers")
        self._to_learn = deque(learn)
        self._learned: set[Address] = set()
        self._down: set[Address] = set()
        self._log = log
        self._last = "nothing yet"
        self._waiting: deque[Any] = deque(maxlen=MOST_WAITING)
        self._saver = ThreadPoolExecutor(1)
        chosen = _choose(ports(), name)
        with _reaching_midi() as mido:
            self._port = mido.open_input(chosen, callback=self._arrived)
        log.say(f"Listening for MIDI from {chosen}.")
        self._prompt()

    @property
    def news(self) -> str:
        if self._to_learn:
            return f"MIDI: move the control for {self._to_learn[0]}"
        return f"MIDI: {self._last}"

    def poll(self, obey: Obey) -> None:
        for _ in range(len(self._waiting)):
            address, amount = self._waiting.popleft()
            table, channel, number = address
            self._last = f"{table[:-1]} {number} on channel {channel}"
            # Many buttons send 127 at each press, and nothing as they are let go.
            is_press = amount >= DOWN and (amount == MOST or address not in self._down)
            (self._down.add if amount >= DOWN else self._down.discard)(address)
            if self._to_learn and address not in self._learned:
                if amount or table == "controllers":
                    self._learn(address)
                continue
            binding = self._bindings.get(address) or self._bindings.get((table, None, number))
            try:
                if binding is None:
                    if table == "programs":
                        obey("piece", number + 1)
                elif binding.sweeps:
                    obey(binding.name, at_share(binding.name, amount / MOST, binding.limits))
                elif binding.held:
                    obey(binding.name, amount >= DOWN)
                elif is_press:
                    obey(binding.name, binding.value)
            except LandscapeError as error:
                self._log.warn(f"Ignored MIDI {self._last}. {error}")

    def close(self) -> None:
        self._port.close()
        self._saver.shutdown()

    def _arrived(self, message: Any) -> None:
        """On the port's thread. Clock, pressure and the rest are dropped here."""
        match message.type:
            case "control_change":
                table, number, amount = "controllers", message.control, message.value
            case "note_on" | "note_off":
                is_down = message.type == "note_on" and message.velocity > 0
                table, number, amount = "notes", message.note, MOST * is_down
            case "program_change":
                table, number, amount = "programs", message.program, MOST
            case _:
                return
        self._waiting.append(((table, message.channel + 1, number), amount))

    def _learn(self, address: Address) -> None:
        with suppress(LandscapeError):  # a note cannot sweep a setting: wait for a knob
            self._bindings[address] = Binding.parse(self._to_learn[0], address[0])
            self._learned.add(address)
            self._saver.submit(self._save, address, self._to_learn.popleft(), self._last)
            self._saver.submit(self._prompt)

    def _save(self, address: Address, text: str, control: str) -> None:
        try:
            write_binding(self._path, address, text)
            self._log.say(f"{text} is now {control}, saved in {self._path}.")
        except Exception as error:  # or it would be lost on this thread
            self._log.warn(f"{text} is now {control}, but for this run only. {describe(error)}")

    def _prompt(self) -> None:
        for text in list(self._to_learn)[:1]:
            self._log.say(f"Move the control for {text}.")


def _choose(offered: list[str], name: str) -> str:
    if len(matches := matching(offered, name)) != 1:
        raise not_one(name, f"MIDI input named '{name}'", matches, offered)
    return matches[0]


@contextmanager
def _reaching_midi() -> Iterator[Any]:
    try:
        import mido

        yield mido
    except ImportError:
        raise needs_extra("MIDI", "midi") from None
    except (OSError, RuntimeError) as error:
        raise LandscapeError(f"MIDI is out of reach ({error}). Check its driver.") from None
