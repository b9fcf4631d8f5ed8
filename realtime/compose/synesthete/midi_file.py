"""Opens a MIDI file as sequencers do, which forgive much that mido does not."""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import mido
from mido.midifiles.meta import MetaSpec, add_meta_spec

from ...errors import LandscapeError
from ...support.files import check_readable

MOST_KILOBYTES = 1000
READ = {0x03, 0x2F, 0x51}  # kinds of meta event: a track's name and end, and the tempo
END_OF_TRACK = b"\xff\x2f\x00"
LAST_END = re.compile(re.escape(END_OF_TRACK) + rb"(?=\0{0,8}(MTrk|\Z))")


def open_midi(path: Path) -> mido.MidiFile:
    check_readable(path, "MIDI")
    if path.stat().st_size > MOST_KILOBYTES * 1000:
        raise LandscapeError(f"{path} is over {MOST_KILOBYTES:,} kB. Export the melody alone.")
    for kind in set(range(256)) - READ:
        _pass_over(kind)
    try:
        file = mido.MidiFile(file=BytesIO(_plain(path.read_bytes())), clip=True)
    except (OSError, EOFError, ValueError, LookupError):
        raise LandscapeError(
            f"{path} is damaged or is not a standard MIDI file. Save it again from a sequencer."
        ) from None
    if file.ticks_per_beat <= 0:
        raise LandscapeError(f"{path} is timed in film frames. Export it in bars and beats.")
    return file


def _plain(stored: bytes) -> bytes:
    """With no wrapper and no maker's own chunks, and with the true count and lengths of tracks."""
    at = stored.index(b"MThd")
    if not (tracks := list(_tracks(stored, at))):
        raise EOFError
    header = stored[at + 8 : at + 10] + min(len(tracks), 2**15 - 1).to_bytes(2)
    chunks = [(b"MThd", header + stored[at + 12 : at + 14]), *((b"MTrk", t) for t in tracks)]
    return b"".join(name + len(body).to_bytes(4) + body for name, body in chunks)


def _tracks(stored: bytes, at: int) -> Iterator[bytes]:
    while (at := stored.find(b"MTrk", at)) >= 0:
        start = at + 8
        at = start + int.from_bytes(stored[at + 4 : start])
        is_true = stored.endswith(END_OF_TRACK, start, at) or stored.startswith(b"MTrk", at)
        if at > len(stored) or not (is_true or at == len(stored)):
            if found := LAST_END.search(stored, start):
                at = found.end()
            elif at > len(stored):
                raise EOFError
        yield stored[start:at]


def _pass_over(kind: int) -> None:
    """mido refuses a file for an odd key signature, and loses the time of an unknown event."""
    spec = {"type_byte": kind, "attributes": [], "defaults": [], "decode": lambda *_: None}
    add_meta_spec(type(f"MetaSpec_unread_{kind}", (MetaSpec,), spec))
