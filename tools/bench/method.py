"""The classic method done plainly, and with batched network calls, against the classic style."""

import math
import os
import random
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from timeit import repeat

import numpy as np
import torch
from PIL import Image, ImageDraw
from torch import Tensor, nn

from inner_landscapes import Piece, Recipe, Run, load_piece, train_piece
from inner_landscapes.analysis.listener import Listener
from inner_landscapes.analysis.mel import MEL_BINS
from inner_landscapes.engine import Engine
from inner_landscapes.paint.context import headless
from inner_landscapes.paint.styles.classic import controls_for
from inner_landscapes.support.arrays import Floats
from tools.bench.figures import Target, median, spread, table
from tools.bench.inputs import SHORT_SONG, SMALL_PICTURE, hops

SIDE, STEPS = 1080, 2
FREQUENCIES = math.pi * torch.tensor(Recipe().frequencies)
ROUNDS = 8  # the painters take turns, so that a slow spell falls on all of them

Frame = Callable[[Floats], object]


class Plain:
    """A loop over walkers, with one call of the classic network and one Pillow line a stroke."""

    def __init__(self, piece: Piece, threads: int, *, batched: bool) -> None:
        self._piece, self._threads, self._batched = piece, threads, batched
        # A network takes as long to ask however it has been trained.
        widths = [2 + 4 * len(FREQUENCIES) + MEL_BINS, *[256] * 5]
        layers = [part for pair in pairwise(widths) for part in (nn.Linear(*pair), nn.Tanh())]
        self._network = nn.Sequential(*layers, nn.Linear(256, 3), nn.Sigmoid())
        self._listener = Listener(piece.checkpoint.profile)
        self._random = random.Random(0)
        spans = SIDE, SIDE, math.tau
        self._walkers = [
            [self._random.random() * span for span in spans] for _ in range(piece.settings.walkers)
        ]
        regions = Image.fromarray(piece.checkpoint.maps.regions[..., 0]).resize((SIDE, SIDE))
        self._openness = (np.asarray(regions) / 255).tolist()
        self.image = Image.new("RGB", (SIDE, SIDE))

    @torch.inference_mode()
    def frame(self, samples: Floats) -> None:
        music = self._listener.hear(samples, self._piece.settings)
        controls = controls_for(music.intensity, self._piece.settings, 1 / 30)
        pairs = controls.step, controls.turn, controls.width, controls.opacity
        lines = [self._step(walker, pairs) for _ in range(STEPS) for walker in self._walkers]
        places = torch.tensor([line[2:4] for line, _, _ in lines]) / SIDE * 2 - 1
        mel = torch.from_numpy(music.mel).float()
        torch.set_num_threads(self._threads)
        batches = torch.split(places, len(lines) if self._batched else 1)
        colours = [colour for batch in batches for colour in self._colours(batch, mel)]
        pen = ImageDraw.Draw(self.image, "RGBA")
        for (line, width, opacity), colour in zip(lines, colours, strict=True):
            pen.line(line, (*colour, round(opacity * 255)), round(width))

    def _colours(self, places: Tensor, mel: Tensor) -> list[list[int]]:
        angles = (places[:, :, None] * FREQUENCIES).flatten(1)
        features = [places, angles.sin(), angles.cos(), mel.expand(len(places), -1)]
        colours: Tensor = self._network(torch.cat(features, 1))
        return (colours * 255).int().tolist()

    def _step(
        self, walker: list[float], pairs: tuple[tuple[float, float], ...]
    ) -> tuple[tuple[float, ...], float, float]:
        x, y, heading = walker
        openness = self._openness[int(y)][int(x)]
        step, turn, width, opacity = [low + (high - low) * openness for low, high in pairs]
        heading += self._random.gauss(0, turn)
        if not 0 <= x + step * math.cos(heading) < SIDE:
            heading = math.pi - heading
        if not 0 <= y + step * math.sin(heading) < SIDE:
            heading = -heading
        walker[:] = x + step * math.cos(heading), y + step * math.sin(heading), heading
        return (x, y, walker[0], walker[1]), width, opacity


def method() -> list[Target]:
    for recipe in (Recipe("classic", steps=20), Recipe("grid", steps=20)):
        path = f"{recipe.name}.toml"
        train_piece(SMALL_PICTURE, path, song=SHORT_SONG, recipe=recipe, force=True)
    seconds = {strokes: _race(strokes) for strokes in (512, 4096, 32_768)}
    names = list(seconds[4096])
    table(
        ["Milliseconds a frame", *(f"{strokes:,} strokes" for strokes in seconds)],
        ([name, *(spread(race[name], 1000) for race in seconds.values())] for name in names),
    )
    plain, batched, ours, _ = map(median, seconds[4096].values())
    return [
        Target("times the plain method, with the default network", plain / ours, least=50),
        Target("times the batched method, with the default network", batched / ours, least=5),
    ]


def _race(strokes: int) -> dict[str, list[float]]:
    equal = {"style": "classic", "walkers": strokes // STEPS, "steps": STEPS, "detail_steps": 1}
    classic, grid = (load_piece(f"{r}.toml").changed(**equal, zoom=1) for r in ("classic", "grid"))
    song = hops()
    with headless() as gl:

        def ours(piece: Piece) -> Frame:
            engine = Engine(gl, piece.checkpoint, Run((SIDE, SIDE)))

            def frame(samples: Floats) -> None:
                engine.step(samples, piece.settings)
                gl.finish()

            return frame

        painters: dict[str, tuple[Frame, int]] = {  # and the frames in each of its turns
            "Plain": (_at_its_best(classic, song[0], batched=False), 1),
            "Batched": (_at_its_best(classic, song[0], batched=True), 4),
            "`--style classic`, default network": (ours(grid), 20),
            "`--style classic`, classic network": (ours(classic), 4),
        }
        seconds: dict[str, list[float]] = {name: [] for name in painters}
        for turn in range(ROUNDS + 1):
            for name, (frame, frames) in painters.items():
                for hop in song[turn * 40 + 1 :][:frames]:
                    began = time.perf_counter()
                    frame(hop)
                    if turn:  # the first warms up
                        seconds[name].append(time.perf_counter() - began)
    return seconds


def _at_its_best(piece: Piece, samples: Floats, *, batched: bool) -> Frame:
    """With one thread of torch or all, whichever is quicker."""
    frames = [Plain(piece, threads, batched=batched).frame for threads in (1, os.cpu_count() or 1)]
    return min(frames, key=lambda frame: min(repeat(partial(frame, samples), repeat=2, number=1)))
