"""The melody of a MIDI file."""

import math
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from pathlib import Path

import mido
import numpy as np
import torch
from torch import Tensor

from ...errors import LandscapeError
from ..melody import BEATS, HOLD, REST
from .lines import LENGTH, fragments_of, moved
from .midi_file import open_midi

MOST_BARS = 2000
DRUMS = 9  # General MIDI's tenth channel
EARLY = 0.35  # of a beat, by which a note may start early
NAMED = re.compile(r"(?!.*(back|counter|harmon)).*\b(melod(y|ie)|vocals?|voice)\b", re.IGNORECASE)

Span = tuple[int, int, int]  # a note's pitch, and its first beat and the one after its last


def top_line(path: Path) -> Tensor:
    """[fragments, LENGTH]: the highest note at each beat, of a track named as a melody or of all.

    Any two bars that are silent are left out.
    """
    file = open_midi(path)
    tracks = [(track.name, list(_spans(track, file.ticks_per_beat))) for track in file.tracks]
    named = [spans for name, spans in tracks if spans and NAMED.match(name)]
    if not (notes := [note for spans in named or [s for _, s in tracks] for note in spans]):
        raise LandscapeError(f"{path} has no notes, or only drums. Name a file with a melody.")
    first = min(start for _, start, _ in notes) // BEATS * BEATS
    beats = max(end for _, _, end in notes) - first
    if beats > MOST_BARS * BEATS:
        raise LandscapeError(f"{path} is over {MOST_BARS:,} bars long. Export a part of it.")
    notes.sort()
    tops = np.full(math.ceil(beats / LENGTH) * LENGTH, -1)  # which of them; the last is a rest
    for index, (_, start, end) in enumerate(notes):  # so that a higher one covers a lower
        tops[start - first : end - first] = index
    pitches = np.array([*(pitch if pitch > REST else pitch + 12 for pitch, _, _ in notes), REST])
    line = torch.from_numpy(np.where(np.diff(tops, prepend=-2), pitches[tops], HOLD))
    fragments = fragments_of(moved(line, torch.tensor(0)))
    return fragments[(fragments > REST).any(1)]


def _spans(track: mido.MidiTrack, ticks_a_crotchet: int) -> Iterator[Span]:
    """A note may start again before it has ended. One that is never ended lasts a beat."""
    held: dict[tuple[int, int], deque[int]] = defaultdict(deque)
    ticks = 0
    for message in track:
        ticks += message.time
        if message.type in ("note_on", "note_off") and message.channel != DRUMS:
            beat, starts = ticks / ticks_a_crotchet * BEATS / 4, held[message.channel, message.note]
            if message.type == "note_on" and message.velocity:
                starts.append(math.floor(beat + EARLY))
            elif starts:
                yield message.note, (start := starts.popleft()), max(round(beat), start + 1)
    yield from (
        (pitch, start, start + 1) for (_, pitch), starts in held.items() for start in starts
    )
