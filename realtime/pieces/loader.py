"""Finding a piece by name, preset or picture."""

from pathlib import Path

from ..analysis.profile import study
from ..audio.file import DEMO_TRACK, SoundFile
from ..errors import LandscapeError, suggestion
from ..network.checkpoint import Checkpoint, checkpoint_bytes, load_checkpoint
from ..network.training import Recipe, train
from ..picture.background import Colour, colour_of
from ..picture.reading import open_picture
from ..support.files import is_url
from ..support.progress import Progress, unwatched
from . import cache
from .piece import Piece
from .presets import Preset, bundled, is_preset, read_preset

QUICK_STEPS = 500  # for a picture that someone is waiting to see; it costs under 2 dB


def load_piece(
    piece: str | Path = "joy", progress: Progress = unwatched, *, background: str | None = None
) -> Piece:
    """Load a bundled piece, a preset's path, or a picture (trained once, then cached).

    `background` is the colour behind a picture that has transparency.
    """
    path = preset_path = find_piece(piece)
    if not is_preset(path):
        key = cache.key_of(path, colour := colour_of(background))
        preset_path = cache.find(key) or cache.store(key, learn(path, colour, progress))
    elif background:
        raise LandscapeError(f"--background is for a picture, and {piece} is trained already.")
    preset = read_preset(preset_path)
    return Piece(path.stem, checkpoint_of(preset), preset.settings, (path, preset.checkpoint))


def as_piece(piece: Piece | str | Path) -> Piece:
    if not isinstance(piece, Piece | str | Path):
        raise LandscapeError(f"The piece cannot be {piece!r}. Give its name or its path.")
    return piece if isinstance(piece, Piece) else load_piece(piece)


def find_piece(piece: str | Path) -> Path:
    """The preset or the picture that a name stands for."""
    path = bundled().get(str(piece).lower(), Path(piece))
    if not (path.suffix or path.exists() or is_url(path)):
        if (preset := path.with_suffix(".toml")).exists():
            raise LandscapeError(f"There is no piece '{piece}'. Did you mean '{preset}'?")
        raise LandscapeError(
            f"There is no piece '{piece}'.{suggestion(path.name, bundled())} "
            f"Choose {', '.join(bundled())}, a preset or a picture."
        )
    if path.suffix == ".safetensors":
        raise LandscapeError(f"{path} is a checkpoint. Name the .toml preset that goes with it.")
    return path


def checkpoint_of(preset: Preset) -> Checkpoint:
    with preset.file.blaming("checkpoint"):
        return load_checkpoint(preset.checkpoint)


def learn(picture: Path, background: Colour | None, progress: Progress) -> bytes:
    """A checkpoint's file, for the cache."""
    image = open_picture(picture, background)
    studied = study(SoundFile(DEMO_TRACK).mono(), "The demo track")
    return checkpoint_bytes(train(image, studied, Recipe(steps=QUICK_STEPS), progress))
