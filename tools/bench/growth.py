"""What ten times the strokes, the pixels and the seconds cost."""

import time

import numpy as np

from inner_landscapes import Piece, Run, load_piece
from inner_landscapes.engine import Engine
from inner_landscapes.paint.context import headless
from tools.bench.figures import Target, table
from tools.bench.inputs import LONG_SONG, SHORT_SONG, hops
from tools.bench.runs import run

WARMING_FRAMES, FRAMES = 90, 90
LEVEL, LINEAR = 1.1, 11  # a tenth over, for the noise in one run


def growth() -> list[Target]:
    brush = load_piece("joy").changed(zoom=1)
    classic = brush.changed(style="classic")
    usual, crowded = _frame_ms(brush), classic.changed(walkers=10 * classic.settings.walkers)
    render = "render", "-o", "out.mp4", "--force", "-i"
    start_up = run(*render, SHORT_SONG, "--end", 0.01).seconds
    short, long = run(*render, SHORT_SONG), run(*render, LONG_SONG)
    pairs = {
        "Brush strokes, in ms a frame": (usual, _frame_ms(brush, work=10)),
        "Classic walkers, in ms a frame": (_frame_ms(classic), _frame_ms(crowded)),
        "Pixels, in ms a frame": (usual, _frame_ms(brush, side=round(1080 * 10**0.5))),
        "Seconds of `render`, in seconds past start-up": tuple(
            ran.seconds - start_up for ran in (short, long)
        ),
        "Seconds of `render`, in MB": (short.megabytes, long.megabytes),
    }
    table(
        ["Ten times the", "Usual", "Tenfold", "Ratio"],
        ([name, f"{a:.1f}", f"{b:.1f}", f"{b / a:.1f}"] for name, (a, b) in pairs.items()),
    )
    return [
        Target(f"tenfold growth: {name}", ten / one, most=LEVEL if "MB" in name else LINEAR)
        for name, (one, ten) in pairs.items()
    ]


def _frame_ms(piece: Piece, side: int = 1080, work: int = 1) -> float:
    """The mean, with the canvas read back."""
    with headless() as gl:
        engine, moments = Engine(gl, piece.checkpoint, Run((side, side))), []
        for hop in hops()[: WARMING_FRAMES + FRAMES]:
            engine.step(hop, piece.settings, work)
            engine.canvas.read()
            moments.append(time.perf_counter())
    return 1000 * float(np.diff(moments[WARMING_FRAMES:]).mean())
