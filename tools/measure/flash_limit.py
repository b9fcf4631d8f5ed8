"""How often the last stage acts at default settings, and what it costs. It needs a screen.

python -m tools.measure.flash_limit PICTURES SONGS [SEED]    two folders, from which pairs are drawn
"""

import sys
import time
from contextlib import closing
from itertools import count
from pathlib import Path

import numpy as np

from inner_landscapes import Piece, Run, load_piece
from inner_landscapes.analysis.mel import HOP, RATE
from inner_landscapes.audio.file import DEMO_TRACK, SoundFile
from inner_landscapes.audio.resample import BlockReader
from inner_landscapes.engine import Engine
from inner_landscapes.output.window import Window
from inner_landscapes.paint.context import headless
from inner_landscapes.paint.finish import Finish, Light
from inner_landscapes.pieces.presets import bundled

PICTURES, SONGS_EACH, SECONDS = 10, 2, 20
SHAPES = (480, 270), (270, 480)


def dimmed_frames(piece: Piece, song: Path, size: tuple[int, int]) -> tuple[int, int]:
    """And the number of frames."""
    reader, finish, dimmed = BlockReader(SoundFile(song).mono()), Finish(), 0
    with headless() as gl:
        engine = Engine(gl, piece.checkpoint, Run(size))
        for frame in count():
            if frame == 30 * SECONDS or not len(samples := reader.read_to((frame + 1) * HOP)):
                break
            engine.step(samples, piece.settings)
            dimmed += finish(pixels := engine.canvas.read(), Light(), 1 / 30) is not pixels
    return dimmed, frame


def print_cost(size: tuple[int, int]) -> None:
    piece, reader, finish, times = (
        load_piece(),
        BlockReader(SoundFile(DEMO_TRACK).mono()),
        Finish(),
        [],
    )
    reader.read_to(26 * RATE)
    with closing(Window(size, np.inf, None, False)) as window:
        engine = Engine(window.gl, piece.checkpoint, Run(size))
        for _ in range(300):
            engine.step(reader.read_to(reader.position + HOP), piece.settings)
            window.gl.finish()
            window.gl.screen.use()
            began = time.perf_counter()
            window._brightness(engine.canvas, Light(), "none")
            in_window = time.perf_counter() - began
            pixels, began = engine.canvas.read(), time.perf_counter()
            finish(pixels, Light(), 1 / 30)
            times.append([in_window, time.perf_counter() - began])
            time.sleep(1 / 30)  # the window's limit goes by the wall clock
    (window_ms, file_ms), (window_most, file_most) = np.percentile(times, (50, 99), axis=0) * 1000
    print(
        f"{size[0]}x{size[1]}: window {window_ms:.2f} / {window_most:.2f} ms, "
        f"file {file_ms:.2f} / {file_most:.2f} ms"
    )


def main(pictures: str, songs: str, seed: str = "0") -> None:
    for size in (1080, 1080), (1920, 1080), (3840, 2160):
        print_cost(size)
    random, totals = np.random.default_rng(int(seed)), np.zeros(2, int)
    all_pictures, all_songs = (sorted(map(str, Path(f).iterdir())) for f in (pictures, songs))
    for name in [*bundled(), *random.choice(all_pictures, PICTURES, replace=False)]:
        piece = load_piece(name)
        for number, song in enumerate(random.choice(all_songs, SONGS_EACH, replace=False)):
            totals += (found := dimmed_frames(piece, Path(song), SHAPES[number % 2]))
            if found[0]:
                print(f"{piece.name}, {Path(song).name}: {found[0]} of {found[1]} frames dimmed")
    print(f"In all, {totals[0]} of {totals[1]} frames were dimmed.")


if __name__ == "__main__":
    main(*sys.argv[1:])
