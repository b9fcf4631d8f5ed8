"""What released versions stored opens whole, and paints what it painted."""

import shutil
from contextlib import closing
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import mido
import numpy as np
import pytest
from numpy.lib.recfunctions import drop_fields
from PIL import Image

from inner_landscapes import Run, Settings, load_piece, replay
from inner_landscapes.analysis.mel import HOP, RATE
from inner_landscapes.compose.mood.chooser import Chooser, direction_of
from inner_landscapes.compose.mood.model import load_model
from inner_landscapes.control.controller import Controller
from inner_landscapes.control.midi import Midi
from inner_landscapes.engine import Engine
from inner_landscapes.paint.styles.brush import brush, budget, starts
from inner_landscapes.pieces.looks import read_look
from inner_landscapes.pieces.setlist import Setlist
from inner_landscapes.record.reader import Take
from inner_landscapes.show.file import read_show
from inner_landscapes.show.playlist import Playlist
from inner_landscapes.show.resume import read_state
from tests.harness.commands import ROOT
from tests.harness.painting import listen, paint
from tests.harness.sounds import chords, drums

STORED = ROOT / "tests/stored"
RUN = Run((128, 72))


def replayed(take, folder):
    replay(take, frames=folder)
    return np.array([Image.open(path) for path in sorted(folder.iterdir())])


def one_second(demo):
    return np.split(demo[29 * RATE :][: 30 * HOP], 30)


@pytest.mark.parametrize("recipe", ["grid", "classic"])
def test_a_preset_and_its_checkpoint(reference, demo, recipe):
    piece = load_piece(STORED / f"{recipe}.toml")
    reference(f"stored-{recipe}", paint(piece, demo[24 * RATE : 31 * RATE], RUN)[69::70])


@pytest.mark.parametrize("number", [1, 2, 4])
def test_a_take(reference, tmp_path, number):
    """It begins mid-stroke, and has a blackout, a freeze, a late frame and a change of style."""
    frames = replayed(STORED / f"format-{number}.take", tmp_path / "frames")
    reference(f"stored-take-{number}", frames[[0, 4, 5, 10, 14]])
    assert len(frames) == 15


@pytest.mark.parametrize("number", [1, 2, 4])
def test_the_engine_still_has_every_key_and_field_that_a_take_stored(gl, joy, number):
    """Or a replay would quietly start that part afresh."""
    stored = Take(STORED / f"format-{number}.take").state()
    now = Engine(gl, joy.checkpoint, RUN).save()
    assert len(stored) > 30
    for key, array in stored.items():
        assert (array.ndim, array.dtype.kind) == (now[key].ndim, now[key].dtype.kind), key
        assert set(array.dtype.names or ()) <= set(now[key].dtype.names or ()), key


def test_a_sixth_size_of_brush_leaves_a_take_as_it_was(reference, tmp_path, monkeypatch):
    sizes = (*budget.SIZES, budget.Size("sixth", 3, 9, 1, 240, 1, 0))
    for module in (brush, budget, starts):
        monkeypatch.setattr(module, "SIZES", sizes)
    frames = replayed(STORED / "format-2.take", tmp_path / "frames")
    reference("stored-take-2", frames[[0, 4, 5, 10, 14]])


def test_a_take_with_other_sizes_keys_and_fields_keeps_what_is_common(tmp_path):
    take = shutil.copytree(STORED / "format-2.take", tmp_path / "other.take")
    state = Take(take).state()
    for key in ("size_names", "starts.owed", "starts.cursors"):
        state[f"brush.{key}"] = state[f"brush.{key}"][[0, 4, 3, 2, 1, 0]]
    state["brush.size_names"][0] = "gone"
    state["brush.sizes"] = np.append(5 - state["brush.sizes"], 0)
    for key in ("brush.strokes", "brush.ages"):
        state[key] = np.append(state[key], state[key][:1])
    np.savez(take / "state.npz", **state, unheard_of=1)
    usual = replayed(STORED / "format-2.take", tmp_path / "usual")
    np.testing.assert_array_equal(replayed(take, tmp_path / "reordered"), usual)

    state["brush.strokes"] = drop_fields(state["brush.strokes"], "relief", usemask=False)
    del state["listener.held_seconds"]
    np.savez(take / "state.npz", **state)
    assert 0 < np.abs(replayed(take, tmp_path / "lacking") - usual.astype(int)).mean() < 3


