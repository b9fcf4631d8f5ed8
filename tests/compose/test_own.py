"""A picture's music through `compose`, `render`, `play` and a show."""

from collections import deque
from itertools import islice
from pathlib import Path

import mido
import numpy as np
import pytest
from PIL import Image

from inner_landscapes import load_piece
from inner_landscapes.audio.inputs import InputOptions
from inner_landscapes.compose.own_input import OwnInput
from inner_landscapes.compose.sources import kind_of
from inner_landscapes.compose.synesthete.images import tile_of
from inner_landscapes.compose.synesthete.topline import top_line
from inner_landscapes.picture.reading import open_picture
from inner_landscapes.show.file import read_show
from inner_landscapes.show.player import ShowPlayer
from inner_landscapes.show.playlist import Playlist
from tests.harness.commands import command
from tests.harness.desktop import Painted
from tests.harness.painting import landscape
from tests.harness.videos import frames_of, sound_of


def heard(parts, count):
    return np.concatenate([part.mono for part in islice(parts, count)])


def test_a_picture_sings_on_the_first_channel_and_its_tune_paints_a_picture(networks, tmp_path):
    landscape().save(tmp_path / "a.png")
    for line in ("a.png -o a.mid --bars 2", "a.mid -o b.png --size 300x200"):
        done = command("compose", *line.split(), cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "")
    sung = networks.sing(networks.hear(tile_of(landscape())[None]))
    notes = [m for m in mido.MidiFile(tmp_path / "a.mid") if m.type == "note_on"]
    assert [m.note for m in notes if m.channel == 0] == sung[sung > 1].tolist()
    assert any(m.channel for m in notes)
    assert top_line(tmp_path / "a.mid").tolist() == sung.tolist()
    painted = open_picture(tmp_path / "b.png")
    assert painted.size == (300, 200)
    assert (tile_of(painted) - networks.paint(sung)[0]).abs().mean() < 0.01


def test_a_render_has_the_music_that_compose_writes(fluidsynth, tmp_path):
    small = "--size", "32x32", "--fps", 5
    command("render", "calm", "-i", "own", "--end", 4, "-o", "a.mp4", *small, cwd=tmp_path)
    command("compose", "calm", "-o", "a.wav", cwd=tmp_path)
    (rendered, rate), (composed, _) = (sound_of(tmp_path / name) for name in ("a.mp4", "a.wav"))
    assert len(rendered) / rate == pytest.approx(4, abs=0.05)
    assert np.corrcoef(rendered[: 3 * rate].ravel(), composed[: 3 * rate].ravel())[0, 1] > 0.99
    seconds = composed[: len(composed) // rate * rate].reshape(len(composed) // rate, -1).std(1)
    assert seconds.max() > 5 * seconds[:5].mean() > 0.01


def test_a_morph_has_24_pictures_a_second_and_its_music(fluidsynth, tmp_path):
    done = command("compose", "joy", "grief", "-o", "a.mp4", "--size", "32x24", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    sound, rate = sound_of(tmp_path / "a.mp4")
    assert (len(list(frames_of(tmp_path / "a.mp4"))), round(len(sound) / rate)) == (24 * 36, 36)
    assert sound.std() > 0.02


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compose joy -o b.mp4", "b.mp4 for a picture. End it in .mid or .wav"),
        ("compose a.mid -o b.png --roll c.png", "--roll is not for a melody"),
        ("compose a.mid -o b.png", "a.mid is damaged or is not a standard MIDI file"),
        ("compose greif -o b.mid", "Did you mean 'grief'?"),
        ("compose joy a.mid -o b.mp4", "a.mid is not a picture"),
        ("render --soundfont a.mid -o b.mp4", "--soundfont is for its own music or the camera"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(tmp_path, line, cause):
    (tmp_path / "a.mid").write_text("text")
    done = command(*line.split(), cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (1, 1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["a.mid"]


def test_only_a_picture_that_moves_is_a_video(tmp_path):
    more = {"save_all": True, "append_images": [Image.new("RGB", landscape().size)]}
    kinds = {}
    for name, options in {"a.gif": {}, "b.gif": more, "c.tif": more, "d.mpo": more}.items():
        landscape().save(tmp_path / name, **options)
        kinds[name] = kind_of(tmp_path / name)
    assert [name for name, kind in kinds.items() if kind == "a video"] == ["b.gif"]


def test_the_music_follows_the_piece_and_one_that_comes_back_goes_on(fluidsynth, joy):
    source, playing = OwnInput(InputOptions("own")), [joy]
    parts, news = source.parts(lambda: playing[0]), []
    for playing[0] in (joy, load_piece("grief"), joy):
        assert heard(parts, 60).std() > 0.005
        news.append(source.news)
    assert news == ["Verse 1 of joy", "Verse 1 of grief", "Verse 2 of joy"]


def test_a_show_plays_new_music_at_each_turn_and_after_a_restart(fluidsynth, tmp_path):
    (tmp_path / "a.toml").write_text('input = "own"\n[[pieces]]\npiece = "joy"\nduration = 3')
    playlist = Playlist(read_show(tmp_path / "a.toml"))
    player = ShowPlayer(playlist, None, {"own": OwnInput(InputOptions("own"))})
    parts, resumed = (player.parts(playlist.turn_from(0), at, deque()) for at in (0, 1))
    first, second = heard(parts, 20), heard(islice(parts, 10, None), 20)
    sounds = [sound[:40_000] for sound in (first, second, heard(resumed, 20))]
    sounds.append(heard(player.parts(playlist.turn_from(-1), 0, deque()), 20)[:40_000])
    assert np.abs(np.triu(np.corrcoef(sounds), 1)).max() < 0.5


@pytest.mark.parametrize("line", ["play grief -i own", "show show.toml --windowed"])
def test_a_live_run_paints_to_its_own_music(desktop, fluidsynth, line):
    Path("show.toml").write_text('[[pieces]]\npiece = "joy"\nsound = "own"\nduration = 60')
    done = command(*line.split(), "--size", "64x64", "--fps", 10, "--duration", 4, env=desktop.env)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)
    assert Painted.of(done.stdout).music_seconds > 0.5
