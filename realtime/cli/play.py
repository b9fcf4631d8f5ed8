"""`play`: paint live."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..errors import LandscapeError
from . import options
from .terminal import say, warn

if TYPE_CHECKING:
    from ..live import Source


def play(
    piece: options.PieceName = "joy",
    sound: Annotated[
        str,
        Option(
            "--input", "-i", metavar="SOUND", help="mic, part of a device's name, a file, or demo."
        ),
    ] = "mic",
    channels: options.Channels = None,
    output: Annotated[
        str | None, Option(metavar="DEVICE", help="Part of the name of the speakers for a file.")
    ] = None,
    loop: Annotated[bool, Option("--loop", help="Start a file again at its end.")] = False,
    duration: Annotated[
        float | None, Option(metavar="S", min=0, help="Stop after this many seconds.")
    ] = None,
    fullscreen: Annotated[bool, Option("--fullscreen", help="Fill the monitor.")] = False,
    monitor: Annotated[int, Option(metavar="N", help="The monitor, as `devices` numbers it.")] = 1,
    size: options.Size = None,
    fps: options.Fps = "30",
    seed: options.Seed = 0,
    style: options.Style = None,
    changes: options.Changes = None,
) -> None:
    """Paint live in a window, to a microphone or a file. F is fullscreen and Escape quits."""
    from ..output.window import Window, monitor_numbered

    screen = monitor_numbered(monitor)
    run = options.parse_run(size, fps, seed, _shape_of(screen.size) if fullscreen else None)
    with closing(_open_source(sound, options.parse_channels(channels), output, loop)) as source:
        loaded = options.parse_piece(piece, style, changes)
        from .. import live

        title = f"Inner Landscapes: {loaded.name}"
        with closing(Window(title, run.size, float(run.fps), screen, fullscreen)) as window:
            say(f"Painting {loaded.name} to {source.name} at {run.size[0]}x{run.size[1]}.")
            report = live.play(loaded, run, source, window, duration)
    say(
        f"Painted {report.frames} frames in {report.seconds:.1f} s "
        f"({report.frames / max(report.seconds, 1e-9):.1f} fps, {report.late_frames} late), "
        f"and heard {report.music_seconds:.1f} s of music."
    )


def _shape_of(monitor: tuple[int, int]) -> tuple[int, int]:
    """The monitor's shape, with a short side of 1080 at most: 4K is for those who ask."""
    scale = min(1080 / min(monitor), 1)
    return round(monitor[0] * scale), round(monitor[1] * scale)


def _open_source(sound: str, channels: list[int], output: str | None, loop: bool) -> "Source":
    from ..audio.file import SoundFile
    from ..audio.microphone import Microphone
    from ..audio.player import Player

    path = Path(sound)
    if sound.lower() != "mic" and (sound == "demo" or path.is_file() or _is_extension(path.suffix)):
        return Player(SoundFile(path, channels), output, loop, warn)
    if output is not None or loop:
        raise LandscapeError("--output and --loop are for playing a file. Name one with --input.")
    return Microphone(None if sound.lower() == "mic" else sound, channels, warn)


def _is_extension(suffix: str) -> bool:
    """True of '.mp3', and not of the end of 'USB 2.0'."""
    return suffix[1:].isalnum() and suffix[1].isalpha() and len(suffix) <= len(".flac")
