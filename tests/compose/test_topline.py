"""The melody of a MIDI file."""

import mido
import numpy as np
import pytest

from inner_landscapes import LandscapeError
from inner_landscapes.compose.melody import notes_in
from inner_landscapes.compose.synesthete.topline import top_line

TUNE = [(72, 0, 2), (74, 2, 1), (74, 3, 1), (76, 4, 4), (79, 8, 2), (72, 10, 6)]
CHORDS = [(pitch, beat, 8) for pitch in (48, 55, 64) for beat in (0, 8)]


def track(notes, channel=0, name=None, ticks=240, early=0, late=0, ending="note_off"):
    """From pitches, first beats and lengths, with `ticks` in a beat."""
    timed = [(max(beat * ticks - early, 0), "note_on", pitch, 80) for pitch, beat, _ in notes]
    timed += [((beat + n) * ticks + late, ending, pitch, 0) for pitch, beat, n in notes]
    made, now = mido.MidiTrack([mido.MetaMessage("track_name", name=name)] if name else []), 0
    for tick, kind, pitch, velocity in sorted(timed, key=lambda m: (m[0], m[3])):
        made.append(
            mido.Message(kind, channel=channel, note=pitch, velocity=velocity, time=tick - now)
        )
        now = tick
    return made


def notes_from(path, *tracks, **options):
    mido.MidiFile(tracks=list(tracks), **options).save(path)
    return list(notes_in(top_line(path).flatten().numpy()))


@pytest.mark.parametrize(
    "tracks",
    [
        [track(CHORDS), track(TUNE, 3)],
        [track(CHORDS + TUNE)],
        [track(TUNE, ending="note_on"), track([(81, beat, 1) for beat in range(16)], 9)],
        [track(TUNE, early=30, late=-50)],
        [track(TUNE, late=100)],  # legato, in which a repeated note starts before the last one ends
        [track([(pitch, beat + 64, n) for pitch, beat, n in TUNE])],
        [track(TUNE, name="Melody (Flute)"), track([(83, 0, 16)], 1, "Backing vocals")],
        [track([], name="Vocals"), track(TUNE)],
    ],
)
def test_ordinary_files_give_the_same_top_line(tmp_path, tracks):
    assert notes_from(tmp_path / "a.mid", *tracks) == TUNE


def test_a_note_that_was_covered_is_heard_when_it_comes_to_the_top(tmp_path):
    assert notes_from(tmp_path / "a.mid", track([(67, 0, 8), (72, 0, 2)])) == [
        (72, 0, 2),
        (67, 2, 6),
    ]


@pytest.mark.parametrize(("kind", "data"), [(0x59, (9, 255)), (0x58, (3,)), (0x4B, (1,))])
def test_a_wrapper_or_an_odd_event_that_is_not_needed_changes_nothing(tmp_path, kind, data):
    notes = track(TUNE)
    notes[1:2] = mido.UnknownMetaMessage(kind, data, notes[1].time), notes[1].copy(time=0)
    path = tmp_path / "a.mid"
    assert notes_from(path, notes) == TUNE
    path.write_bytes(b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + path.read_bytes())
    assert list(notes_in(top_line(path)[0].numpy())) == TUNE


def test_notes_out_of_range_move_by_octaves(tmp_path):
    notes = notes_from(tmp_path / "a.mid", track([(0, 0, 1), (1, 1, 1), (127, 2, 1)]))
    assert [pitch for pitch, _, _ in notes] == [36, 37, 79]


@pytest.mark.parametrize(
    ("notes", "options", "cause"),
    [
        (track(TUNE, 9), {}, "only drums"),
        (track([(60, 0, 1), (60, 100_000, 1)]), {}, "over 2,000 bars"),
        (track(TUNE), {"ticks_per_beat": -6360}, "film frames"),
    ],
)
def test_a_file_with_no_melody_to_read_says_why(tmp_path, notes, options, cause):
    with pytest.raises(LandscapeError, match=cause):
        notes_from(tmp_path / "a.mid", notes, **options)


def test_a_damaged_file_gives_a_melody_or_one_line(tmp_path):
    notes_from(path := tmp_path / "a.mid", track(CHORDS, name="Piano"), track(TUNE))
    whole, random, refused = path.read_bytes(), np.random.default_rng(0), 0
    for trial in range(400):
        spoiled = np.frombuffer(whole, np.uint8).copy()
        spoiled[random.integers(len(whole), size=2)] = random.integers(256, size=2)
        path.write_bytes(spoiled[: None if trial % 4 else random.integers(len(whole))])
        try:
            assert top_line(path).max() <= 83
        except LandscapeError:
            refused += 1
    assert 100 < refused < 400