def test_a_look():
    settings = Settings().changed(read_look(STORED / "look.toml").changes)
    assert (settings.hand, settings.kick, settings.tint) == ("bold", 1.6, (1, 0.9, 0.8))
    assert dict(settings.routes[2]) == {
        **{"signal": "build", "setting": "length", "amount": 1.5},
        **{"attack": 1, "release": 0.5, "beats": 4},
    }


def test_a_shows_file():
    show = read_show(STORED / "show.toml")
    assert (show.order, show.seed, show.input, show.output) == ("shuffle", 11, "Scarlett", "HDMI")
    assert (show.lock_keys, show.fullscreen, show.monitor) == (True, False, 2)
    assert (show.size, show.fps, list(show.channels)) == ((128, 72), Fraction("29.97"), [7, 8])
    assert (show.camera, show.detector) == ("FaceTime", STORED / "models/detr")
    assert show.soundfont == STORED / "fonts/piano.sf2"
    nights = [show.hours.is_open(datetime(2027, 1, day, 0, 30)) for day in (1, 2, 3)]
    assert nights == [False, True, False]
    assert [(e.piece.name, e.source, e.duration, show.volume * e.volume) for e in show.entries] == [
        ("classic.toml", "mic", 300, 0.8),
        ("grid.toml", "song", None, 0.4),
        ("calm.toml", "own", 90, 0.8),
    ]
    assert show.entries[1].changes == {"flip": "horizontal", "relief": 2, "jag": 2}


def test_a_show_resumes_from_its_saved_place(reference, gl, demo):
    show = read_show(STORED / "show.toml")
    with closing(Playlist(show)) as playlist:
        number, seconds = (saved := read_state(STORED / "canvas.png")).place_in(playlist)
        piece = playlist.turn_from(number).piece
    assert (number, seconds, piece.name, saved.is_of(show)) == (4, 29.5, "grid", True)
    saved.restore(engine := Engine(gl, piece.checkpoint, RUN))
    frames = [engine.canvas.read()]
    for samples in one_second(demo):
        engine.step(samples, piece.settings)
    reference("stored-show", [*frames, engine.canvas.read()])


def test_a_midi_map(reference, gl, demo, monkeypatch):
    cable = []
    port = SimpleNamespace(close=cable.clear)
    monkeypatch.setattr(mido, "get_input_names", lambda: ["MPK"])
    monkeypatch.setattr(mido, "open_input", lambda _, callback: cable.append(callback) or port)
    controller, frames = Controller(Setlist([str(STORED / "grid.toml")]), {}), []
    engine = Engine(gl, controller.request().piece.checkpoint, RUN)
    with closing(Midi("MPK", STORED / "midi.toml", [])) as midi:
        for text in ("B1 4A 7F  B0 46 7F", "B0 42 7F", "B0 42 00  99 32 7F"):
            for message in mido.parse_all(bytes.fromhex(text)):
                cable[0](message)
            midi.poll(controller.apply)
            for samples in one_second(demo):
                controller.request().perform(engine, samples)
            frames.append(engine.canvas.read())
    reference("stored-midi-map", frames)
    assert (controller.settings.curl, controller.settings.width, controller.settings.style) == (
        3,
        2,
        "classic",
    )


def test_a_mood_model(reference, joy):
    model, chosen, frames = load_model(STORED / "format-1.moods"), [], []
    ways = {name: direction_of(model, Path(name)) for name in ("joy", "grief")}
    for sound in (drums(13), chords(13)):
        chooser = Chooser(model, ways, chosen.append, lambda: "calm", 20)
        for music in listen(joy.checkpoint.profile, sound):
            chooser.hear(music)
        frames.append(paint(chosen[-1], sound[: 3 * RATE], RUN)[-1])
    assert chosen == ["joy", "grief"]
    reference("stored-moods", frames)
