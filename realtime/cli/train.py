"""`train`: make a piece."""

import time
from pathlib import Path
from typing import Literal

from ..support.terminal import progress_bar, say
from . import options
from .options import argument, option


def train(
    picture: Path = argument("PICTURE", "The picture to paint."),
    preset: Path = option("--out -o NAME.toml", "The preset to write.", ...),
    song: Path | None = argument("SONG", "Music to learn.", None, shown="the demo track"),
    recipe: Literal["grid", "classic"] = option(
        "", "classic takes minutes, and is blurred.", "grid"
    ),
    focus: str | None = option(
        "X,Y", "What stays in view, as shares from the left and the top.", shown="auto"
    ),
    background: str | None = options.BACKGROUND,
    grade: float = option("N", "How strongly the music colours the picture, 0 to 3.", 1.0),
    steps: int | None = option("N", "Train for longer or shorter."),
    credit: str = option("--credits TEXT", "Whose work this is, kept in the checkpoint.", ""),
    seed: int = option("N", "Seeds the weights and the batches.", 0),
    force: bool = options.FORCE,
) -> None:
    """Learn a picture and a song: write a preset, a checkpoint and a contact sheet."""
    began = time.perf_counter()
    from ..network.training import Recipe
    from ..pieces.new_piece import train_piece
    from ..settings import Settings

    typed = Settings().changed({"focus": "auto" if focus is None else focus}).focus
    point = None if typed == "auto" else typed
    chosen = Recipe(recipe, grade, focus=point, steps=steps, seed=seed, credits=credit)
    with progress_bar("Training") as bar:
        trained = train_piece(
            picture,
            preset,
            song=song,
            recipe=chosen,
            background=background,
            force=force,
            progress=bar,
        )
    seconds = time.perf_counter() - began
    say(f"Learned {picture.name} to {trained.psnr_db:.1f} dB in {seconds:.0f} s.")
    say(f"Wrote {trained.preset}, {trained.checkpoint} and {trained.sheet}.")
    if trained.replaced:
        say(f"Replaced {' and '.join(map(str, trained.replaced))}.")
    if trained.kept_edits:
        say(f"Kept the settings and comments in {trained.preset}.")
