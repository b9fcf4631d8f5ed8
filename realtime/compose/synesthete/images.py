"""Pictures between Pillow and the networks."""

import math

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import fold

SIDE = 64  # of a tile, in pixels
OVERLAP = 24  # pixels, by which a mosaic's tiles melt together

Box = tuple[float, float, float, float]  # left, top, right and bottom, as shares of a picture
WHOLE: Box = (0, 0, 1, 1)


def tile_of(image: Image.Image, box: Box = WHOLE) -> Tensor:
    """[3, SIDE, SIDE] from 0 to 1. Any shape is squeezed square, so that all of it is heard."""
    left, top, right, bottom = np.multiply(box, 2 * image.size).tolist()
    small = image.resize((SIDE, SIDE), Image.Resampling.BICUBIC, (left, top, right, bottom))
    return torch.from_numpy(np.array(small)).permute(2, 0, 1) / 255


def image_of(picture: Tensor, size: tuple[int, int]) -> Image.Image:
    """Enlarged before it is rounded, or its slow gradients would show as bands."""
    planes = [Image.fromarray(plane.contiguous().numpy()) for plane in picture]
    large = np.stack([np.asarray(p.resize(size, Image.Resampling.BICUBIC)) for p in planes], -1)
    return Image.fromarray((255 * large).round().clip(0, 255).astype(np.uint8))


def mosaic(tiles: Tensor) -> Tensor:
    """[tiles, 3, SIDE, SIDE] as one picture, row by row. Some come twice, to fill the rows."""
    across = math.ceil(math.sqrt(len(tiles)))
    down = math.ceil(len(tiles) / across)
    chosen = tiles[torch.arange(across * down) * len(tiles) // (across * down)]
    edges = torch.arange(SIDE) + 0.5
    ramp = (torch.minimum(edges, SIDE - edges).div(OVERLAP).clamp(max=1) * math.pi / 2).sin() ** 2
    weighted = torch.cat([chosen, torch.ones_like(chosen[:, :1])], 1) * ramp * ramp[:, None]
    size = tuple(count * (SIDE - OVERLAP) + OVERLAP for count in (down, across))
    summed = fold(weighted.flatten(1).T, size, SIDE, stride=SIDE - OVERLAP)
    return summed[:3] / summed[3]
