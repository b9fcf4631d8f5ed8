"""A picture's melody: two bars that stand for it, and verses of sixteen without end."""

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from ...picture.view import size_for
from ..melody import BEATS, HOLD, REST
from .images import WHOLE, Box, tile_of
from .keys import Key
from .lines import HIGHEST, LOWEST, height_of, sounding
from .melody_vae import SEMITONES, SHAPE, coded, height_in, home_in
from .networks import Synesthete
from .prior import STEP

FORM = (-1, -1, 0, -1, -1, 4, 0, -1)  # for each two bars, the earlier two that they echo
REPRISE = 6  # which is note for note, so that a listener knows the theme again
BARS = 2 * len(FORM)
AREA = 256 * 256  # pixels, which leaves the smallest part about as many as a tile has
VIEWS, PART = (0.35, 0.8), 0.5  # of the picture's side, and of the view's
CHANCE = 0.5  # the share of a new shape's variance that the seed gives, and the picture does not
FAITHFULNESS = 0.4  # the share of the songs' spread that an echo has
TAKES = 3  # on each degree of the scale, of which the best is kept
# In nats: for each semitone of a leap between steps, and away from the height that was wanted.
LEAP_COST, HEIGHT_COST = 0.4, 0.4
HUE_GAIN, THIN_COST, LEAST_NOTES = 1.5, 2.0, 5
BREATH = 3  # beats at a phrase's end in which no note starts


class Verses:
    """The same picture, seed and number always give the same verse."""

    def __init__(self, networks: Synesthete, image: Image.Image, seed: int) -> None:
        self._networks, self._seed = networks, seed
        code = networks.hear(tile_of(image)[None])[0]
        self._image = image.resize(size_for(AREA, 1), Image.Resampling.BICUBIC)
        self.key, self.height = Key.of(code), float(height_in(code))
        self.theme = networks.sing(code[None])[0]

    def verse(self, number: int) -> tuple[Tensor, Key]:
        """Verse 0 opens with the theme. Each later one dwells on a part of the picture."""
        random = np.random.default_rng([self._seed, number])
        view = _within(WHOLE, random.uniform(*VIEWS), *random.random(2)) if number else WHOLE
        places = [((n % 2), n // 2 / (len(FORM) // 2 - 1)) for n in range(len(FORM) - 1)]
        boxes = [view, *(_within(view, PART, *place) for place in places)]
        first, *parts = self._networks.hear(torch.stack([tile_of(self._image, b) for b in boxes]))
        key = self.key.neighbours[random.integers(3)] if number % 2 else self.key
        lines = [self._opening(first, key, random) if number else self.theme]
        for step, part in enumerate(parts, 1):
            hue = int(home_in(part))
            is_reprise = step == REPRISE
            lines += (
                lines[:1] if is_reprise else [self._next(lines, part - first, hue, key, random)]
            )
        return _phrased(torch.stack(lines), key), key

    def _opening(self, code: Tensor, key: Key, random: np.random.Generator) -> Tensor:
        shapes = _stirred(code[:SHAPE], random, 4 * TAKES)
        heights = torch.full([len(shapes)], (self.height + float(height_in(code))) / 2)
        lines, merits = self._tried(shapes, heights, torch.full_like(heights, key.tonic), key)
        return lines[merits.argmax()]

    def _next(
        self, lines: list[Tensor], change: Tensor, hue: int, key: Key, random: np.random.Generator
    ) -> Tensor:
        """The prior gives the odds, and how the part differs from the view draws from them."""
        codes = self._networks.melodies.encode(torch.stack(lines))
        steps = codes[:, :STEP].clone()
        steps[:, SHAPE] -= codes[0, SHAPE]
        echoes = torch.tensor([FORM[1 : len(lines) + 1]])
        mean, spread = (told[0, -1] for told in self._networks.prior(steps[None], echoes))
        is_theme = FORM[len(lines)] == 0
        homes = torch.tensor([key.tonic] if is_theme else key.degrees).repeat(TAKES)
        spread = spread * (FAITHFULNESS if FORM[len(lines)] >= 0 else 1)
        drawn = mean + spread * _stirred(change[:STEP].clamp(-1.5, 1.5), random, len(homes))
        heights = height_in(codes[0]) + (0 if is_theme else SEMITONES) * drawn[:, SHAPE]
        tried, merits = self._tried(drawn[:, :SHAPE], heights, homes, key)
        leaps = (_first_pitch(tried) - _first_pitch(sounding(lines[-1]).flip(0))).abs()
        return tried[(merits - LEAP_COST * leaps + HUE_GAIN * (homes == hue)).argmax()]

    def _tried(
        self, shapes: Tensor, heights: Tensor, homes: Tensor, key: Key
    ) -> tuple[Tensor, Tensor]:
        scales = key.scale.expand(len(shapes), -1)
        lines, ease = self._networks.melodies.decode(coded(shapes, heights, homes), scales)
        lacking = (LEAST_NOTES - (lines > REST).sum(1)).clamp(min=0)
        return lines, ease - HEIGHT_COST * (height_of(lines) - heights).abs() - THIN_COST * lacking


def _within(box: Box, share: float, across: float, down: float) -> Box:
    width, height = box[2] - box[0], box[3] - box[1]
    left, top = box[0] + (1 - share) * width * across, box[1] + (1 - share) * height * down
    return left, top, min(left + share * width, 1), min(top + share * height, 1)


def _stirred(values: Tensor, random: np.random.Generator, count: int) -> Tensor:
    noise = torch.from_numpy(random.standard_normal((count, len(values)), np.float32))
    return values.mul((1 - CHANCE) ** 0.5) + noise.mul(CHANCE**0.5)


def _first_pitch(lines: Tensor) -> Tensor:
    return lines.gather(-1, (lines > REST).int().argmax(-1, True))[..., 0]


def _phrased(lines: Tensor, key: Key) -> Tensor:
    """Each four bars end on a long note, and the last bar is the keynote."""
    lines[1::2, -BREATH:] = HOLD
    line = lines.flatten()
    last = int(_first_pitch(line[:-BEATS].flip(0)))
    tonics = [pitch for pitch in range(LOWEST, HIGHEST + 1) if pitch % 12 == key.tonic]
    line[-BEATS:] = HOLD
    line[-BEATS] = min(tonics, key=lambda pitch: abs(pitch - last))
    return line
