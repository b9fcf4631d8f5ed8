"""Joins all that is heard of the music itself: the beat, the drums, the tune, harmony and form."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

from pydantic import TypeAdapter

from ..support.state import Stateful
from .beat import Beat, BeatClock
from .drums import Drum, Drums, Hit
from .form import Form, FormTracker
from .harmony import Chord, Harmony
from .mel import BIN_HZ, Tick
from .rhythm import RhythmNetwork
from .stereo import Balance, SideCheck, pan_of
from .tune import Note, Tune, partials_of


@dataclass(frozen=True)
class Music:
    """Of one tick, or of one frame."""

    beat: Beat = field(default_factory=Beat)
    hits: tuple[Hit, ...] = ()
    note: Note | None = None  # the leading one
    chord: Chord = field(default_factory=Chord)
    form: Form = field(default_factory=Form)
    pan: float = 0.0  # of the whole sound

    def held(self) -> "Music":
        """As it goes on, with no event."""
        beat = replace(self.beat, due=None, starts_bar=False)
        form = replace(self.form, is_drop=False, is_section=False)
        return Music(
            beat, (), self.note and replace(self.note, is_new=False), self.chord, form, self.pan
        )

    @classmethod
    def joined(cls, ticks: Sequence["Music"]) -> "Music":
        """The last, with the events of them all."""
        if len(ticks) == 1:
            return ticks[0]
        last, told = (
            ticks[-1],
            next((t.beat for t in ticks if t.beat.due is not None), ticks[-1].beat),
        )
        beat = replace(last.beat, due=told.due, starts_bar=told.starts_bar)
        hits = tuple({hit.drum: hit for tick in ticks for hit in tick.hits}.values())
        note = next((t.note for t in ticks[::-1] if t.note and t.note.is_new), last.note)
        is_drop, is_section = (
            any(t.form.is_drop for t in ticks),
            any(t.form.is_section for t in ticks),
        )
        form = replace(last.form, is_drop=is_drop, is_section=is_section)
        return cls(beat, hits, note, last.chord, form, last.pan)


_AS_JSON = TypeAdapter(Music)


class MusicTracker(Stateful):
    state_keys: ClassVar = {
        name: name for name in ("rhythm", "beat", "drums", "tune", "harmony", "form", "sides")
    }

    def __init__(self) -> None:
        self.rhythm, self.beat, self.drums = RhythmNetwork(), BeatClock(), Drums()
        self.tune, self.harmony, self.form = Tune(), Harmony(), FormTracker()
        self.sides = SideCheck()

    def update(self, tick: Tick, balance: Balance, is_music: bool, tempo: float | None) -> Music:
        rhythm = self.rhythm.hear(tick.samples)
        beat = self.beat.update(rhythm, is_music, tempo)
        if self.beat.is_lost:
            self.rhythm = RhythmNetwork()
        if not is_music:
            return Music(beat, chord=self.harmony.update(None), form=self.form.rest())
        partials, pan = partials_of(tick.power), pan_of(balance, BIN_HZ, tick.power)
        if self.sides.is_one_sided(pan):
            balance, pan = (), 0.0
        return Music(
            beat,
            tuple(self.drums.update(rhythm, tick.levels_db[1:], tick.power, balance)),
            self.tune.update(tick.power, partials, balance),
            self.harmony.update(partials),
            self.form.update(tick, beat, float(rhythm.hits[:, Drum.KICK].max())),
            pan,
        )


class Latest(Stateful):
    """What goes on from the last tick, for a frame that is too short to complete another."""

    state_keys: ClassVar = {"json": "json"}

    def __init__(self) -> None:
        self._music = Music()

    def of(self, ticks: Sequence[Music]) -> Music:
        self._music = Music.joined(ticks) if ticks else self._music.held()
        return self._music

    @property
    def json(self) -> str:
        return _AS_JSON.dump_json(self._music).decode()

    @json.setter
    def json(self, text: str) -> None:
        self._music = _AS_JSON.validate_json(text)
