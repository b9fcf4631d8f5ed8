"""The window, as monitors come and go and its framebuffer changes."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from Xlib.display import Display

from inner_landscapes.output.monitors import Monitor, Projector
from tests.harness.commands import LINUX
from tests.harness.desktop import open_two_monitors
from tests.harness.processes import eventually

DUMMY_DRIVER = Path("/usr/lib/xorg/modules/drivers/dummy_drv.so")


@pytest.mark.skipif(
    not (DUMMY_DRIVER.exists() and shutil.which("xrandr")), reason="needs Xorg's dummy driver"
)
def test_the_picture_moves_to_the_projector_whenever_it_is_there(tmp_path):
    with open_two_monitors(tmp_path, (640, 480)) as desktop:

        def is_on_laptop():
            box = desktop.painted_box()
            return box == (240, 180, 560, 420)

        line = "play", "-i", "demo", "--loop", "--fullscreen", "--monitor", 2, "--size", "320x240"
        with desktop.playing(*line) as play:
            play.said("Monitor 2 is not there")
            for _ in range(2):
                eventually(is_on_laptop)
                desktop.switch_projector(on=True)
                eventually(lambda: desktop.painted_box() == (800, 0, 1440, 480))
                assert not cursor_shows(desktop, 1000, 200)
                desktop.switch_projector(on=False)
            eventually(is_on_laptop)
            assert cursor_shows(desktop, 400, 300)
            desktop.press("f")  # the laptop's screen will do when it is asked for
            eventually(lambda: desktop.painted_box() == (0, 0, 800, 600))
            desktop.press("q")
            play.finish()


def cursor_shows(desktop, x, y):
    desktop.run("xdotool", "mousemove", x, y)
    display = Display(desktop.env["DISPLAY"])
    display.xfixes_query_version()
    pixels = display.xfixes_get_cursor_image(display.screen().root).cursor_image
    display.close()
    return any(pixel >> 24 for pixel in pixels)


@pytest.mark.parametrize(
    ("number", "history", "found"),
    [
        (2, ["laptop beamer", "laptop", "beamer laptop"], [1, None, 0]),
        (2, ["laptop beamer desk", "laptop desk", "laptop desk beamer"], [1, None, 2]),
        (2, ["generic generic", "generic", "generic generic"], [1, None, 1]),
        (1, ["beamer laptop", "laptop", "beamer laptop"], [0, None, 0]),
        (1, ["", "beamer", ""], [None, 0, None]),
    ],
)
def test_the_projector_is_not_mistaken_for_a_monitor_that_takes_its_number(number, history, found):
    lists = [
        [Monitor(name, (0, 0), (9, 9), 60, place) for place, name in enumerate(names.split())]
        for names in history
    ]
    projector = Projector(number, lists[0])
    assert [getattr(projector.among(present), "handle", None) for present in lists] == found


SCALED_SCREEN = """
import glfw, numpy as np
from PIL import ImageGrab
from inner_landscapes.output.window import Window
from inner_landscapes.paint.canvas import Canvas

window = Window((400, 300), 30, None, False)
canvas = Canvas(window.gl, (400, 300))
canvas.paint = np.full((300, 400, 4), 65535, np.uint16)
real = glfw.get_framebuffer_size
glfw.get_window_size = lambda handle: (200, 150)
for size in (lambda handle: (0, 0), real, real):
    glfw.get_framebuffer_size = size
    window.show(canvas)
    window.events()
print(*ImageGrab.grab().getbbox(), canvas.read().min())
"""


def test_a_framebuffer_of_nothing_or_of_twice_the_window_does_no_harm(desktop):
    """X11 has neither, so GLFW's answers stand in for a minimised window and a HiDPI screen."""
    shown = subprocess.check_output(
        [sys.executable, "-c", SCALED_SCREEN], env=desktop.env, text=True
    )
    assert shown.split() == ["440", "450", "840", "750", "255"]


STRIPES = """
import numpy as np
from PIL import ImageGrab
from inner_landscapes.output.window import Window
from inner_landscapes.paint.canvas import Canvas

window = Window((400, 300), 30, None, False)
for width, height in (400, 300), (200, 150), (440, 330):
    canvas = Canvas(window.gl, (width, height))
    stripes = np.arange(width, dtype=np.uint16)[:, None] % 2 * 65535
    canvas.paint = np.broadcast_to(stripes, (height, width, 4))
    for _ in range(2):
        window.show(canvas)
        window.events()
    print(len(np.unique(ImageGrab.grab())))
"""


def test_a_window_smooths_the_canvas_unless_it_is_a_whole_multiple(desktop):
    shown = subprocess.check_output([sys.executable, "-c", STRIPES], env=desktop.env, text=True)
    same, doubled, shrunk = map(int, shown.split())
    assert (same, doubled, shrunk > 5) == (2, 2, True)


FILLING = """
import sys, glfw
from inner_landscapes.output.window import Window
from inner_landscapes.paint.canvas import Canvas
import subprocess

if sys.argv[1] == "scaled":  # Cocoa's list leaves out the mode of a scaled Retina screen
    listed = glfw.get_video_modes
    glfw.get_video_modes = lambda m: [mode for mode in listed(m) if mode.size.width != 800]
glfw.swap_interval = lambda frames: print("interval", frames)
window = Window((400, 300), 60, None, True)
window.show(Canvas(window.gl, (400, 300)))
window.events()
print("fills", window.fills_a_monitor, *glfw.get_window_size(window._handle), flush=True)
subprocess.run("xrandr")
"""


@LINUX
@pytest.mark.skipif(not DUMMY_DRIVER.exists(), reason="needs Xorg's dummy driver")
@pytest.mark.parametrize("screen", ["plain", "scaled"])
def test_fullscreen_keeps_the_monitors_mode_and_waits_for_its_refresh(tmp_path, screen):
    with open_two_monitors(tmp_path, (640, 480)) as desktop:
        for hz in (59, 75):
            timings = 800, 808, 816, 824, 600, 608, 616, 624
            desktop.run("xrandr", "--newmode", f"at{hz}", hz * 824 * 624 / 1e6, *timings)
            desktop.run("xrandr", "--addmode", "DUMMY0", f"at{hz}")
        desktop.run("xrandr", "--output", "DUMMY0", "--mode", "at59")
        said = desktop.run(sys.executable, "-c", FILLING, screen)
    assert said.startswith("interval 1\nfills True 800 600\n")
    assert re.findall(r"(\S+) .*\*", said) == ["at59"]
