"""The sung lines of OpenScore Lieder as melodies, split by composer."""

import csv
import hashlib
from collections.abc import Iterator
from fractions import Fraction
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

import numpy as np

from inner_landscapes.compose.melody import BEATS, HOLD, PITCHES, REST, SCALE, Events, event_for

SPLITS = ["train"] * 7 + ["validation"] + ["test"] * 2
LEAST_BARS = 4
MIDDLE = 66

Bar = list[int]  # pitches as MIDI numbers them, which are all above HOLD and REST


def read(corpora: Path) -> dict[str, dict[str, list[Events]]]:
    """Melodies by split and composer."""
    splits: dict[str, dict[str, list[Events]]] = {name: {} for name in SPLITS}
    with (corpora / "openscore-lieder.csv").open(encoding="utf-8") as table:
        songs = list(csv.DictReader(table))
    with ZipFile(corpora / "openscore-lieder.zip") as archive:
        for song in songs:
            composer = song["composer"]
            split = SPLITS[int(hashlib.sha256(composer.encode()).hexdigest(), 16) % len(SPLITS)]
            for melody in melodies_of(_unpacked(archive.read(song["file"]))):
                splits[split].setdefault(composer, []).append(melody)
    return splits


def melodies_of(score: Element) -> Iterator[Events]:
    """The first sung part's stretches in two or four time, less the bars where it is silent."""
    part = score.find("part/measure/note/lyric/../../..")
    stretch: list[Bar] = []
    for bar in [*([] if part is None else _bars(part)), None]:
        if bar is None:
            if len(stretch) >= LEAST_BARS:
                yield _centred(np.concatenate(stretch))
            stretch = []
        elif max(bar) > REST:
            stretch.append(bar)
        elif REST in bar and stretch and stretch[-1][-1] == HOLD:
            stretch[-1][-1] = HOLD if _ends_silent(stretch[-1]) else REST


def _unpacked(mxl: bytes) -> Element:
    with ZipFile(BytesIO(mxl)) as archive:
        root = fromstring(archive.read("META-INF/container.xml")).find(".//rootfile")
        assert root is not None
        return fromstring(archive.read(root.attrib["full-path"]))


def _bars(part: Element) -> Iterator[Bar | None]:
    """Each moved to the key with no sharps or flats. None is a bar of another metre or length."""
    divisions, fifths, beats, unit, is_sounding = 1, 0, "4", "4", False
    for number, measure in enumerate(part.iterfind("measure")):
        divisions = int(measure.findtext("attributes/divisions", divisions))
        fifths = int(measure.findtext("attributes/key/fifths", fifths))
        beats = measure.findtext("attributes/time/beats", beats)
        unit = measure.findtext("attributes/time/beat-type", unit)
        notes, length = _first_voice(measure)
        whole = Fraction(4 * divisions * int(beats), int(unit)) if beats in ("2", "4") else 0
        if not whole or length > whole or (number and length < whole):
            yield None
            continue
        bar = [HOLD] * BEATS
        for time, note in notes:
            beat = min(round((time + whole - length) / whole * BEATS), BEATS - 1)  # an upbeat too
            if (pitch := note.find("pitch")) is None:
                if is_sounding and bar[beat] == HOLD:
                    bar[beat], is_sounding = REST, False
            elif note.find("tie[@type='stop']") is None and bar[beat] <= REST:
                bar[beat], is_sounding = _number_of(pitch) - (7 * fifths + 6) % 12 + 6, True
        yield bar


def _first_voice(measure: Element) -> tuple[list[tuple[int, Element]], int]:
    """Its notes and rests by their times, and its length."""
    notes, time = [], 0
    for element in measure:
        if element.tag == "backup":
            break
        is_timed = element.find("chord") is None and element.find("grace") is None
        if element.tag in ("note", "forward") and is_timed:
            notes.append((time, element))
            time += int(element.findtext("duration", 0))
    return notes, time


def _number_of(pitch: Element) -> int:
    step = SCALE["CDEFGAB".index(pitch.findtext("step", ""))]
    octave, alter = int(pitch.findtext("octave", 4)), float(pitch.findtext("alter", 0))
    return 12 * (octave + 1) + step + round(alter)


def _ends_silent(bar: Bar) -> bool:
    return [event for event in bar if event != HOLD][-1] == REST


def _centred(beats: Events) -> Events:
    is_note = beats > REST
    pitches = beats[is_note] - 12 * round((float(np.median(beats[is_note])) - MIDDLE) / 12)
    pitches += 12 * (pitches < PITCHES[0]) - 12 * (pitches > PITCHES[-1])
    beats[is_note] = [event_for(pitch) for pitch in pitches.clip(PITCHES[0], PITCHES[-1])]
    return beats
