"""Runs `inner-landscapes ARGS`, and prints what `soak.py` cannot see from outside the process."""

import ctypes
import time
from typing import Any

import glfw

from inner_landscapes.audio.microphone import Microphone
from inner_landscapes.audio.source import Sound
from inner_landscapes.cli.main import main
from inner_landscapes.output.window import FULL_LIGHT, Window
from inner_landscapes.paint.canvas import Canvas
from inner_landscapes.paint.finish import Light

SPARE_NAMES = 20
COUNT_FRAMES = 150
GAP_SECONDS = 0.3
LONG_FRAME_SECONDS = 0.15


def count_gl_objects(window: Window) -> int:
    """Asks the driver about every name up to the next that it would give out."""
    gl, shader = window.gl, "#version 330\nvoid main() { gl_Position = vec4(0); }"
    texture, program = gl.texture((1, 1), 1), gl.program(shader)
    newest: dict[str, Any] = {
        "Texture": texture,
        "Buffer": gl.buffer(reserve=4),
        "Renderbuffer": gl.renderbuffer((1, 1)),
        "Framebuffer": gl.framebuffer(texture),
        "Program": program,
        "VertexArray": gl.vertex_array(program, []),
    }
    names = {kind: made.glo + SPARE_NAMES for kind, made in newest.items()}
    for made in newest.values():
        made.release()
    question = ctypes.CFUNCTYPE(ctypes.c_ubyte, ctypes.c_uint)
    return sum(
        sum(map(question(glfw.get_proc_address(f"glIs{kind}")), range(1, last)))
        for kind, last in names.items()
    )


def watch() -> None:
    read, show = Microphone.read, Window.show
    heard_at, shown_at, frames = 0.0, 0.0, 0

    def reading(self: Microphone) -> Sound:
        nonlocal heard_at
        if (sound := read(self)).peak:
            if time.perf_counter() - heard_at > GAP_SECONDS:
                print(f"probe heard {time.perf_counter()}\n", end="", flush=True)
            heard_at = time.perf_counter()
        elif heard_at and time.perf_counter() - heard_at > GAP_SECONDS:
            heard_at = 0.0
            print(f"probe unheard {time.perf_counter()}\n", end="", flush=True)
        return sound

    def showing(
        self: Window, canvas: Canvas, light: Light = FULL_LIGHT, flip: str = "none"
    ) -> None:
        nonlocal frames, shown_at
        show(self, canvas, light, flip)
        frames, before, shown_at = frames + 1, shown_at, time.perf_counter()
        if frames > 2 and shown_at - before > LONG_FRAME_SECONDS:
            print(f"probe pause {shown_at - before}\n", end="", flush=True)
        if frames % COUNT_FRAMES == COUNT_FRAMES // 5:
            print(f"probe gl {count_gl_objects(self)}\n", end="", flush=True)

    Microphone.read, Window.show = reading, showing  # type: ignore[method-assign]


if __name__ == "__main__":
    watch()
    main()
