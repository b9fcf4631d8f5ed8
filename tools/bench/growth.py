"""What ten times the strokes, the pixels and the seconds cost."""

import time
from collections.abc import Iterator
from contextlib import closing

import numpy as np

from inner_landscapes import Piece, Run, load_piece
from inner_landscapes.audio.file import SoundFile
from inner_landscapes.audio.mel import HOP
from inner_landscapes.engine import Engine
from inner_landscapes.paint.context import HeadlessContext

from .figures import Target, table
from .inputs import LONG_SONG, SHORT_SONG
from .runs import run

WARMING_FRAMES, FRAMES = 90, 90


def growth() -> Iterator[Target]:
    brush = load_piece("joy").changed(zoom=1)
    classic = brush.changed(style="classic")
    usual, crowded = _frame_ms(brush), classic.changed(walkers=10 * classic.settings.walkers)
    short, long = (
        run("render", "-i", song, "-o", "out.mp4", "--force") for song in (SHORT_SONG, LONG_SONG)
    )
    pairs = {
        "Brush strokes, in ms a frame": (usual, _frame_ms(brush, work=10)),
        "Classic walkers, in ms a frame": (_frame_ms(classic), _frame_ms(crowded)),
        "Pixels, in ms a frame": (usual, _frame_ms(brush, side=round(1080 * 10**0.5))),
        "Seconds of `render`, in seconds": (short.seconds, long.seconds),
        "Seconds of `render`, in MB": (short.megabytes, long.megabytes),
    }
    table(
        ["Ten times the", "Usual", "Tenfold", "Ratio"],
        ([name, f"{a:.1f}", f"{b:.1f}", f"{b / a:.1f}"] for name, (a, b) in pairs.items()),
    )
    for name, (one, ten) in pairs.items():
        yield Target(f"growth with ten times the {name.lower()}", ten / one, most=10)


def _frame_ms(piece: Piece, side: int = 1080, work: int = 1) -> float:
    """The mean, with the canvas read back."""
    sound = np.concatenate(list(SoundFile(SHORT_SONG).mono()))
    hops = sound[: (WARMING_FRAMES + FRAMES) * HOP].reshape(-1, HOP)
    with closing(HeadlessContext()) as context, context.current() as gl:
        engine, moments = Engine(gl, piece.checkpoint, Run((side, side))), []
        for hop in hops:
            engine.step(hop, piece.settings, work)
            engine.canvas.read()
            moments.append(time.perf_counter())
    return 1000 * float(np.diff(moments[WARMING_FRAMES:]).mean())
