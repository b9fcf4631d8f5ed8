"""Songs in the order in which they suit a picture or a video."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image

from ...support.arrays import Floats
from ..video import Video
from .model import Model
from .picture_features import PictureEncoder

FRAMES = 12  # of a video, that are looked at
USUAL_SECONDS = 60  # for one that states no length
TEMPERATURE = 0.25  # of the scores' deviation, so that an unsure model still draws from its best


def frames_of(video: Video) -> list[Image.Image]:
    every_seconds = (video.stated_seconds or USUAL_SECONDS) / FRAMES
    frames = [Image.fromarray(pixels) for pixels in video.samples(every_seconds)]
    return frames[1:] or frames  # many open on black


def ranked(
    model: Model,
    picture_encoder: PictureEncoder,
    images: list[Image.Image],
    songs: Mapping[Path, Floats],
) -> dict[Path, float]:
    """Each song's score, best first."""
    seen = model.encoders.picture.embed(
        np.array([picture_encoder.features(image) for image in images])
    ).mean(0)
    scores = {path: float(seen @ model.encoders.song(windows)) for path, windows in songs.items()}
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


def two_of(scores: Mapping[Path, float], seed: int) -> list[Path]:
    """Drawn by the softmax of their scores, and then put in their order."""
    values = np.array(list(scores.values()))
    luck = np.random.default_rng(seed).gumbel(0, TEMPERATURE * values.std(), len(values))
    drawn = np.argsort(values + luck)[-2:]
    return [list(scores)[index] for index in sorted(drawn)]
