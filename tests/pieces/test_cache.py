import os
import shutil
import time
from contextlib import closing
from threading import Event

import pytest
from PIL import Image

from inner_landscapes import load_piece
from inner_landscapes.pieces import cache
from inner_landscapes.pieces.presets import BUNDLED_CHECKPOINTS
from inner_landscapes.pieces.setlist import Setlist
from inner_landscapes.pieces.trainer import Trainer
from inner_landscapes.show.file import read_show
from inner_landscapes.show.playlist import Playlist
from tests.harness.painting import landscape
from tests.harness.processes import eventually

JOY = (BUNDLED_CHECKPOINTS / "joy.safetensors").read_bytes()


@pytest.fixture
def picture(tmp_path, monkeypatch):
    monkeypatch.setattr("inner_landscapes.pieces.loader.QUICK_STEPS", 2)
    landscape((64, 48)).save(tmp_path / "a.png")
    return tmp_path / "a.png"


def is_trained_now(picture, **options):
    steps = []
    load_piece(picture, lambda done, _: steps.append(done), **options)
    return bool(steps)


@pytest.mark.parametrize("part", ["*.toml", "*.safetensors"])
def test_a_damaged_entry_is_made_again(picture, part):
    assert [is_trained_now(picture), is_trained_now(picture)] == [True, False]
    (stored,) = cache._folder().glob(part)
    stored.write_bytes(stored.read_bytes()[:20])
    assert [is_trained_now(picture), is_trained_now(picture)] == [True, False]


def test_the_least_used_go_past_the_bound_with_what_older_releases_left(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 3.5 * len(JOY))
    (old := cache._folder().with_name("0.3.0")).mkdir(parents=True)
    (old / f"{'a' * 32}.sheet.png").touch()
    for days, key in enumerate("abc", 2):
        os.utime(cache.store(key, JOY).with_suffix(cache.USED), (time.time() - days * 86_400,) * 2)
    cache.find("c")
    cache.store("d", JOY)
    assert [key for key in "abcd" if cache.find(key)] == ["a", "c", "d"]
    assert (len(list(cache._folder().iterdir())), old.exists()) == (9, False)


def test_a_picture_is_painted_though_the_cache_cannot_be_written(picture):
    cache._folder().parent.parent.mkdir(parents=True, exist_ok=True)
    cache._folder().parent.write_text("a file where the folder should be")
    Image.new("RGB", (8, 8), "teal").save(picture)
    assert [is_trained_now(picture), is_trained_now(picture)] == [True, False]


def test_each_background_has_its_own_piece(picture):
    Image.new("RGBA", (8, 8)).save(picture)
    assert [is_trained_now(picture, background=c) for c in ("red", "#f00", "blue")] == [1, 0, 1]


@pytest.fixture
def learned(monkeypatch):
    """Set it to end a training. The trainer's process is tested where a picture is dropped."""
    ended = Event()
    monkeypatch.setattr(Trainer, "trained", lambda *_: ended.wait(60) and JOY)
    yield ended
    ended.set()


def is_draft(piece):
    return piece.checkpoint.header.is_draft


def test_a_show_paints_a_new_picture_at_once_and_learns_it_again_if_it_must(learned, picture):
    (path := picture.with_name("show.toml")).write_text('[[pieces]]\npiece="a.png"\nsound="demo"')
    with closing(Playlist(read_show(path))) as playlist:
        for _ in range(2):
            learned.clear()
            assert is_draft(playlist.turn_from(0).piece)
            learned.set()
            eventually(lambda: not is_draft(playlist.turn_from(0).piece))
            shutil.rmtree(cache._folder())
        assert not playlist.faults


def test_in_a_set_list_the_learned_picture_takes_over_as_the_same_piece(learned, picture, log):
    with closing(Setlist([str(picture)])) as setlist:
        setlist.start()
        assert ((first := setlist.current).name, is_draft(first)) == ("a", True)
        learned.set()
        eventually(lambda: not is_draft(setlist.current))
        assert setlist.current.identity is first.identity
    assert not log.warnings


def test_a_picture_that_is_replaced_as_it_is_learned_does_not_get_the_others_key(learned, picture):
    key = cache.key_of(picture, None)
    with closing(Trainer()) as trainer:
        draft = trainer.piece_for(picture, None)
        Image.new("RGB", (8, 8)).save(picture)
        learned.set()
        eventually(lambda: trainer.has_outgrown(draft))
    assert cache.find(key) is None
