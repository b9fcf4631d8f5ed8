"""Recording and replaying with no window, so that every painted frame is known."""

import json
import shutil
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import Image

from inner_landscapes import LandscapeError, Run, load_piece, replay
from inner_landscapes.analysis.mel import HOP, RATE
from inner_landscapes.audio.file import SoundFile
from inner_landscapes.audio.source import Sound
from inner_landscapes.control.request import FrameRequest
from inner_landscapes.engine import Engine
from inner_landscapes.paint.context import HeadlessContext, Pass
from inner_landscapes.paint.finish import Finish
from inner_landscapes.pieces.presets import BUNDLED_CHECKPOINTS
from inner_landscapes.record.codecs import live_codec
from inner_landscapes.record.destination import Destination
from inner_landscapes.record.reader import Take
from tests.harness.commands import COLON, LINUX
from tests.harness.logs import logged
from tests.harness.painting import difference
from tests.harness.recording import begun, keep_up
from tests.harness.videos import click_offsets, clicks, frames_of, psnr_db, sound_of

RUN = Run((240, 180), seed=3)


@pytest.fixture(scope="module")
def performance(tmp_path_factory, joy, demo):
    """A video, with every kind of event and two stalls, and its frames by their slots."""
    video, shown = tmp_path_factory.mktemp("Heß 100%") / f"a{COLON} b.mp4", {}
    joy = replace(joy.changed(flash_limit=False), preset="# joy")  # an excerpt has no past flashes
    request = FrameRequest(joy)
    calm = load_piece("calm").changed(change_seconds=0.5, framing="fit", dimmer=0.8, all_over=1)
    calm = replace(calm, preset="# calm")
    routed = joy.changed(energy=2, zoom=2, tempo=150, routes="beat dimmer -0.03; kick width 1")
    events = {
        5: {"work": 2},
        10: {"piece": replace(joy.changed(energy=2, zoom=2), preset="# joy, edited")},
        12: {"beat": 1, "balance": (-15,) * 16},
        14: {"piece": replace(routed, preset="# joy, edited")},
        20: {"blackout": True},
        23: {"blackout": False, "frozen": True},
        26: {"frozen": False, "clear": True},
        30: {"shed": 0.5},
        35: {"shed": 0.0},
        40: {"piece": calm},
        65: {"piece": calm.changed(style="classic")},
        70: {"shed": 0.25},
    }
    context, finish = HeadlessContext(), Finish()
    with logged() as log, context.current() as gl:
        engine, at = Engine(gl, joy.checkpoint, RUN), 26 * RATE
        for at in range(26 * RATE, 28 * RATE, HOP):
            request.perform(engine, demo[at : at + HOP])
        recording, slot = begun(video, engine, RUN, RATE), -1
        for frame in range(75):
            hops = {8: 3, 50: 15}.get(frame, 1)
            mono, at, slot = demo[at : at + hops * HOP], at + hops * HOP, slot + hops
            request = replace(
                request, **{"clear": False, "work": 1, "beat": None} | events.get(frame, {})
            )
            request.perform(engine, mono)
            recording.add(engine, request, Sound(mono, np.stack([mono, mono / 3], 1), RATE))
            shown[slot] = finish(engine.canvas.read(), request.light(engine), hops / 30)[..., :3]
            keep_up(recording)
        recording.end()
        recording.wait()
    context.close()
    assert (log.warnings, "16 frames repeated" in log.news[-1]) == ([], True)
    return video, shown


@pytest.fixture
def take(performance, tmp_path):
    """A copy to spoil."""
    return shutil.copytree(performance[0].with_suffix(".take"), tmp_path / "copy.take")


def replayed(take, folder, size=None):
    replay(take, frames=folder, size=size)
    return [Image.open(path) for path in sorted(folder.iterdir())]


def test_the_video_is_what_was_shown_and_late_frames_repeat(performance):
    video, shown = performance
    frames = list(frames_of(video))
    assert len(frames) == max(shown) + 1
    for slot, frame in enumerate(frames):
        assert psnr_db(frame, shown[max(s for s in shown if s <= slot)]) > 26, slot


def test_a_replay_is_exact_and_paints_through_the_frames_that_were_late(performance, tmp_path):
    video, shown = performance
    frames = [np.asarray(image) for image in replayed(video, tmp_path / "frames")]
    assert len(frames) == max(shown) + 1
    for slot, frame in enumerate(frames):
        if slot in shown:
            np.testing.assert_array_equal(frame, shown[slot])
        else:
            assert difference(frame, frames[slot - 1]) > 0.1


