"""From a name, a preset or a picture to a piece: the one way, for every driver."""

from pathlib import Path

from ..analysis.profile import study
from ..audio.file import DEMO_TRACK, SoundFile
from ..errors import LandscapeError, suggestion
from ..network.checkpoint import Checkpoint, checkpoint_bytes, load_checkpoint
from ..network.training import Recipe, train
from ..picture.background import Colour, colour_of
from ..picture.reading import open_picture
from ..support.files import is_url
from ..support.logs import Progress, unwatched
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
    if is_preset(path := find_piece(piece)) and background:
        raise LandscapeError(f"--background is for a picture, and {piece} is trained already.")
    return piece_of(path, read_preset(preset_for(path, colour_of(background), progress)))


def known_preset(path: Path, background: Colour | None) -> Path | None:
    """A preset itself, or that of a picture which has been learned."""
    return path if is_preset(path) else cache.find(cache.key_of(path, background))


def preset_for(path: Path, background: Colour | None, progress: Progress) -> Path:
    """As `known_preset`, but a new picture is learned here and now."""
    return known_preset(path, background) or cache.store(
        cache.key_of(path, background), learn(path, background, progress)
    )


def piece_of(path: Path, preset: Preset, checkpoint: Checkpoint | None = None) -> Piece:
    """Every piece is made here. `checkpoint` is the preset's own, if that is loaded already."""
    with preset.file.blaming("checkpoint"):
        checkpoint = checkpoint or load_checkpoint(preset.checkpoint)
    _ = checkpoint.small_picture  # worked out now, and not on the painting thread
    files = path, preset.checkpoint
    return Piece(path.stem, checkpoint, preset.settings, files, preset.file.text)


def as_piece(
    piece: Piece | str | Path, progress: Progress = unwatched, background: str | None = None
) -> Piece:
    if not isinstance(piece, Piece | str | Path):
        raise LandscapeError(f"The piece cannot be {piece!r}. Give its name or its path.")
    return piece if isinstance(piece, Piece) else load_piece(piece, progress, background=background)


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


def learn(picture: Path, background: Colour | None, progress: Progress) -> bytes:
    """A checkpoint's file, for the cache."""
    image = open_picture(picture, background)
    studied = study(SoundFile(DEMO_TRACK).mono(), "The demo track")
    return checkpoint_bytes(train(image, studied, Recipe(steps=QUICK_STEPS), progress))
