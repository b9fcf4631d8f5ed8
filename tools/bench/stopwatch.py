"""Runs `inner-landscapes ARGS`, and saves times that cannot be seen from outside the process.

python stopwatch.py swaps|motion|stages OUT.json ARGS

Each mode notes the moment of every swap. `motion` adds how much a strip of the window changed,
and `stages` the seconds in each stage. Each imports only what it needs, so a launch is as it was.
"""

import atexit
import json
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import glfw

from inner_landscapes.cli.main import main

STRIP_ROWS = 48

noted: dict[str, list[float]] = defaultdict(list)


def note_swaps(before: Callable[[], object] = lambda: None) -> None:
    swap = glfw.swap_buffers

    def swapping(window: Any) -> None:
        before()
        swap(window)
        noted["swaps"].append(time.perf_counter())

    glfw.swap_buffers = swapping


def note_motion() -> None:
    import moderngl
    import numpy as np

    last: Any = 0

    def look() -> None:
        nonlocal last
        screen = moderngl.get_context().screen
        _, _, width, height = screen.viewport
        strip = np.frombuffer(screen.read((0, height // 2, width, STRIP_ROWS), 4), np.uint8)
        noted["motion"].append(float(np.abs(strip - last).mean()))
        last = strip.astype(np.int16)

    note_swaps(look)


def note_stages() -> None:
    import moderngl

    from inner_landscapes import engine
    from inner_landscapes.network.colour_source import ColourSource
    from inner_landscapes.output.video import Encoder
    from inner_landscapes.output.window import Window
    from inner_landscapes.paint.canvas import Canvas
    from inner_landscapes.paint.styles.brush.brush import Brush

    def timed(name: str, owner: object, method: str) -> None:
        work = getattr(owner, method)

        def working(*arguments: object) -> object:
            began = time.perf_counter()
            result = work(*arguments)
            if name == "draw":  # or whatever came next would be charged for it
                moderngl.get_context().finish()
            noted[name].append(time.perf_counter() - began)
            return result

        setattr(owner, method, working)

    timed("listen", engine.Engine, "listen")
    timed("walk", Brush, "walk")
    timed("colour", ColourSource, "colours_at")
    timed("draw", Brush, "draw")
    timed("show", Window, "show")
    timed("read", Canvas, "read")
    timed("convert", Encoder, "convert")
    note_swaps()


MODES: dict[str, Callable[[], None]] = {
    "swaps": note_swaps,
    "motion": note_motion,
    "stages": note_stages,
}

if __name__ == "__main__":
    mode, path = sys.argv[1:3]
    del sys.argv[1:3]
    MODES[mode]()
    atexit.register(lambda: Path(path).write_text(json.dumps(noted)))
    main()
