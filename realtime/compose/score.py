"""Notes and the instruments that play them, and their MIDI file. Times are in crotchets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import mido

TICKS = 480  # in a crotchet
VOLUME, PAN, REVERB = 7, 10, 91  # General MIDI's controllers


class Part(NamedTuple):
    """How a channel sounds, from `time` on."""

    channel: int
    time: float
    program: int
    volume: int
    pan: int
    reverb: int


class Note(NamedTuple):
    channel: int
    pitch: int
    time: float
    length: float
    velocity: float


@dataclass(frozen=True)
class Score:
    tempo: float  # crotchets a minute
    length: float
    parts: Sequence[Part]
    notes: Sequence[Note]
    names: Mapping[int, str] = field(default_factory=dict)  # of the channels' tracks

    @classmethod
    def joined(cls, scores: Sequence["Score"]) -> "Score":
        """One or more at one tempo, end to end."""
        parts: list[Part] = []
        notes: list[Note] = []
        start = 0.0
        for score in scores:
            parts += [part._replace(time=start + part.time) for part in score.parts]
            notes += [note._replace(time=start + note.time) for note in score.notes]
            start += score.length
        return cls(scores[0].tempo, start, parts, notes, scores[0].names)

    @property
    def seconds(self) -> float:
        return self.length * 60 / self.tempo

    def cut(self, seconds: float) -> "Score":
        end = seconds * self.tempo / 60
        notes = [n._replace(length=min(n.length, end - n.time)) for n in self.notes if n.time < end]
        return replace(self, length=end, parts=[p for p in self.parts if p.time < end], notes=notes)

    def split(self, length: int) -> Iterator["Score"]:
        """Into scores of this length, which no note may outlast."""
        for start in range(0, round(self.length), length):
            end = start + length
            parts = [p._replace(time=max(p.time - start, 0)) for p in self.parts if p.time < end]
            notes = [n._replace(time=n.time - start) for n in self.notes if start <= n.time < end]
            yield replace(self, length=length, parts=parts, notes=notes)

    def midi(self) -> mido.MidiFile:
        """A track for the tempo, and one for each channel, as a sequencer would want them."""
        tempo = mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(self.tempo))
        end = mido.MetaMessage("end_of_track", time=round(self.length * TICKS))
        file = mido.MidiFile(ticks_per_beat=TICKS, tracks=[mido.MidiTrack([tempo, end])])
        for channel in sorted({part.channel for part in self.parts}):
            track, now = file.add_track(self.names.get(channel)), 0
            for tick, message in sorted(self._messages(channel), key=lambda pair: pair[0]):
                track.append(message.copy(channel=channel, time=tick - now))
                now = tick
        return file

    def _messages(self, channel: int) -> Iterator[tuple[int, mido.Message]]:
        """In the order that they should have within one tick."""
        notes = [note for note in self.notes if note.channel == channel]
        for note in notes:
            end = max(round((note.time + note.length) * TICKS), round(note.time * TICKS) + 1)
            yield end, mido.Message("note_off", note=note.pitch)
        for part in (part for part in self.parts if part.channel == channel):
            tick = round(part.time * TICKS)
            yield tick, mido.Message("program_change", program=part.program)
            for control, value in {VOLUME: part.volume, PAN: part.pan, REVERB: part.reverb}.items():
                yield tick, mido.Message("control_change", control=control, value=value)
        for note in notes:
            velocity = min(max(int(note.velocity), 1), 127)
            message = mido.Message("note_on", note=note.pitch, velocity=velocity)
            yield round(note.time * TICKS), message
