import pickle
import re
import shutil
import sys

import numpy as np
import pytest
import torch
from filelock import FileLock

from inner_landscapes import LandscapeError, load_piece, train_piece
from inner_landscapes.audio.file import DEMO_TRACK, SoundFile
from inner_landscapes.compose.hub import fetched
from inner_landscapes.paint.context import headless
from tests.harness.commands import ROOT
from tests.harness.desktop import open_desktop
from tests.harness.logs import logged
from tests.harness.painting import landscape
from tests.harness.reference import compare
from tests.harness.rig import open_rig

if sys.platform == "win32":
    collect_ignore = ["cli/test_perform.py", "cli/test_record.py"]  # terminals and signals of POSIX


def skip_without_ffmpeg(event, arguments):
    if event == "subprocess.Popen" and re.match(r"\W*ff(mpeg|probe)\b", str(arguments[1])):
        pytest.skip("needs the programs ffmpeg and ffprobe")


if not shutil.which("ffmpeg"):
    sys.addaudithook(skip_without_ffmpeg)


def pytest_addoption(parser):
    parser.addoption("--update-references", action="store_true", help="repaint tests/reference")


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    """The workers already fill the cores."""
    torch.set_num_threads(1)


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "states"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "cache"))
    monkeypatch.setenv("MESA_SHADER_CACHE_DIR", str(tmp_path.parent))


@pytest.fixture(scope="session")
def joy():
    return load_piece("joy")


@pytest.fixture(scope="session")
def demo():
    """The demo track as the analyser hears it."""
    return np.concatenate(list(SoundFile(DEMO_TRACK).mono()))


@pytest.fixture(scope="session")
def trained(tmp_path_factory, worker_id):
    """The files of a piece trained with the defaults, beside its picture.png."""
    base = tmp_path_factory.getbasetemp()
    folder = base if worker_id == "master" else base.parent  # which all the workers share
    with FileLock(folder / "trained.lock"):
        if not (kept := folder / "trained.pickle").exists():
            landscape().save(folder / "picture.png")
            kept.write_bytes(pickle.dumps(train_piece(folder / "picture.png", folder / "sun.toml")))
    return pickle.loads(kept.read_bytes())


@pytest.fixture(scope="session")
def sun(trained):
    return load_piece(trained.preset)


@pytest.fixture(scope="session")
def encoder():
    """The real model's folder. Being of the session, this sees the user's own cache."""
    try:
        return fetched("facebook/dinov2-small", None, "The picture encoder", "")[0].parent
    except LandscapeError as error:
        pytest.skip(str(error))


@pytest.fixture
def gl():
    with headless() as current:
        yield current


@pytest.fixture
def reference(gl, request):
    """Holds a list of frames to the picture of a name."""
    if "llvmpipe" not in gl.info["GL_RENDERER"]:
        pytest.skip("needs Mesa's software renderer")
    update = request.config.getoption("--update-references")
    return lambda name, frames: compare(frames, ROOT / f"tests/reference/{name}.png", update=update)


@pytest.fixture
def log():
    with logged() as lines:
        yield lines


@pytest.fixture
def rig(monkeypatch):
    """A sound server for this process's own devices: its microphone hears its speakers."""
    if not shutil.which("pulseaudio"):
        pytest.skip("needs pulseaudio")
    with open_rig() as opened:
        for name, value in opened.env.items():
            monkeypatch.setenv(name, value)
        yield opened


@pytest.fixture
def desktop(tmp_path, monkeypatch):
    """A 1280x1200 screen, and speakers that the microphone hears. Commands run in `tmp_path`."""
    needs = ["Xvfb", "xdotool", "pulseaudio", "paplay"]
    if not all(map(shutil.which, needs)):
        pytest.skip(f"needs {needs}")
    monkeypatch.chdir(tmp_path)
    with open_desktop() as opened:
        yield opened


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "pieces").is_dir():
        pytest.skip("needs the source paintings and recordings in ../shared")
    return folder
