"""A line as a score: phrased, shaded from quiet to loud, and accompanied."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from torch import Tensor

from ..instruments import BASS, CELLO, CLARINET, FLUTE, HARP, STRINGS
from ..melody import BEATS, notes_in
from ..score import Note, Part, Score
from .harmony import SPAN, Chord, chords_for
from .keys import Key
from .lines import height_of

MELODY, FIGURE, PAD, ROOT = range(4)  # channels
NAMES = {MELODY: "Melody", FIGURE: "Harp", PAD: "Strings", ROOT: "Bass"}
ACCOMPANIMENT = (
    Part(FIGURE, 0, HARP, 92, 44, 70),
    Part(PAD, 0, STRINGS, 78, 84, 80),
    Part(ROOT, 0, BASS, 84, 64, 40),
)
VOLUME, PAN, REVERB = 104, 64, 60  # of the melody
SINGERS = ((55, CELLO), (68, CLARINET), (128, FLUTE))  # each below a height
TEMPOS = ((40, 75), (80, 120))  # heights, and crotchets a minute at them

SOFTEST, LOUDEST = 40, 108  # velocities at no energy and at full
ACCENTS = (6, -4, 0, -4, 3, -4, 0, -4)
SWELL, CLIMB = 8, 0.8  # of velocity: in a phrase's middle, and for each semitone up
PHRASE = 4 * BEATS
LIFT, BREATH = 0.04, 0.15  # crotchets of silence after a note, and after a phrase
WALKING, FLOWING = 0.3, 0.65  # energies from which the harp plays crotchets, and quavers
FIGURES = ((0, 1, 2, 1, 3, 2, 1, 2), (0, 2, 1, 2, 3, 2, 1, 2), (0, 1, 2, 3, 2, 3, 2, 1))
ROLL = 0.08  # crotchets between a rolled chord's notes
CHORDS_UNDER = 60  # a melody that is this high; a lower one has them above it
LOW_CHORDS, HIGH_CHORDS, LOWEST_ROOT = 45, 57, 36
BASS_UNDER = 52  # likewise; a lower melody is its own bass


def singer_for(height: float) -> int:
    return next(program for limit, program in SINGERS if height < limit)


def tempo_for(height: float) -> int:
    return round(float(np.interp(height, *TEMPOS)))


def arranged(
    line: Tensor, key: Key, energies: Sequence[float], tempo: float, singer: int, figure: int = 0
) -> Score:
    """`energies`, from 0 to 1, are spread evenly over the line's length."""
    energy = np.interp(np.linspace(0, len(energies) - 1, len(line)), range(len(energies)), energies)
    levels = SOFTEST + (LOUDEST - SOFTEST) * energy
    height = float(height_of(line))
    notes, beat = list(_sung(line, levels.tolist(), height)), 0
    floor = LOW_CHORDS if height >= CHORDS_UNDER else HIGH_CHORDS
    for bar in np.reshape(chords_for(line, key), (-1, BEATS // SPAN, 3)).tolist():
        for chord, spans in groupby(bar):
            beats = range(beat, beat := beat + SPAN * len(list(spans)))
            level, strength = levels[beats[0]], energy[beats[0]]
            notes += _accompanied(chord, floor, beats, strength, level, figure)
    notes = [note for note in notes if note.channel != ROOT or height >= BASS_UNDER]
    parts = Part(MELODY, 0, singer, VOLUME, PAN, REVERB), *ACCOMPANIMENT
    return Score(tempo, len(line) / 2, parts, notes, NAMES)


def _sung(line: Tensor, levels: list[float], height: float) -> Iterator[Note]:
    for pitch, beat, beats in notes_in(line.numpy()):
        swell = SWELL * np.sin(np.pi * (beat % PHRASE) / PHRASE)
        velocity = levels[beat] + ACCENTS[beat % BEATS] + swell + CLIMB * (pitch - height)
        gap = LIFT if (beat + beats) % PHRASE else BREATH
        yield Note(MELODY, pitch, beat / 2, beats / 2 - gap, velocity)


def _accompanied(
    chord: Chord, floor: int, beats: range, energy: float, level: float, figure: int
) -> Iterator[Note]:
    pitches = sorted(floor + (tone - floor) % 12 for tone in chord)
    pitches.append(pitches[0] + 12)
    start, end = beats.start / 2, beats.stop / 2
    if energy < WALKING:
        for n, pitch in enumerate(pitches[:3]):
            yield Note(FIGURE, pitch, start + n * ROLL, end - start - n * ROLL, level - 4)
        return
    stride = 2 if energy < FLOWING else 1
    for beat in beats[::stride]:
        pitch = pitches[FIGURES[figure % len(FIGURES)][beat % BEATS // stride]]
        yield Note(FIGURE, pitch, beat / 2, stride / 2, level - 8 + ACCENTS[beat % BEATS])
    root = LOWEST_ROOT + (chord[0] - LOWEST_ROOT) % 12
    if energy < FLOWING:
        yield Note(ROOT, root, start, end - start, level - 8)
        return
    yield from (Note(ROOT, root, beat / 2, SPAN / 2, level) for beat in beats[::SPAN])
    yield from (Note(PAD, pitch, start, end - start, level - 10) for pitch in pitches[:3])
