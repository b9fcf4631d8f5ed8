"""A recording through a power cut, a second take of its name, and a drive's limits."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import av
import psutil
import pytest

from inner_landscapes import LandscapeError, Run, replay
from inner_landscapes.analysis.mel import HOP, RATE
from inner_landscapes.audio.source import Sound
from inner_landscapes.control.request import FrameRequest
from inner_landscapes.engine import Engine
from inner_landscapes.output.sink import Frame
from inner_landscapes.record import recording as recording_module
from inner_landscapes.record.destination import Destination
from inner_landscapes.record.reader import Take
from inner_landscapes.record.recorder import Recorder
from tests.harness.commands import LINUX
from tests.harness.disks import files_under, mounted
from tests.harness.processes import eventually
from tests.harness.recording import begun, keep_up
from tests.harness.videos import frames_of

RUN = Run((64, 64))


@pytest.fixture
def engine(gl, joy):
    return Engine(gl, joy.checkpoint, RUN)


@pytest.fixture
def record(engine, joy):
    def recorded(video, seconds, midway=lambda: None):
        recording = begun(video, engine, RUN, RATE)
        for _ in range(round(30 * seconds)):
            recording.add(engine, FrameRequest(joy), Sound.silence(HOP / RATE, RATE))
            keep_up(recording)
        midway()
        recording.end()
        recording.wait()

    return recorded


def test_the_old_recording_stays_until_the_new_is_whole_and_a_users_files_for_good(
    record, log, tmp_path
):
    def is_untouched():
        assert old.items() <= files_under(tmp_path).items()

    record(video := tmp_path / "gig.mp4", 1)
    (tmp_path / "gig.take/set list.txt").write_text("mine")
    old = files_under(tmp_path)
    record(video, 0)
    assert (files_under(tmp_path), len(log.failures)) == (old, 1)
    record(video, 2, is_untouched)
    assert (len(list(frames_of(video))), Take(video).slots, len(log.failures)) == (60, 60, 1)
    assert files_under(tmp_path).keys() == old.keys()
    assert (tmp_path / "gig.take/set list.txt").read_text() == "mine"


def test_a_take_that_cannot_be_replaced_keeps_its_video_too(record, log, tmp_path, monkeypatch):
    """As Windows refuses to move a folder in which a file is open."""

    def rename(path, target):
        if path.name == "gig.take":
            raise PermissionError(13, "Access is denied")
        return real(path, target)

    record(video := tmp_path / "gig.mp4", 0.2)
    (tmp_path / "gig.take/set list.txt").write_text("mine")
    old, real = files_under(tmp_path), Path.rename
    monkeypatch.setattr(Path, "rename", rename)
    record(video, 1)
    assert old.items() <= files_under(tmp_path).items()
    assert (Take(tmp_path / "gig-new.mp4").slots, "is whole, as" in log.failures[0]) == (30, True)


def test_a_second_recording_to_one_name_is_refused_at_once(record, tmp_path):
    def start_another():
        with pytest.raises(LandscapeError, match="being written already"):
            Destination(tmp_path / "gig.mp4", force=True)

    record(tmp_path / "gig.mp4", 1, start_another)


def test_a_replay_never_replaces_its_recording_in_any_case(record, tmp_path):
    record(video := tmp_path / "gig.MOV", 0.2)
    for take in (video, video.with_suffix(".take")):
        with pytest.raises(LandscapeError, match="also an input"):
            replay(take, video, force=True)


@pytest.mark.parametrize("name", ["sound.wav", "heard.f32", "frames.jsonl"])
def test_a_replay_says_which_part_of_its_take_is_short(record, log, tmp_path, name):
    record(video := tmp_path / "a.mp4", 1)
    replay(video, tmp_path / "whole.mp4", warn=log.warn)
    data = (path := tmp_path / "a.take" / name).read_bytes()
    path.write_bytes(data[: data.find(b"\n", -200) + 1 if "json" in name else len(data) // 2])
    replay(video, tmp_path / "short.mp4", warn=log.warn)
    assert [f"{name} is cut short" in line for line in log.warnings] == [True]


def test_the_record_key_touches_no_disk_on_the_painting_thread(engine, joy, tmp_path):
    program = f"""
