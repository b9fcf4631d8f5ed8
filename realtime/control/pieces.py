"""Finding a piece by name, preset or picture, and making a new one."""

import hashlib
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from PIL.Image import Image
from platformdirs import user_cache_path

from ..audio.file import DEMO_TRACK, SoundFile
from ..audio.profile import StudiedSong, study
from ..errors import LandscapeError, suggestion
from ..files import check_readable, check_spares, check_writable, staging
from ..log import printable
from ..network.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from ..network.picture import open_picture
from ..network.sheet import contact_sheet
from ..network.training import Recipe, train
from ..piece import Piece
from ..progress import Progress, unwatched
from .presets import Preset, bundled, preset_text, read_preset

QUICK_STEPS = 500  # for a picture that someone is waiting to see; it costs under 2 dB


@dataclass(frozen=True)
class Trained:
    """The files that training wrote, and the mean PSNR of its contact sheet."""

    preset: Path
    checkpoint: Path
    sheet: Path
    psnr_db: float


def load_piece(piece: str | Path = "joy", progress: Progress = unwatched) -> Piece:
    """Load a bundled piece, a preset's path, or a picture (trained once, then cached)."""
    path = preset_path = find_piece(piece)
    if not is_preset(path) and not is_learned(preset_path := cached_preset(path)):
        learn(path, preset_path, progress)
    preset = read_preset(preset_path)
    return Piece(path.stem, checkpoint_of(preset), preset.settings)


def find_piece(piece: str | Path) -> Path:
    """The preset or the picture that a name stands for."""
    path = bundled().get(str(piece).lower(), Path(piece))
    if not path.suffix and not path.exists():
        if (preset := path.with_suffix(".toml")).exists():
            raise LandscapeError(f"There is no piece '{piece}'. Did you mean '{preset}'?")
        raise LandscapeError(
            f"There is no piece '{piece}'.{suggestion(path.name, bundled())} "
            f"Choose {', '.join(bundled())}, a preset or a picture."
        )
    if path.suffix == ".safetensors":
        raise LandscapeError(f"{path} is a checkpoint. Name the .toml preset that goes with it.")
    return path


def is_preset(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def checkpoint_of(preset: Preset) -> Checkpoint:
    with preset.file.blaming("checkpoint"):
        return load_checkpoint(preset.checkpoint)


def train_piece(
    picture: str | Path,
    preset: str | Path,
    *,
    song: str | Path = DEMO_TRACK,
    recipe: Recipe | None = None,
    force: bool = False,
    progress: Progress = unwatched,
) -> Trained:
    """Write `preset`, with a checkpoint and a contact sheet beside it."""
    picture, preset, song, recipe = Path(picture), Path(preset), Path(song), recipe or Recipe()
    if not is_preset(preset):
        raise LandscapeError(f"{preset} is not a preset's name. End it in .toml.")
    if printable(preset.name) != preset.name:
        raise LandscapeError(f"{preset} has a name that TOML cannot hold. Choose a plainer one.")
    for path in files_of(preset):
        check_spares(path, picture, song)
        check_writable(path, force=force)
    image = open_picture(picture)
    studied = study(SoundFile(song).mono(), str(song))
    return _train_into(preset, picture.stem, image, studied, recipe, progress)


def files_of(preset: Path) -> tuple[Path, Path, Path]:
    return preset, preset.with_suffix(".safetensors"), preset.with_suffix(".sheet.png")


def _train_into(
    preset: Path, about: str, image: Image, studied: StudiedSong, recipe: Recipe, progress: Progress
) -> Trained:
    outputs = files_of(preset)
    checkpoint = train(image, studied, recipe, progress)
    sheet, psnr_db = contact_sheet(checkpoint, image, studied)
    text = preset_text(outputs[1].name, about, {"focus": recipe.focus})
    with staging(preset.parent) as stage:
        (stage / outputs[0].name).write_text(text, encoding="utf-8", errors="replace")
        save_checkpoint(checkpoint, stage / outputs[1].name)
        sheet.save(stage / outputs[2].name, compress_level=1)
    return Trained(*outputs, psnr_db)


def cached_preset(picture: Path) -> Path:
    """Where the piece for a picture with this content is kept."""
    check_readable(picture, "picture")
    with picture.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:32]
    folder = user_cache_path("inner-landscapes", version=version("inner-landscapes"))
    return folder / f"{digest}.toml"


def is_learned(preset: Path) -> bool:
    return preset.exists() and preset.with_suffix(".safetensors").exists()


def learn(picture: Path, preset: Path, progress: Progress) -> None:
    """Train a picture into its place in the cache."""
    image = open_picture(picture)
    preset.parent.mkdir(parents=True, exist_ok=True)
    studied = study(SoundFile(DEMO_TRACK).mono(), "The demo track")
    _train_into(preset, picture.stem, image, studied, Recipe(steps=QUICK_STEPS), progress)
