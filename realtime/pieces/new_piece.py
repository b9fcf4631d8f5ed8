"""Training a piece into files of the user's own."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import tomlkit

from ..analysis.profile import study
from ..audio.file import DEMO_TRACK, SoundFile, song_with_cover
from ..errors import LandscapeError
from ..network.checkpoint import checkpoint_bytes
from ..network.sheet import contact_sheet
from ..network.training import Recipe, train
from ..picture.background import colour_of
from ..picture.reading import open_picture
from ..picture.view import Pair
from ..settings import Settings
from ..support.files import numbered
from ..support.logs import Progress, printable, unwatched
from ..support.saving import Outputs
from ..support.toml_file import TomlFile
from .masks import mask_of, masking
from .presets import FORMAT, checkpoint_named_by, is_preset, preset_file, preset_text

NEARBY = ("*", "*/*", "../*", "../*/*")  # where other presets are looked for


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
    if not isinstance(recipe, Recipe):
        raise LandscapeError(f"The recipe cannot be {recipe!r}. Give one like Recipe(steps=900).")
    song = Path(song or song_with_cover(picture) or DEMO_TRACK)
    if not is_preset(preset):
        raise LandscapeError(f"{preset} is not a preset's name. End it in .toml.")
    if printable(preset.name) != preset.name:
        raise LandscapeError(f"{preset} has a name that TOML cannot hold. Choose a plainer one.")
    old = _old_preset(preset) if force else None
    _, checkpoint_path, sheet_path = files_of(preset)
    if force:
        checkpoint_path = _checkpoint_for(preset)
    if old and recipe.focus is None:
        recipe = replace(recipe, focus=_focus_in(old))
    with Outputs([picture, song, mask_of(picture)], force=force) as outputs:
        draft = outputs.claim(preset, lambda: (checkpoint_path, sheet_path))
        text = _edited(old, checkpoint_path.name, recipe) if old else None
        image = open_picture(picture, colour_of(background))
        with_mask = masking(picture, image.width / image.height)
        studied = study(SoundFile(song).mono(), str(song))
        checkpoint = with_mask(train(image, studied, recipe, progress))
        sheet, psnr_db = contact_sheet(checkpoint, image, studied)
        chosen = {"focus": recipe.focus} if recipe.focus else {}
        text = text or preset_text(checkpoint_path.name, picture.stem, chosen)
        draft.write_text(text, encoding="utf-8", errors="replace")
        draft.with_name(checkpoint_path.name).write_bytes(checkpoint_bytes(checkpoint))
        sheet.save(draft.with_name(sheet_path.name), compress_level=1)
    replaced = tuple(path for path in outputs.replaced if path != preset)
    return Trained(preset, checkpoint_path, sheet_path, psnr_db, replaced, old is not None)


def files_of(preset: Path) -> tuple[Path, Path, Path]:
    return preset, preset.with_suffix(".safetensors"), preset.with_suffix(".sheet.png")


def _old_preset(preset: Path) -> TomlFile | None:
    try:
        has_text = preset.is_file() and preset.stat().st_size
        return preset_file(preset) if has_text else None
    except LandscapeError as error:
        raise LandscapeError(f"{error} Or delete it, for a fresh preset.") from None


def _focus_in(old: TomlFile) -> Pair | None:
    with old.blaming("focus"):
        focus = Settings().changed({k: v for k, v in old.values.items() if k == "focus"}).focus
    return None if focus == "auto" else focus


def _checkpoint_for(preset: Path) -> Path:
    """The preset's own name, or a numbered one while other presets paint with that."""
    usual, own = files_of(preset)[1], checkpoint_named_by(preset)
    nearby = (
        path for pattern in NEARBY for path in preset.parent.glob(f"{pattern}.[tT][oO][mM][lL]")
    )
    shared = [checkpoint_named_by(other) for other in nearby if not _is_same(other, preset)]
    return next(
        path
        for path in numbered(usual)
        if not os.path.lexists(path)
        or ((path == usual or _is_same(path, own)) and not any(_is_same(path, s) for s in shared))
    )


def _is_same(one: Path, other: Path | None) -> bool:
    with suppress(OSError):
        return other is not None and one.samefile(other)
    return False


def _edited(old: TomlFile, checkpoint: str, recipe: Recipe) -> str:
    document = tomlkit.parse(old.text)
    document["checkpoint"] = checkpoint
    if recipe.focus and recipe.focus != _focus_in(old):
        document["focus"] = list(recipe.focus)
        if old.is_older and recipe.focus == (0.5, 0.5):
            document["format"] = FORMAT
    return document.as_string()