@pytest.mark.parametrize("size", [(480, 360), (321, 240)])
def test_at_a_larger_size_it_is_the_same_painting_stroke_for_stroke(
    performance, tmp_path, monkeypatch, size
):
    video, shown = performance
    strokes, draw = [], Pass.draw

    def noting(self, records, vertices):
        strokes.append(records.tobytes())
        draw(self, records, vertices)

    monkeypatch.setattr(Pass, "draw", noting)
    replayed(video, tmp_path / "own")
    own, strokes = strokes, []
    larger = replayed(video, tmp_path / "larger", size)
    assert (strokes == own, len(own) > 300) == (True, True)
    for slot, frame in shown.items():
        small = larger[slot].resize((60, 45), Image.Resampling.BOX)
        assert difference(np.asarray(small), Image.fromarray(frame).reduce(4)) < 8


@pytest.mark.parametrize("first", [3, 31, 58, 75])  # 58 is in a stall
def test_an_excerpt_is_those_frames_and_that_sound(performance, tmp_path, monkeypatch, first):
    monkeypatch.setattr("inner_landscapes.drivers.replay.LEAD_SECONDS", 0.2)
    take, video, span = performance[0], tmp_path / "a.mp4", {"start": first / 30}
    whole = np.array(replayed(take, tmp_path / "whole"))
    assert replay(take, video, frames=tmp_path / "part", **span, end=(first + 12) / 30) == 12
    part = [Image.open(path) for path in sorted((tmp_path / "part").iterdir())]
    np.testing.assert_array_equal(part, whole[first:][:12])
    played = np.concatenate(list(SoundFile(take.with_suffix(".take") / "sound.wav").stereo(48_000)))
    heard = sound_of(video)[0][: 12 * 1600, 0]
    assert np.corrcoef(heard, played[first * 1600 :][: len(heard), 0])[0, 1] > 0.95
    with pytest.raises(LandscapeError, match=r"ends at 3\.0 s"):
        replay(take, tmp_path / "b.mp4", start=9)


def test_in_another_shape_it_fills_the_frame_from_the_start(performance, tmp_path):
    first = np.asarray(replayed(performance[0], tmp_path / "frames", (64, 128))[0])
    assert (first.shape, first.max(axis=-1).min() > 0) == ((128, 64, 3), True)


def test_a_take_holds_the_sound_losslessly_and_copies_of_all_that_it_used(take, demo):
    sound, rate = sound_of(take / "sound.wav")
    assert (rate, sound[:, 0].tobytes() in demo.tobytes()) == (RATE, True)
    assert {path.read_text() for path in take.glob("*.toml")} == {
        "# joy",
        "# joy, edited",
        "# calm",
    }
    originals = [BUNDLED_CHECKPOINTS / f"{name}.safetensors" for name in ("joy", "calm")]
    assert set(map(Path.read_bytes, take.glob("*.safetensors"))) == {
        *map(Path.read_bytes, originals)
    }


def test_a_take_notes_the_paint_that_was_shed_apart_from_what_was_asked(take):
    lines = map(json.loads, (take / "frames.jsonl").read_text().splitlines())
    shed = [(line["shed"], line.get("settings")) for line in lines if "shed" in line]
    assert shed == [(0.5, None)] * 5 + [(0.25, None)] * 5


@pytest.mark.parametrize("name", ["frames.jsonl", "heard.f32"])
def test_a_take_that_was_cut_off_opens_as_far_as_it_goes(take, name):
    whole = Take(take).slots
    (take / name).write_bytes((take / name).read_bytes()[:-5])
    assert Take(take).slots == whole - 1


def test_damage_late_in_a_take_costs_only_what_follows_it(take, monkeypatch):
    whole = Take(take).slots
    with (take / "frames.jsonl").open("r+b") as file:
        file.seek(-200, 2)
        file.write(bytes(100))
    monkeypatch.chdir(take)
    with pytest.warns(UserWarning, match=r"Only the first .*frames\.jsonl is missing or damaged"):
        assert whole - 12 < replay(".", "../out.mp4", size=(32, 24)) < whole


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("take.json", '{"format": 5}', "format 5.*Upgrade"),
        ("take.json", "{", "take.json is missing or damaged"),
        ("take.json", None, "There is no take"),
        ("frames.jsonl", "", "before its first frame"),
        ("frames.jsonl", '{"slot": 0, "samples": 0}\n', "frames.jsonl is missing or damaged"),
        ("canvas.npy", "x", "canvas.npy is missing or damaged"),
        ("state.npz", "", "state.npz is missing or damaged"),
        ("heard.f32", None, "heard.f32 is missing or damaged"),
        ("sound.wav", None, "no sound at"),
    ],
)
def test_a_damaged_take_gets_one_line_and_leaves_no_video(take, name, content, cause):
    (take / name).unlink() if content is None else (take / name).write_text(content)
    with pytest.raises(LandscapeError, match=cause):
        replay(take, take.with_name("out.mp4"))
    assert [path.name for path in take.parent.iterdir()] == [take.name]