import logging, os, sys, threading, time
from contextlib import closing
from inner_landscapes import Run, load_piece
from inner_landscapes.audio.source import Sound
from inner_landscapes.control.request import FrameRequest
from inner_landscapes.engine import Engine
from inner_landscapes.paint.context import HeadlessContext
from inner_landscapes.record.recorder import Recorder
from inner_landscapes.output.sink import Frame
logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(message)s")

def noting(work):
    def noted(*arguments, **options):
        if threading.current_thread() is threading.main_thread():
            print("touched", arguments)
        return work(*arguments, **options)
    return noted

with closing(HeadlessContext()) as context, context.current() as gl:
    request = FrameRequest(load_piece())
    engine = Engine(gl, request.piece.checkpoint, run := Run({RUN.size}))
    recorder = Recorder(None, run, lambda: 48000)
    for name in ("stat", "lstat", "open", "mkdir", "scandir"):
        setattr(os, name, noting(getattr(os, name)))
    recorder.turn(True)
    while (recorder.seconds or 0) < 0.5:
        recorder.prepare(engine, request)
        recorder.take(Frame(request, Sound.silence(1 / 30, 48000), None, engine, None))
        time.sleep(0.02)
    recorder.close()
    print("closed")
"""
    said = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert [line.split()[0] for line in said.splitlines()][:3] == [
        "Recording",
        "Recorded",
        "closed",
    ]


def test_a_power_cut_costs_at_most_three_seconds(record, tmp_path):
    """The copy of a mounted disk's image has only what had reached that disk."""

    def cut_the_power():
        place = {"video": disk / "a.mp4", "take": disk / "a.take/frames.jsonl"}
        eventually(lambda: place["take"].read_bytes().count(b"\n") == 300)
        time.sleep(2)  # of the three, since a fragment of video lasts one
        shutil.copy(image, after)

    image, after = tmp_path / "disk.img", tmp_path / "after.img"
    if not shutil.which("mkfs.ext4"):
        pytest.skip("needs mkfs.ext4")
    subprocess.run(["mkfs.ext4", "-q", image, "32M"], check=True)
    with mounted(tmp_path / "disk", "-o", "loop", image) as disk:
        record(disk / "a.mp4", 10, cut_the_power)
    with mounted(tmp_path / "after", "-o", "loop", after) as disk:
        assert len(list(frames_of(disk / "a.mp4"))) >= 270
        assert Take(disk / "a.mp4").slots == 300


@LINUX
def test_at_a_drives_limit_on_a_files_size_it_goes_on_in_another(
    engine, joy, log, demo, tmp_path, monkeypatch
):
    """As FAT32 has at 4 GB."""

    def paint_until(condition):
        deadline = time.perf_counter() + 60
        while not condition() and time.perf_counter() < deadline:
            recorder.prepare(engine, request := FrameRequest(joy))
            request.perform(engine, demo[30 * RATE :][:HOP])
            recorder.take(Frame(request, Sound.silence(1 / 30, RATE), None, engine, None))
            time.sleep(0.01)

    monkeypatch.setattr(recording_module, "FAT32_BYTES", range(10**5, 10**9))
    recorder = Recorder(Destination(tmp_path / "a.mp4"), RUN, lambda: RATE)
    paint_until(lambda: (recorder.seconds or 0) > 3)
    encoder = psutil.Process(recorder._recording._encoder.process.pid)
    encoder.rlimit(psutil.RLIMIT_FSIZE, ((tmp_path / "a.mp4").stat().st_size + 20_000,) * 2)
    paint_until(lambda: log.failures and (recorder.seconds or 0) > 0.5)
    recorder.close()
    assert log.failures[0].endswith("plays up to there, and it goes on in a new file.")
    assert [len(list(frames_of(path))) > 14 for path in tmp_path.glob("*.mp4")] == [True] * 2


def test_a_recording_states_a_level_that_allows_its_ceiling(record, tmp_path):
    record(tmp_path / "a.mp4", 0.2)
    with av.open(Path(tmp_path / "a.mp4")) as file:
        assert file.streams.video[0].codec_context.level == 32  # which allows 20 Mbit/s
