"""The leading pitch, by summing harmonics, and where each of its notes begins."""

from dataclasses import dataclass
from functools import cache
from typing import ClassVar

import numpy as np

from ..support.arrays import Floats
from ..support.state import Stateful
from .mel import BIN_HZ, TICKS_PER_SECOND
from .stereo import Balance, pan_of

PITCHES = np.arange(45, 96, 0.5)  # as MIDI numbers them
BINS = 300  # to 4.5 kHz
HARMONICS = np.arange(1, 9)
FLOOR_BINS = 31  # over which the noise under the partials is judged
DRONE_TICKS = 2 * TICKS_PER_SECOND
DRONE_SHARE = 0.6  # of what has long been sounding, that does not count
LEAST_CLARITY = (0.038, 0.026)  # to begin a note, and to hold it
FULL_CLARITY = 0.11
SOLO_CLARITY = (0.2, 0.32)
BEHIND_DB = (14.0, 24.0)  # under the loudest sound, past which a note is only in the background
LOUDEST_KEPT = 0.98  # from one tick to the next
LOYALTY = 1.4  # to the note that is sounding
STEP = 0.75  # semitones, that make another note
REPEAT_RISE = 1.7  # over the faintest that a note has been, which strikes it again
LEAST_NOTE_TICKS = 3
RANGE_NOTES = 24  # that the tune's range is judged over
MIDDLE = 69.0
LEAST_SPREAD = 3.5  # semitones


@dataclass(frozen=True)
class Note:
    pitch: float
    height: float  # from 0 to 1, in the tune's own range
    clarity: float  # from 0 to 1: how far it stands out of the sound
    solo: float  # likewise: 1 if nothing else is sounding
    pan: float
    is_new: bool


def partials_of(power: Floats) -> Floats:
    """[BINS]: what stands out of the spectrum's noise, as magnitudes."""
    magnitudes = np.sqrt(power[:BINS])
    logs = np.convolve(np.log(magnitudes + 1e-6), np.full(FLOOR_BINS, 1 / FLOOR_BINS), "same")
    return np.asarray(np.maximum(magnitudes - 1.8 * np.exp(logs), 0))


class Tune(Stateful):
    state_keys: ClassVar = {
        name: name
        for name in (
            "drone",
            "salience",
            "pitch",
            "wanted",
            "faintest",
            "ticks",
            "middle",
            "spread",
            "loudest",
        )
    }

    def __init__(self) -> None:
        self.drone: Floats = np.zeros(BINS)
        self.salience: Floats = np.zeros(len(PITCHES))
        self.pitch = self.wanted = 0.0  # the one that sounds, and the last tick's best. 0 is none
        self.faintest, self.ticks = 0.0, 0
        self.middle, self.spread = MIDDLE, 6.0
        self.loudest = 0.0  # the power of the whole sound, lately

    def update(self, power: Floats, partials: Floats, balance: Balance) -> Note | None:
        self.loudest = max(LOUDEST_KEPT * self.loudest, float(power.sum()))
        self.drone = np.minimum(self.drone + (partials - self.drone) / DRONE_TICKS, partials)
        heard = ((partials - DRONE_SHARE * self.drone) * _EAR) ** 0.7
        self.salience += 0.7 * (_combs() @ heard - self.salience)
        is_held = np.abs(PITCHES - self.pitch) < STEP
        best = int((self.salience * np.where(is_held, LOYALTY, 1)).argmax())
        pitch, salience = float(PITCHES[best]), float(self.salience[best])
        clarity = salience / (((np.sqrt(power[:BINS]) * _EAR) ** 0.7).sum() + 1e-9)
        before, self.wanted, self.ticks = (
            self.wanted,
            pitch,
            min(self.ticks + 1, LEAST_NOTE_TICKS + 1),
        )
        if clarity < LEAST_CLARITY[bool(is_held[best])]:
            self.pitch = self.wanted = 0.0
            return None
        is_struck = (
            salience > REPEAT_RISE * self.faintest if is_held[best] else abs(pitch - before) < STEP
        )
        if is_new := is_struck and self.ticks > LEAST_NOTE_TICKS:
            self.pitch, self.ticks = pitch, 0
            self.middle += (pitch - self.middle) / RANGE_NOTES
            self.spread += (abs(pitch - self.middle) - self.spread) / RANGE_NOTES
        self.faintest = salience if self.ticks < LEAST_NOTE_TICKS else min(self.faintest, salience)
        if not self.pitch:
            return None
        hertz = _hertz(self.pitch) * HARMONICS[:3]
        pan = pan_of(balance, hertz, own := np.interp(hertz, BIN_HZ, power))
        under_db = 10 * np.log10(self.loudest / (own.sum() + 1e-12) + 1)
        clarity *= float(np.interp(under_db, BEHIND_DB, (1, 0.25)))
        clear, solo = (
            min(clarity / FULL_CLARITY, 1),
            float(np.interp(clarity, SOLO_CLARITY, (0, 1))),
        )
        return Note(self.pitch, self._height(), clear, solo, pan, is_new)

    def _height(self) -> float:
        """Partly against the keyboard's middle, so that a bass voice stays under a flute."""
        above = self.pitch - (0.75 * self.middle + 0.25 * MIDDLE)
        return float(0.5 + 0.5 * np.tanh(above / (2.2 * max(self.spread, LEAST_SPREAD))))


def _hertz(pitch: float) -> float:
    return float(440 * 2 ** ((pitch - 69) / 12))


_EAR = BIN_HZ[:BINS] ** 2 / (BIN_HZ[:BINS] ** 2 + 330**2)  # a bass line is not the tune


@cache
def _combs() -> Floats:
    """[pitches, BINS]: a tooth at each harmonic, and a penalty half-way to it."""

    def teeth(hertz: Floats) -> Floats:
        away = (BIN_HZ[:BINS] - hertz[:, None]) / np.maximum(0.014 * hertz[:, None], 11)
        return np.asarray(0.8 ** (HARMONICS - 1) @ np.exp(-(away**2) / 2))

    return np.stack(
        [teeth(f * HARMONICS) - 0.4 * teeth(f * (HARMONICS - 0.5)) for f in map(_hertz, PITCHES)]
    )
