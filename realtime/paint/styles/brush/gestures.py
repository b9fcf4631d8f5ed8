"""Gestures: the strokes that each musical event lays, and where on the field it lays them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from ....analysis.drums import Drum, Hit
from ....support.arrays import Floats
from ....support.state import Stateful
from .accents import Role
from .budget import GESTURE, QUICK_GESTURE
from .hands import HANDS, Strokes, rays
from .settings import BrushFrame
from .strokes import START
from .tune_brush import TuneBrush
from .view_stats import room_at

# Each drum's height on the field, and how far to the sides its hits step in turn.
HEIGHTS = {Drum.KICK: 0.97, Drum.SNARE: 0.46, Drum.HAT: 0.11}
STEPS = {
    Drum.KICK: (-0.22, 0.09, -0.09, 0.22),
    Drum.SNARE: (-0.22, 0.22),
    Drum.HAT: (-0.33, 0.11, -0.11, 0.33),
}
PAN_REACH = 0.4  # of the field, for a sound that is all on one side
SIDESTEPS = np.array([0, -0.12, 0.12, -0.24, 0.24, -0.36, 0.36, -0.5, 0.5])
DRUMLESS_SECONDS = 2.5  # after which other attacks take the drums' part
HUSHED = 0.7
FAINT_HIT, SURE_HIT = 0.22, 0.55  # strengths
ATTACK, ATTACK_GAP_SECONDS = 0.12, 0.2
# Full gestures any closer than this would blur the beat.
REST_SECONDS = 0.42
LESSER = 0.5  # the size and the boldness of one that comes sooner
PRESENCE_SECONDS = (0.4, 2.0)  # to rise, and to fall
DROP_RAYS, LONGEST_RAY = 44, 1200.0
TUNE_LINGER = 2.6  # so that several notes show at once, as a line
USUAL_SCALE = 1.12


@dataclass(frozen=True)
class Gesture:
    starts: NDArray[np.void]
    role: Role
    size: int  # of brush
    boldness: float = 1.0  # how far its colours stand out from the picture
    linger: float = 1.0  # how long it stays, against a drum's


class Gestures(Stateful):
    state_keys: ClassVar = {"tune": "tune", "turns": "turns", "since_drum": "since_drum"}
    state_keys |= {"since_attack": "since_attack", "rested": "rested", "presence": "presence"}

    def __init__(self) -> None:
        self.tune, self.turns = TuneBrush(), np.zeros(len(Drum), np.int64)
        self.since_drum = self.since_attack = DRUMLESS_SECONDS
        self.rested: Floats = np.ones(len(Drum))  # each drum's, from 0 just after a full gesture
        self.presence = 0.0  # from 0 to 1: how far drums, or a tune alone, carry the music

    def for_frame(self, frame: BrushFrame, hush: float) -> list[Gesture]:
        """A `hush`, from 0 to 1, is left to resolve the picture, but for drums and the tune."""
        self.since_drum = min(self.since_drum + frame.seconds, DRUMLESS_SECONDS)
        self.since_attack = min(self.since_attack + frame.seconds, DRUMLESS_SECONDS)
        self.rested = np.minimum(self.rested + frame.seconds / REST_SECONDS, 1)
        note, has_drums = frame.music.music.note, self.since_drum < DRUMLESS_SECONDS / 2
        wanted = 1 if has_drums else note.solo if note else 0
        seconds = PRESENCE_SECONDS[wanted < self.presence]
        self.presence += (wanted - self.presence) * min(frame.seconds / seconds, 1)
        if not (frame.settings.gestures and frame.settings.energy) or frame.music.resting:
            return []
        return [gesture for gesture in self._all(frame, hush) if len(gesture.starts)]

    def _all(self, frame: BrushFrame, hush: float) -> Iterator[Gesture]:
        music, settings = frame.music.music, frame.settings
        if music.form.is_drop and settings.form:
            starts = _placed(frame, _burst(frame), frame.field_focus, settings.form**0.5)
            yield Gesture(starts, Role.DROP, GESTURE)
        if any(hit.drum != Drum.HAT and hit.strength > SURE_HIT for hit in music.hits):
            self.since_drum = 0.0
        hits = {hit.drum: (hit, 1.0) for hit in music.hits}
        if hush < HUSHED and (attack := self._attack(frame)):
            hits[attack.drum] = attack, 0.8
        for hit, boldness in hits.values():
            yield self._of_drum(frame, hit, boldness)
        if line := self.tune.for_frame(frame, HANDS[settings.hand]):
            marks, place = line
            scale = (settings.tune * _fullness(frame)) ** 0.5
            starts = _placed(frame, marks, _with_room(frame, marks, place), scale)
            boldness = 1 if music.note and music.note.is_new else LESSER
            yield Gesture(starts, Role.TUNE, GESTURE, boldness, TUNE_LINGER)

    def _of_drum(self, frame: BrushFrame, hit: Hit, boldness: float) -> Gesture:
        drum, settings, hand = hit.drum, frame.settings, HANDS[frame.settings.hand]
        shape, amount, role, size = {
            Drum.KICK: (hand.kick, settings.kick, Role.KICK, GESTURE),
            Drum.SNARE: (hand.snare, settings.snare, Role.SNARE, QUICK_GESTURE),
            Drum.HAT: (hand.hat, settings.hat, Role.HAT, QUICK_GESTURE),
        }[drum]
        step = STEPS[drum][self.turns[drum]]
        self.turns[drum] = (self.turns[drum] + 1) % len(STEPS[drum])
        across = 0.5 + PAN_REACH * hit.pan + step * max(1 - 2 * abs(hit.pan), 0)
        place = np.array([across, HEIGHTS[drum]]) + frame.random.normal(0, (0.03, 0.015))
        marks, scale = shape(frame.random), amount**0.5 * (0.25 + 0.75 * hit.strength)
        if drum == Drum.SNARE and step > 0:  # from the other shoulder
            marks["place"][:, 0] *= -1
            marks["angle"], marks["arc"] = np.pi - marks["angle"], -marks["arc"]
        if drum == Drum.HAT:
            scale = scale**0.5  # they are small already
        else:
            share = 1 if hit.strength > FAINT_HIT and self._takes_turn(frame, hit) else LESSER
            scale, boldness = share * scale * _fullness(frame), share * boldness
        starts = _placed(frame, marks, _with_room(frame, marks, place), scale)
        return Gesture(starts, role, size, boldness)

    def _takes_turn(self, frame: BrushFrame, hit: Hit) -> bool:
        """Whether it has a full gesture. One on the beat need not wait as long."""
        beat = frame.music.music.beat
        is_on_beat = beat.has_grid and abs(beat.phase - 0.55) > 0.35
        if is_full := self.rested[hit.drum] >= (0.7 if is_on_beat else 1):
            self.rested[hit.drum] = 0.0 if is_on_beat or not beat.has_grid else 0.25
        return bool(is_full)

    def _attack(self, frame: BrushFrame) -> Hit | None:
        """Without drums, a low chord is painted as a kick and a bright one as a snare."""
        heard, music = frame.music, frame.music.music
        is_on_beat = music.beat.due is not None and heard.loudness > 0.45
        is_alone = self.presence > 0.6  # the tune's own attack
        is_free = self.since_drum == DRUMLESS_SECONDS and self.since_attack > ATTACK_GAP_SECONDS
        if not (is_free and (heard.onset > ATTACK or is_on_beat)) or is_alone:
            return None
        self.since_attack = 0.0
        is_low = music.beat.starts_bar or heard.bass > heard.treble
        strength = min(0.6 * heard.loudness + 0.4 * heard.onset, 1) ** 2
        return Hit(Drum.KICK if is_low else Drum.SNARE, strength, music.pan, 0)


def _fullness(frame: BrushFrame) -> float:
    """A soft passage has small gestures."""
    return float(np.interp(frame.music.loudness, (0.1, 0.8), (0.5, 1)))


def _burst(frame: BrushFrame) -> Strokes:
    """Rays from the focus to past the corners, the outer ones first."""
    random, reach = frame.random, min(np.hypot(*frame.field.extent) / 2, LONGEST_RAY)
    starts = np.linspace(0.75, 0.08, DROP_RAYS) * reach
    angles = np.arange(DROP_RAYS) * 2.39996 + random.uniform(0, 7)
    widths, lengths = (0.2 * starts + 36) * random.uniform(0.7, 1.3, (2, DROP_RAYS))
    return rays(angles, starts, widths, 4 * lengths + 150, random.normal(0, 0.3, DROP_RAYS))


def _with_room(frame: BrushFrame, marks: Strokes, place: Floats) -> Floats:
    """The nearest place at that height that is off faces, lettering, the focus and black."""
    across = np.clip(place[0] + SIDESTEPS, 0.06, 0.94)
    tried = np.stack([across, np.full(len(across), place[1])], axis=1)
    points = tried[:, None] + marks["place"] / frame.field.extent
    room = room_at(frame, points.reshape(-1, 2)).reshape(len(tried), -1).mean(axis=1)
    return np.asarray(tried[(np.minimum(room, 0.8) - 0.3 * np.abs(SIDESTEPS)).argmax()])


def _placed(frame: BrushFrame, marks: Strokes, place: Floats, scale: float) -> NDArray[np.void]:
    settings = frame.settings
    scale *= USUAL_SCALE * settings.gestures**0.5 * settings.energy**0.25
    starts = np.zeros(len(marks) * (scale > 0.05), START)
    if len(starts):
        starts["place"] = place * frame.field.extent + marks["place"] * scale
        starts["width"] = marks["width"] * scale * settings.width**0.3
        starts["length"] = marks["length"] * scale
        starts["aim"] = np.stack([np.cos(marks["angle"]), np.sin(marks["angle"])], axis=1)
        starts["will"], starts["arc"] = marks["will"], marks["arc"]
        starts["boldness"], starts["gesture"] = 0.6, 1
    return starts
