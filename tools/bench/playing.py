"""`play` in a real window, listening to the rig: its pace, its stages and its delay."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from inner_landscapes.arrays import Floats

from .figures import Target, median, spread, table
from .inputs import SHORT_SONG, SMALL_PICTURE
from .runs import Ran, music, run

SECONDS = 30
WARMING_FRAMES = 10
STAGES = ("listen", "walk", "colour", "draw", "show", "read", "convert", "encode")
RATE, BLOCK = 48_000, 256
CLICK_BLOCKS, GAP_BLOCKS = 5, 179  # 27 ms, in a period that no frame rate divides
JUMP = 4  # times the most motion in the frames before a click
OPENING_SECONDS = 10  # for the first strokes to cover the canvas


def pace() -> Iterator[Target]:
    wide, recorded = ("--size", "1920x1080"), ("--record", "take.mp4", "--force")
    run("render", SMALL_PICTURE, "--end", 0.1, "-o", "out.mp4", "--force")  # which trains it
    rows, targets = [], []
    for piece in ("joy", "grief", SMALL_PICTURE):
        for name, options in {"1080x1080": (), "1920x1080": wide, "recorded": recorded}.items():
            with music():
                ran = run("play", piece, *options, "--duration", SECONDS, watch="swaps")
            rows.append([f"{piece}, {name}", *pace_of(ran), round(ran.megabytes)])
            targets.append(Target(f"% late, {piece}, {name}", _share(ran, "# late"), most=1))
            if not options:
                targets.append(Target(f"MB playing {piece}", ran.megabytes, most=600))
    table(["`play`", "fps", "Milliseconds a frame", "Late", "Shed", "MB"], rows)
    yield from targets


def pace_of(ran: Ran) -> list[str]:
    gaps = np.diff(ran.noted["swaps"][1:])
    shares = (f"{_share(ran, pattern):.1f}%" for pattern in ("# late", "Shed paint in #"))
    return [f"{ran.figure('# fps'):.1f}", spread(gaps, 1000), *shares]


def stages() -> Iterator[Target]:
    """Encoding is `render`'s, and runs beside the painting."""
    columns = {}
    for size in ("480x480", "1080x1080", "1920x1080"):
        line = "render", "-i", SHORT_SONG, "--end", 10, "-o", "out.mp4", "--force"
        columns[size] = run(*line, "--size", size, watch="stages").noted
        with music():
            columns[size] |= run("play", "--duration", 10, "--size", size, watch="stages").noted
    rows = (
        [stage, *(spread(noted[stage][WARMING_FRAMES:], 1000) for noted in columns.values())]
        for stage in STAGES
    )
    table(["Milliseconds to", *columns], rows)
    yield from ()


def delay() -> Iterator[Target]:
    rows, targets = [], []
    for fps, most in {60: 50, 30: 70}.items():
        still = "--set", "zoom=1", "--set", "idle=0"
        with _clicking() as clicks:
            ran = run("play", "--fps", fps, *still, "--duration", 40, watch="motion")
        swaps, motion = ran.noted["swaps"], ran.noted["motion"]
        judged = [at for at in clicks if swaps[0] + OPENING_SECONDS < at < swaps[-1] - 1]
        delays = [_delay_of(at, swaps, motion) for at in judged]
        rows.append([fps, len(delays), spread(delays, 1000)])
        targets.append(Target(f"ms from a click at {fps} fps", 1000 * median(delays), most=most))
    table(["fps", "Clicks", "Milliseconds to the swap"], rows)
    yield from targets


def _delay_of(click: float, swaps: Floats, motion: Floats) -> float:
    """To the first swap at which the paint jumps. If none does, that is to a later click's."""
    before = motion[(click - 0.2 < swaps) & (swaps <= click)].max()
    jumps = swaps[(swaps > click) & (motion > JUMP * before)]
    return float((jumps[0] if len(jumps) else swaps[-1]) - click)


@contextmanager
def _clicking() -> Iterator[list[float]]:
    """Yields the moments at which clicks are handed to PortAudio, ahead of the rig's own delay."""
    import sounddevice  # only now, since it finds the rig as it is imported

    clicks: list[float] = []
    blocks, noise = 0, np.random.default_rng(1)

    def fill(block: Any, *_: object) -> None:
        nonlocal blocks
        within, blocks = blocks % (CLICK_BLOCKS + GAP_BLOCKS), blocks + 1
        block[:] = noise.normal(0, 0.2, block.shape) if within < CLICK_BLOCKS else 0
        if within == 0:
            clicks.append(time.monotonic())

    with sounddevice.OutputStream(RATE, BLOCK, channels=1, latency="low", callback=fill):
        yield clicks


def _share(ran: Ran, pattern: str) -> float:
    return 100 * ran.figure(pattern) / ran.figure("Painted #")
