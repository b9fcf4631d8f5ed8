"""The commands and calls that end by themselves, timed from outside."""

import time

import numpy as np

from inner_landscapes import Painter, Run, load_piece
from tests.harness.videos import sound_of
from tools.bench.figures import Target, median, spread, table
from tools.bench.inputs import LARGE_PICTURE, LONG_SONG, SECONDS, SHORT_SONG, SMALL_PICTURE
from tools.bench.runs import Ran, play, run

REPEATS = 3
QUICK_REPEATS = 10
LEAST_SPEED = {"good": 1.0, "draft": 1.5}  # times real time


def launch() -> list[Target]:
    seconds = {
        f"`{word}`": [run(word).seconds for _ in range(QUICK_REPEATS)]
        for word in ("--help", "pieces", "devices", "settings")
    }
    seconds["`listen`, to 200 s"] = [run("listen", LONG_SONG).seconds for _ in range(REPEATS)]
    for source in ("mic", "demo"):
        runs = (run("play", "-i", source, "--duration", 0, watch="swaps") for _ in range(REPEATS))
        # The first swap shows a blank canvas.
        seconds[f"`play -i {source}`"] = [ran.noted["swaps"][1] - ran.began for ran in runs]
    table(["Command, or its first painted frame", "Seconds"], _spreads(seconds))
    slower = max(median(times) for name, times in seconds.items() if "play" in name)
    return [
        Target("seconds to --help", median(seconds["`--help`"]), most=0.3),
        Target("seconds to the first painted frame", slower, most=3),
    ]


def train() -> list[Target]:
    inputs = {
        "0.2 megapixels, 20 s": (SMALL_PICTURE, SHORT_SONG),
        "24 megapixels, 200 s": (LARGE_PICTURE, LONG_SONG),
    }
    runs = {
        name: [run("train", *pair, "-o", "own.toml", "--force") for _ in range(REPEATS)]
        for name, pair in inputs.items()
    }
    table(
        ["`train`", "Seconds", "dB on its sheet", "MB"],
        ([name, _seconds(r), r[0].figure("# dB"), _most(r)] for name, r in runs.items()),
    )
    targets = []
    for name, repeats in runs.items():
        seconds = median([ran.seconds for ran in repeats])
        targets.append(Target(f"seconds to train, {name}", seconds, most=15))
        targets.append(Target(f"dB, {name}", repeats[0].figure("# dB"), least=33))
    return targets


def render() -> list[Target]:
    rows, targets = [], []
    cases = [(piece, quality, "1080x1080") for piece in ("joy", "grief") for quality in LEAST_SPEED]
    for piece, quality, size in [*cases, ("joy", "good", "480x480"), ("joy", "good", "1920x1080")]:
        line = "render", piece, "-i", SHORT_SONG, "--quality", quality, "--size", size
        runs = [run(*line, "-o", "out.mp4", "--force") for _ in range(REPEATS)]
        speed = SECONDS[SHORT_SONG] / median([ran.seconds for ran in runs])
        rows.append([f"{piece}, {quality}, {size}", _seconds(runs), f"{speed:.2f}", _most(runs)])
        if size == "1080x1080":
            what = f"times real time to render {piece}, {quality}"
            targets.append(Target(what, speed, least=LEAST_SPEED[quality]))
    play("--record", "take.mp4", "--duration", SECONDS[SHORT_SONG], "--force")
    runs = [run("replay", "take.mp4", "-o", "out.mp4", "--force") for _ in range(REPEATS)]
    speed = SECONDS[SHORT_SONG] / median([ran.seconds for ran in runs])
    rows.append(["`replay` of joy, good, 1080x1080", _seconds(runs), f"{speed:.2f}", _most(runs)])
    table(["`render` of 20 s, start-up included", "Seconds", "Times real time", "MB"], rows)
    return targets


def painter() -> list[Target]:
    stereo, rate = sound_of(SHORT_SONG)
    seconds = {}
    for size in (480, 480), (1080, 1080), (3840, 2160):
        with Painter(load_piece("joy"), Run(size), rate=rate) as brush:
            moments = [time.perf_counter() for _ in brush.feed(stereo[: 10 * rate])]
        seconds[f"{size[0]}x{size[1]}"] = np.diff(moments).tolist()
    table(["`Painter.feed`", "Milliseconds a frame"], _spreads(seconds, 1000))
    return []


def _spreads(seconds: dict[str, list[float]], scale: float = 1) -> list[list[str]]:
    return [[name, spread(times, scale)] for name, times in seconds.items()]


def _seconds(runs: list[Ran]) -> str:
    return spread([ran.seconds for ran in runs])


def _most(runs: list[Ran]) -> int:
    return round(max(ran.megabytes for ran in runs))
