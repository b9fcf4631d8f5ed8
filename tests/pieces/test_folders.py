from collections import deque
from contextlib import closing

import pytest
from PIL import Image

from inner_landscapes import LandscapeError, load_piece
from inner_landscapes.control.drops import Drops
from inner_landscapes.pieces import folders
from inner_landscapes.pieces.setlist import Setlist
from inner_landscapes.pieces.trainer import Trainer
from inner_landscapes.show.file import read_show
from inner_landscapes.show.playlist import Playlist
from tests.harness.processes import eventually


def put(path, colour="teal"):
    Image.new("RGB", (16, 12), colour).save(path)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(Trainer, "_learn", lambda *_: None)
    (folder := tmp_path / "my pictures").mkdir()
    for name in ("Sea 10.JPG", "sea 2.png", "sea 2.mask.png", "._sea 2.png", "tree.png"):
        put(folder / name)
    (folder / "tree.toml").write_text('checkpoint = "calm"')
    (folder / "show.toml").write_text('[[pieces]]\npiece = "."\nduration = 7\n')
    (folder / "notes.txt").write_text("for the opening")
    (folder / "Sea 10.CR2").write_text("what the camera saved beside it")
    (folder / "older").mkdir()
    return folder


def names_of(setlist):
    return [entry.name for entry in setlist.entries]


def test_a_folder_is_the_whole_set_list_in_a_file_managers_order(folder):
    with closing(Setlist([str(folder)])) as setlist:
        assert (names_of(setlist), setlist.current.name) == (["sea 2", "Sea 10", "tree"], "sea 2")


def test_a_dropped_folder_joins_it_and_its_first_takes_over(folder):
    setlist = Setlist(["calm", "joy"])
    with closing(setlist), closing(Drops(deque([folder]), setlist, None, None)) as drops:
        setlist.start()
        drops.poll(None)
        eventually(lambda: setlist.current.name == "sea 2")
        eventually(lambda: names_of(setlist) == ["calm", "joy", "sea 2", "Sea 10", "tree"])


def test_a_damaged_first_picture_is_passed_over(folder, log):
    (folder / "a.png").write_bytes((folder / "tree.png").read_bytes()[:50])
    with closing(Setlist([str(folder)])) as setlist:
        assert (setlist.current.name, "a.png" in log.warnings[0]) == ("sea 2", True)


def test_an_empty_or_overfull_folder_and_one_where_a_piece_is_wanted_get_one_line(
    folder, monkeypatch
):
    with pytest.raises(LandscapeError, match="older has no picture"):
        Setlist([str(folder / "older")])
    with pytest.raises(LandscapeError, match="is a folder"):
        load_piece(folder)
    monkeypatch.setattr(folders, "MOST_PIECES", 2)
    with pytest.raises(LandscapeError, match="has over 2 pieces"):
        Setlist([str(folder)])


def test_a_show_follows_its_folder_and_keeps_its_place(folder, log):
    def names(*numbers):
        return [playlist.turn_from(number).piece.name for number in numbers]

    with closing(Playlist(read_show(folder / "show.toml"))) as playlist:
        assert names(0, 1) == ["sea 2", "Sea 10"]
        put(folder / "apple.png")
        assert names(2, 3, 4) == ["tree", "apple", "sea 2"]
        (folder / "Sea 10.JPG").unlink()
        put(folder / "apple.png", "red")
        assert names(5) == ["tree"]
        turn = playlist.turn_from(6)
    assert turn.entry.duration == 7
    assert turn.piece.checkpoint.small_picture.mean(axis=(0, 1)) == pytest.approx(
        [255, 0, 0], abs=12
    )
    assert log.warnings == []


def test_a_picture_at_the_end_or_under_a_new_name_plays_in_this_round(folder):
    (feed := folder / "older").with_suffix(".toml").write_text(
        '[[pieces]]\npiece = "older"\nduration = 7\n[[pieces]]\npiece = "joy"\nduration = 7'
    )
    put(feed / "1.png")
    with closing(Playlist(read_show(feed.with_suffix(".toml")))) as playlist:
        played = [playlist.turn_from(0)]
        put(feed / "2.png")
        played += [playlist.turn_from(1), playlist.turn_from(2)]
        for old in ("1.png", "2.png"):
            (feed / old).replace(feed / "3.png")
        played.append(playlist.turn_from(3))
    assert [turn.piece.name for turn in played] == ["1", "2", "joy", "3"]
