"""What a show writes down: its place, its canvas and its log."""

from functools import partial

import numpy as np
import pytest

from inner_landscapes import Run
from inner_landscapes.engine import Engine
from inner_landscapes.show.log_file import LogFile
from inner_landscapes.show.player import Place, ShowPlayer
from inner_landscapes.show.playlist import Playlist
from inner_landscapes.show.resume import ResumeFile, read_state
from inner_landscapes.support.logs import log as logger
from tests.harness.painting import SMALL, difference


def text_of(*pieces):
    return "".join(f'[[pieces]]\npiece = "{piece}"\nsound = "demo"\n' for piece in pieces)


@pytest.fixture
def kept(gl, joy, show_of, tmp_path):
    """A place 12 s into the second round's calm, and the canvas that it was given."""
    show, engine = show_of(text_of("joy", "calm")), Engine(gl, joy.checkpoint, SMALL)
    engine.underpaint(joy.settings.changed({"zoom": 3}))
    playlist = Playlist(show)
    player = ShowPlayer(playlist, Place(playlist.turn_from(3), 12), {})
    ResumeFile(tmp_path / "canvas.png", None, player, None).stop(engine)
    return partial(read_state, tmp_path / "canvas.png"), engine.canvas.read()


def test_the_canvas_comes_back_at_its_zoom_and_is_not_painted_out(kept, gl, joy):
    read, pixels = kept
    engine = Engine(gl, joy.checkpoint, SMALL)
    read().restore(engine)
    np.testing.assert_array_equal(engine.canvas.read(), pixels)
    for _ in range(60):
        engine.step(np.zeros(735), joy.settings.changed({"zoom": 3}))
    assert difference(engine.canvas.read(), pixels) < 6
    read().restore(engine := Engine(gl, joy.checkpoint, SMALL))
    engine.step(np.zeros(735), joy.settings)  # it sets off from there, with no jump
    assert engine.painted == pytest.approx(read().mark.view, abs=0.01)
    read().restore(wide := Engine(gl, joy.checkpoint, Run((320, 180))))
    assert wide.canvas.read()[..., 3].mean() > 250


def test_the_place_follows_its_piece_through_an_edit(kept, show_of):
    def place(*pieces):
        return kept[0]().place_in(Playlist(show_of(text_of(*pieces))))

    assert place("joy", "calm") == (3, 12)
    assert place("grief", "joy", "calm") == (5, 12)
    assert place("joy", "grief") == (0, 0)


def test_a_damaged_file_costs_only_the_place(kept, log, tmp_path):
    whole = (tmp_path / "canvas.png").read_bytes()
    for damaged in (b"", whole[:5000], whole.replace(b'"turn"', b'"tarn"'), bytes(len(whole))):
        (tmp_path / "canvas.png").write_bytes(damaged)
        assert kept[0]() is None
    assert len(log.warnings) == 4


def test_the_log_keeps_to_five_files_and_names_stay_on_one_line(tmp_path):
    log_file = LogFile(tmp_path / "show.log")
    for _ in range(800):
        logger.info("x" * 10_000)
        log_file.write_waiting()
    logger.warning("100%s \x1b[2J\nERROR \udcff.png")
    log_file.close()
    sizes = [path.stat().st_size for path in tmp_path.glob("show.log*")]
    assert (len(sizes), max(sizes) <= 1_000_000) == (5, True)
    last = (tmp_path / "show.log").read_text().splitlines()[-1]
    assert last.endswith(r"WARNING 100%s \x1b[2J\nERROR \udcff.png")
