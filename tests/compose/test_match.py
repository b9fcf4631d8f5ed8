"""`match`, `play auto` and a show by mood."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageEnhance, ImageOps

from inner_landscapes import LandscapeError
from inner_landscapes.compose.mood.library import mood_folders_in
from inner_landscapes.compose.mood.model import load_model, model_bytes
from inner_landscapes.pieces.presets import bundled
from inner_landscapes.show.file import read_show
from tests.harness.commands import ROOT, command
from tests.harness.painting import landscape
from tests.harness.processes import eventually
from tests.harness.sounds import chords, drums, write_sound
from tests.harness.videos import frames_of, sound_of

STORED = ROOT / "tests/stored/format-1.moods"
PIECES = '[[pieces]]\npiece = "calm"\n{0}\n[[pieces]]\npiece = "grief"\n{0}\n'


def night(size):
    return ImageEnhance.Brightness(ImageOps.invert(landscape(size))).enhance(0.3)


def make_library(library):
    moods = {"day": (landscape, drums, "joy"), "night": (night, chords, "grief")}
    for mood, (picture, sound, piece) in moods.items():
        (folder := library / mood).mkdir(parents=True)
        shutil.copy(bundled()[piece], folder)
        for n in range(2):
            picture((300 + 100 * n, 300)).save(folder / f"{n}.jpg")
            write_sound(folder / f"{n}.wav", sound(9, 1.5 + n))
    return library


def test_moods_are_learned_and_songs_ranked_and_blended(encoder, film, tmp_path):
    def match(*line):
        done = command("match", *line, "--encoder", encoder, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done

    (make_library(tmp_path / "moods") / "day/notes.mp3").write_text("stray")
    done = match("learn", "moods", "-o", "my.moods")
    assert "notes.mp3 cannot be read as sound" in done.stderr
    assert "day: pictures 3, songs 2." in done.stdout
    assert "too few examples to measure" in done.stdout

    (songs := tmp_path / "songs/album").mkdir(parents=True)
    beat = f"a [b]beat é {'and more ' * 12}.wav"
    write_sound(songs / beat, drums(4, 3)), write_sound(songs.parent / "slow.wav", chords(4, 1))
    night((500, 300)).save(songs / "cover.png")
    names, ranking = (
        [str(Path("album", beat)), "slow.wav"],
        ("--songs", "songs", "--model", "my.moods"),
    )
    assert match(songs / "cover.png", *ranking).stdout.splitlines() == names[::-1]
    done = match(film("day.mp4", seconds=0.5), *ranking, "-o", "scored.mp4")
    assert (done.stdout.splitlines(), "Blending 30/60" in done.stderr) == (names, True)
    sound, rate = sound_of(tmp_path / "scored.mp4")
    assert (len(list(frames_of(tmp_path / "scored.mp4"))), round(len(sound) / rate, 1)) == (5, 0.5)
    assert sound.std() > 0.005


def test_a_library_as_people_keep_one_gives_the_same_files(tmp_path, capsys):
    clean = mood_folders_in(make_library(tmp_path), tmp_path / "my.moods")
    litter = ".DS_Store day/Thumbs.db day/._0.jpg day/joy.safetensors day/joy.sheet.png my.moods"
    for name in (*litter.split(), "read me.txt", "day/a.m3u", "day/Cover.JPG", "loose.mp3"):
        (tmp_path / name).write_text("x")
    (tmp_path / "day/up").symlink_to(tmp_path), (tmp_path / "empty").mkdir()
    assert mood_folders_in(tmp_path, tmp_path / "my.moods") == clean
    told = "a.m3u is skipped", "Cover.JPG is skipped", "loose.mp3 is in no", "empty has no"
    lines = capsys.readouterr().err.splitlines()
    assert all(part in line for part, line in zip(told, lines, strict=True))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("match learn empty -o a", "empty has no moods, and matching needs two or more"),
        ("match learn one -o a", "one has only one mood, day"),
        ("match joy --songs empty --model M", "empty has no songs"),
        ("match joy --songs one --model M -o a.wav", "has one song, and a blend needs two"),
        ("match joy --songs one", "Make one with `inner-landscapes match learn"),
        ("play auto", "Make one with `inner-landscapes match learn"),
        ("show show.toml --check", "show.toml, line 4: The mood model has not met"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, line, cause):
    (tmp_path / "empty").mkdir(), (tmp_path / "one/day").mkdir(parents=True)
    landscape().save(tmp_path / "one/day/a.jpg"), write_sound(tmp_path / "one/day/a.wav", drums(3))
    (tmp_path / "sun.toml").write_text('checkpoint = "anxiety"')
    unmet = replace(model := load_model(STORED), thumbnails=model.thumbnails // 2)
    (tmp_path / "M").write_bytes(model_bytes(unmet))
    (tmp_path / "show.toml").write_text(
        'order = "mood"\nmodel = "M"\n[[pieces]]\npiece = "sun.toml"'
    )
    done = command(*line.split(), cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (1, 1, True), (
        done.stderr
    )


@pytest.mark.parametrize(
    ("top", "cause"),
    [
        ('order = "mood"', "line 1: .* needs a line such as model"),
        ("hold = 5", 'needs order = "mood"'),
    ],
)
def test_a_show_by_mood_needs_both_its_keys(tmp_path, top, cause):
    (tmp_path / "show.toml").write_text(f"{top}\n{PIECES.format('duration = 9')}")
    with pytest.raises(LandscapeError, match=cause):
        read_show(tmp_path / "show.toml")


def test_play_auto_chooses_by_the_sound_and_never_loads_the_picture_encoder(desktop):
    write_sound("a.wav", chords(120))
    Path("transformers.py").write_text("raise SystemExit('loaded')")
    desktop.env["PYTHONPATH"] = os.getcwd()  # noqa: PTH109
    line = "play", "auto", "joy", "grief", "--model", STORED, "-i", "a.wav", "--size", "64x64"
    with desktop.playing(*line, "--fps", 10) as play:
        play.said("Now painting grief")


def test_a_show_by_mood_changes_its_piece_and_not_its_song(desktop):
    def status():
        return json.loads(Path("state/status.json").read_text())

    write_sound("a.wav", np.tile(chords(8), 15))
    pieces = PIECES.format('sound = "a.wav"').replace("calm", "joy")
    Path("show.toml").write_text(f'order = "Mood"\nmodel = "my.moods"\n{pieces}')
    shutil.copy(STORED, "my.moods")
    small = "--state", "state", "--windowed", "--size", "64x64", "--fps", 10
    with desktop.playing("show", "show.toml", *small) as show:
        eventually(lambda: status().get("piece") == "grief", 60)
        assert status()["seconds"] > 8
        show.process.terminate()
        show.finish()

    Path("my.moods").unlink()
    with desktop.playing("show", "show.toml", *small) as show:
        show.said("Painting grief")
        assert "no mood model" in eventually(lambda: status()["trouble"].get("mood"))
