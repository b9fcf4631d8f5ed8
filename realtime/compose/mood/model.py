"""A mood model's file: the two heads, and the embeddings of the pictures that it has met."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from PIL import Image
from safetensors import SafetensorError, safe_open
from torch import Tensor

from ...errors import LandscapeError, check_format
from ...support.arrays import Floats, Pixels
from ...support.files import check_readable
from .encoders import WIDTH, Encoders
from .sound_features import FEATURES, unit

FORMAT = 1
HEADER_KEY = "inner_landscapes_moods"
MOST_MEGABYTES = 16
PICTURE_FEATURES = 1536
THUMBNAIL = 16  # pixels a side
# A piece's picture is graded, and so differs from its file: usually by 15 levels of 255.
LEAST_LIKENESS, MOST_LEVELS = 0.88, 36


@dataclass(frozen=True)
class Model:
    encoders: Encoders
    thumbnails: Pixels  # [pictures, THUMBNAIL * THUMBNAIL * 3]
    embeddings: Floats  # [pictures, WIDTH]

    def embedding_of(self, image: Image.Image) -> Floats | None:
        """If it has met this picture, under whatever name or at whatever size, or as a piece."""
        wanted, known = thumbnail_of(image).astype(np.float32), self.thumbnails.astype(np.float32)
        levels = np.sqrt(np.square(known - wanted).mean(1))
        likeness = unit(known) @ unit(wanted)
        likeness = np.where(levels < 2, 1, likeness * (levels < MOST_LEVELS))  # a flat one has none
        return self.embeddings[likeness.argmax()] if likeness.max() > LEAST_LIKENESS else None


def thumbnail_of(image: Image.Image) -> Pixels:
    return np.asarray(image.resize((THUMBNAIL, THUMBNAIL), Image.Resampling.BOX)).ravel()


def model_bytes(model: Model) -> bytes:
    known = {"thumbnails": model.thumbnails, "embeddings": model.embeddings}
    tensors = model.encoders.state_dict() | {name: torch.tensor(a) for name, a in known.items()}
    header = json.dumps({"format": FORMAT, "sha256": _digest(tensors)})
    return safetensors.torch.save(tensors, {HEADER_KEY: header})


def load_model(path: Path) -> Model:
    check_readable(path, "mood model")
    try:
        if path.stat().st_size > MOST_MEGABYTES * 10**6:
            raise ValueError("no library within the limits gives so much")
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})[HEADER_KEY])
            check_format(path, header["format"], FORMAT)
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if header["sha256"] != _digest(tensors):
            raise ValueError("the checksum does not match")
        thumbnails = tensors.pop("thumbnails").view(-1, 3 * THUMBNAIL**2)
        embeddings = tensors.pop("embeddings").view(len(thumbnails), WIDTH)
        encoders = Encoders(PICTURE_FEATURES, FEATURES)
        encoders.load_state_dict(tensors)
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError):
        raise LandscapeError(
            f"{path} is damaged or is not a mood model. Copy it again, or make one with "
            "`match learn LIBRARY -o MODEL`."
        ) from None
    return Model(encoders, thumbnails.numpy(), embeddings.numpy())


def _digest(tensors: Mapping[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(tensors[name].numpy().tobytes())
    return digest.hexdigest()
