"""A picture that can be painted at once, from its own pixels, while its network is trained.

A small network that comes with the program maps a colour and a Mel frame to paint. With the
picture itself as its grid, it is a checkpoint like any other.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from .checkpoint import Checkpoint, load_checkpoint
from .finder import find
from .maps import as_tensor, make_maps
from .model import ColourNetwork, one_thread

DIRECT = Path(__file__).with_name("direct.safetensors")
DRAFT_PIXELS = 600_000  # which keeps it under 4 MB in a take
LEAST_PIXELS = 256**2


def features_of(colours: Tensor) -> Tensor:
    """Nearly the inverse of the network's last step, so that black and white come out exactly."""
    return colours.logit(0.002) / 4


@torch.no_grad()
def draft(image: Image.Image, source: str) -> Checkpoint:
    """`source` names the picture, as the header of its trained checkpoint will."""
    direct = _direct()
    with one_thread():
        picture = as_tensor(image, np.clip(image.width * image.height, LEAST_PIXELS, DRAFT_PIXELS))
        weights = direct.network.state_dict()
        # Its fourth input is the picture's mean lightness, which is the same at every place.
        colour, lightness = weights["place.weight"].split([3, 1], dim=1)
        weights["place.bias"] = weights["place.bias"] + lightness[:, 0] * picture.mean()
        weights["place.weight"], weights["grids.0"] = colour, features_of(picture)
        shape = direct.header.shape.model_copy(update={"grids": (tuple(picture.shape[1:]),)})
        with torch.device("meta"):
            network = ColourNetwork(shape)
        network.load_state_dict({k: v.half().float() for k, v in weights.items()}, assign=True)
        maps = make_maps(image, direct.header.crops)
    own = {"shape": shape, "picture_aspect": image.width / image.height, "source": source}
    header = direct.header.model_copy(update=own)
    return replace(direct, header=header, network=network, maps=maps, found=find(image))


@cache
def _direct() -> Checkpoint:
    return load_checkpoint(DIRECT)
