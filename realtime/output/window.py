"""A resizable or fullscreen window that shows the whole canvas, on black."""

from dataclasses import dataclass
from typing import Any

import glfw
import moderngl

from ..errors import LandscapeError
from ..paint.canvas import Canvas, Field
from ..paint.context import NO_GL_REMEDY, Cover
from ..paint.scene import Unit

WORK_AREA_SHARE = 0.92  # leaves room for a title bar


class NoScreenError(LandscapeError):
    """There is nowhere to open a window."""


@dataclass(frozen=True)
class Monitor:
    name: str
    size: tuple[int, int]
    refresh_hz: int
    handle: Any


def monitors() -> list[Monitor]:
    """The primary one comes first."""
    glfw.ERROR_REPORTING = "ignore"  # every call that can fail is checked
    handles = glfw.get_monitors() if glfw.init() else []
    if not handles:
        raise NoScreenError("There is no screen to open a window on. Use `render` to make a video.")
    modes = [glfw.get_video_mode(handle) for handle in handles]
    return [
        Monitor(glfw.get_monitor_name(handle).decode(), (*mode.size,), mode.refresh_rate, handle)
        for handle, mode in zip(handles, modes, strict=True)
    ]


def monitor_numbered(number: int) -> Monitor:
    found = monitors()
    if not 1 <= number <= len(found):
        names = ", ".join(f"{n} ({monitor.name})" for n, monitor in enumerate(found, 1))
        raise LandscapeError(f"There is no monitor {number}. Choose from {names}.")
    return found[number - 1]


class Window:
    """Escape or Q closes it, and F takes it in and out of fullscreen."""

    def __init__(
        self, title: str, size: tuple[int, int], fps: float, monitor: Monitor, fullscreen: bool
    ) -> None:
        for hint, value in {
            glfw.CONTEXT_VERSION_MAJOR: 3,
            glfw.CONTEXT_VERSION_MINOR: 3,
            glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
            glfw.OPENGL_FORWARD_COMPAT: True,  # macOS gives 3.3 in no other way
            glfw.DEPTH_BITS: 0,
            glfw.STENCIL_BITS: 0,
            glfw.AUTO_ICONIFY: False,  # or a click on the laptop takes the projection away
            glfw.VISIBLE: False,
        }.items():
            glfw.window_hint(hint, value)
        self._monitor = monitor
        left, top, *room = glfw.get_monitor_workarea(monitor.handle)
        scale = min(
            1, *(WORK_AREA_SHARE * has / wants for has, wants in zip(room, size, strict=True))
        )
        width, height = (max(round(side * scale), 1) for side in size)
        self._windowed = left + (room[0] - width) // 2, top + (room[1] - height) // 2, width, height
        self._handle = glfw.create_window(width, height, title, None, None)
        if not self._handle:
            cause = (glfw.get_error()[1] or b"no reason given").decode()
            raise LandscapeError(f"OpenGL 3.3 is not available ({cause}). {NO_GL_REMEDY}")
        glfw.make_context_current(self._handle)
        glfw.swap_interval(int(fps <= monitor.refresh_hz))
        glfw.set_key_callback(self._handle, self._on_key)
        glfw.set_window_pos(self._handle, *self._windowed[:2])
        glfw.show_window(self._handle)
        if fullscreen:
            self._toggle_fullscreen()
        moderngl.init_context(_GlfwLoader())
        self.gl = moderngl.get_context()
        self._show = Cover(self.gl, "show.frag")

    @property
    def is_open(self) -> bool:
        return not glfw.window_should_close(self._handle)

    def show(self, canvas: Canvas) -> None:
        # Asked each frame: it differs from the window's size on HiDPI, and is 0x0 when minimised.
        size = glfw.get_framebuffer_size(self._handle)
        if min(size) > 0:
            screen = self.gl.screen
            field = Field.fitted(size, canvas.size[0] / canvas.size[1])
            screen.scissor = (0, 0, size[0], size[1])
            screen.viewport = field.viewport
            screen.use()
            if (field.width, field.height) != size:
                screen.clear(0, 0, 0, 1)
            canvas.texture.use(Unit.CANVAS)
            self._show.draw(canvas=Unit.CANVAS)
            glfw.swap_buffers(self._handle)
        glfw.poll_events()

    def close(self) -> None:
        self.gl.release()
        glfw.terminate()

    def _on_key(self, _window: Any, key: int, _scancode: int, action: int, _mods: int) -> None:
        if action == glfw.PRESS and key in (glfw.KEY_ESCAPE, glfw.KEY_Q):
            glfw.set_window_should_close(self._handle, True)
        elif action == glfw.PRESS and key == glfw.KEY_F:
            self._toggle_fullscreen()

    def _toggle_fullscreen(self) -> None:
        if glfw.get_window_monitor(self._handle):
            glfw.set_window_monitor(self._handle, None, *self._windowed, glfw.DONT_CARE)
            glfw.set_input_mode(self._handle, glfw.CURSOR, glfw.CURSOR_NORMAL)
        else:
            monitor = self._monitor
            glfw.set_window_monitor(
                self._handle, monitor.handle, 0, 0, *monitor.size, glfw.DONT_CARE
            )
            glfw.set_input_mode(self._handle, glfw.CURSOR, glfw.CURSOR_HIDDEN)


class _GlfwLoader:
    """Gives moderngl GLFW's functions. Its own loader wants Linux's development symlinks."""

    def load_opengl_function(self, name: str) -> int:
        return glfw.get_proc_address(name) or 0

    def release(self) -> None:
        """GLFW owns the context."""
