"""Every command that writes, through every fault that can befall its writing."""

import os
import shutil
import signal
import subprocess
import time
import zlib
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import pytest

from inner_landscapes import Run
from inner_landscapes.audio.source import Sound
from inner_landscapes.control.request import FrameRequest
from inner_landscapes.engine import Engine
from inner_landscapes.paint.context import headless
from inner_landscapes.support.saving import Claim
from tests.harness.commands import COMMAND, LINUX, ROOT
from tests.harness.disks import files_under, fill, mounted
from tests.harness.painting import landscape
from tests.harness.recording import begun
from tests.harness.sounds import chords, drums, write_sound

pytestmark = LINUX

PAINT = "--size 160x160 -i song.wav"
# The command, what it writes in the folder `out`, and one of its inputs.
WRITERS = {
    "render": (f"render {PAINT} -o out/a.mp4", "a.mp4", "song.wav"),
    "frames": (f"render {PAINT} --frames out", "000003.png", "song.wav"),
    "replay": ("replay gig.MOV -o out/a.mp4", "a.mp4", "gig.MOV"),
    "record": (f"play {PAINT} --record out/a.mp4", "a.mp4", "song.wav"),
    "train": ("train a.png song.wav --steps 10 -o out/a.toml", "a.safetensors", "a.png"),
    "compose": ("compose a.png -o out/a.mid --roll out/roll.png", "roll.png", "a.png"),
    "learn": ("match learn moods -o out/a.moods", "a.moods", "moods/1/a.png"),
    "blend": ("match a.png --songs moods --model m --duration 1 -o out/a.wav", "a.wav", "m"),
}


class Job:
    def __init__(self, name, fault, request):
        line, written, self.read = WRITERS[name]
        self.name, self.line, self.target = name, line.split(), Path("out", written)
        self.random = np.random.default_rng(zlib.crc32(f"{name} {fault}".encode()))
        self.env = request.getfixturevalue("desktop").env if name == "record" else os.environ
        landscape().save("a.png")
        write_sound("song.wav", drums(2.5))
        if name == "replay":
            self._record(request.getfixturevalue("joy"))
        if name in ("learn", "blend"):
            self.line += ["--encoder", str(request.getfixturevalue("encoder"))]
            shutil.copy(ROOT / "tests/stored/format-1.moods", "m")
            for mood, sound in enumerate((drums, chords)):
                Path(f"moods/{mood}").mkdir(parents=True)
                landscape().rotate(90 * mood).save(f"moods/{mood}/a.png")
                write_sound(f"moods/{mood}/a.wav", sound(3))

    def _record(self, joy):
        with headless() as gl:
            engine = Engine(gl, joy.checkpoint, run := Run((160, 160)))
            recording = begun(Path("gig.MOV"), engine, run, 48_000)
            recording.add(engine, FrameRequest(joy), Sound.silence(3, 48_000))
            recording.end()
            recording.wait()

    def leave_old_files(self):
        self.target.write_bytes(self.random.bytes(3000))
        Path("out/notes.txt").write_text("mine")
        if self.name == "record":
            Path("out/a.take").mkdir()
            for name in ("take.json", "sound.wav", "set list.txt"):
                Path("out/a.take", name).write_bytes(self.random.bytes(100))
        return files_under(Path("out"))

    def start(self, force=True):
        line, pipe = [*COMMAND, *self.line, *["--force"] * force], subprocess.PIPE
        self.process = subprocess.Popen(line, env=self.env, stdout=pipe, stderr=pipe, text=True)

    def wait_for_claim(self):
        while not any(Path("out").glob(".unfinished-*/new")):
            assert self.process.poll() is None, self.process.stderr.read()
            time.sleep(0.002)
        time.sleep(0.05)

    def failure(self):
        errors = self.process.communicate(timeout=240)[1]
        assert (self.process.returncode, "Traceback" in errors) == (1, False), errors
        return errors.splitlines()[-1]


