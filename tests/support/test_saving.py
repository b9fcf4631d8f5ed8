"""Claims, and what training does with the files that are there."""

import os
import shutil
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from inner_landscapes import LandscapeError, Recipe, load_piece, render, train_piece
from inner_landscapes.support.saving import Outputs
from tests.harness.disks import files_under
from tests.harness.painting import SMALL, landscape
from tests.harness.sounds import drums, write_sound


def test_a_name_is_claimed_for_as_long_as_its_job_lasts(tmp_path):
    with Outputs() as first:
        first.claim(tmp_path / "a.mp4").write_text("first")
        with pytest.raises(LandscapeError, match="being written already"), Outputs(force=True) as b:
            b.claim(tmp_path / "A.MP4")
        with Outputs() as other:
            other.claim(tmp_path / "b.mp4").write_text("other")
    assert files_under(tmp_path) == {tmp_path / "a.mp4": b"first", tmp_path / "b.mp4": b"other"}


def test_where_one_of_two_outputs_cannot_take_its_place_the_other_does(tmp_path):
    def write_both():
        with Outputs() as outputs:
            for name in ("a.mid", "b.png"):
                outputs.claim(tmp_path / name).write_text("ours")
            (tmp_path / "a.mid").mkdir()

    with pytest.raises(LandscapeError, match=r"Ours is .*a-new\.mid\.$"):
        write_both()
    assert files_under(tmp_path) == {tmp_path / "a-new.mid": b"ours", tmp_path / "b.png": b"ours"}


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows will not replace an open file")
def test_work_is_kept_when_a_player_has_the_old_file_open(tmp_path):
    (tmp_path / "a.mp4").write_text("old")
    with (
        (tmp_path / "a.mp4").open(),
        pytest.raises(LandscapeError, match=r"could not be replaced.*a-new\.mp4"),
        Outputs(force=True) as outputs,
    ):
        outputs.claim(tmp_path / "a.mp4").write_text("new")
    assert files_under(tmp_path) == {tmp_path / "a.mp4": b"old", tmp_path / "a-new.mp4": b"new"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
def test_a_draft_has_its_folders_permissions_and_a_private_file_stays_private(tmp_path):
    """On Windows a file keeps what it inherited, and a folder made with mode 700 is private."""
    (tmp_path / "usual").mkdir()
    (tmp_path / "private").touch(0o600)
    with Outputs(force=True) as outputs:
        (draft := outputs.claim(tmp_path / "private")).write_text("new")
        modes = {path.stat().st_mode for path in (*list(draft.parents)[:2], tmp_path / "usual")}
    assert (len(modes), stat.S_IMODE((tmp_path / "private").stat().st_mode)) == (1, 0o600)
    with pytest.raises(LandscapeError, match="a pipe or a device"), Outputs(force=True) as outputs:
        outputs.claim(Path(os.devnull))


def test_files_that_belong_together_are_all_replaced_or_none_is(tmp_path, monkeypatch):
    """As Windows refuses to move a file that is open."""

    def rename(path, target):
        if path == tmp_path / "c":
            raise PermissionError(13, "Access is denied", str(path))
        return real(path, target)

    def write_all():
        with Outputs(force=True) as outputs:
            draft = outputs.claim(tmp_path / "a", lambda: [tmp_path / name for name in "bc"])
            for name in "abc":
                draft.with_name(name).write_text("new")

    for name in "abc":
        (tmp_path / name).write_text("old")
    old, real = files_under(tmp_path), Path.rename
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(LandscapeError, match=r"c could not be replaced.*a-new\.$"):
        write_all()
    assert files_under(tmp_path) == old | {tmp_path / "a-new" / name: b"new" for name in "abc"}


def test_jobs_that_share_a_folder_do_not_trip_each_other(tmp_path):
    def write(name):
        for _ in range(60):
            with Outputs(force=True) as outputs:
                outputs.claim(tmp_path / name).write_text(name)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, "abcd"))
    assert files_under(tmp_path) == {tmp_path / name: name.encode() for name in "abcd"}


def test_frames_do_not_replace_the_picture_that_they_are_painted_from(tmp_path, monkeypatch):
    monkeypatch.setattr("inner_landscapes.pieces.loader.QUICK_STEPS", 2)
    landscape().save(picture := tmp_path / "000120.png")
    with pytest.raises(LandscapeError, match=r"000120\.png is also an input"):
        render(load_piece(picture), frames=tmp_path, run=SMALL, end=0.1, force=True)
    assert picture.exists()


def test_training_again_keeps_edits_and_a_checkpoint_that_is_shared(trained, tmp_path):
    def train(**recipe):
        recipe = Recipe(steps=2, **recipe)
        return train_piece(tmp_path / "b.png", preset, song=song, recipe=recipe, force=True)

    song, preset = write_sound(tmp_path / "a.wav", drums(3)), tmp_path / "sun.toml"
    landscape((90, 120)).save(tmp_path / "b.png")
    shared = Path(shutil.copy(trained.checkpoint, tmp_path))
    preset.write_text(
        'checkpoint = "sun.safetensors"\n# Calmer\nenergy = 0.5\nfocus = [0.2, 0.3]\n'
    )
    (tmp_path / "looks").mkdir()
    (tmp_path / "looks/dusk.toml").write_text('checkpoint = "../sun.safetensors"\nenrgy = 2,')
    first = train()
    assert (first.checkpoint.name, first.replaced) == ("sun-2.safetensors", ())
    assert shared.read_bytes() == trained.checkpoint.read_bytes()
    piece = load_piece(preset)
    assert (piece.settings.energy, piece.checkpoint.header.focus) == (0.5, (0.2, 0.3))
    assert train(focus=(0.5, 0.5)).replaced == (first.checkpoint, first.sheet)
    assert "# Calmer\nenergy = 0.5\nfocus = [0.5, 0.5]" in preset.read_text()
    preset.write_text(broken := "energy = 0,5")
    with pytest.raises(LandscapeError, match="line 1"):
        train()
    assert preset.read_text() == broken
