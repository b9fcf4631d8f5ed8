"""A resizable or fullscreen window that shows the whole canvas, on black."""

import math
import time
from collections import deque
from pathlib import Path
from typing import Any

import glfw
import moderngl

from ..errors import LandscapeError
from ..paint.canvas import Canvas, Field
from ..paint.context import NO_GL_REMEDY, FullScreenPass, keep_triton_out
from ..paint.finish import Finish, Light
from ..paint.map_textures import Unit
from ..paint.metering import CanvasMeter
from ..support.logs import log
from .fullscreen import fill_monitor, is_filling, leave_monitor
from .monitors import Monitor, Projector, monitors
from .sink import Frame, Sink

TITLE = "Inner Landscapes"  # never changed, since OBS finds a window by its title
FULL_LIGHT = Light()
SWITCH_SECONDS = 0.5  # the least between changes to and from fullscreen
MOST_DROPPED = 4096
WORK_AREA_SHARE = 0.92  # leaves room for a title bar
# For `cover.vert`. A window's first row is at the bottom, and the canvas's at the top.
FLIPS = {
    "none": (0, 1, 1, -1),
    "horizontal": (1, 1, -1, -1),
    "vertical": (0, 0, 1, 1),
    "both": (1, 0, -1, 1),
}
HINTS = {
    glfw.CONTEXT_VERSION_MAJOR: 3,
    glfw.CONTEXT_VERSION_MINOR: 3,
    glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
    glfw.OPENGL_FORWARD_COMPAT: True,  # macOS gives 3.3 in no other way
    glfw.DEPTH_BITS: 0,
    glfw.STENCIL_BITS: 0,
    glfw.AUTO_ICONIFY: False,  # or a click on the laptop takes the projection away
    glfw.VISIBLE: False,
}
KEY_NAMES = {
    getattr(glfw, f"KEY_{name.upper().replace('PAGE', 'PAGE_')}"): name
    for name in [
        *"ABCDEFGHIJKLMNOPQRSTUVWXYZ123456789",
        *("Left", "Right", "Up", "Down", "PageUp", "PageDown"),
        *("Space", "Backspace", "Escape", "F1"),
    ]
} | {glfw.KEY_KP_0 + digit: str(digit) for digit in range(1, 10)}
STAFF_QUIT = (glfw.MOD_CONTROL | glfw.MOD_SHIFT, "Q")  # the one that a lock lets through
SHORTCUT_MODIFIERS = glfw.MOD_CONTROL | glfw.MOD_ALT | glfw.MOD_SUPER


