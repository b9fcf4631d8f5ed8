"""The options that several commands share, and their text turned into values."""

import re
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from ..errors import LandscapeError

if TYPE_CHECKING:
    from ..piece import Run

PieceName = Annotated[
    str, Argument(metavar="[PIECE]", help="A bundled piece, a preset's path, or a picture.")
]
Size = Annotated[
    str | None, Option(metavar="WxH", help="The canvas in pixels.", show_default="1080x1080")
]
Fps = Annotated[str, Option(metavar="N", help="Frames a second: 30, 29.97, 30000/1001.")]
Seed = Annotated[int, Option(metavar="N", help="Another seed gives other strokes.")]
Style = Annotated[Literal["brush", "classic"] | None, Option(help="Overrides the preset's style.")]
Changes = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Change a setting; `settings` lists them."),
]
Channels = Annotated[
    str | None, Option(metavar="N,N", help="The channels to listen to, counted from 1.")
]
Video = Annotated[Path | None, Option("--out", "-o", metavar="OUT.mp4", help="The video to write.")]
Frames = Annotated[
    Path | None, Option(metavar="DIR", help="Write each frame here, from 000000.png.")
]
Quality = Annotated[
    Literal["draft", "good", "master"], Option(help="Speed and size against brushwork.")
]
Force = Annotated[bool, Option("--force", help="Replace files that exist.")]


def parse_size(size: str | None) -> tuple[int, int] | None:
    if size is None:
        return None
    if not (found := re.fullmatch(r"\s*(\d+)\s*[xX\u00d7]\s*(\d+)\s*", size)):
        raise LandscapeError(f"--size cannot be '{size}'. Write it like 1920x1080.")
    return int(found[1]), int(found[2])


def parse_run(size: str | None, fps: str, seed: int, usual: tuple[int, int] | None = None) -> "Run":
    from ..piece import Run

    sides = parse_size(size) or usual or Run().size
    try:
        return Run(sides, Fraction(fps), seed)
    except (ValueError, ArithmeticError):
        raise LandscapeError(f"--fps cannot be '{fps}'. Write it like 30 or 29.97.") from None


def parse_channels(text: str | None) -> list[int]:
    channels: list[int] = []
    for part in [] if text is None else text.split(","):
        found = re.fullmatch(r"\s*(\d{1,3})(?:-(\d{1,3}))?\s*", part)
        span = found and range(int(found[1]), int(found[2] or found[1]) + 1)
        if not span:
            raise LandscapeError(f"--channels cannot be '{text}'. Write it like 1 or 7,8 or 3-6.")
        channels += span
    return channels


def parse_changes(style: str | None, changes: list[str] | None) -> dict[str, str]:
    from ..settings import Settings

    wanted = {"style": style} if style else {}
    for change in changes or []:
        setting, equals, value = change.partition("=")
        if not equals:
            raise LandscapeError(f"--set cannot be '{change}'. Write it like --set energy=1.5.")
        wanted[setting.strip()] = value.strip()
    Settings().changed(wanted)
    return wanted
