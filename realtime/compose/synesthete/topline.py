"""The melody of a MIDI file."""

import math
from collections.abc import Iterator
from pathlib import Path

import mido
import torch
from torch import Tensor

from ...errors import LandscapeError
from ...files import check_readable
from ..melody import BEATS, HOLD, REST
from .lines import LENGTH, fragments_of, moved

MOST_KILOBYTES, MOST_BARS = 1000, 2000
DRUMS = 9  # General MIDI's tenth channel
SLACK = 0.35  # of a beat, by which a note may start early or end late
NAMES = ("melody", "melodie", "lead vocal", "vocal", "vocals", "voice")  # of a track

Span = tuple[int, int, int]  # a note's pitch, and its first beat and the one after its last


def top_line(path: Path) -> Tensor:
    """[fragments, LENGTH]: the highest note at each beat, of a track named as a melody or of all.

    Any two bars that are silent are left out.
    """
    file = _opened(path)
    tracks = [(track.name, list(_spans(track, file.ticks_per_beat))) for track in file.tracks]
    named = [spans for name, spans in tracks if spans and name.strip(" \0").lower() in NAMES]
    if not (notes := [note for spans in named or [s for _, s in tracks] for note in spans]):
        raise LandscapeError(f"{path} has no notes, or only drums. Name a file with a melody.")
    first = min(start for _, start, _ in notes) // BEATS * BEATS
    beats = max(end for _, _, end in notes) - first
    if beats > MOST_BARS * BEATS:
        raise LandscapeError(f"{path} is over {MOST_BARS:,} bars long. Export a part of it.")
    line = torch.full([math.ceil(beats / LENGTH) * LENGTH], REST)
    for pitch, start, end in sorted(notes):  # so that a higher one covers a lower
        start, end = start - first, end - first
        if end < len(line) and line[end] == HOLD:
            line[end] = REST
        line[start:end] = HOLD
        line[start] = pitch if pitch > REST else pitch + 12
    line[1:][(line[1:] == REST) & (line[:-1] == REST)] = HOLD
    fragments = fragments_of(moved(line, torch.tensor(0)))
    return fragments[(fragments > REST).any(1)]


def _opened(path: Path) -> mido.MidiFile:
    check_readable(path, "MIDI")
    if path.stat().st_size > MOST_KILOBYTES * 1000:
        raise LandscapeError(f"{path} is over {MOST_KILOBYTES:,} kB. Export the melody alone.")
    with path.open("rb") as stored:
        try:
            file = mido.MidiFile(file=stored, clip=True)
        except (OSError, EOFError, ValueError, LookupError, mido.KeySignatureError):
            raise LandscapeError(
                f"{path} is damaged or is not a standard MIDI file. Export it again."
            ) from None
    if file.ticks_per_beat <= 0:
        raise LandscapeError(f"{path} is timed in film frames. Export it in bars and beats.")
    return file


def _spans(track: mido.MidiTrack, ticks_a_crotchet: int) -> Iterator[Span]:
    """A note that is never ended lasts a beat."""
    held: dict[tuple[int, int], int] = {}
    ticks = 0
    for message in track:
        ticks += message.time
        if message.type in ("note_on", "note_off") and message.channel != DRUMS:
            beat = ticks / ticks_a_crotchet * BEATS / 4
            if (start := held.pop((message.channel, message.note), None)) is not None:
                yield message.note, start, max(math.ceil(beat - SLACK), start + 1)
            if message.type == "note_on" and message.velocity:
                held[message.channel, message.note] = math.floor(beat + SLACK)
    yield from ((pitch, start, start + 1) for (_, pitch), start in held.items())