class Window(Sink):
    """It keeps to the `projector`, if one is named, and waits on another monitor in its absence."""

    def __init__(
        self, size: tuple[int, int], fps: float, projector: Projector | None, fullscreen: bool
    ) -> None:
        self._size, self._fps, self._projector = size, fps, projector
        self._keys: list[str] = []
        self.dropped: deque[Path] = deque(maxlen=MOST_DROPPED)  # for whoever takes them
        self._monitors_changed = False
        self._is_placed: bool | None = None  # on the projector
        self.fullscreen, self._may_switch_at = fullscreen, 0.0
        self._wanted_fullscreen: bool | None = None
        self.is_locked = False  # against every key, and against being closed
        self.swap_seconds = 0.0  # that the last frame waited for the screen
        monitors()
        for hint, value in HINTS.items():
            glfw.window_hint(hint, value)
        self._handle = glfw.create_window(*size, TITLE, None, None)
        if not self._handle:
            cause = (glfw.get_error()[1] or b"no reason given").decode()
            raise LandscapeError(f"OpenGL 3.3 is not available ({cause}). {NO_GL_REMEDY}")
        glfw.make_context_current(self._handle)
        glfw.set_key_callback(self._handle, self._on_key)
        glfw.set_drop_callback(self._handle, lambda _, paths: self.dropped.extend(map(Path, paths)))
        glfw.set_monitor_callback(self._on_monitors)
        glfw.set_window_close_callback(
            self._handle, lambda handle: glfw.set_window_should_close(handle, not self.is_locked)
        )
        self._place()
        moderngl.init_context(_GlfwLoader())
        self.gl = moderngl.get_context()
        keep_triton_out(self.gl)
        self._show = FullScreenPass(self.gl, "show.frag")
        self._finish, self._shown_at = Finish(), time.perf_counter()
        self._meter = CanvasMeter(self.gl)

    @property
    def is_open(self) -> bool:
        return not glfw.window_should_close(self._handle)

    def ask_to_close(self) -> None:
        glfw.set_window_should_close(self._handle, True)

    def events(self) -> list[str]:
        """Deal with the desktop's events. Returns the names of the keys that were pressed."""
        try:
            glfw.poll_events()
        except UnicodeDecodeError:
            log.warning("The name of that file is not UTF-8. Rename it, and drop it again.")
        if self._monitors_changed:
            self._monitors_changed = False
            if self._projector or self.fullscreen:
                self._place()
        if self._wanted_fullscreen is not None and time.perf_counter() > self._may_switch_at:
            self.fullscreen, self._wanted_fullscreen = self._wanted_fullscreen, None
            self._place(wherever=True)
            self._may_switch_at = time.perf_counter() + SWITCH_SECONDS
        keys, self._keys = self._keys, []
        return keys

    def take(self, frame: Frame) -> None:
        self.show(
            frame.engine.canvas,
            frame.request.light(frame.engine),
            frame.request.piece.settings.flip,
        )

    def show(self, canvas: Canvas, light: Light = FULL_LIGHT, flip: str = "none") -> None:
        # Asked each frame: it differs from the window's size on HiDPI, and is 0x0 when minimised.
        size = glfw.get_framebuffer_size(self._handle)
        self.swap_seconds = 0.0
        if min(size) > 0:
            screen = self.gl.screen
            field = Field.fitted(size, canvas.size[0] / canvas.size[1])
            screen.scissor = (0, 0, size[0], size[1])
            screen.viewport = field.viewport
            screen.use()
            brightness = self._brightness(canvas, light, flip)
            if (field.width, field.height) != size:
                screen.clear(0, 0, 0, 1)
            # Smoothing takes twice as long, and a whole multiple of the canvas needs none.
            is_whole = field.width % canvas.size[0] == field.height % canvas.size[1] == 0
            canvas.texture.filter = (moderngl.NEAREST if is_whole else moderngl.LINEAR,) * 2
            canvas.texture.use(Unit.CANVAS)
            self._show.draw(canvas=Unit.CANVAS, brightness=brightness, view=FLIPS[flip])
            self.gl.finish()  # so that drawing is not taken for waiting
            drawn_at = time.perf_counter()
            glfw.swap_buffers(self._handle)
            self.swap_seconds = time.perf_counter() - drawn_at

    def set_fullscreen(self, wanted: bool) -> None:
        """At the next events, but not so often that the painting and the desktop would flash."""
        self._wanted_fullscreen = wanted

    @property
    def fills_a_monitor(self) -> bool:
        wanted = self._wanted_fullscreen
        return is_filling(self._handle) if wanted is None else wanted

    def close(self) -> None:
        self.gl.release()
        glfw.terminate()

    def _brightness(self, canvas: Canvas, light: Light, flip: str) -> float:
        """By the last stage, which is shown the canvas as it is flipped."""
        _, _, across, down = FLIPS[flip]
        before, self._shown_at = self._shown_at, time.perf_counter()
        return self._finish.brightness(
            lambda brightness: self._meter.read(canvas, brightness)[::down, ::across],
            light,
            self._shown_at - before,
        )

    def _place(self, wherever: bool = False) -> None:
        """Go to the projector. Without it, fill another monitor only if `wherever` will do."""
        present = monitors()
        monitor = self._projector.among(present) if self._projector else None
        is_missing = self._projector is not None and monitor is None
        if self._projector and self._is_placed != (not is_missing):
            if is_missing:
                log.warning(
                    f"Monitor {self._projector.number} is not there. "
                    "The picture will move to it when it is."
                )
            elif self._is_placed is not None:
                log.info(f"The picture has moved to monitor {self._projector.number}.")
            self._is_placed = not is_missing
        monitor = monitor or self._monitor_under(present)
        # Filling the laptop's screen unasked would hide the panel, and show the wrong people.
        fills = self.fullscreen and (wherever or not is_missing)
        if monitor is not None:
            # Frames wait for the monitor at any rate but an endless one, or they would tear.
            glfw.swap_interval(int(self._fps < math.inf))
            if not (fills and glfw.get_window_monitor(self._handle)):
                leave_monitor(self._handle, self._framed(monitor))
        glfw.show_window(self._handle)
        if monitor is not None and fills:
            fill_monitor(self._handle, monitor)
        cursor = glfw.CURSOR_HIDDEN if fills else glfw.CURSOR_NORMAL
        glfw.set_input_mode(self._handle, glfw.CURSOR, cursor)

    def _monitor_under(self, present: list[Monitor]) -> Monitor | None:
        if glfw.get_window_attrib(self._handle, glfw.VISIBLE):
            left, top = glfw.get_window_pos(self._handle)
            width, height = glfw.get_window_size(self._handle)
            present = [m for m in present if m.holds(left + width / 2, top + height / 2)] or present
        return present[0] if present else None

    def _framed(self, monitor: Monitor) -> tuple[int, int, int, int]:
        """The canvas's shape in the middle of a monitor."""
        left, top, *room = glfw.get_monitor_workarea(monitor.handle)
        if min(room) <= 0:  # X11 gives the primary's work area cut to this monitor, which is none
            (left, top), room = monitor.corner, list(monitor.size)
        scales = (
            WORK_AREA_SHARE * has / wants for has, wants in zip(room, self._size, strict=True)
        )
        scale = min(1, *scales)
        width, height = (max(round(side * scale), 1) for side in self._size)
        return left + (room[0] - width) // 2, top + (room[1] - height) // 2, width, height

    def _on_key(self, _window: Any, key: int, scancode: int, action: int, modifiers: int) -> None:
        if action != glfw.PRESS:
            return
        # GLFW's codes are places on a US keyboard. A letter goes by what its key prints.
        printed = (glfw.get_key_name(key, scancode) or "").upper()
        name = printed if printed.isascii() and printed.isalpha() else KEY_NAMES.get(key, "")
        if (modifiers, name) == STAFF_QUIT:
            self.ask_to_close()
        elif not (modifiers & SHORTCUT_MODIFIERS or self.is_locked):
            self._keys.append(name)

    def _on_monitors(self, _monitor: Any, _event: int) -> None:
        self._monitors_changed = True


class _GlfwLoader:
    """Gives moderngl GLFW's functions. Its own loader wants Linux's development symlinks."""

    def load_opengl_function(self, name: str) -> int:
        return glfw.get_proc_address(name) or 0

    def release(self) -> None:
        """GLFW owns the context."""
