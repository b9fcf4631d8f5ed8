"""How options are declared, and those that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from typer import Argument, Option

from ..errors import LandscapeError, needs_model
from ..support.parsing import channels_of, fps_of, seconds_of, size_of


def option(usage: str, meaning: str, default: object = None, shown: str = "") -> Any:
    """`usage` is any names, and then the metavar. `shown` is what the help says of the default."""
    *names, metavar = usage.split() or [""]
    return Option(
        default, *names, metavar=metavar or None, help=meaning, show_default=shown or True
    )


def argument(metavar: str, meaning: str, default: object = ..., shown: str = "") -> Any:
    return Argument(default, metavar=metavar, help=meaning, show_default=shown or True)


def flag(name: str, meaning: str) -> Any:
    return Option(False, name, help=meaning)


def parsed(name: str, parse: Callable[[str, Any], object], declared: Any) -> Any:
    """An option whose text `parse` turns into a value."""
    declared.parser = lambda text: parse(name, text)
    return declared


def size(meaning: str, shown: str = "") -> Any:
    return parsed("--size", size_of, option("WxH", meaning, shown=shown))


SIZE = size("The canvas in pixels.", "1080x1080")
FPS = parsed("--fps", fps_of, option("N", "Frames a second: 30, 29.97, 30000/1001.", "30"))
SEED = option("N", "Another seed gives other strokes.", 0)
STYLE = option("NAME", "How strokes are made. The same as --set style=NAME.")
LOOK = option("NAME", "A look for every piece: one that `looks` lists, or a file.")
CHANGES = option("--set NAME=VALUE", "Change a setting; `settings` lists them.")
CHANNELS = parsed("--channels", channels_of, option("N,N", "The channels to listen to, from 1."))
DURATION = parsed("--duration", seconds_of, option("S", "Stop after so long: 90, or 1:30."))
BACKGROUND = option("COLOUR", "Behind a transparent picture: black, or #203040.", shown="auto")
START = parsed("--start", seconds_of, option("S", "Where to start, in seconds or like 1:30.", "0"))
END = parsed("--end", seconds_of, option("S", "Where to end, likewise."))
VIDEO = option("--out -o OUT.mp4", "The video to write.")
FRAMES = option("DIR", "Write each frame here, from 000000.png.")
QUALITY = option("", "Speed and size against brushwork.", "good")
DETECTOR = option("DIR", "A folder that holds facebook/detr-resnet-50.")
SOUNDFONT = option("FILE.sf2", "General MIDI.", shown="the system's")
MODEL = option("--model MODEL", "The moods, from `match learn`.")
OSC = option("[ADDRESS:]PORT", "Obey OSC; on loopback by default.")
MIDI = option("NAME", "Obey the MIDI input with this in its name.")
MIDI_MAP = option("MAP.toml", "What each MIDI control does.")
LEARN = option("NAME", "Give this setting or action to the next MIDI control moved.")
NO_CLOCK = flag("--no-clock", "Do not take the tempo from the MIDI input's clock.")
FORCE = flag("--force", "Replace files that exist.")


def needed_model(model: Path | None) -> Path:
    if model is None:
        raise needs_model("Matching by mood", "--model MODEL")
    return model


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
