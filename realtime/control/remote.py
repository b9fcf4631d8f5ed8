"""The controls that options ask for, in `play` and in `show` alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..actions import Control
from ..errors import LandscapeError
from .midi import Midi
from .midi_map import read_map
from .osc import Osc


@dataclass(frozen=True)
class Remotes:
    osc: str | None = None
    midi: str | None = None
    midi_map: Path | None = None
    learn: Sequence[str] = ()
    ignores_clock: bool = False

    def check(self) -> None:
        """All that needs no port or device."""
        if self.midi is None and (self.midi_map or self.learn):
            raise LandscapeError("--midi-map and --learn need a MIDI input. Name one with --midi.")
        if self.midi_map and not self.learn:
            read_map(self.midi_map)

    def open(self, *, waits: bool = False) -> Iterator[Control]:
        """Unless it `waits` for a MIDI device, that must be there."""
        self.check()
        if self.osc is not None:
            yield Osc(self.osc)
        if self.midi is not None:
            yield Midi(
                self.midi, self.midi_map, self.learn, waits=waits, ignores_clock=self.ignores_clock
            )
