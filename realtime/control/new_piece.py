"""Training a piece into files of the user's own."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import tomlkit

from ..audio.file import DEMO_TRACK, SoundFile, song_with_cover
from ..audio.profile import study
from ..errors import LandscapeError
from ..files import numbered
from ..log import printable
from ..network.background import colour_of
from ..network.checkpoint import checkpoint_bytes
from ..network.picture import open_picture
from ..network.sheet import contact_sheet
from ..network.training import Recipe, train
from ..progress import Progress, unwatched
from ..saving import Outputs
from .presets import Preset, is_preset, preset_text, read_preset


@dataclass(frozen=True)
class Trained:
    """The files that training wrote, and the mean PSNR of its contact sheet."""

    preset: Path
    checkpoint: Path
    sheet: Path
    psnr_db: float
    replaced: tuple[Path, ...] = ()
    kept_edits: bool = False  # the preset was there, and only its checkpoint or focus is new


def train_piece(
    picture: str | Path,
    preset: str | Path,
    *,
    song: str | Path | None = None,
    recipe: Recipe | None = None,
    background: str | None = None,
    force: bool = False,
    progress: Progress = unwatched,
) -> Trained:
    """Write `preset`, with a checkpoint and a contact sheet beside it."""
    picture, preset, recipe = Path(picture), Path(preset), recipe or Recipe()
    song = Path(song or song_with_cover(picture) or DEMO_TRACK)
    if not is_preset(preset):
        raise LandscapeError(f"{preset} is not a preset's name. End it in .toml.")
    if printable(preset.name) != preset.name:
        raise LandscapeError(f"{preset} has a name that TOML cannot hold. Choose a plainer one.")
    old = read_preset(preset) if force and preset.is_file() and preset.stat().st_size else None
    checkpoint_path, sheet_path = _checkpoint_for(preset, old), files_of(preset)[2]
    if old and recipe.focus is None:
        recipe = replace(recipe, focus=old.settings.focus)
    with Outputs([picture, song], force=force) as outputs:
        draft = outputs.claim(preset, lambda: (checkpoint_path, sheet_path))
        text = _edited(old, checkpoint_path.name, recipe) if old else None
        image = open_picture(picture, colour_of(background))
        studied = study(SoundFile(song).mono(), str(song))
        checkpoint = train(image, studied, recipe, progress)
        sheet, psnr_db = contact_sheet(checkpoint, image, studied)
        chosen = {"focus": checkpoint.header.focus}
        text = text or preset_text(checkpoint_path.name, picture.stem, chosen)
        draft.write_text(text, encoding="utf-8", errors="replace")
        draft.with_name(checkpoint_path.name).write_bytes(checkpoint_bytes(checkpoint))
        sheet.save(draft.with_name(sheet_path.name), compress_level=1)
    replaced = tuple(path for path in outputs.replaced if path != preset)
    return Trained(preset, checkpoint_path, sheet_path, psnr_db, replaced, old is not None)


def files_of(preset: Path) -> tuple[Path, Path, Path]:
    return preset, preset.with_suffix(".safetensors"), preset.with_suffix(".sheet.png")


def _checkpoint_for(preset: Path, old: Preset | None) -> Path:
    """The preset's own name, or a numbered one while other presets beside it paint with that."""
    usual, shared = files_of(preset)[1], []
    for other in filter(is_preset, preset.parent.glob("*")):
        with suppress(LandscapeError, OSError):
            if not _is_same(other, preset):
                shared.append(read_preset(other).checkpoint)
    return next(
        path
        for path in numbered(usual)
        if not os.path.lexists(path)
        or (
            (path == usual or (old is not None and _is_same(path, old.checkpoint)))
            and not any(_is_same(path, used) for used in shared)
        )
    )


def _is_same(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


def _edited(old: Preset, checkpoint: str, recipe: Recipe) -> str:
    document = tomlkit.parse(old.file.text)
    document["checkpoint"] = checkpoint
    if recipe.focus and recipe.focus != old.settings.focus:
        document["focus"] = list(recipe.focus)
    return document.as_string()
