"""Runs `inner-landscapes ARGS`, and prints what `soak.py` cannot see from outside the process."""

import ctypes
import time

import glfw

from inner_landscapes.audio.microphone import Microphone
from inner_landscapes.audio.source import Sound
from inner_landscapes.cli.main import main
from inner_landscapes.output.window import Window
from inner_landscapes.paint.canvas import Canvas

KINDS = ("Texture", "Buffer", "Framebuffer", "Renderbuffer", "VertexArray", "Program", "Shader")
SPARE_NAMES = 100
COUNT_FRAMES = 60
GAP_SECONDS = 0.3
LONG_FRAME_SECONDS = 0.15


def count_gl_objects(window: Window) -> int:
    """Asks the driver about every name that it may have given out."""
    newest = window.gl.texture((1, 1), 1)
    texture_names = newest.glo + SPARE_NAMES
    newest.release()
    count = 0
    for kind in KINDS:
        exists = ctypes.CFUNCTYPE(ctypes.c_ubyte, ctypes.c_uint)(
            glfw.get_proc_address(f"glIs{kind}")
        )
        count += sum(map(exists, range(1, texture_names if kind == "Texture" else SPARE_NAMES)))
    return count


def watch() -> None:
    read, show = Microphone.read, Window.show
    heard_at, shown_at, frames = 0.0, 0.0, 0

    def reading(self: Microphone) -> Sound:
        nonlocal heard_at
        if (sound := read(self)).peak:
            if time.monotonic() - heard_at > GAP_SECONDS:
                print(f"probe heard {time.monotonic()}\n", end="", flush=True)
            heard_at = time.monotonic()
        return sound

    def showing(self: Window, canvas: Canvas, brightness: float = 1, flip: str = "none") -> None:
        nonlocal frames, shown_at
        show(self, canvas, brightness, flip)
        frames, before, shown_at = frames + 1, shown_at, time.monotonic()
        if frames > 2 and shown_at - before > LONG_FRAME_SECONDS:
            print(f"probe pause {shown_at - before}\n", end="", flush=True)
        if frames % COUNT_FRAMES == 0:
            print(f"probe gl {count_gl_objects(self)}\n", end="", flush=True)

    Microphone.read, Window.show = reading, showing  # type: ignore[method-assign]


if __name__ == "__main__":
    watch()
    main()
