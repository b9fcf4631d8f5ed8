"""From one picture to another, in pictures and in melodies."""

from collections.abc import Iterator

import numpy as np
import torch
from PIL import Image, ImageOps
from torch import Tensor
from torch.nn.functional import cosine_similarity, interpolate, pad

from ...support.arrays import Pixels
from ..instruments import PIANO
from ..score import Score
from .arrangement import arranged
from .images import tile_of
from .keys import Key
from .lines import contour_of
from .melody_vae import SHAPE, coded
from .networks import Synesthete

MELODIES = 9  # the two pictures' own, and seven between
FPS, TEMPO = 24, 120
ENERGIES = (0.15, 0.3, 0.45, 0.6, 0.85, 1.0, 0.8, 0.55, 0.35, 0.1)  # where the melodies meet
BATCH, LIFT = 8, 64


def slerp(ends: Tensor, shares: Tensor) -> Tensor:
    """[shares, size] along the great circle: a straight line would pass through dull codes."""
    angle = cosine_similarity(ends[0], ends[1], 0).clamp(-0.9999, 0.9999).acos()
    weights = (torch.stack([1 - shares, shares], 1) * angle).sin() / angle.sin()
    return weights @ ends


def lines_between(networks: Synesthete, first: Tensor, last: Tensor) -> tuple[Tensor, list[Key]]:
    """From melodies' codes. The key changes once, in the middle, and not at every second bar.

    Each shape stands on whichever degree of that key puts it best between the two ends.
    """
    ends, shares = networks.sing(torch.stack([first, last])), torch.linspace(0, 1, MELODIES)
    keys = [Key.of(first if share < 0.5 else last) for share in shares]
    shapes = slerp(networks.melodies.encode(ends)[:, :SHAPE], shares)
    lines, contours = [ends[0]], contour_of(ends)
    for shape, share, key in list(zip(shapes, shares, keys, strict=True))[1:-1]:
        wanted, homes = contours[0].lerp(contours[1], share), torch.tensor(key.degrees)
        codes = coded(shape.expand(len(homes), -1), wanted.mean().expand(len(homes)), homes)
        tried = networks.melodies.decode(codes, key.scale.expand(len(homes), -1))[0]
        lines.append(tried[(contour_of(tried) - wanted).norm(dim=1).argmin()])
    return torch.stack([*lines, ends[1]]), keys


class Morph:
    def __init__(self, networks: Synesthete, first: Image.Image, last: Image.Image) -> None:
        self._pictures, self._ends = networks.pictures, (first, last)
        codes = networks.hear(torch.stack([tile_of(image) for image in self._ends]))
        passages = enumerate(zip(*lines_between(networks, *codes), strict=True))
        self.score = Score.joined(
            [arranged(line, key, ENERGIES[n : n + 2], TEMPO, PIANO) for n, (line, key) in passages]
        )

    def frames(self, size: tuple[int, int]) -> Iterator[Pixels]:
        """RGB and a spare byte. The network keeps only a haze, so each end adds its own detail."""
        ends = [ImageOps.fit(image, size, Image.Resampling.LANCZOS) for image in self._ends]
        codes = self._pictures.encode(torch.stack([tile_of(image) for image in ends]))
        hazes = self._pictures.decode(codes)
        first, last = (torch.from_numpy(np.array(image.convert("RGBA"))).float() for image in ends)
        frame = torch.empty_like(first)
        still = 0.5 / MELODIES  # each picture stands for a bar
        times = torch.linspace(0, 1, round(self.score.seconds * FPS))
        for shares in torch.split(((times - still) / (1 - 2 * still)).clamp(0, 1), BATCH):
            details = torch.stack([1 - shares, shares], 1) ** 2
            between = self._pictures.decode(slerp(codes, shares))
            between -= torch.einsum("fe,ecyx->fcyx", details, hazes)
            # Bytes are enlarged much faster than floats, but cannot be negative.
            rgba = pad(255 * between + LIFT, (0, 0, 0, 0, 0, 1), value=255).round().clamp(0, 255)
            small = rgba.to(torch.uint8, memory_format=torch.channels_last)
            large = interpolate(small, size[::-1], mode="bilinear", antialias=True)
            for haze, (early, late) in zip(
                large.permute(0, 2, 3, 1), details.tolist(), strict=True
            ):
                frame.copy_(haze).add_(first, alpha=early).add_(last, alpha=late)
                yield frame.sub_(LIFT).clamp_(0, 255).byte().numpy()
