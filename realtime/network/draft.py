"""A picture that can be painted at once, from its own pixels, while its network is trained.

A small network that comes with the program maps a colour and a Mel frame to paint. With the
picture itself as its grid, it is a checkpoint like any other.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from .checkpoint import Checkpoint, load_checkpoint
from .finder import find
from .maps import as_tensor, make_maps
from .model import ColourNetwork, features_of, one_thread

DIRECT = Path(__file__).with_name("direct.safetensors")
DRAFT_PIXELS = 370_000  # an eighth of each side of 24 megapixels, at which a JPEG opens quickest
LEAST_PIXELS = 256**2


@torch.no_grad()
def draft(image: Image.Image, source: str) -> Checkpoint:
    """`source` names the picture, as the header of its trained checkpoint will."""
    image.load()  # or both threads would
    with ThreadPoolExecutor(1) as other, one_thread():
        finding, direct = other.submit(find, image), _direct()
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
    return replace(direct, header=header, network=network, maps=maps, found=finding.result())


@cache
def _direct() -> Checkpoint:
    return load_checkpoint(DIRECT)
