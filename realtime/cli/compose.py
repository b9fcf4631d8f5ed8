"""`compose`: make music from a picture or a video, or a picture from a melody."""

import time
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..errors import LandscapeError, check_range
from ..support.files import check_ending
from ..support.terminal import say
from . import options

ENDINGS = {
    "a picture": (".mid", ".wav"),
    "a video": (".mid", ".wav", ".mp4"),
    "two pictures": (".mid", ".wav", ".mp4"),
    "a melody": (".png",),
}
NOT_FOR = {
    "a picture": ("--detector", "--size"),
    "a video": ("--bars", "--size"),
    "two pictures": ("--bars", "--detector"),
    "a melody": ("--detector", "--roll", "--soundfont"),
}


def compose(
    source: Annotated[
        Path, Argument(metavar="SOURCE", help="A picture, a piece, a video or a MIDI file.")
    ],
    out: Annotated[
        Path,
        Option(
            "--out",
            "-o",
            metavar="OUT",
            help=".mid or .wav; .mp4 for a video or a morph; .png for a melody's picture.",
        ),
    ],
    second: Annotated[
        Path | None, Argument(metavar="PICTURE", help="A second picture, to morph into.")
    ] = None,
    bars: Annotated[
        Literal["2", "16"] | None,
        Option(help="Of a picture's music (16), or of a melody to paint (all)."),
    ] = None,
    size: Annotated[
        str | None, Option(metavar="WxH", help="Of a morph, or of a melody's picture.")
    ] = None,
    roll: Annotated[Path | None, Option(metavar="ROLL.png", help="Draw a piano roll too.")] = None,
    detector: options.Detector = None,
    soundfont: options.SoundFont = None,
    seed: Annotated[int, Option(metavar="N", help="Another seed gives other melodies.")] = 0,
    force: options.Force = False,
) -> None:
    """Compose music from a picture or a video, or paint a melody. It needs the compose extra."""
    began = time.perf_counter()
    from ..compose import compositions
    from ..compose.sources import kind_of
    from ..paint.run import SEEDS, Run

    kind = kind_of(source, second)
    check_ending("--out", out, ENDINGS[kind], f" for {kind}")
    given = {"--bars": bars, "--size": size, "--roll": roll}
    for option, value in (given | {"--detector": detector, "--soundfont": soundfont}).items():
        if value and option in NOT_FOR[kind]:
            raise LandscapeError(f"{option} is not for {kind}. Leave it out.")
    if soundfont and out.suffix.lower() == ".mid":
        raise LandscapeError("--soundfont is not for a MIDI file, which holds no sound. Use .wav.")
    if size and second and out.suffix.lower() != ".mp4":
        raise LandscapeError("--size is for a morph's pictures. Write an .mp4, or leave it out.")
    if roll:
        check_ending("--roll", roll, (".png",))
    check_range("The seed", seed, SEEDS)
    shape = options.parse_size(size)
    shape, length = shape and Run(shape).size, int(bars) if bars else None

    job = compositions.Job(out, roll, length, shape, seed, soundfont, detector)
    what = compositions.compose(kind, source, second, job, force=force)
    written = " and ".join(str(path) for path in (out, roll) if path)
    say(f"Wrote {what} to {written} in {time.perf_counter() - began:.1f} s.")
