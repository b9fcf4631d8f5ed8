"""The variational autoencoder of pictures."""

from itertools import pairwise

import torch
from torch import Tensor, nn

CODE = 128
CELLS = 4  # a side of the grid that the convolutions end at, and start from
NARROWING = (3, 32, 64, 128, 128)
WIDENING = (96, 96, 48, 24, 8)


class PictureVae(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.decoder = nn.Sequential(), nn.Sequential()
        for before, after in pairwise(NARROWING):
            self.encoder += nn.Sequential(nn.Conv2d(before, after, 4, 2, 1), nn.SiLU())
        self.encoder += nn.Sequential(nn.Flatten(), nn.Linear(NARROWING[-1] * CELLS**2, 2 * CODE))
        self.cells = nn.Linear(CODE, WIDENING[0] * CELLS**2)
        for before, after in pairwise(WIDENING):
            self.decoder += nn.Sequential(nn.SiLU(), *_doubling(before, after))
        self.decoder.append(nn.Conv2d(WIDENING[-1], 3, 1))

    def posterior(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """[pictures, 3, 64, 64] from 0 to 1 -> each code's mean and the log of its spread."""
        mean, log_spread = self.encoder(4 * pictures - 2).chunk(2, -1)
        return mean, log_spread

    def encode(self, pictures: Tensor) -> Tensor:
        return self.posterior(pictures)[0]

    def decode(self, codes: Tensor) -> Tensor:
        """[pictures, CODE] -> [pictures, 3, 64, 64], which may stray past 0 and 1."""
        cells = self.cells(codes).unflatten(-1, (-1, CELLS, CELLS))
        pictures: Tensor = self.decoder(cells.contiguous(memory_format=torch.channels_last))
        return pictures / 2 + 0.5


def _doubling(before: int, after: int) -> tuple[nn.Module, nn.Module]:
    """Smooth, since a transposed convolution's chequers would show in an enlarged picture."""
    return nn.Conv2d(before, after, 3, padding=1), nn.Upsample(scale_factor=2, mode="bilinear")
