"""The colours that a network should learn, and how far it is from them."""

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn

from ..picture.view import View
from ..support.arrays import Floats
from .checkpoint import Header
from .grade import Grade
from .maps import as_tensor, edge_weights
from .model import sample

CLASSIC_AREA = 512**2


class Targets(nn.Module):
    """The default recipe grades the picture by the music. The classic one crops it by zoom."""

    picture: Tensor  # [1, 4, height, width]: colours and loss weights
    views: Tensor  # [3, 2, 2]: each level's centre and half size, from -1 to 1

    def __init__(self, image: Image.Image, header: Header, typical_mel: Floats) -> None:
        super().__init__()
        is_classic = header.recipe == "classic"
        area = CLASSIC_AREA if is_classic else float(np.prod(header.shape.grids[-1][1:]))
        picture = as_tensor(image, area)
        self.register_buffer("picture", torch.cat([picture, edge_weights(picture)], 1))
        views = [View.around(header.focus, c, c) for c in (header.crops if is_classic else [1] * 3)]
        frames = [
            [[2 * v.left + v.width - 1, 2 * v.top + v.height - 1], [v.width, v.height]]
            for v in views
        ]
        self.register_buffer("views", torch.tensor(frames, dtype=torch.float32))
        self.grade = Grade(
            torch.from_numpy(typical_mel).float(),
            torch.tensor(header.grade_spread),
            float(picture.mean()),
            header.grade_strength,
        )

    def forward(self, points: Tensor, mels: Tensor, levels: Tensor) -> tuple[Tensor, Tensor]:
        """For the network's arguments and each frame's zoom level: colours, and their weights."""
        centres, sizes = self.views[levels, :1], self.views[levels, 1:]
        found = sample(self.picture, centres + points * sizes)
        return self.grade(found[..., :3], mels), found[..., 3:]

    @torch.inference_mode()
    def colours_at(self, points: Floats, mel: Floats, level: int) -> Floats:
        """The counterpart of `model.colours_at`."""
        flat = torch.from_numpy(points * 2 - 1).float().reshape(1, -1, 2)
        colours, _ = self.forward(flat, torch.from_numpy(mel).float()[None], torch.tensor([level]))
        return colours.reshape(*points.shape[:-1], 3).numpy()


def colour_loss(predicted: Tensor, target: Tensor, weights: Tensor) -> Tensor:
    error = predicted - target
    return (weights * (0.5 * error.abs() + 0.5 * error**2)).mean()


def psnr_db(predicted: Floats, target: Floats) -> float:
    return float(-10 * np.log10(np.mean((predicted - target) ** 2) + 1e-12))
