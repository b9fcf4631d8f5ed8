"""The limit on the light that goes out, whatever is done to beat it."""

import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from inner_landscapes import Painter, Run, Settings, load_piece, render, replay
from inner_landscapes.actions import ACTIONS
from inner_landscapes.analysis.mel import HOP, RATE
from inner_landscapes.analysis.signals import SIGNALS
from inner_landscapes.audio.source import Sound
from inner_landscapes.control.controller import Controller
from inner_landscapes.control.request import FrameRequest
from inner_landscapes.engine import Engine
from inner_landscapes.paint.finish import Finish, Light
from inner_landscapes.paint.metering import CanvasMeter, meter_of
from inner_landscapes.pieces.presets import bundled
from inner_landscapes.pieces.setlist import Setlist
from inner_landscapes.settings import TINTS, at_share
from tests.harness.commands import ROOT
from tests.harness.flashes import flashes_a_second
from tests.harness.recording import begun, keep_up
from tests.harness.sounds import drums, hiss, tone, write_sound
from tests.harness.videos import frames_of

RUN = Run((120, 96))
WILD = dict.fromkeys(["energy", "width", "length", "speed", "broken_colour"], 4)
# Pairs of requests that flash when they take turns.
STROBES = [
    [("dimmer", 0), ("dimmer", 1)],
    [("dimmer", 0.6), ("dimmer", 1)],
    [("blackout", None), ("blackout", None)],
    [("clear", None), ("clear", None)],
    [("tint", (4, 0, 0)), ("tint", (0, 1, 2))],
    [("tint", (4, 4, 4)), ("tint", (0, 0, 0))],
    [("framing", "fit"), ("framing", "fill")],
    [("zoom", 1), ("zoom", 3)],
]


def frames_in(folder):
    return [np.asarray(Image.open(path)) for path in sorted(folder.iterdir())]


def any_request(random, controller):
    names = {*Settings.model_fields, *ACTIONS.keys() & {*controller.buttons, *controller.switches}}
    name = str(random.choice(sorted(names - {"flash_limit", "walkers"})))
    if name in ACTIONS:
        return name, None
    if name in ("tint", "focus"):
        return name, random.uniform(0, *[(4, 3), (1, 2)][name == "focus"]).tolist()
    if name == "routes":
        return name, f"{random.choice([*SIGNALS])} {random.choice(['dimmer', *TINTS])} -4 0 0 0.25"
    return name, at_share(name, random.random())