@pytest.fixture(params=WRITERS)
def job(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("out").mkdir()
    made = Job(request.param, request.function.__name__, request)
    yield made
    with suppress(AttributeError), made.process:
        made.process.kill()


def test_a_full_disk_is_told_of_and_costs_no_old_file(job):
    with mounted(Path("out"), "-t", "tmpfs", "-o", "size=1m", "none") as out:
        old = job.leave_old_files()
        fill(out, leaving=4096 * job.random.integers(2))
        job.start()
        assert "No space left on device" in job.failure()
        now = files_under(out)
        assert old.items() <= now.items()
        assert now.keys() - old.keys() == {out / "filler"}


def test_a_file_that_appears_meanwhile_is_kept_and_so_is_the_work(job):
    job.start(force=job.random.random() < 0.5)
    job.wait_for_claim()
    job.process.send_signal(signal.SIGSTOP)
    Path("theirs").write_bytes(theirs := job.random.bytes(100))
    Path("theirs").replace(job.target)
    job.process.send_signal(signal.SIGCONT)
    line = job.failure()
    ours = [path for path in Path("out").rglob("*") if path.is_file() and path != job.target]
    assert job.target.read_bytes() == theirs
    assert any(str(path) in line or f"{path.parent}." in line for path in ours), line
    assert max(path.stat().st_size for path in ours) > 2000
    assert not any(Path("out").glob(".unfinished-*"))


def test_an_input_is_never_replaced_under_any_name(job):
    link = job.target.hardlink_to if job.random.random() < 0.5 else job.target.symlink_to
    link(Path(job.read).absolute())
    before = files_under(Path("out"))
    job.start()
    assert job.failure() == f"{job.target} is also an input. Write to another name."
    assert files_under(Path("out")) == before


def test_a_kill_costs_no_old_file_and_its_litter_goes_with_the_next_job(job):
    old = job.leave_old_files()
    job.start()
    job.wait_for_claim()
    time.sleep(job.random.uniform(0, 0.1 if job.name == "compose" else 0.3))
    job.process.kill()
    job.process.wait()
    now = files_under(Path("out"))
    was_finished = len(now.get(job.target, b"")) != 3000  # on a machine that is fast enough
    assert all(now[path] == old[path] for path in old.keys() - {job.target} if not was_finished)
    assert now[job.target] == old[job.target] or len(now[job.target]) > 1000
    assert now[Path("out/notes.txt")] == b"mine"
    Claim(Path("out/other"), force=False).close()
    assert not any(Path("out").glob(".unfinished-*"))


def test_a_show_paints_on_through_a_full_disk_and_replaces_only_its_own_files(desktop):
    Path("show.toml").write_text('[[pieces]]\npiece = "joy"\nsound = "demo"')
    line = "show", "show.toml", "--state", "state", "--windowed", "--size", "64x64"
    with ExitStack() as stack:
        state = stack.enter_context(mounted(Path("state"), "-t", "tmpfs", "-o", "size=1m", "none"))
        with desktop.playing(*line) as show:
            theirs = {state / "status.json": b'{"mine": 1}', state / "canvas.png": b"a sketch"}
            for path, content in theirs.items():
                (state / "theirs").write_bytes(content)
                (state / "theirs").replace(path)
            show.process.terminate()
            show.finish()
        assert set(theirs.values()) < set((before := files_under(state)).values())
        fill(state)
        with desktop.playing(*line) as show:
            desktop.press("q")
            show.finish()
        assert show.find("The place cannot be saved")
        assert files_under(state)[state / "canvas.png"] == before[state / "canvas.png"]


def test_a_snapshot_that_cannot_be_saved_is_a_failure(desktop):
    with mounted(Path("out"), "-t", "tmpfs", "-o", "size=64k", "none") as out:
        fill(out)
        with desktop.playing("play", "-i", "demo", "--size", "64x64", cwd=out) as play:
            desktop.press("s", "q")
            play.finish(status=1)
        assert play.find(r"\.png could not be written \(No space")
        assert list(out.iterdir()) == [out / "filler"]
