"""`play` in a real window, listening to the rig: its pace, its stages and its delay."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from inner_landscapes.support.arrays import Floats
from tests.harness.desktop import QUIET_BETWEEN_CLICKS, Painted
from tools.bench.figures import Target, median, spread, table
from tools.bench.inputs import SHORT_SONG, SMALL_PICTURE
from tools.bench.runs import Ran, play, run

SECONDS = 30
WAYS = {
    "1080x1080": (),
    "1920x1080": ("--size", "1920x1080"),
    "recorded": ("--record", "take.mp4", "--force"),
}
OTHER_CASES = [
    ("joy", "1280x1280 shrunk to fit the screen", ("--size", "1280x1280")),
    ("joy", "`--style classic`", ("--style", "classic")),
    (
        "grief",
        "1920x1080, pinned by `gain_db=40`",
        (*WAYS["1920x1080"], "--set", "gain_db=40"),
    ),
]
WARMING_FRAMES = 10
STAGES = ("listen", "walk", "colour", "draw", "show", "read", "convert")
RATE, BLOCK = 48_000, 256
CLICK_BLOCKS, GAP_BLOCKS = 5, 179  # 27 ms, in a period that no frame rate divides
JUMP = 4  # times the most motion in the frames before a click
OPENING_SECONDS = 10  # for the first strokes to cover the canvas


def pace() -> list[Target]:
    run("render", SMALL_PICTURE, "--end", 0.1, "-o", "out.mp4", "--force")  # which trains it
    rows, targets = [], []
    pieces = "joy", "grief", SMALL_PICTURE
    cases = [(piece, way, options) for piece in pieces for way, options in WAYS.items()]
    for piece, way, options in [*cases, *OTHER_CASES]:
        ran = play(piece, *options, "--duration", SECONDS)
        painted, name = Painted.of(ran.said), f"{piece}, {way}"
        rows.append([name, *pace_of(ran), round(ran.megabytes)])
        counts = {"late": painted.late, "shedding": painted.shed}
        if way == "recorded":
            counts["repeated"] = ran.figure("# frames repeated")
            rows[-1][0] = f"{name} ({counts['repeated']:g} frames repeated)"
        if way in WAYS:
            shares = {what: 100 * count / painted.frames for what, count in counts.items()}
            targets += [Target(f"% {what}, {name}", x, most=1) for what, x in shares.items()]
        if not options:
            targets.append(Target(f"MB playing {piece}", ran.megabytes, most=600))
    table(["`play`", "fps", "Milliseconds a frame", "Late", "Shedding", "MB"], rows)
    return targets


def pace_of(ran: Ran) -> list[str]:
    painted, gaps = Painted.of(ran.said), np.diff(ran.noted["swaps"][1:])
    shares = (f"{count / painted.frames:.1%}" for count in (painted.late, painted.shed))
    return [f"{painted.fps:.1f}", spread(gaps, 1000), *shares]


def stages() -> list[Target]:
    """`read` and `convert` are from `render`, where x264 runs beside them in threads of its own."""
    columns = {}
    for size in ("480x480", "1080x1080", "1920x1080"):
        line = "render", "-i", SHORT_SONG, "--end", 10, "-o", "out.mp4", "--force"
        columns[size] = run(*line, "--size", size, watch="stages").noted
        columns[size] |= play("--duration", 10, "--size", size, watch="stages").noted
    rows = (
        [stage, *(spread(noted[stage][WARMING_FRAMES:], 1000) for noted in columns.values())]
        for stage in STAGES
    )
    table(["Milliseconds to", *columns], rows)
    return []


def delay() -> list[Target]:
    rows, targets = [], []
    for fps, most in {60: 50, 30: 70}.items():
        with _clicking() as clicks:
            ran = run("play", "--fps", fps, *QUIET_BETWEEN_CLICKS, "--duration", 40, watch="motion")
        swaps, motion = ran.noted["swaps"], ran.noted["motion"]
        judged = [at for at in clicks if swaps[0] + OPENING_SECONDS < at < swaps[-1] - 1]
        delays = np.array([_delay_of(at, swaps, motion) for at in judged])
        rows.append([fps, len(delays), spread(delays, 1000)])
        targets.append(Target(f"ms from a click at {fps} fps", 1000 * median(delays), most=most))
        targets.append(Target(f"clicks unanswered at {fps} fps", (delays > 0.5).sum(), most=0))
    table(["fps", "Clicks", "Milliseconds to the swap"], rows)
    return targets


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
            clicks.append(time.perf_counter())

    with sounddevice.OutputStream(RATE, BLOCK, channels=1, latency="low", callback=fill):
        yield clicks
