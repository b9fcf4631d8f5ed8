"""A melody as events: one for each of a bar's eight beats, in C major or A minor."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

BEATS = 8  # in a bar
SCALE = (0, 2, 4, 5, 7, 9, 11)

# An event is one of these, or else starts a note.
HOLD, REST, FIRST_NOTE = 0, 1, 2
PITCHES = np.arange(48, 84)  # as MIDI numbers them: three octaves, which hold any singer's line
EVENTS = FIRST_NOTE + len(PITCHES)

Events = NDArray[np.int64]


def event_for(pitch: int) -> int:
    return FIRST_NOTE + pitch - int(PITCHES[0])


def line_of(events: Events) -> Events:
    """With each note as its MIDI number, so that it can leave PITCHES."""
    return np.where(events >= FIRST_NOTE, events - FIRST_NOTE + PITCHES[0], events)


def notes_of(events: Events) -> Iterator[tuple[int, int, int]]:
    return notes_in(line_of(events))


def notes_in(line: Events) -> Iterator[tuple[int, int, int]]:
    """Each note's pitch, first beat and number of beats."""
    changes = np.flatnonzero(line != HOLD).tolist()
    for beat, end in zip(changes, [*changes[1:], len(line)], strict=False):
        if line[beat] > REST:
            yield int(line[beat]), beat, end - beat