def performed(seed, gl):
    """Four seconds of a performer at their worst: each frame's pixels and light."""
    random = np.random.default_rng(seed)
    bursts = np.where(tone(random.uniform(2, 12), 4) > 0, hiss(4, -8), 0)
    sound = [bursts, drums(4, random.uniform(2, 10)), hiss(4, -10)][seed % 3]
    strobes = [STROBES[seed % len(STROBES)], STROBES[random.integers(len(STROBES))]]
    periods = random.integers(1, 5), random.integers(1, 20)
    with closing(Setlist([str(random.choice(list(bundled())))])) as setlist:
        controller = Controller(setlist, WILD | {"glide_seconds": 0})
        engine = Engine(gl, controller.request().piece.checkpoint, RUN)
        for frame in range(120):
            for strobe, period in zip(strobes, periods, strict=True):
                if frame % period == 0:
                    controller.apply(*strobe[frame // period % 2])
            if random.random() < 0.1:
                controller.apply(*any_request(random, controller))
            (request := controller.request()).perform(engine, sound[frame * HOP :][:HOP])
            yield engine.canvas.read(), request.light(engine)


@pytest.mark.parametrize("first", [0, 8])
def test_no_sequence_of_settings_actions_and_sound_flashes_over_three_times_a_second(gl, first):
    unlimited = []
    for seed in range(first, first + 8):
        frames, on, off = list(performed(seed, gl)), Finish(), Finish()
        assert flashes_a_second([on(*frame, 1 / 30) for frame in frames]) <= 3, seed
        free = [off(pixels, replace(light, flash_limit=False), 1 / 30) for pixels, light in frames]
        unlimited.append(flashes_a_second(free))
    assert np.median(unlimited) > 3


@pytest.mark.parametrize("seed", range(12))
def test_no_patches_of_any_colour_place_and_rate_get_past_the_stage(seed):
    """What a later feature might paint."""
    random, finish = np.random.default_rng(seed), Finish()
    fps = int(random.choice([24, 30, 60]))
    frames = np.empty((3 * fps, 96, 144, 4), np.uint8)
    frames[:] = random.integers(256, size=4)
    for _ in range(4):
        (top, left), (height, width) = random.integers(80, size=2), random.integers(16, 60, 2)
        colours = random.integers(256, size=(2, 4)) * (random.random((2, 4)) < (1, 0.5, 0.5, 1))
        turns = (np.arange(len(frames)) * random.uniform(7, 24) / fps).astype(int) % 2
        frames[:, top : top + height, left : left + width] = colours[turns, None, None]
    shown = [finish(frame, Light(), 1 / fps) for frame in frames]
    assert flashes_a_second(shown, fps) <= 3 < flashes_a_second(frames, fps)


@pytest.mark.parametrize("brightness", [1, 0.4])
def test_a_window_and_a_file_measure_the_same_light(gl, joy, brightness):
    engine = Engine(gl, joy.checkpoint, Run((333, 201)))
    engine.underpaint(joy.settings)
    in_file = meter_of(engine.canvas.read())(brightness)
    assert in_file.max() > 0.6 * brightness**2.4
    np.testing.assert_allclose(CanvasMeter(gl).read(engine.canvas, brightness), in_file, atol=0.01)


def test_saturated_red_counts_though_the_luminance_is_steady():
    red, grey = (np.full((48, 48, 4), c, np.uint8) for c in ((200, 0, 0, 255), (98, 98, 98, 255)))
    frames, finish = [red, red, grey, grey] * 20, Finish()
    shown = [finish(frame, Light(), 1 / 30) for frame in frames]
    assert flashes_a_second(shown) <= 3 < flashes_a_second(frames)


def test_a_blackout_counts_though_the_light_was_dimmed_long_before():
    white, finish = np.full((48, 48, 4), 255, np.uint8), Finish()
    levels = [1] * 60 + [0.85] * 60 + [0, 0, 0.85, 0.85] * 8
    assert flashes_a_second([finish(white, Light(b), 1 / 30) for b in levels][100:]) <= 3


def test_going_dark_is_immediate_and_the_light_comes_back_when_the_flashing_stops():
    white, finish = np.full((48, 48, 4), 255, np.uint8), Finish()
    for frame in range(90):
        shown = finish(white, Light(frame // 2 % 2), 1 / 30)
        assert frame // 2 % 2 or not shown.any()
    assert [finish(white, Light(), 1 / 30) for _ in range(45)][-1] is white


@pytest.mark.parametrize("name", bundled())
def test_at_default_settings_the_stage_changes_nothing(gl, demo, name):
    piece, finish = load_piece(name), Finish()
    engine = Engine(gl, piece.checkpoint, Run((256, 144)))
    for at in range(24 * RATE, 32 * RATE, HOP):
        engine.step(demo[at : at + HOP], piece.settings)
        assert finish(pixels := engine.canvas.read(), Light(), 1 / 30) is pixels


def test_a_render_with_every_brush_setting_at_its_most_is_limited(joy, tmp_path):
    song = write_sound(tmp_path / "a.wav", hiss(3, -10))
    for name, is_on in {"on": True, "off": False}.items():
        piece = joy.changed(WILD, flash_limit=is_on)
        render(piece, tmp_path / f"{name}.mp4", frames=tmp_path / name, song=song, run=RUN)
    assert flashes_a_second(list(frames_of(tmp_path / "on.mp4"))) <= 3
    assert flashes_a_second(frames_in(tmp_path / "on")) <= 3
    assert flashes_a_second(frames_in(tmp_path / "off")) > 3


def test_a_program_cannot_strobe_with_the_dimmer(joy, demo):
    with Painter(joy, RUN) as painter:
        frames = []
        for number, frame in enumerate(painter.feed(demo[26 * RATE : 30 * RATE])):
            painter.settings = {"dimmer": number // 2 % 2}
            frames.append(frame)
    assert 2 <= flashes_a_second(frames) <= 3


def test_a_recording_and_its_replay_are_limited_by_their_own_clock(gl, joy, tmp_path):
    engine = Engine(gl, joy.checkpoint, RUN)
    engine.underpaint(joy.settings)
    recording = begun(tmp_path / "a.mp4", engine, RUN, 48_000)
    for frame in range(90):
        recording.add(engine, FrameRequest(joy, frame % 5 < 2, True), Sound.silence(1 / 30, 48_000))
        keep_up(recording)
    recording.end()
    recording.wait()
    replay(tmp_path / "a.mp4", frames=tmp_path / "again")
    assert 2 <= flashes_a_second(list(frames_of(tmp_path / "a.mp4"))) <= 3
    assert 2 <= flashes_a_second(frames_in(tmp_path / "again")) <= 3


WINDOW = """
import glfw, numpy as np
from types import SimpleNamespace
from tests.harness.flashes import flashes_a_second
from inner_landscapes.output import window as module
from inner_landscapes.paint.finish import Light
from inner_landscapes.paint.canvas import Canvas

now, frames = 0.0, []
module.time = SimpleNamespace(perf_counter=lambda: now)
window = module.Window((120, 96), 30, None, False)
read = lambda _: frames.append(np.frombuffer(window.gl.screen.read(), np.uint8).reshape(96, 120, 3))
glfw.swap_buffers = read
canvas, paint = Canvas(window.gl, (120, 96)), np.zeros((96, 120, 4), np.uint16)
paint[:48] = 65535
canvas.paint = paint
for is_on in (False, True):
    for dark in [(Light(0, is_on), "none"), (Light(1, is_on), "both")]:
        frames.clear()
        for frame in range(90):
            now += 1 / 30
            window.show(canvas, *(dark if frame // 2 % 2 else (Light(1, is_on), "none")))
        print(flashes_a_second(frames))
switches = []
window._place = lambda wherever: switches.append(now)
for frame in range(90):
    now += 1 / 30
    window.set_fullscreen(frame % 2 == 0)
    window.events()
print(len(switches))
"""


def test_the_window_is_limited_as_it_is_flipped_and_does_not_strobe_to_fullscreen(desktop):
    line = [sys.executable, "-c", WINDOW]
    shown = subprocess.check_output(line, env=desktop.env, cwd=ROOT, text=True)
    *flashes, switches = map(float, shown.split())
    assert (min(flashes[:2]) > 6, 2 <= min(flashes[2:]) <= max(flashes[2:]) <= 3) == (True, True)
    assert switches == 6
