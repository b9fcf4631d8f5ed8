"""Filling a monitor without a change of mode, which blanks a projector, and keeping it awake."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import glfw
from wakepy import keep

from ..support.logs import log
from .monitors import Monitor

OVER_THE_MENU_BAR = 25  # NSMainMenuWindowLevel + 1, where GLFW puts its own fullscreen windows


@contextmanager
def screen_awake() -> Iterator[None]:
    with keep.presenting(on_fail="pass") as mode:
        if not mode.active:
            log.info("This desktop cannot be asked to stay awake. Turn off its screensaver.")
        yield


def fill_monitor(window: Any, monitor: Monitor) -> None:
    """GLFW switches to the nearest mode that it lists, and it lists no scaled Retina mode."""
    if glfw.get_video_mode(monitor.handle) in glfw.get_video_modes(monitor.handle):
        glfw.set_window_monitor(window, monitor.handle, 0, 0, *monitor.size, monitor.refresh_hz)
        return
    glfw.set_window_attrib(window, glfw.DECORATED, False)
    glfw.set_window_attrib(window, glfw.FLOATING, True)
    glfw.set_window_monitor(window, None, *monitor.corner, *monitor.size, glfw.DONT_CARE)
    if sys.platform == "darwin":
        objc = ctypes.CDLL("/usr/lib/libobjc.A.dylib")
        objc.sel_registerName.restype = pointer = ctypes.c_void_p
        send = ctypes.CFUNCTYPE(None, pointer, pointer, ctypes.c_long)(("objc_msgSend", objc))
        send(glfw.get_cocoa_window(window), objc.sel_registerName(b"setLevel:"), OVER_THE_MENU_BAR)


def leave_monitor(window: Any, box: tuple[int, int, int, int]) -> None:
    """Back to an ordinary window."""
    if not glfw.get_window_attrib(window, glfw.DECORATED):
        glfw.set_window_attrib(window, glfw.FLOATING, False)
        glfw.set_window_attrib(window, glfw.DECORATED, True)
    glfw.set_window_monitor(window, None, *box, glfw.DONT_CARE)


def is_filling(window: Any) -> bool:
    is_bare = not glfw.get_window_attrib(window, glfw.DECORATED)
    return is_bare or bool(glfw.get_window_monitor(window))
