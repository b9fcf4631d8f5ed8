"""A MIDI input, played through a map, which can learn controls as they are moved."""

import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..actions import Apply, Control
from ..errors import LandscapeError, describe
from ..settings import at_share
from ..support.logs import log
from .midi_map import DEFAULT_MAP, Address, Binding, own_map, read_map, write_binding
from .midi_port import Port
from .tempo import MidiClock

MOST_WAITING = 256  # messages; a cable carries 35 in a frame
DOWN = 64  # a controller at or over this is a button that is down
MOST = 127
# A 14-bit fader sends controller n and then, for the fine part, n + 32. Other devices have
# separate controls there, so only two that come this close together are taken for a pair.
FINE_OFFSET, PAIR_SECONDS = 32, 0.01


class Midi(Control):
    def __init__(
        self,
        name: str,
        map_path: Path | None,
        learn: Sequence[str],
        *,
        waits: bool = False,
        ignores_clock: bool = False,
    ) -> None:
        """`name` is part of a port's. Each of `learn` is bound to the next control that moves."""
        self._path = map_path or own_map()
        is_new = not self._path.exists() and (map_path is None or bool(learn))
        self._bindings = read_map(DEFAULT_MAP if is_new else self._path)
        for text in learn:
            Binding.parse(text, "controllers")
        self._to_learn = deque(learn)
        self._learned: dict[Address, str] = {}
        self._fine: set[Address] = set()  # the fine halves of faders
        self._before: tuple[Address, float] | None = None
        self._down: set[Address] = set()
        self._last = "nothing yet"
        self._waiting: deque[Any] = deque(maxlen=MOST_WAITING)
        self._clock = None if ignores_clock else MidiClock()
        self._saver = ThreadPoolExecutor(1)
        self._port = Port(name, self._arrived, waits=waits)
        self._prompt()

    @property
    def news(self) -> str:
        if self._to_learn:
            return f"MIDI: move the control for {self._to_learn[0]}"
        return f"MIDI: {self._last}"

    def poll(self, apply: Apply) -> None:
        if self._clock:
            self._clock.poll(apply, time.perf_counter())
        for _ in range(len(self._waiting)):
            if (arrival := self._waiting.popleft()) is None:
                self._let_go(apply)
                continue
            address, amount, arrived_at = arrival
            self._note_pair(address, arrived_at)
            if address in self._fine:
                continue
            table, _, number = address
            self._last = _in_words(address)
            # Many buttons send 127 at each press, and nothing as they are let go.
            is_press = amount >= DOWN and (amount == MOST or address not in self._down)
            (self._down.add if amount >= DOWN else self._down.discard)(address)
            if self._to_learn and address not in self._learned:
                if amount or table == "controllers":
                    self._learn(address)
                continue
            binding = self._binding_of(address)
            try:
                if binding is None:
                    if table == "programs":
                        apply("piece", number + 1)
                elif binding.sweeps:
                    apply(binding.name, at_share(binding.name, amount / MOST, binding.limits))
                elif binding.held:
                    apply(binding.name, amount >= DOWN)
                elif is_press:
                    apply(binding.name, binding.value)
            except LandscapeError as error:
                log.warning(f"Ignored MIDI {self._last}. {error}")

    def close(self) -> None:
        self._port.close()
        self._saver.shutdown()

    def _arrived(self, message: Any) -> None:
        """On the port's thread. Pressure and the rest are dropped here."""
        if message is None:
            self._waiting.append(None)
            return
        match message.type:
            case "control_change":
                table, number, amount = "controllers", message.control, message.value
            case "note_on" | "note_off":
                is_down = message.type == "note_on" and message.velocity > 0
                table, number, amount = "notes", message.note, MOST * is_down
            case "program_change":
                table, number, amount = "programs", message.program, MOST
            case "clock" | "start" | "stop" | "continue" | "songpos" if self._clock:
                self._clock.arrived(message.type, time.perf_counter(), getattr(message, "pos", 0))
                return
            case _:
                return
        self._waiting.append(((table, message.channel + 1, number), amount, time.perf_counter()))

    def _binding_of(self, address: Address) -> Binding | None:
        return self._bindings.get(address) or self._bindings.get((address[0], None, address[2]))

    def _let_go(self, apply: Apply) -> None:
        """A pedal that was down as its device went would hold a blackout for ever."""
        for binding in map(self._binding_of, self._down):
            if binding and binding.held:
                apply(binding.name, False)
        self._down.clear()

    def _note_pair(self, address: Address, arrived_at: float) -> None:
        """While learning. What a fader's fine half has been given goes to its coarse half."""
        before, self._before = self._before, (address, arrived_at)
        if not (self._learned and before) or arrived_at - before[1] > PAIR_SECONDS:
            return
        coarse, fine = sorted([before[0], address])
        table, channel, number = coarse
        is_pair = number < FINE_OFFSET and fine == ("controllers", channel, number + FINE_OFFSET)
        if not (is_pair and table == "controllers" and {coarse, fine} & self._learned.keys()):
            return
        self._fine.add(fine)
        if fine in self._learned:
            wanted = [self._learned.pop(half) for half in (fine, coarse) if half in self._learned]
            self._to_learn.extendleft(reversed(wanted))
            del self._bindings[fine]
            self._saver.submit(write_binding, self._path, fine, None)
            self._learn(coarse)

    def _learn(self, address: Address) -> None:
        with suppress(LandscapeError):  # a note cannot sweep a setting: wait for a knob
            self._bindings[address] = Binding.parse(self._to_learn[0], address[0])
            text = self._learned[address] = self._to_learn.popleft()
            self._saver.submit(self._save, address, text, _in_words(address))
            self._saver.submit(self._prompt)

    def _save(self, address: Address, text: str, control: str) -> None:
        try:
            write_binding(self._path, address, text)
            log.info(f"{text} is now {control}, saved in {self._path}.")
        except Exception as error:  # or it would be lost on this thread
            log.error(f"{text} is now {control}, but for this run only. {describe(error)}")

    def _prompt(self) -> None:
        for text in list(self._to_learn)[:1]:
            log.info(f"Move the control for {text}.")


def _in_words(address: Address) -> str:
    table, channel, number = address
    return f"{table[:-1]} {number} on channel {channel}"
