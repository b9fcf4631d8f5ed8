"""The network that finds faces, lettering, figures and what draws the eye.

It is MobileNetV3-Small (Howard and others, 2019) under a small feature pyramid.
"""

from enum import IntEnum

import torch
from torch import Tensor, nn
from torch.nn.functional import hardsigmoid, hardswish, interpolate, relu

STRIDE = 8  # pixels to a cell of the output
MULTIPLE = 32  # of which the input's sides must be
USUAL_SIZE = 32  # pixels, against which the log of a size is given
# Each block's width within, its width out, its kernel, its stride and its width of excitation.
STAGES = (
    ((16, 16, 3, 2, 8), (72, 24, 3, 2, 0), (88, 24, 3, 1, 0)),
    (
        (96, 40, 5, 2, 24),
        (240, 40, 5, 1, 64),
        (240, 40, 5, 1, 64),
        (120, 48, 5, 1, 32),
        (144, 48, 5, 1, 40),
    ),
    ((288, 96, 5, 2, 72), (576, 96, 5, 1, 144), (576, 96, 5, 1, 144)),
)
PYRAMID = 40
MEAN, DEVIATION = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]


class Output(IntEnum):
    """The channels that it gives. Those that are not places or sizes are logits."""

    FACE = 0  # that one is centred in this cell
    FACE_ACROSS = 1  # from the cell's centre, in cells
    FACE_DOWN = 2
    FACE_SIZE = 3  # from the brow to the chin
    LETTERING = 4
    LETTER_SIZE = 5
    FIGURE = 6  # a person or an animal
    SALIENCY = 7


class Block(nn.Module):
    def __init__(self, taken: int, shape: tuple[int, int, int, int, int], is_early: bool) -> None:
        super().__init__()
        within, given, kernel, stride, excited = shape
        self.is_early, self.is_residual = is_early, stride == 1 and taken == given
        self.expand = nn.Conv2d(taken, within, 1) if within != taken else None
        self.spread = nn.Conv2d(within, within, kernel, stride, kernel // 2, groups=within)
        self.squeeze = nn.Conv2d(within, excited, 1) if excited else None
        self.excite = nn.Conv2d(excited, within, 1) if excited else None
        self.project = nn.Conv2d(within, given, 1)

    def forward(self, taken: Tensor) -> Tensor:
        activation = relu if self.is_early else hardswish
        values = activation(self.spread(activation(self.expand(taken)) if self.expand else taken))
        if self.squeeze and self.excite:
            squeezed = relu(self.squeeze(values.mean((2, 3), keepdim=True)))
            values = values * hardsigmoid(self.excite(squeezed))
        given: Tensor = self.project(values)
        return given + taken if self.is_residual else given


class FinderNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem, self.stages, width = nn.Conv2d(3, 16, 3, 2, 1), nn.ModuleList(), 16
        for shapes in STAGES:
            self.stages.append(stage := nn.Sequential())
            for shape in shapes:
                stage.append(Block(width, shape, is_early=shapes is STAGES[0]))
                width = shape[1]
        self.sideways = nn.ModuleList(nn.Conv2d(shapes[-1][1], PYRAMID, 1) for shapes in STAGES)
        self.merges = nn.ModuleList(nn.Conv2d(PYRAMID, PYRAMID, 3, padding=1) for _ in STAGES)
        self.head = nn.Conv2d(PYRAMID, len(Output), 3, padding=1)

    def forward(self, pictures: Tensor) -> Tensor:
        """[pictures, 3, height, width] from 0 to 1 -> [pictures, len(Output), rows, columns]"""
        standard = ((pictures - MEAN) / DEVIATION).contiguous(memory_format=torch.channels_last)
        levels = [hardswish(self.stem(standard))]
        for stage in self.stages:
            levels.append(stage(levels[-1]))
        merged = None
        for index in reversed(range(len(STAGES))):
            values = self.sideways[index](levels[index + 1])
            if merged is not None:
                values = values + interpolate(merged, scale_factor=2, mode="bilinear")
            merged = relu(self.merges[index](values))
        found: Tensor = self.head(merged)
        return found
