"""The likeliest tempo and phase so far, by a forward filter over each period and place in it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..support.arrays import Floats
from ..support.state import Stateful
from .bands import DELAY_SECONDS, STEPS_PER_SECOND
from .rhythm import PHASES, TEMPI, Rhythm

PERIODS = np.arange(25, 99)  # in steps: from 216 beats a minute to 55
STEADINESS = 70.0  # against a change of tempo from one beat to the next
NEW_SONG = 3e-3  # the odds, in a tick, that all that was known no longer holds
# How far each of the network's outputs is believed. They are far from independent.
BEAT_POWER, PHASE_POWER, TEMPO_POWER = 0.6, 0.3, 0.03
USUAL_BEAT = 0.12  # an output that is no evidence either way
NEAR = 0.07  # of a tempo, within which two are the same
LOYALTY = 2.0  # to the tempo that was last given
SLOTS = 24  # of phase

_TEMPI = 60 * STEPS_PER_SECOND / PERIODS
_FIRSTS = np.cumsum(PERIODS) - PERIODS
_PERIOD_OF = np.repeat(np.arange(len(PERIODS)), PERIODS)
# A state is first in its period at the step that reports the beat, which is a little after it.
_STEPS_SINCE = np.arange(PERIODS.sum()) - _FIRSTS[_PERIOD_OF] + DELAY_SECONDS * STEPS_PER_SECOND
_PHASE_OF = _STEPS_SINCE / PERIODS[_PERIOD_OF] % 1
_CELL_OF = _PERIOD_OF * PHASES + np.round(_PHASE_OF * PHASES).astype(int) % PHASES
_FRESH = 1 / PERIODS[_PERIOD_OF] / len(PERIODS)
_CHANGES = np.exp(-STEADINESS * np.abs(np.log(PERIODS[:, None] / PERIODS)))
_CHANGES /= _CHANGES.sum(axis=0)
_IS_NEAR = np.abs(np.log(PERIODS[:, None] / PERIODS)) < NEAR


@dataclass(frozen=True)
class Pulse:
    tempo: float  # in beats a minute
    phase: float  # the share of the beat that has passed
    sureness: float  # up to 1


class PulseFilter(Stateful):
    state_keys: ClassVar = {"belief": "belief", "period": "period"}

    def __init__(self) -> None:
        self.belief: Floats = _FRESH.copy()
        self.period = len(PERIODS) // 3  # its index

    def update(self, rhythm: Rhythm, set_tempo: float | None) -> Pulse:
        belief = self.belief + NEW_SONG * _FRESH
        for odds in ((rhythm.beats + 0.01) / (1.05 - rhythm.beats) / USUAL_BEAT) ** BEAT_POWER:
            ended = belief[_FIRSTS + PERIODS - 1]
            belief[1:] = belief[:-1]
            belief[_FIRSTS] = odds * (_CHANGES @ ended)
        pulse = float(rhythm.phases.sum())
        by_phase = (rhythm.phases + (1.02 - pulse) / PHASES) ** PHASE_POWER
        by_tempo = np.interp(_TEMPI, TEMPI, rhythm.tempi + 0.01) ** TEMPO_POWER
        if set_tempo:
            by_tempo = np.exp(-20 * np.abs(np.log(_TEMPI / np.clip(set_tempo, *_TEMPI[[-1, 0]]))))
        belief *= np.outer(by_tempo, by_phase).ravel()[_CELL_OF]
        self.belief = belief / belief.sum()
        return self._likeliest(rhythm)

    def _likeliest(self, rhythm: Rhythm) -> Pulse:
        by_period = np.add.reduceat(self.belief, _FIRSTS)
        scores = (_IS_NEAR @ by_period + by_period) * np.where(_IS_NEAR[self.period], LOYALTY, 1)
        self.period = int(scores.argmax())
        first, last = np.flatnonzero(_IS_NEAR[self.period])[[0, -1]]
        near = slice(_FIRSTS[first], _FIRSTS[last] + PERIODS[last])
        belief, phases = self.belief[near], _PHASE_OF[near]
        slots = np.bincount((phases * SLOTS).astype(int), belief, SLOTS)
        peak = (
            np.convolve(np.tile(slots, 2), (1, 2, 1), "same")[1 : SLOTS + 1].argmax() + 1.5
        ) / SLOTS
        away = (phases - peak + 0.5) % 1 - 0.5
        weights = belief * (np.abs(away) < 0.12)
        share = weights.sum() + 1e-12
        tempo = 60 * STEPS_PER_SECOND * share / (weights @ PERIODS[_PERIOD_OF[near]] + 5e-11)
        phase = float(peak + weights @ away / share) % 1
        # The filter will find a grid in anything. The network agrees with it only if one is there.
        agreement = rhythm.phases @ np.cos(2 * np.pi * (np.arange(PHASES) / PHASES - phase))
        return Pulse(float(tempo), phase, float(share * agreement))
