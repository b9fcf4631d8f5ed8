"""What the lookback RNN learns from, and the baseline that it is held to."""

from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

from inner_landscapes.compose.melody import EVENTS, notes_of
from tools.measure.lookback import FiveGram
from tools.train import lieder
from tools.train import lookback as train_lookback


def note(name, quavers, extra="<lyric/>"):
    alter = "<alter>1</alter>" * ("#" in name)
    pitch = f"<pitch><step>{name[0]}</step>{alter}<octave>{name[-1]}</octave></pitch>"
    return (
        f"<note>{'<rest/>' if name == '-' else pitch}<duration>{quavers}</duration>{extra}</note>"
    )


def test_a_sung_line_is_moved_to_c_with_its_upbeat_ties_and_rests():
    opening = (
        "<attributes><divisions>2</divisions><key><fifths>2</fifths></key>"
        "<time><beats>4</beats><beat-type>4</beat-type></time></attributes>"
    )
    bars = [
        opening + note("A4", 2),
        note("D5", 4) + note("A4", 4, "<chord/>") + note("F#4", 4),
        note("F#4", 2, '<tie type="stop"/>') + note("-", 2) + note("E4", 4),
        note("-", 8),
        note("D4", 8) + "<backup/>" + note("B4", 8),
        "<attributes><time><beats>3</beats></time></attributes>" + note("G4", 6),
    ]
    piano = f"<part><measure>{note('C4', 8, '')}</measure></part>"
    voice = "".join(f"<measure>{bar}</measure>" for bar in bars)
    (melody,) = lieder.melodies_of(fromstring(f"<score>{piano}<part>{voice}</part></score>"))
    assert list(notes_of(melody)) == [(67, 6, 2), (72, 8, 4), (64, 12, 6), (62, 20, 3), (60, 24, 8)]


def test_the_five_gram_gives_odds_that_add_up():
    grams = FiveGram(np.random.default_rng(0).integers(4, size=(20, 30)).tolist())
    for before in (0, 1, 2, 3), (-1, -1, -1, 2), (9, 9, 1, 1):
        total = sum(grams._odds((*before, event), 0.8) for event in range(EVENTS))
        assert total == pytest.approx(1)


def test_a_training_that_is_stopped_resumes_to_the_same_weights(tmp_path, monkeypatch):
    lines = list(np.random.default_rng(0).integers(5, size=(6, 32)))
    melodies = {"train": lines, "validation": lines}
    monkeypatch.setattr(train_lookback, "EPOCHS", 3)
    (tmp_path / "resumed").mkdir()
    train_lookback.train("lookback", melodies, tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr("builtins.print", lambda line, **_: 1 / ("epoch 2" not in line))
        with pytest.raises(ZeroDivisionError):
            train_lookback.train("lookback", melodies, tmp_path / "resumed")
    train_lookback.train("lookback", melodies, tmp_path / "resumed")
    whole, resumed = (f / "lookback.safetensors" for f in (tmp_path, tmp_path / "resumed"))
    assert whole.read_bytes() == resumed.read_bytes()
