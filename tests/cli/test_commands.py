import os
import signal
import subprocess
import sys
import time

import pytest
from PIL import Image

from inner_landscapes import load_piece
from inner_landscapes.cli.main import main
from inner_landscapes.pieces.presets import bundled
from tests.harness.commands import COMMAND, LINUX, command
from tests.harness.painting import landscape
from tests.harness.processes import eventually, running
from tests.harness.sounds import hiss, write_sound
from tests.harness.videos import frames_of

NO_SCREEN = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Runs a command line in this process, in a folder of good and bad files."""
    monkeypatch.chdir(tmp_path)
    landscape().save("picture.png")
    write_sound("song.wav", hiss(3, -20))
    for name, content in {
        "empty.wav": b"",
        "text.mp3": b"not sound",
        "cut.png": (tmp_path / "picture.png").read_bytes()[:900],
        "old.mp4": b"old",
        "old.toml": b'checkpoint = "old.mp4"',
        "lost.toml": b'checkpoint = "lost.safetensors"',
    }.items():
        (tmp_path / name).write_bytes(content)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["inner-landscapes", *line.split(" ")])
        with pytest.raises(SystemExit) as exit_info:
            main()
        return exit_info.value.code or 0, *capfd.readouterr()

    monkeypatch.setattr(signal, "signal", lambda *_: None)  # pytest keeps its own handlers
    return run


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("render jyo -o a.mp4", "no piece 'jyo'. Did you mean 'joy'?"),
        ("render gone.toml -o a.mp4", "no preset at gone.toml"),
        ("render old.toml -o a.mp4", "old.mp4 is damaged"),
        ("render lost.toml -o a.mp4", "no checkpoint at lost.safetensors"),
        ("render song.wav -o a.mp4", "song.wav is not a picture"),
        ("render -i gone.wav -o a.mp4", "no sound at gone.wav"),
        ("render -i two\nlines.wav -o a.mp4", "no sound at two\\nlines.wav"),
        ("render -i empty.wav -o a.mp4", "empty.wav is empty"),
        ("render -i text.mp3 -o a.mp4", "text.mp3 cannot be read as sound"),
        ("render -i picture.png -o a.mp4", "picture.png has no sound"),
        ("render -i . -o a.mp4", "is a folder"),
        ("render", "nothing to write"),
        ("render -o old.mp4", "old.mp4 exists"),
        ("render -i song.wav -o song.wav --force", "song.wav is also an input"),
        ("render -o a.gif", "End it in .mp4"),
        ("render -o gone/a.mp4", "no folder gone"),
        ("render --frames song.wav", "song.wav is a file"),
        ("render -o a.mp4 --size big", "--size cannot be 'big'"),
        ("render -o a.mp4 --size 99999x100", "16 to 8192"),
        ("render -o a.mp4 --fps 0", "1 to 240"),
        ("render -o a.mp4 --fps nan", "--fps cannot be 'nan'"),
        ("render -o a.mp4 --fps 1e400", "--fps cannot be '1e400'"),
        ("render -o a.mp4 --start 1e308", "--start cannot be"),
        ("render -o a.mp4 --seed -1", "seed cannot be -1"),
        ("render -o a.mp4 --start 2 --end 1", "--end cannot be 1"),
        ("render -i song.wav -o a.mp4 --start 9", "song.wav ends at 3.0 s"),
        ("train picture.png -o a\tb.toml", "TOML cannot hold"),
        ("show gone.toml", "no show at gone.toml"),
        ("render -o a.mp4 --channels 3", "no channel 3"),
        ("render -o a.mp4 --channels left", "--channels cannot be 'left'"),
        ("render -o a.mp4 --set energy", "--set energy=1.5"),
        ("render -o a.mp4 --set enrgy=1", "Did you mean 'energy'?"),
        ("render -o a.mp4 --set zoom=4", "auto, or a whole number from 1 to 3"),
        ("render -o a.mp4 --style oil", "It takes brush or classic"),
        ("render --colour", "No such option"),
        ("render joy song.wav", "See `inner-landscapes render --help`"),
        ("render -i song.wav -o a.mp4 --start 1:30", "song.wav ends at 3.0 s"),
        ("render old -o a.mp4", "Did you mean 'old.toml'?"),
        ("render -i https://example.org/watch -o a.mp4", "is a URL"),
        ("render https://example.org/picture -o a.mp4", "is a URL"),
        ("render -i song.wav --input demo -o a.mp4", "--input is given more than once"),
        ("render picture.png --background grean -o a.mp4", "background cannot be 'grean'"),
        ("compose picture.png -o a.mid --soundfont song.wav", "not for a MIDI file"),
        ("compose picture.png picture.png -o a.wav --size 64x64", "for a morph's pictures"),
        ("show gone.toml --duration soon", "--duration cannot be 'soon'"),
        ("render joy --background red -o a.mp4", "is trained already"),
        ("paint", "No such command"),
        ("train picture.png", "--out"),
        ("train gone.png -o a.toml", "no picture at gone.png"),
        ("train cut.png -o a.toml", "cut.png cannot be read"),
        ("train picture.png empty.wav -o a.toml", "empty.wav is empty"),
        ("train picture.png -o old.toml", "old.toml exists"),
        ("train picture.png -o a", "End it in .toml"),
        ("train picture.png -o a.toml --grade 9", "grade cannot be 9"),
        ("train picture.png -o a.toml --focus 2,2", "2 numbers from 0 to 1"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(run, tmp_path, line, cause):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = files()
    status, _, errors = run(line)
    assert status != 0
    assert errors.count("\n") == 1
    assert cause in errors
    assert files() == before


def test_train_then_render_with_the_shared_options(run, tmp_path):
    status, output, _ = run(
        "train picture.png song.wav -o old.toml --force --steps 20 --credits Me"
    )
    assert (status, "Training 10/20" in output) == (0, True)
    assert "Kept the settings and comments in old.toml" in output
    assert load_piece("old.toml").checkpoint.header.credits == "Me"
    options = "--size 96X64 --fps 10 --seed 3 --style classic --set framing=fit --quality draft"
    assert run(f"render old.toml -i song.wav -o old.mp4 --force --frames out {options}")[0] == 0
    frames = sorted((tmp_path / "out").iterdir())
    assert len(frames) == 30
    with Image.open(frames[-1]) as frame:
        assert (frame.size, frame.getbbox()) == ((96, 64), (5, 0, 90, 64))


@LINUX
def test_a_picture_as_the_piece_is_trained_once(run, monkeypatch):
    monkeypatch.setattr("inner_landscapes.pieces.loader.QUICK_STEPS", 20)
    line = "render picture.png --end 0.1 --size 64x64 --force -o a.mp4"
    assert ["Learning the picture" in run(line)[1] for _ in range(2)] == [True, False]


def test_pieces_and_settings_are_listed(run):
    assert all(name in run("pieces")[1] for name in bundled())
    assert "flash_limit" in run("settings")[1]


@LINUX
def test_with_no_screen_the_demo_goes_to_a_new_video_and_says_so(tmp_path):
    (tmp_path / "inner-landscapes-demo.mp4").write_text("mine")
    with running(*COMMAND, cwd=tmp_path, env=os.environ | NO_SCREEN) as process:
        assert "no screen, so the demo is painted into inner-landscapes-demo-2" in next(
            process.stdout
        )
        videos = ".unfinished-*/new/inner-landscapes-demo-2.mp4"
        eventually(lambda: any(path.stat().st_size for path in tmp_path.glob(videos)))
    assert (tmp_path / "inner-landscapes-demo.mp4").read_text() == "mine"


@LINUX
@pytest.mark.parametrize(
    ("arguments", "environment", "cause"),
    [
        (["play"], NO_SCREEN, "no screen"),
        (["render", "-o", "a.mp4"], {"MESA_GL_VERSION_OVERRIDE": "2.1"}, "OpenGL 3.3"),
    ],
)
def test_a_machine_that_cannot_paint_gets_one_line(tmp_path, arguments, environment, cause):
    done = command(*arguments, cwd=tmp_path, env=os.environ | environment)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr


@LINUX
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP"])
def test_a_terminated_render_leaves_nothing_behind(tmp_path, ending):
    line = ["env", "--default-signal", *COMMAND, "render", "-o", "a.mp4"]
    with subprocess.Popen(line, cwd=tmp_path) as process:
        while process.poll() is None and not any(tmp_path.glob(".unfinished-*/new/a.mp4")):
            time.sleep(0.05)
        process.send_signal(getattr(signal, ending))
    assert process.returncode != 0
    assert not [path for path in tmp_path.iterdir() if path.name != "cache"]


def test_a_name_that_the_output_cannot_spell_is_still_reported(tmp_path):
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = command("render", "-i", "demo", "--end", 0.1, "-o", "音楽.mp4", cwd=tmp_path, env=narrow)
    assert (done.returncode, "\\u97f3" in done.stdout) == (0, True)


@LINUX
@pytest.mark.parametrize("streams", [">&- 2>&- <&-", ">/dev/full 2>&1", "2>&1 | true"])
def test_a_job_finishes_though_nothing_can_be_printed(tmp_path, streams):
    line = f'set -o pipefail; "$@" render --end 1 --size 64x64 -o a.mp4 {streams}'
    subprocess.run(["bash", "-c", line, "bash", *COMMAND], cwd=tmp_path, check=True)
    assert len(list(frames_of(tmp_path / "a.mp4"))) == 30


@LINUX
@pytest.mark.parametrize(("streams", "status"), [(">/dev/full", 1), ("| true", 0)])
def test_a_list_that_is_lost_is_a_failure_unless_its_reader_has_left(streams, status):
    line = ["bash", "-c", f'set -o pipefail; "$@" settings {streams}', "bash", *COMMAND]
    done = subprocess.run(line, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (status, status)


def test_a_song_with_a_cover_is_painted_to_itself(run, monkeypatch):
    monkeypatch.setattr("inner_landscapes.pieces.loader.QUICK_STEPS", 2)
    line = "ffmpeg -v error -i song.wav -i picture.png -map 0 -map 1 cover.mp3"
    subprocess.run(line.split(), check=True)
    assert "Wrote 30 frames" in run("render cover.mp3 --size 64x64 --fps 10 -o a.mp4")[1]
