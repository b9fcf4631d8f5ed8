"""The options that several commands share, and their text turned into values."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from ..errors import LandscapeError, needs_model
from ..support import parsing

if TYPE_CHECKING:
    from ..paint.run import Run

PieceName = Annotated[
    str, Argument(metavar="PIECE", help="A bundled piece, a preset's path, or a picture.")
]
Size = Annotated[
    str | None, Option(metavar="WxH", help="The canvas in pixels.", show_default="1080x1080")
]
Fps = Annotated[str, Option(metavar="N", help="Frames a second: 30, 29.97, 30000/1001.")]
Seed = Annotated[int, Option(metavar="N", help="Another seed gives other strokes.")]
Style = Annotated[str | None, Option(metavar="NAME", help="The same as --set style=NAME.")]
Changes = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Change a setting; `settings` lists them."),
]
Channels = Annotated[
    str | None, Option(metavar="N,N", help="The channels to listen to, counted from 1.")
]
Duration = Annotated[str | None, Option(metavar="S", help="Stop after so long: 90, or 1:30.")]
Background = Annotated[
    str | None,
    Option(
        metavar="COLOUR",
        help="Behind a picture with transparency: black, or #203040.",
        show_default="one that it shows against",
    ),
]
Start = Annotated[str, Option(metavar="S", help="Where to start, in seconds or like 1:30.")]
End = Annotated[str | None, Option(metavar="S", help="Where to end, likewise.")]
Video = Annotated[Path | None, Option("--out", "-o", metavar="OUT.mp4", help="The video to write.")]
Frames = Annotated[
    Path | None, Option(metavar="DIR", help="Write each frame here, from 000000.png.")
]
Quality = Annotated[
    Literal["draft", "good", "master"], Option(help="Speed and size against brushwork.")
]
Detector = Annotated[
    Path | None, Option(metavar="DIR", help="A folder that holds facebook/detr-resnet-50.")
]
SoundFont = Annotated[
    Path | None, Option(metavar="FILE.sf2", help="General MIDI.", show_default="the system's")
]
Model = Annotated[
    Path | None, Option("--model", metavar="MODEL", help="The moods, from `match learn`.")
]
Osc = Annotated[
    str | None, Option(metavar="[ADDRESS:]PORT", help="Obey OSC; on loopback by default.")
]
Midi = Annotated[
    str | None, Option(metavar="NAME", help="Obey the MIDI input with this in its name.")
]
MidiMap = Annotated[Path | None, Option(metavar="MAP.toml", help="What each MIDI control does.")]
Learn = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Give this setting or action to the next MIDI control moved."),
]
Force = Annotated[bool, Option("--force", help="Replace files that exist.")]


def needed_model(model: Path | None) -> Path:
    if model is None:
        raise needs_model("Matching by mood", "--model MODEL")
    return model


def parse_size(size: str | None) -> tuple[int, int] | None:
    return None if size is None else parsing.size_of("--size", size)


def parse_run(size: str | None, fps: str, seed: int, usual: tuple[int, int] | None = None) -> "Run":
    from ..paint.run import Run

    return Run(parse_size(size) or usual or Run().size, parsing.fps_of("--fps", fps), seed)


def parse_seconds(option: str, text: str | None) -> float | None:
    return None if text is None else parsing.seconds_of(option, text)


def parse_channels(text: str | None) -> list[int]:
    return [] if text is None else parsing.channels_of("--channels", text)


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
