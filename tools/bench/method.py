"""The classic method done plainly, and with batched network calls, against the classic style."""

import math
import random
import time
from collections.abc import Callable, Iterator
from contextlib import closing

import numpy as np
import torch
from PIL import Image, ImageDraw

from inner_landscapes import Piece, Recipe, Run, load_piece, train_piece
from inner_landscapes.arrays import Floats
from inner_landscapes.audio.file import SoundFile
from inner_landscapes.audio.listener import Listener
from inner_landscapes.audio.mel import HOP
from inner_landscapes.engine import Engine
from inner_landscapes.paint.classic import controls_for
from inner_landscapes.paint.context import HeadlessContext

from .figures import Target, median, spread, table
from .inputs import SHORT_SONG, SMALL_PICTURE

SIDE, STEPS = 1080, 2
ROUNDS = 8  # the painters take turns, so that a slow spell falls on all of them

Frame = Callable[[Floats], object]


class Plain:
    """A loop over walkers, with one call of the classic network and one Pillow line a stroke."""

    def __init__(self, piece: Piece, *, batched: bool) -> None:
        self._piece, self._batched = piece, batched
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
        places = torch.tensor([line[2:4] for line, _, _ in lines])[None] / SIDE * 2 - 1
        mel = torch.from_numpy(music.mel).float()[None]
        network, pen = self._piece.checkpoint.network, ImageDraw.Draw(self.image, "RGBA")
        batches = [
            network(part, mel) for part in places.split(len(lines) if self._batched else 1, 1)
        ]
        colours = (torch.cat(batches, 1)[0] * 255).int().tolist()
        for (line, width, opacity), colour in zip(lines, colours, strict=True):
            pen.line(line, (*colour, round(opacity * 255)), round(width))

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


def method() -> Iterator[Target]:
    # A network takes as long to ask however long it has trained.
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
    yield Target("times the plain method, 4,096 strokes", plain / ours, least=50)
    yield Target("times the batched method, 4,096 strokes", batched / ours, least=5)


def _race(strokes: int) -> dict[str, list[float]]:
    equal = {"style": "classic", "walkers": strokes // STEPS, "steps": STEPS, "detail_steps": 1}
    classic, grid = (load_piece(f"{r}.toml").changed(**equal, zoom=1) for r in ("classic", "grid"))
    hops = np.concatenate(list(SoundFile(SHORT_SONG).mono()))[: 500 * HOP].reshape(-1, HOP)
    with closing(HeadlessContext()) as context, context.current() as gl:

        def ours(piece: Piece) -> Frame:
            engine = Engine(gl, piece.checkpoint, Run((SIDE, SIDE)))

            def frame(samples: Floats) -> None:
                engine.step(samples, piece.settings)
                gl.finish()

            return frame

        painters: dict[str, tuple[Frame, int]] = {  # and the frames in each of its turns
            "Plain": (Plain(classic, batched=False).frame, 1),
            "Batched": (Plain(classic, batched=True).frame, 4),
            "`--style classic`": (ours(grid), 20),
            "The same, with the classic network": (ours(classic), 4),
        }
        seconds: dict[str, list[float]] = {name: [] for name in painters}
        for turn in range(ROUNDS + 1):
            for name, (frame, frames) in painters.items():
                for hop in hops[turn * 40 + 1 :][:frames]:
                    began = time.perf_counter()
                    frame(hop)
                    if turn:  # the first warms up
                        seconds[name].append(time.perf_counter() - began)
    return seconds
