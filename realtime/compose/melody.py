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


def notes_of(events: Events) -> Iterator[tuple[int, int, int]]:
    """Each note's pitch, first beat and number of beats."""
    changes = np.flatnonzero(events != HOLD).tolist()
    for beat, end in zip(changes, [*changes[1:], len(events)], strict=False):
        if events[beat] >= FIRST_NOTE:
            yield int(PITCHES[events[beat] - FIRST_NOTE]), beat, end - beat
