"""`play`: paint live."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from typer import Exit

from ..errors import LandscapeError
from ..support.parsing import HOLDS, USUAL_HOLD, seconds_of
from . import options
from .options import argument, flag, option


def play(
    pieces: list[str] | None = argument(
        "PIECE",
        "Pieces, presets, pictures or folders. With auto first, the mood chooses.",
        None,
        "joy",
    ),
    sound: str | None = option(
        "--input -i SOUND",
        "mic, part of a device's name, a file, demo, own or camera.",
        shown="mic",
    ),
    channels: Sequence[int] | None = options.CHANNELS,
    output: str | None = option("DEVICE", "Part of the name of the speakers for a file."),
    loop: bool = flag("--loop", "Start a file again at its end."),
    duration: float | None = options.DURATION,
    record: Path | None = option("OUT.mp4", "Record a video, with a take beside it."),
    fullscreen: bool = flag("--fullscreen", "Fill the monitor."),
    monitor: int | None = option("N", "The monitor, as `devices` numbers it."),
    osc: str | None = options.OSC,
    midi: str | None = options.MIDI,
    midi_map: Path | None = options.MIDI_MAP,
    learn: list[str] | None = options.LEARN,
    no_clock: bool = options.NO_CLOCK,
    camera: str | None = option("NAME", "For --input camera: a device, or a video to stand in."),
    detector: Path | None = options.DETECTOR,
    soundfont: Path | None = options.SOUNDFONT,
    model: Path | None = options.MODEL,
    hold: str | None = option("S", "For auto: the least time that a piece stays.", shown="20"),
    background: str | None = options.BACKGROUND,
    size: Any = options.SIZE,
    fps: Fraction = options.FPS,
    seed: int = options.SEED,
    look: str | None = options.LOOK,
    style: str | None = options.STYLE,
    changes: list[str] | None = options.CHANGES,
    force: bool = options.FORCE,
) -> None:
    """Paint live in a window, to a microphone, a file or composed music. H lists the keys."""
    names, mood = [name for name in pieces or [] if name.lower() != "auto"], None
    if names != (pieces or []):
        mood = options.needed_model(model), seconds_of("--hold", hold or USUAL_HOLD, HOLDS)
    elif model or hold:
        raise LandscapeError("--model and --hold are for `play auto`. Add that word.")
    wanted = options.parse_changes(style, changes)
    from ..audio.file import song_with_cover
    from ..audio.inputs import MIC, InputOptions
    from ..control.remote import Remotes
    from ..drivers.play import play as perform
    from ..output.monitors import Screen

    sound = sound or (names[0] if len(names) == 1 and song_with_cover(names[0]) else MIC)
    source = InputOptions(sound, channels or (), loop, output, camera, detector, soundfont, seed)
    remotes = Remotes(osc, midi, midi_map, learn or (), no_clock)
    screen = Screen(monitor, fullscreen, size, fps, seed)
    if not perform(
        names, source, remotes, screen, wanted, look, background, mood, record, force, duration
    ):
        raise Exit(1)
