"""The colour rule: a place in the picture and a Mel frame in, a colour out."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Annotated

import numpy as np
import torch
from pydantic import BaseModel, ConfigDict, Field
from torch import Tensor, nn
from torch.nn.functional import grid_sample

from ..analysis.mel import MEL_BINS
from ..support.arrays import Floats

MEL_SCALE = 2.0  # a normalised frame strays only about 0.1 from the song's typical one
MOST_FREQUENCIES = 32
HIGHEST_FREQUENCY = 4096

Features = Annotated[int, Field(ge=1, le=64)]
Side = Annotated[int, Field(ge=1, le=1_000_000)]
Grid = tuple[Features, Side, Side]  # height, then width
Frequency = Annotated[int, Field(ge=1, le=HIGHEST_FREQUENCY)]
CHUNK = 4096  # points at a time, so that the layers stay in the processor's cache


class Shape(BaseModel):
    """What rebuilds a network."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    grids: Annotated[tuple[Grid, ...], Field(max_length=8)] = ()
    frequencies: Annotated[tuple[Frequency, ...], Field(max_length=MOST_FREQUENCIES)] = ()
    hidden: Annotated[int, Field(ge=1, le=1024)]
    layers: Annotated[int, Field(ge=1, le=16)]

    @property
    def coordinate_features(self) -> int:
        fourier = 2 + 4 * len(self.frequencies) if self.frequencies else 0
        return fourier + sum(features for features, _, _ in self.grids)


class ColourNetwork(nn.Module):
    """Tanh layers over learned grids (the default recipe) or Fourier features (the classic one)."""

    typical_mel: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.grids = nn.ParameterList(torch.zeros(1, *grid) for grid in shape.grids)
        # The first layer is split in two so that a Mel frame passes once, not once a point.
        self.place = nn.Linear(shape.coordinate_features, shape.hidden)
        self.music = nn.Linear(MEL_BINS, shape.hidden, bias=False)
        widths = [shape.hidden] * shape.layers + [3]
        self.rest = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(widths))
        self.register_buffer("typical_mel", torch.zeros(MEL_BINS))

    def encode(self, points: Tensor) -> Tensor:
        """[frames, points, 2] from -1 to 1 -> [frames, points, coordinate_features]"""
        features = [sample(grid, points) for grid in self.grids]
        if self.shape.frequencies:
            angles = torch.cat([points * math.pi * turns for turns in self.shape.frequencies], -1)
            features += [points, angles.sin(), angles.cos()]
        return torch.cat(features, -1)

    def forward(self, points: Tensor, mels: Tensor) -> Tensor:
        """[frames, points, 2] and [frames, MEL_BINS] -> [frames, points, 3] from 0 to 1"""
        return self.colour(self.encode(points), mels)

    def colour(self, features: Tensor, mels: Tensor) -> Tensor:
        music = self.music((mels - self.typical_mel) * MEL_SCALE)
        values: Tensor = self.place(features).add_(music[:, None])
        for layer in self.rest:
            values = layer(_tanh(values))
        return values.sigmoid()


def _tanh(values: Tensor) -> Tensor:
    """Spoils `values`. On AMD processors, torch's own takes five times as long as this."""
    return values.mul_(2).sigmoid_().mul(2).sub_(1)


def sample(image: Tensor, points: Tensor) -> Tensor:
    """[1, channels, height, width] at [frames, points, 2] -> [frames, points, channels]"""
    # Clamped here because MPS has no border padding.
    inside = 1 - 1 / points.new_tensor([image.shape[3], image.shape[2]])
    clamped = points.clamp(-inside, inside)
    return grid_sample(image, clamped[None], align_corners=False)[0].permute(1, 2, 0)


@torch.inference_mode()
def colours_at(network: ColourNetwork, points: Floats, mel: Floats) -> Floats:
    """Points [..., 2] in shares of the picture, and one Mel frame -> colours [..., 3]"""
    flat = torch.from_numpy((points * 2 - 1).astype(np.float32)).reshape(1, -1, 2)
    mels = torch.from_numpy(mel.astype(np.float32))[None]
    with one_thread():
        chunks = [network(chunk, mels) for chunk in torch.split(flat, CHUNK, 1)]
    return torch.cat(chunks, 1).reshape(*points.shape[:-1], 3).numpy()


@contextmanager
def one_thread() -> Iterator[None]:
    """A second would wait on the renderer's, and make a query several times slower."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def features_of(colours: Tensor) -> Tensor:
    """Nearly the inverse of the network's last step, so that black and white come out exactly."""
    return colours.logit(0.002) / 4


def colours_of(features: Tensor) -> Tensor:
    return (4 * features).sigmoid()
