"""The checkpoint file: safetensors arrays and a JSON header, with all that painting needs."""

import hashlib
import json
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import safetensors.numpy
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat
from safetensors import SafetensorError, safe_open

from ..arrays import Floats, Pixels
from ..audio.mel import HOP, RATE, WINDOW
from ..audio.profile import SongProfile
from ..errors import LandscapeError
from ..files import check_readable, replacing
from ..settings import Share
from ..view import pixel_centres
from .colours import colours_at
from .maps import Maps
from .model import ColourNetwork, Shape

FORMAT = 1
HEADER_KEY = "inner_landscapes"  # one key, since safetensors writes several in any order

Crop = Annotated[float, Field(gt=0, le=1)]
Arrays = dict[str, NDArray[Any]]


class Header(BaseModel):
    """Everything in a checkpoint that is not an array."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    recipe: Literal["grid", "classic"]
    shape: Shape
    analyser: tuple[int, int, int] = (RATE, WINDOW, HOP)
    picture_aspect: PositiveFloat
    crops: tuple[Crop, Crop, Crop]  # the view's side at each zoom level
    focus: tuple[Share, Share]  # where the classic recipe's learned zoom closes
    grade_strength: float
    grade_spread: tuple[float, float, float]
    credits: str


@dataclass(frozen=True)
class Checkpoint:
    header: Header
    network: ColourNetwork
    profile: SongProfile
    maps: Maps
    losses: Floats  # [steps]

    @cached_property
    def small_picture(self) -> Pixels:
        """The picture at the maps' size, by which strokes find where its colour changes."""
        height, width, _ = self.maps.regions.shape
        quiet = self.profile.typical_mel * 0.9  # at which a classic network shows its widest
        finer = 2 if self.header.recipe == "grid" else 1
        colours = colours_at(self.network, pixel_centres(finer * width, finer * height), quiet)
        averaged = colours.reshape(height, finer, width, finer, 3).mean(axis=(1, 3))
        return np.asarray(averaged * 255, np.uint8)


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    with replacing(path) as unfinished:
        unfinished.write_bytes(checkpoint_bytes(checkpoint))


def checkpoint_bytes(checkpoint: Checkpoint) -> bytes:
    weights = checkpoint.network.state_dict()
    arrays: Arrays = {f"network.{name}": value.half().numpy() for name, value in weights.items()}
    arrays |= {f"profile.{name}": value for name, value in vars(checkpoint.profile).items()}
    arrays |= {f"maps.{name}": value for name, value in vars(checkpoint.maps).items()}
    arrays["losses"] = checkpoint.losses
    arrays = {name: np.ascontiguousarray(value) for name, value in arrays.items()}
    header = checkpoint.header.model_dump(mode="json")
    text = json.dumps({"format": FORMAT, "sha256": _digest(header, arrays), "header": header})
    return safetensors.numpy.save(arrays, {HEADER_KEY: text})


def load_checkpoint(path: Path) -> Checkpoint:
    check_readable(path, "checkpoint")
    try:
        with safe_open(path, "numpy") as file:
            stored = json.loads((file.metadata() or {})[HEADER_KEY])
            if stored["format"] > FORMAT:
                raise LandscapeError(
                    f"{path} has format {stored['format']}, and this release reads {FORMAT}. "
                    "Upgrade Inner Landscapes."
                )
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if stored["sha256"] != _digest(stored["header"], arrays):
            raise ValueError("the checksum does not match")
        return _assemble(Header.model_validate(stored["header"]), arrays)
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise LandscapeError(
            f"{path} is damaged or is not a checkpoint. Copy it again, or train a new one."
        ) from error


def _assemble(header: Header, arrays: Arrays) -> Checkpoint:
    if header.analyser != (RATE, WINDOW, HOP):
        raise ValueError("the analyser is not that of this format")
    # Built without memory, so that it takes the file's arrays and no size that it only declares.
    with torch.device("meta"):
        network = ColourNetwork(header.shape)
    weights = {
        name: torch.from_numpy(arrays[f"network.{name}"]).float() for name in network.state_dict()
    }
    network.load_state_dict(weights, assign=True)
    profile = SongProfile(*(arrays[f"profile.{field.name}"] for field in fields(SongProfile)))
    maps = Maps(*(arrays[f"maps.{field.name}"] for field in fields(Maps)))
    return Checkpoint(header, network, profile, maps, arrays["losses"])


def _digest(header: object, arrays: Arrays) -> str:
    digest = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()
