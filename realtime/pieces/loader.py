"""From a name, a preset or a picture to a piece: the one way, for every driver."""

from dataclasses import replace
from pathlib import Path

from ..analysis.profile import study
from ..audio.file import DEMO_TRACK, SoundFile
from ..errors import LandscapeError, suggestion
from ..network.checkpoint import Checkpoint, checkpoint_bytes, load_checkpoint
from ..network.draft import DRAFT_PIXELS, draft
from ..network.training import Recipe, train
from ..picture.background import Colour, colour_of
from ..picture.reading import open_picture
from ..settings import Settings
from ..support.files import is_url
from ..support.logs import Progress, unwatched
from . import cache
from .masks import masking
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


def preset_for(path: Path, background: Colour | None, progress: Progress) -> Path:
    """A preset itself, or that of a picture, which is learned here and now if it is new."""
    if is_preset(path):
        return path
    key = cache.key_of(path, background)
    return cache.find(key) or cache.store(key, learn(path, background, key, progress))


def piece_of(path: Path, preset: Preset, checkpoint: Checkpoint | None = None) -> Piece:
    """`checkpoint` is the preset's own, if that is loaded already."""
    with preset.file.blaming("checkpoint"):
        loaded = checkpoint or load_checkpoint(preset.checkpoint)
    files = path, preset.checkpoint
    return Piece(
        path.stem, checkpoint or _ready(path, loaded), preset.settings, files, preset.file.text
    )


def draft_of(picture: Path, background: Colour | None, key: str) -> Piece:
    """A picture that has not been learned, in a fraction of a second. `key` is the cache's."""
    checkpoint = draft(open_picture(picture, background, DRAFT_PIXELS), key)
    return Piece(picture.stem, _ready(picture, checkpoint), Settings(), (picture,))


def _ready(path: Path, checkpoint: Checkpoint) -> Checkpoint:
    checkpoint = masking(path, checkpoint.header.picture_aspect)(checkpoint)
    _ = checkpoint.picture_maps  # worked out now, and not on the painting thread
    return checkpoint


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


def learn(picture: Path, background: Colour | None, key: str, progress: Progress) -> bytes:
    """A checkpoint's file, for the cache."""
    image = open_picture(picture, background)
    studied = study(SoundFile(DEMO_TRACK).mono(), "The demo track")
    trained = train(image, studied, Recipe(steps=QUICK_STEPS), progress)
    header = trained.header.model_copy(update={"source": key})
    return checkpoint_bytes(replace(trained, header=header))
