"""Band arrangements whose beats are known: MMA's grooves over random chords, and games' MIDI."""

import re
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import mido
import numpy as np
from numpy.typing import NDArray

NOTE = np.dtype(
    [(n, "f8") for n in ("start", "end")]
    + [(n, "i4") for n in ("channel", "program", "pitch", "velocity")]
)
DRUMS = 9
BARS = 12
GROOVES_A_FILE = 8
MIDI_FOLDERS = "games/openttd", "games/simutrans", "planetblupi"
CHORDS = "C", "F", "G", "Am", "Dm", "Em", "G7", "Bb", "C7", "Fmaj7", "Am7", "D", "Eb", "Cm", "E7"
# Beats a minute, by a word in a style's name. The first that is found counts.
TEMPI = {
    "ballad|bald|slow|lullaby|hymn|ambient|serenade|bolero": (62, 96),
    "hip|trip|reggae|r.?b|soul|16": (76, 112),
    "fast|punk|thr|ska|bebop|quick|jive|bluegrass|dnb|twist|viene": (135, 195),
    "techno|house|trance|dance|rave|disco": (112, 145),
    "": (88, 165),
}


@dataclass(frozen=True)
class Arrangement:
    notes: NDArray[np.void]  # timed in beats, from the first of a bar
    metre: int
    tempi: tuple[float, float]

    @property
    def has_band(self) -> bool:
        return bool((self.notes["channel"] != DRUMS).any())

    @property
    def has_backbeat(self) -> bool:
        drums = self.notes[self.notes["channel"] == DRUMS]
        kicks, snares = (
            drums["start"][np.isin(drums["pitch"], each)] for each in ((35, 36), (38, 40))
        )
        on_two_and_four = (np.abs(snares % 2 - 1) < 0.1).sum()
        return (
            self.metre == 4
            and len(kicks) > 1.5 * BARS
            and on_two_and_four > max(BARS, len(snares) / 2)
        )


def gather(share: Path, random: np.random.Generator) -> list[Arrangement]:
    """`share` is the `usr/share` of Debian's packages."""
    styles, files = sorted(share.glob("mma/lib/*/*.mma")), []
    for folder in MIDI_FOLDERS:
        files += sorted((share / folder).rglob("*.mid"))
    grooves = [groove for style in styles for groove in _grooves(style, random)]
    return grooves + [part for path in files for part in _passages(path)]


def with_drums_of(band: Arrangement, other: Arrangement) -> Arrangement:
    parts = band.notes[band.notes["channel"] != DRUMS], other.notes[other.notes["channel"] == DRUMS]
    return replace(other, notes=np.concatenate(parts))


def _grooves(style: Path, random: np.random.Generator) -> list[Arrangement]:
    text = style.read_text("latin-1")
    metres = set(re.findall(r"^\s*time\s+(\d+)", text, re.I | re.M))
    names = re.findall(r"^\s*DefGroove\s+(\S+)", text, re.I | re.M)
    names = [name for name in names if not re.search("intro|end|count|none|metro", name, re.I)]
    if metres not in ({"3"}, {"4"}) or not names:
        return []
    chosen, metre = random.permutation(names)[:GROOVES_A_FILE], int(metres.pop())
    lines = [f"Use {style}"]
    for name in chosen:
        chords = np.repeat(random.choice(CHORDS, BARS), random.choice([1, 1, 2]))[:BARS]
        lines += [f"Groove {name}", *chords]
    with tempfile.TemporaryDirectory() as folder:
        (song := Path(folder, "song.mma")).write_text("\n".join(lines) + "\n")
        if subprocess.run(["mma", song], capture_output=True).returncode:
            return []
        notes = _notes(mido.MidiFile(song.with_suffix(".mid"), clip=True))
    tempi = next(tempi for words, tempi in TEMPI.items() if re.search(words, style.stem.lower()))
    return _cut(notes, metre, tempi)[: len(chosen)]


def _passages(path: Path) -> list[Arrangement]:
    """Only of a file in one metre whose notes keep to its own grid."""
    try:
        file = mido.MidiFile(path, clip=True)
    except mido.KeySignatureError:  # as one of them has
        return []
    events = [event for track in file.tracks for event in track]
    metres = {(e.numerator, e.denominator) for e in events if e.type == "time_signature"}
    tempo = np.median([mido.tempo2bpm(e.tempo) for e in events if e.type == "set_tempo"] or [120])
    notes = _notes(file)
    on_beat = np.abs((notes["start"] + 0.5) % 1 - 0.5) < 0.05
    if metres not in ({(4, 4)}, {(3, 4)}) or on_beat.mean() < 0.3 or not 65 < tempo < 190:
        return []
    return _cut(notes, metres.pop()[0], (0.88 * tempo, 1.12 * tempo))


def _cut(notes: NDArray[np.void], metre: int, tempi: tuple[float, float]) -> list[Arrangement]:
    parts = []
    for first in range(0, int(notes["start"].max(initial=0)) - (BARS - 2) * metre, BARS * metre):
        part = notes[(notes["start"] > first - 0.1) & (notes["start"] < first + BARS * metre - 0.1)]
        part["start"] -= first
        part["end"] -= first
        if len(part) > 2 * BARS:
            parts.append(Arrangement(part, metre, tempi))
    return parts


def _notes(file: mido.MidiFile) -> NDArray[np.void]:
    notes, programs, beat = [], [0] * 16, 0.0
    held: dict[tuple[int, int], tuple[float, int]] = {}
    for event in mido.merge_tracks(file.tracks, skip_checks=True):
        beat += event.time / file.ticks_per_beat
        if event.type == "program_change":
            programs[event.channel] = event.program
        elif event.type in ("note_on", "note_off"):
            if begun := held.pop(key := (event.channel, event.note), None):
                notes.append((begun[0], beat, key[0], programs[key[0]], key[1], begun[1]))
            if event.type == "note_on" and event.velocity:
                held[key] = beat, event.velocity
    return np.array(notes, NOTE)
