"""`compose`: make music from a picture or a video, or a picture from a melody."""

import time
from pathlib import Path
from typing import Any, Literal

from ..errors import LandscapeError, check_range
from ..support.files import check_ending
from ..support.terminal import say
from . import options
from .options import argument, option

# For each kind of source: the endings that it can be written with, and the options not for it.
KINDS = {
    "a picture": ((".mid", ".wav"), ("--detector", "--size")),
    "a video": ((".mid", ".wav", ".mp4"), ("--bars", "--size")),
    "two pictures": ((".mid", ".wav", ".mp4"), ("--bars", "--detector")),
    "a melody": ((".png",), ("--detector", "--roll", "--soundfont")),
}


def compose(
    source: Path = argument("SOURCE", "A picture, a piece, a video or a MIDI file."),
    out: Path = option(
        "--out -o OUT",
        ".mid or .wav; .mp4 for a video or a morph; .png for a melody's picture.",
        ...,
    ),
    second: Path | None = argument("PICTURE", "A second picture, to morph into.", None),
    bars: Literal["2", "16"] | None = option(
        "", "Of a picture's music (16), or of a melody to paint (all)."
    ),
    size: Any = options.size("Of a morph, or of a melody's picture."),
    roll: Path | None = option("ROLL.png", "Draw a piano roll too."),
    detector: Path | None = options.DETECTOR,
    soundfont: Path | None = options.SOUNDFONT,
    seed: int = option("N", "Another seed gives other melodies.", 0),
    force: bool = options.FORCE,
) -> None:
    """Compose music from a picture or a video, or paint a melody. It needs the compose extra."""
    began = time.perf_counter()
    from ..compose import compositions
    from ..compose.sources import kind_of
    from ..paint.run import SEEDS, Run

    endings, not_for = KINDS[kind := kind_of(source, second)]
    check_ending("--out", out, endings, f" for {kind}")
    given = {"--bars": bars, "--size": size, "--roll": roll}
    for name, value in (given | {"--detector": detector, "--soundfont": soundfont}).items():
        if value and name in not_for:
            raise LandscapeError(f"{name} is not for {kind}. Leave it out.")
    if soundfont and out.suffix.lower() == ".mid":
        raise LandscapeError("--soundfont is not for a MIDI file, which holds no sound. Use .wav.")
    if size and second and out.suffix.lower() != ".mp4":
        raise LandscapeError("--size is for a morph's pictures. Write an .mp4, or leave it out.")
    if roll:
        check_ending("--roll", roll, (".png",))
    check_range("The seed", seed, SEEDS)
    shape, length = size and Run(size).size, int(bars) if bars else None
    job = compositions.Job(out, roll, length, shape, seed, soundfont, detector)
    what = compositions.compose(kind, source, second, job, force=force)
    written = " and ".join(str(path) for path in (out, roll) if path)
    say(f"Wrote {what} to {written} in {time.perf_counter() - began:.1f} s.")
