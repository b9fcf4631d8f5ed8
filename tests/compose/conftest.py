import shutil
import subprocess

import pytest
from PIL import Image

from inner_landscapes import LandscapeError
from inner_landscapes.compose.detector import model_files
from inner_landscapes.compose.synesthete.networks import Synesthete
from tests.harness.painting import landscape


@pytest.fixture(scope="session")
def detector():
    """The real model's folder. Being of the session, this sees the user's own cache."""
    try:
        return model_files(None)[0].parent
    except LandscapeError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def fluidsynth():
    if not shutil.which("fluidsynth"):
        pytest.skip("needs fluidsynth")


@pytest.fixture(scope="session")
def networks():
    return Synesthete.trained()


@pytest.fixture
def film(tmp_path):
    """Makes a video of a landscape with a white top left corner, from FFmpeg's options."""
    picture = landscape((320, 180))
    picture.paste(Image.new("RGB", (80, 45), "white"))
    picture.save(tmp_path / "still.png")

    def make(name, *options, seconds=3):
        source = "-loop", "1", "-r", "10", "-t", str(seconds), "-i", tmp_path / "still.png"
        line = "ffmpeg", "-v", "error", *source, "-pix_fmt", "yuv420p", *options, tmp_path / name
        subprocess.run(line, check=True)
        return tmp_path / name

    return make
