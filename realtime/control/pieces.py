"""Finding a piece by name, preset or picture, and making a new one."""

import hashlib
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from ..audio.file import DEMO_TRACK, SoundFile
from ..audio.profile import study
from ..errors import LandscapeError, suggestion
from ..files import check_readable, check_spares, check_writable, staging
from ..network.checkpoint import load_checkpoint, save_checkpoint
from ..network.picture import open_picture
from ..network.sheet import contact_sheet
from ..network.training import Recipe, train
from ..piece import Piece
from ..progress import Progress, unwatched
from .presets import bundled, preset_text, read_preset


@dataclass(frozen=True)
class Trained:
    """The files that training wrote, and the mean PSNR of its contact sheet."""

    preset: Path
    checkpoint: Path
    sheet: Path
    psnr_db: float


def load_piece(piece: str | Path = "joy", progress: Progress = unwatched) -> Piece:
    """Load a bundled piece, a preset's path, or a picture (trained once, then cached)."""
    path = bundled().get(str(piece).lower(), Path(piece))
    if not path.suffix and not path.exists():
        raise LandscapeError(
            f"There is no piece '{piece}'.{suggestion(str(piece), bundled())} "
            f"Choose {', '.join(bundled())}, a preset or a picture."
        )
    if path.suffix == ".safetensors":
        raise LandscapeError(f"{path} is a checkpoint. Name the .toml preset that goes with it.")
    preset = read_preset(path if path.suffix.lower() == ".toml" else _cached(path, progress))
    return Piece(path.stem, load_checkpoint(preset.checkpoint), preset.settings)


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
    if preset.suffix.lower() != ".toml":
        raise LandscapeError(f"{preset} is not a preset's name. End it in .toml.")
    outputs = preset, preset.with_suffix(".safetensors"), preset.with_suffix(".sheet.png")
    for path in outputs:
        check_spares(path, picture, song)
        check_writable(path, force=force)
    image = open_picture(picture)
    studied = study(SoundFile(song).mono(), str(song))
    checkpoint = train(image, studied, recipe, progress)
    sheet, psnr_db = contact_sheet(checkpoint, image, studied)
    text = preset_text(outputs[1].name, picture.stem, {"focus": recipe.focus})
    with staging(preset.parent) as stage:
        (stage / outputs[0].name).write_text(text, encoding="utf-8", errors="replace")
        save_checkpoint(checkpoint, stage / outputs[1].name)
        sheet.save(stage / outputs[2].name, compress_level=1)
    return Trained(*outputs, psnr_db)


def _cached(picture: Path, progress: Progress) -> Path:
    check_readable(picture, "picture")
    with picture.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:32]
    folder = user_cache_path("inner-landscapes", version=version("inner-landscapes"))
    preset = folder / f"{digest}.toml"
    if not (preset.exists() and preset.with_suffix(".safetensors").exists()):
        folder.mkdir(parents=True, exist_ok=True)
        train_piece(picture, preset, force=True, progress=progress)
    return preset
