"""The paintings, split by artist, and tiles of them in other colours."""

import csv
import hashlib
import math
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import affine_grid, avg_pool2d, grid_sample

from inner_landscapes.compose.synesthete.images import SIDE
from tools.train.lieder import SPLITS

WHITE = 240
SMALLEST_CROP = 0.15
WHOLE, TURNED, VIVID, TINTED = 0.3, 0.6, 0.5, 0.1  # the shares of tiles that are so


def read(corpora: Path, split: str) -> Tensor:
    """[paintings, 3, 128, 128] in bytes. Each work by an unknown hand counts as an artist."""
    with (corpora / "paintings-128.csv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table) if _split_of(row) == split]
    with ZipFile(corpora / "paintings-128.zip") as archive:
        images = [_trimmed(Image.open(BytesIO(archive.read(row["file"])))) for row in rows]
    return torch.from_numpy(np.array(images)).permute(0, 3, 1, 2)


def whole(paintings: Tensor) -> Tensor:
    return avg_pool2d(paintings / 255, paintings.shape[-1] // SIDE)


def tiles(paintings: Tensor, count: int) -> Tensor:
    """[count, 3, SIDE, SIDE]: random crops. Most old paintings are brown, so hues are turned."""

    def uniform(low: float = 0, high: float = 1) -> Tensor:
        return torch.empty(count, 1, 1, 1, device=paintings.device).uniform_(low, high)

    size = torch.where(uniform() < WHOLE, 1, SMALLEST_CROP ** uniform())
    zero, flip = 0 * size, uniform(-1, 1).sign()
    places = [size * flip, zero, (1 - size) * uniform(-1, 1), zero, size, (1 - size) * uniform(-1)]
    grid = affine_grid(torch.cat(places, 1).view(-1, 2, 3), [count, 3, SIDE, SIDE], False)
    chosen = paintings[torch.randint(len(paintings), [count])] / 255
    crops = grid_sample(chosen, grid, padding_mode="border", align_corners=False)

    grey = crops.mean(1, True)
    is_tinted = uniform() < TINTED  # fields of one hue, some of them flat
    tint = uniform() * crops.new_tensor([2, -1, -1]).view(3, 1, 1) / 3
    colour = torch.where(is_tinted, tint, crops - grey)
    flatness = is_tinted * uniform(0.5, 1.5).clamp(max=1)
    grey = grey.lerp(uniform(0.05, 0.9), flatness)
    angle = uniform(0, math.tau) * ((uniform() < TURNED) | is_tinted)
    across = (colour.roll(1, 1) - colour.roll(-1, 1)) / math.sqrt(3)
    colour = (colour * angle.cos() + across * angle.sin()) * 3 ** (uniform() * (uniform() < VIVID))
    return (grey + colour).clamp(0, 1) ** (2 ** uniform(-1, 0.4))


def _trimmed(image: Image.Image) -> Image.Image:
    """Many are padded square with white, which would make them easy to tell apart."""
    is_paint = np.asarray(image.convert("L")) < WHITE
    across, down = (np.flatnonzero(is_paint.mean(axis) > 0.1) for axis in (0, 1))
    box = across[0] + 1, down[0] + 1, across[-1], down[-1]
    return image.convert("RGB").resize(image.size, Image.Resampling.LANCZOS, box)


def _split_of(row: dict[str, str]) -> str:
    artist = row["file"] if row["artist"].startswith("Unknown") else row["artist"]
    return SPLITS[int(hashlib.sha256(artist.encode()).hexdigest(), 16) % len(SPLITS)]
