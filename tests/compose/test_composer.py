"""From made-up boxes to notes."""

from io import BytesIO
from itertools import combinations, product

import mido
import numpy as np
import pytest
import torch

from inner_landscapes.compose import instruments
from inner_landscapes.compose.composer import Composer, continued
from inner_landscapes.compose.lookback import WEIGHTS, Lookback
from inner_landscapes.compose.melody import EVENTS, HOLD, REST, SCALE, event_for, notes_of
from inner_landscapes.compose.primer import Box, Primer, key_frame, primers_for
from inner_landscapes.compose.score import Score


def box(x=0.5, y=0.5, side=0.05, label="person"):
    return Box(label, x, y, side, side)


def crowd(random, count):
    return [box(*random.random(3)) for _ in range(count)]


def primer_of(**place):
    (primer,) = primers_for([box(**place)])
    return primer


def test_x_gives_the_beat_of_eight():
    places = [0, 0.124, 0.125, 0.3, 0.49, 0.5, 0.7, 0.8, 0.9, 1, 1.2, -0.1]
    assert [primer_of(x=x).beat for x in places] == [0, 0, 1, 2, 3, 4, 5, 6, 7, 7, 7, 0]


def test_y_gives_the_pitch_over_two_octaves_from_the_bottom():
    pitches = [primer_of(y=1 - (degree + 0.5) / 14).pitch for degree in range(14)]
    assert pitches == [36, 38, 40, 41, 43, 45, 47, 48, 50, 52, 53, 55, 57, 59]


def test_area_gives_the_octave_from_c2_to_b7():
    sides = [0, 0.09, 0.11, 0.21, 0.41, 0.81, 1]
    assert [primer_of(y=1, side=side).pitch for side in sides] == [36, 36, 48, 60, 72, 84, 84]
    assert primer_of(y=0, side=1).pitch == 107
    assert primers_for([Box("person", 0.5, 1, 1, 0.05)])[0].pitch == 60


def test_the_class_picks_the_instrument():
    programs = [primer_of(label=label).program for label in ("person", "bottle", "toaster")]
    assert programs == [instruments.PIANO, instruments.VIBRAPHONE, instruments.HARP]


def test_the_key_frame_has_the_most_objects_and_is_the_latest_of_equals():
    frames = [[box()], [box(0.1), box()], [box(0.9), box()], []]
    assert key_frame(frames) is frames[2]
    assert not key_frame([])


def test_each_object_has_a_line_up_to_the_six_surest():
    boxes = [box(x=1 - n / 8 - 0.01) for n in range(8)]
    assert [len(primers_for(boxes[:count])) for count in range(9)] == [0, 1, 2, 3, 4, 5, 6, 6, 6]
    assert [primer.beat for primer in primers_for(boxes)] == [2, 3, 4, 5, 6, 7]


def test_an_empty_scene_rests_for_the_whole_phrase():
    phrase = Composer(0).phrase(0, [])
    assert (phrase.notes, phrase.seconds, phrase.midi().length) == ([], 8, 8)


def test_every_line_opens_on_its_primer_and_keeps_to_the_key_and_the_range():
    composer, random = Composer(0), np.random.default_rng(1)
    corners = [box(0, y, side) for y, side in product((0, 1), (0, 1))]
    counts = []
    for number, boxes in enumerate([corners, *(crowd(random, n % 6 + 1) for n in range(12))]):
        phrase = composer.phrase(number, boxes)
        for line, primer in enumerate(primers_for(boxes)):
            notes = [note for note in phrase.notes if note.channel == line]
            assert (notes[0].time, notes[0].pitch) == (primer.beat / 2, primer.pitch)
            assert phrase.parts[line].program == primer.program
            assert all(note.pitch % 12 in SCALE and 36 <= note.pitch <= 107 for note in notes)
            counts.append(len(notes))
    assert 8 < np.mean(counts) < 24


def test_steering_spares_the_lines_most_of_their_clashes():
    def clashes(free):
        network, random, found = Lookback.trained(), np.random.default_rng(0), []
        for _ in range(8):
            primers = [Primer(0, pitch, 0) for pitch in (60, 64, 67)]
            lines = continued(network, primers, random, free=free)
            starts = [{beat: pitch for pitch, beat, _ in notes_of(line)} for line in lines]
            for one, other in combinations(starts, 2):
                gaps = (abs(one[beat] - other[beat]) % 12 for beat in one.keys() & other.keys())
                found += [gap in (1, 2, 6, 10, 11) for gap in gaps]
        return np.mean(found)

    assert clashes(free=False) < 0.6 * clashes(free=True)


def test_the_same_seed_gives_the_same_midi_and_another_does_not():
    def midi(seed):
        composer, boxes, file = Composer(seed), crowd(np.random.default_rng(0), 3), BytesIO()
        Score.joined([composer.phrase(n, boxes) for n in range(2)]).midi().save(file=file)
        return file.getvalue()

    assert midi(4) == midi(4) != midi(5)


def test_in_the_midi_file_each_note_ends_before_its_channel_starts_another():
    composer, random, file = Composer(0), np.random.default_rng(2), BytesIO()
    score = Score.joined([composer.phrase(n, crowd(random, 4 - n)) for n in range(3)]).cut(19.1)
    score.midi().save(file=file)
    read = mido.MidiFile(file=BytesIO(file.getvalue()))
    assert (read.length, len(read.tracks)) == (pytest.approx(19.1, abs=0.01), 5)
    for track in read.tracks[1:]:
        kinds = [message.type for message in track if message.type.startswith("note")]
        assert kinds == ["note_on", "note_off"] * (len(kinds) // 2)
    assert sum(message.type == "note_on" for message in read) == len(score.notes)


@torch.no_grad()
def test_the_network_gives_odds_from_the_past_alone_and_expects_a_tune_to_come_round():
    network = Lookback.trained()
    tune = [event_for(pitch) for pitch in (64, 67, 60, 69, 62, 71, 65, 60, 67, 62, 69, 64)]
    bars = [*tune[:6], HOLD, REST, *tune[6:], HOLD, HOLD]
    events = torch.tensor([bars * 2, bars + [REST] * 16])
    odds = network(events)
    assert odds.shape == (2, 32, EVENTS)
    torch.testing.assert_close(odds.sum(-1), torch.ones(2, 32))
    torch.testing.assert_close(odds[0, :17], odds[1, :17])
    given = odds[0, range(32), events[0]]
    assert given[20:30].mean() > 3 * given[4:14].mean()
    assert len(WEIGHTS.read_bytes()) < 3_000_000