def test_nothing_is_recorded_or_replayed_over_what_it_needs(performance, take):
    with pytest.raises(LandscapeError, match="also an input"):
        replay(performance[0], performance[0], force=True)
    video = take.with_suffix(".mp4")
    with pytest.raises(LandscapeError, match=r"copy\.take exists"):
        Destination(video, [], force=False)
    with pytest.raises(LandscapeError, match="also an input"):
        Destination(video, [take / "sound.wav"], force=True)
    video.touch()
    with pytest.raises(LandscapeError, match=r"belongs to .*copy\.mp4"):
        Destination(video.with_suffix(".mov"), [], force=True)
    (take / "take.json").unlink()
    with pytest.raises(LandscapeError, match="is not a take"):
        Destination(video, [], force=True)


def test_the_last_click_of_ten_minutes_at_29_97_fps_lands_within_a_frame(gl, joy, tmp_path):
    """Sound comes in uneven blocks, and the painter's clock runs fast. A click flashes white."""
    run, second = Run((16, 16), Fraction(2997, 100)), clicks(1, 44_100)
    engine, request, random = (
        Engine(gl, joy.checkpoint, run),
        FrameRequest(joy),
        np.random.default_rng(0),
    )
    recording = begun(tmp_path / "a.mp4", engine, run, 44_100)
    ends = (np.arange(18_000) + random.uniform(0, 0.6, 18_000)) * 1470 // 256 * 256
    for start, end in zip(ends[:-1].astype(int), ends[1:].astype(int), strict=True):
        block = second.take(np.arange(start, end), mode="wrap")
        engine.canvas.paint = np.full((16, 16, 4), 65_535 * block.any(), np.uint16)
        recording.add(engine, request, Sound(block[:0], np.stack([block] * 2, 1), 44_100))
        keep_up(recording)
    recording.end()
    recording.wait()
    offsets = click_offsets(tmp_path / "a.mp4")
    shutil.rmtree(tmp_path / "a.take")
    assert len(offsets) > 590
    assert set(offsets) <= {-1, 0, 1}


@LINUX
def test_a_disk_that_fills_as_the_video_closes_leaves_it_playable(gl, joy, log, tmp_path):
    engine, video = Engine(gl, joy.checkpoint, RUN), tmp_path / "a.mp4"
    for room in (None, -200):  # the second time, all but the end of the index fits
        size = room and video.stat().st_size + room
        recording = begun(video, engine, RUN, 48_000)
        if size:
            psutil.Process(recording._encoder.process.pid).rlimit(psutil.RLIMIT_FSIZE, (size, size))
        recording.add(engine, FrameRequest(joy), Sound.silence(3, 48_000))
        recording.end()
        recording.wait()
    second = tmp_path / "a-new.mp4"
    assert [len(list(frames_of(path))) for path in (video, second)] == [90, 90]
    assert log.failures == [
        f"The recording has stopped: File too large. {second} plays up to there."
    ]


def test_a_song_at_another_rate_keeps_the_recordings_time(gl, joy, log, tmp_path):
    engine = Engine(gl, joy.checkpoint, RUN)
    recording = begun(tmp_path / "a.mp4", engine, RUN, 96_000)
    for rate in np.repeat([9000, 44_100, 96_000], 30).tolist():
        recording.add(engine, FrameRequest(joy), Sound.silence(1 / 30, rate))
        keep_up(recording)
    recording.end()
    recording.wait()
    for path, wanted in {"a.mp4": 48_000, "a.take/sound.wav": 96_000}.items():
        sound, rate = sound_of(tmp_path / path)
        assert (rate, len(sound) / rate) == pytest.approx((wanted, 3), abs=0.03)
    assert "(0 frames repeated)" in log.news[-1]


def test_the_first_encoder_that_opens_is_used():
    """MPEG-4 is listed but will not open with these options. Plain h264 stands in for a card."""
    assert live_codec(RUN, ["h264_absent", "mpeg4", "h264"]).name == "h264"
    assert live_codec(RUN, ["h264_absent", "mpeg4"]).name == "libx264"
