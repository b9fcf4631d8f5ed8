"""A phrase for a key frame: a primer for each object, each continued by the lookback RNN."""

from collections.abc import Sequence

import numpy as np
import torch

from ..support.arrays import Floats
from .lookback import Lookback
from .melody import BEATS, EVENTS, FIRST_NOTE, HOLD, PITCHES, SCALE, Events, event_for, notes_of
from .primer import HIGHEST, LOWEST, Box, Primer, primers_for
from .score import Note, Part, Score

BARS = 4  # in a phrase
TEMPO = 120  # crotchets a minute; a beat of the eight is a quaver
BAR_SECONDS = 4 * 60 / TEMPO
PHRASE_SECONDS = BARS * BAR_SECONDS

MIDDLE_OCTAVE = 5  # of MIDI's, where the network has heard most: a line is continued there
# By the semitones between two notes: the odds kept by one that would start against the other.
CONSONANCE = np.array([0.4, 0.02, 0.2, 1, 1, 0.7, 0.05, 1, 1, 1, 0.2, 0.02])
ACCENTS = (92, 70, 78, 70, 86, 70, 78, 70)
SWELL = 14  # of velocity, by which a phrase's ends are softer than its middle
VOLUME, REVERB = 100, 70
PANS = (24, 104)


class Composer:
    """The same seed, number and boxes always give the same phrase."""

    def __init__(self, seed: int) -> None:
        self._seed, self._network = seed, Lookback.trained()

    def phrase(self, number: int, boxes: Sequence[Box]) -> Score:
        primers, random = primers_for(boxes), np.random.default_rng([self._seed, number])
        parts, notes = [], []
        for line, events in enumerate(continued(self._network, primers, random)):
            primer = primers[line]
            pan = round(float(np.interp(primer.beat, (0, BEATS - 1), PANS)))
            parts.append(Part(line, 0, primer.program, VOLUME, pan, REVERB))
            for pitch, beat, beats in notes_of(events):
                velocity = ACCENTS[beat % BEATS] - SWELL * abs(2 * beat / len(events) - 1)
                notes.append(Note(line, pitch + _shift(primer), beat / 2, beats / 2, velocity))
        return Score(TEMPO, 4 * BARS, parts, notes)


@torch.inference_mode()
def continued(
    network: Lookback, primers: Sequence[Primer], random: np.random.Generator, *, free: bool = False
) -> Events:
    """[lines, beats]. Unless `free`, they keep to the key and the range, and avoid clashes."""
    lines = np.full((len(primers), BARS * BEATS), HOLD)
    sounding: dict[int, int] = {}  # pitches by line
    for beat in range(lines.shape[1] if primers else 0):
        odds = network(torch.from_numpy(lines[:, : beat + 1]))[:, beat].double().numpy()
        for line, primer in enumerate(primers):
            if beat == primer.beat:
                lines[line, beat] = event_for(primer.pitch - _shift(primer))
            elif beat > primer.beat:
                if not free:
                    others = [pitch for other, pitch in sounding.items() if other != line]
                    last = next(event for event in lines[line, ::-1] if event >= FIRST_NOTE)
                    notes = odds[line, FIRST_NOTE:]
                    notes[:] = _steered(notes, last - FIRST_NOTE, _liking(primer, others, beat))
                lines[line, beat] = random.choice(EVENTS, p=odds[line] / odds[line].sum())
            if (event := lines[line, beat]) >= FIRST_NOTE:
                sounding[line] = PITCHES[event - FIRST_NOTE] + _shift(primer)
            elif event != HOLD:
                sounding.pop(line, None)
    return lines


def _liking(primer: Primer, others: list[int], beat: int) -> Floats:
    """For each of PITCHES, from 0 to 1. Off the beat, a passing note may rub a little more."""
    pitches = PITCHES + _shift(primer)
    liking = 1.0 * (np.isin(pitches % 12, SCALE) & (pitches >= LOWEST) & (pitches <= HIGHEST))
    for other in others:
        liking *= CONSONANCE[np.abs(pitches - other) % 12] ** (0.5 if beat % 2 else 1)
    return liking


def _steered(odds: Floats, last: int, liking: Floats) -> Floats:
    """A note stays as likely as it was, so the rhythm is the network's. Only its pitch moves.

    The `last` pitch gains nothing, or lines would dodge every clash by standing still.
    """
    steered: Floats = (odds + 1e-12) * liking
    again = min(steered[last] / steered.sum() * odds.sum(), odds[last])
    steered[last] = 0
    steered *= (odds.sum() - again) / steered.sum()
    steered[last] = again
    return steered


def _shift(primer: Primer) -> int:
    """Semitones from where a line is continued to where it sounds."""
    return 12 * (primer.pitch // 12 - MIDDLE_OCTAVE)
