"""Hearing, learning and choosing moods. None of this needs the picture encoder."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
from PIL import Image

from inner_landscapes import LandscapeError, load_piece
from inner_landscapes.analysis.mel import RATE
from inner_landscapes.compose.mood.chooser import Chooser, direction_of
from inner_landscapes.compose.mood.encoders import Mood
from inner_landscapes.compose.mood.matching import two_of
from inner_landscapes.compose.mood.model import HEADER_KEY, Model, load_model, thumbnail_of
from inner_landscapes.compose.mood.recognition import held_out_recognition, recognition
from inner_landscapes.compose.mood.songs import sound_features
from inner_landscapes.compose.sources import picture_of
from tests.harness.commands import ROOT
from tests.harness.painting import landscape, listen
from tests.harness.sounds import chords, drums, hiss

# Learned from the library in test_match.py, where joy is with the drums and grief with the chords.
STORED = ROOT / "tests/stored/format-1.moods"


def changes(joy, sound, hold_seconds, performer=None):
    """The seconds at which the piece changes, and to which."""
    model, painted = load_model(STORED), [(0, "calm")]
    ways = {name: direction_of(model, Path(name)) for name in ("joy", "grief")}
    chooser = Chooser(
        model,
        ways,
        lambda name: painted.append((frame / 30, name)),
        lambda: painted[-1][1],
        hold_seconds,
    )
    for frame, music in enumerate(listen(joy.checkpoint.profile, sound)):
        if performer == frame / 30:
            painted.append((performer, "calm"))
        chooser.hear(music)
    return [(round(seconds), name) for seconds, name in painted[1:]]


def test_a_model_of_format_1_still_hears_what_it_heard():
    heard = load_model(STORED).encoders.song(sound_features(drums(8)))
    assert heard[:4] == pytest.approx([-0.668, 0.416, 0.662, 0.647], abs=0.002)


def test_features_do_not_depend_on_the_level_and_silence_has_some(demo):
    loud, faint = (sound_features(gain * demo[RATE : 10 * RATE]) for gain in (1, 0.03))
    assert np.abs(loud - faint).max() < 0.01
    assert np.isfinite(sound_features(np.zeros(RATE))).all()


def test_the_piece_follows_the_music_and_silence_changes_nothing(joy):
    sound = np.concatenate([drums(15), hiss(15, -70), chords(15), drums(15)])
    seconds, names = zip(*changes(joy, sound, 1), strict=True)
    assert names == ("joy", "grief", "joy")
    assert all(0 < late <= 12 for late in np.subtract(seconds, (0, 30, 45)))


def test_a_piece_is_held_whoever_chose_it(joy):
    flitting = np.concatenate([drums(12), chords(12)] * 3)
    assert np.diff([at for at, _ in changes(joy, flitting, 1)]).max() < 20
    assert np.diff([at for at, _ in changes(joy, flitting, 20)]).min() >= 20
    assert changes(joy, drums(40), 20, performer=15) == [(11, "joy"), (15, "calm"), (35, "joy")]


def test_a_model_knows_a_picture_as_a_piece_and_at_any_size_but_not_another(sun, tmp_path):
    pictures = [landscape().rotate(180), landscape(), Image.new("RGB", (9, 9), "red")]
    model = Model(None, np.array([thumbnail_of(picture) for picture in pictures]), np.arange(3))
    known = picture_of(sun), landscape().resize((99, 77)), pictures[2]
    assert [model.embedding_of(picture) for picture in known] == [1, 1, 2]
    for other in (picture_of(load_piece("joy")), Image.new("RGB", (9, 9), "blue")):
        other.save(tmp_path / "a.jpg")
        with pytest.raises(LandscapeError, match=r"has not met .*a\.jpg"):
            direction_of(model, tmp_path / "a.jpg")


def test_recognition_is_the_mean_over_every_draw_of_four_songs():
    random = np.random.default_rng(0)
    scores = [[random.normal(size=(4, songs)) for songs in (2, 3, 4)] for _ in range(3)]
    shares = [
        np.mean(
            [
                right > max(three)
                for rights, others in zip(
                    row[mood], np.hstack(row[:mood] + row[mood + 1 :]), strict=True
                )
                for right in rights
                for three in combinations(others, 3)
            ]
        )
        for mood, row in enumerate(scores)
    ]
    assert recognition(scores) == pytest.approx(np.mean(shares))


@pytest.mark.parametrize(("apart", "least", "most"), [(0, 0.1, 0.4), (3, 0.95, 1)])
def test_held_out_accuracy_is_chance_unless_the_moods_differ(apart, least, most):
    random = np.random.default_rng(0)

    def examples(mood, *shape):
        return list((random.normal(size=shape) + apart * (np.arange(40) % 3 == mood)).astype("f"))

    moods = [Mood(examples(mood, 8, 40), examples(mood, 8, 2, 40)) for mood in range(3)]
    assert least <= held_out_recognition(moods) <= most
    assert held_out_recognition([*moods, Mood(moods[0].pictures, moods[0].songs[:5])]) is None


def test_two_songs_are_drawn_mostly_from_the_best():
    scores = dict(enumerate(np.linspace(0.01, 0, 40)))
    draws = np.array([two_of(scores, seed) for seed in range(200)])
    assert (draws[:, 0] < draws[:, 1]).all()
    assert (np.median(draws) < 4, len(np.unique(draws, axis=0)) > 20) == (True, True)


def test_a_damaged_or_newer_model_says_so(tmp_path):
    whole, path = STORED.read_bytes(), tmp_path / "a.moods"
    for spoiled in (whole[:-9], whole[:-9] + b"different", b"text"):
        path.write_bytes(spoiled)
        with pytest.raises(LandscapeError, match="damaged or is not a mood model"):
            load_model(path)
    safetensors.torch.save_file({}, path, {HEADER_KEY: json.dumps({"format": 2})})
    with pytest.raises(LandscapeError, match="Upgrade"):
        load_model(path)
