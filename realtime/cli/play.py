"""`play`: paint live."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..errors import LandscapeError
from ..support.parsing import HOLDS, USUAL_HOLD, seconds_of
from . import options


def play(
    pieces: Annotated[
        list[str] | None,
        Argument(
            metavar="PIECE",
            help="Bundled pieces, presets or pictures. Several make the set list. "
            "With auto before them, the music's mood chooses.",
            show_default="joy",
        ),
    ] = None,
    sound: Annotated[
        str | None,
        Option(
            "--input",
            "-i",
            metavar="SOUND",
            help="mic, part of a device's name, a file, demo, own or camera.",
            show_default="mic",
        ),
    ] = None,
    channels: options.Channels = None,
    output: Annotated[
        str | None, Option(metavar="DEVICE", help="Part of the name of the speakers for a file.")
    ] = None,
    loop: Annotated[bool, Option("--loop", help="Start a file again at its end.")] = False,
    duration: options.Duration = None,
    record: Annotated[
        Path | None, Option(metavar="OUT.mp4", help="Record a video, with a take beside it.")
    ] = None,
    fullscreen: Annotated[bool, Option("--fullscreen", help="Fill the monitor.")] = False,
    monitor: Annotated[
        int | None, Option(metavar="N", help="The monitor, as `devices` numbers it.")
    ] = None,
    osc: options.Osc = None,
    midi: options.Midi = None,
    midi_map: options.MidiMap = None,
    learn: options.Learn = None,
    camera: Annotated[
        str | None,
        Option(metavar="NAME", help="For --input camera: a device, or a video to stand in."),
    ] = None,
    detector: options.Detector = None,
    soundfont: options.SoundFont = None,
    model: options.Model = None,
    hold: Annotated[
        str | None,
        Option(metavar="S", help="For auto: the least time that a piece stays.", show_default="20"),
    ] = None,
    background: options.Background = None,
    size: options.Size = None,
    fps: options.Fps = "30",
    seed: options.Seed = 0,
    style: options.Style = None,
    changes: options.Changes = None,
    force: options.Force = False,
) -> None:
    """Paint live in a window, to a microphone, a file or composed music. H lists the keys."""
    names, mood = [name for name in pieces or [] if name.lower() != "auto"], None
    if names != (pieces or []):
        mood = options.needed_model(model), seconds_of("--hold", hold or USUAL_HOLD, HOLDS)
    elif model or hold:
        raise LandscapeError("--model and --hold are for `play auto`. Add that word.")
    from ..audio.file import song_with_cover
    from ..audio.inputs import MIC, InputOptions
    from ..control.remote import Remotes
    from ..drivers.play import play as perform
    from ..output.monitors import projection

    projector, shape = projection(monitor)
    sound = sound or (names[0] if len(names) == 1 and song_with_cover(names[0]) else MIC)
    heard = options.parse_channels(channels)
    is_done = perform(
        names,
        InputOptions(sound, heard, loop, output, camera, detector, soundfont, seed),
        Remotes(osc, midi, midi_map, learn or ()),
        options.parse_run(size, fps, seed, shape if fullscreen else None),
        projector=projector,
        fullscreen=fullscreen,
        changes=options.parse_changes(style, changes),
        background=background,
        mood=mood,
        record=record,
        force=force,
        seconds=options.parse_seconds("--duration", duration),
    )
    if not is_done:
        raise Exit(1)
