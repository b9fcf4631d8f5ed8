"""`train`: make a piece."""

import time
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..support.terminal import progress_bar, say
from . import options


def train(
    picture: Annotated[Path, Argument(metavar="PICTURE", help="The picture to paint.")],
    preset: Annotated[
        Path, Option("--out", "-o", metavar="NAME.toml", help="The preset to write.")
    ],
    song: Annotated[
        Path | None,
        Argument(metavar="SONG", help="Music to learn.", show_default="the demo track"),
    ] = None,
    recipe: Annotated[
        Literal["grid", "classic"], Option(help="classic takes minutes, and is blurred.")
    ] = "grid",
    focus: Annotated[
        str | None,
        Option(
            metavar="X,Y",
            help="Where zoom closes, as shares from the left and the top.",
            show_default="0.5,0.5",
        ),
    ] = None,
    background: options.Background = None,
    grade: Annotated[
        float, Option(metavar="N", help="How strongly the music colours the picture, 0 to 3.")
    ] = 1.0,
    steps: Annotated[int | None, Option(metavar="N", help="Train for longer or shorter.")] = None,
    credit: Annotated[
        str, Option("--credits", metavar="TEXT", help="Whose work this is, kept in the checkpoint.")
    ] = "",
    seed: Annotated[int, Option(metavar="N", help="Seeds the weights and the batches.")] = 0,
    force: options.Force = False,
) -> None:
    """Learn a picture and a song: write a preset, a checkpoint and a contact sheet."""
    began = time.perf_counter()
    from ..network.training import Recipe
    from ..pieces.new_piece import train_piece
    from ..settings import Settings

    chosen = Recipe(
        name=recipe,
        grade_strength=grade,
        focus=None if focus is None else Settings().changed({"focus": focus}).focus,
        steps=steps,
        seed=seed,
        credits=credit,
    )
    with progress_bar("Training") as progress:
        trained = train_piece(
            picture,
            preset,
            song=song,
            recipe=chosen,
            background=background,
            force=force,
            progress=progress,
        )
    seconds = time.perf_counter() - began
    say(f"Learned {picture.name} to {trained.psnr_db:.1f} dB in {seconds:.0f} s.")
    say(f"Wrote {trained.preset}, {trained.checkpoint} and {trained.sheet}.")
    if trained.replaced:
        say(f"Replaced {' and '.join(map(str, trained.replaced))}.")
    if trained.kept_edits:
        say(f"Kept the settings and comments in {trained.preset}.")
