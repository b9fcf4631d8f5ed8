"""Small and large inputs, made in the current folder from one picture and one song."""

from pathlib import Path

import numpy as np
import soundfile
from PIL import Image

from inner_landscapes.analysis.mel import HOP
from inner_landscapes.audio.file import SoundFile
from inner_landscapes.support.arrays import Floats
from tests.harness.videos import sound_of

SMALL_PICTURE, LARGE_PICTURE = Path("small.jpg"), Path("large.jpg")
MEGAPIXELS = {SMALL_PICTURE: 0.2, LARGE_PICTURE: 24}
SHORT_SONG, LONG_SONG = Path("short.flac"), Path("long.flac")
SECONDS = {SHORT_SONG: 20, LONG_SONG: 200}


def make(picture: Path, song: Path) -> None:
    image = Image.open(picture).convert("RGB")
    for path, megapixels in MEGAPIXELS.items():
        scale = (megapixels * 1e6 / image.width / image.height) ** 0.5
        image.resize((round(image.width * scale), round(image.height * scale))).save(path)
    stereo, rate = sound_of(song)
    for path, seconds in SECONDS.items():
        soundfile.write(path, np.resize(stereo, (seconds * rate, 2)).clip(-1, 1), rate)


def hops() -> Floats:
    """The short song as frames at 30 fps hear it: [frames, HOP]."""
    sound = np.concatenate(list(SoundFile(SHORT_SONG).mono()))
    return sound[: len(sound) // HOP * HOP].reshape(-1, HOP)
