"""`train`: make a piece."""

import time
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from . import options
from .terminal import progress_bar, say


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
        str, Option(metavar="X,Y", help="Where zoom closes, as shares from the left and the top.")
    ] = "0.5,0.5",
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
    from ..audio.file import DEMO_TRACK
    from ..control.pieces import train_piece
    from ..network.training import Recipe
    from ..settings import Settings

    chosen = Recipe(
        name=recipe,
        grade_strength=grade,
        focus=Settings().changed({"focus": focus}).focus,
        steps=steps,
        seed=seed,
        credits=credit,
    )
    with progress_bar("Training") as progress:
        trained = train_piece(
            picture, preset, song=song or DEMO_TRACK, recipe=chosen, force=force, progress=progress
        )
    say(f"Learned {picture.name} to {trained.psnr_db:.1f} dB in {time.perf_counter() - began:.0f} s.")
    say(f"Wrote {trained.preset}, {trained.checkpoint} and {trained.sheet}.")
