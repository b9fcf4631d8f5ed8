"""`play`: paint live."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from ..errors import LandscapeError
from ..support.logs import thread_faults_told
from ..support.parsing import USUAL_HOLD, hold_of, names_a_file
from ..support.terminal import say, say_painted
from . import options

if TYPE_CHECKING:
    from ..audio.feed import Feed
    from ..audio.source import Sound
    from ..compose.camera_input import CameraInput
    from ..compose.own_input import OwnInput
    from ..drivers.live import Control
    from ..pieces.setlist import Setlist
    from ..support.logs import Log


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
    osc: Annotated[
        str | None, Option(metavar="[ADDRESS:]PORT", help="Obey OSC; on loopback by default.")
    ] = None,
    midi: Annotated[
        str | None, Option(metavar="NAME", help="Obey the MIDI input with this in its name.")
    ] = None,
    midi_map: Annotated[
        Path | None, Option(metavar="MAP.toml", help="What each MIDI control does.")
    ] = None,
    learn: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Give this setting or action to the next MIDI control moved."),
    ] = None,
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
    names = [name for name in pieces or [] if name.lower() != "auto"]
    if names != (pieces or []):
        model, hold_seconds = options.needed_model(model), hold_of("--hold", hold or USUAL_HOLD)
    elif model or hold:
        raise LandscapeError("--model and --hold are for `play auto`. Add that word.")
    from ..output.monitors import projection
    from ..output.panel import Panel

    projector, shape = projection(monitor)
    run = options.parse_run(size, fps, seed, shape if fullscreen else None)
    wanted = options.parse_changes(style, changes)
    seconds, sound = options.parse_duration(duration), sound or _usual_sound(names)
    word = sound.lower()
    if word in ("camera", "own") and (loop or channels):
        raise LandscapeError("--loop and --channels are not for composed music. Leave them out.")
    if word != "camera" and (camera or detector):
        raise LandscapeError("--camera and --detector need --input camera.")
    if word not in ("camera", "own") and soundfont:
        raise LandscapeError("--soundfont needs --input own or --input camera.")

    with ExitStack() as stack:
        panel = stack.enter_context(closing(Panel()))
        stack.enter_context(thread_faults_told(panel.fail))

        @cache
        def open_setlist() -> "Setlist":
            """As late as may be, since it waits for torch, and a wrong device should not."""
            from ..picture.background import colour_of
            from ..pieces.setlist import Setlist

            setlist = Setlist(names or ["joy"], panel, colour_of(background))
            return stack.enter_context(closing(setlist))

        band: CameraInput | OwnInput | None = None
        if word == "camera":
            from ..compose import camera_input as watching

            band = watching.CameraInput(camera, detector, soundfont, seed, panel)
            stack.enter_context(closing(band)).check()
            feed = _composed_feed(band.name, band.parts(), output, panel)
            band.watcher.start(lambda: True)
        elif word == "own":
            from ..compose import own_input as own

            band = own.OwnInput(soundfont, seed, panel)
            band.check()
            setlist = open_setlist()
            feed = _composed_feed(
                band.name, band.parts(lambda: setlist.loaded.piece), output, panel
            )
        else:
            feed = _open_feed(sound, options.parse_channels(channels), output, loop, panel)
        stack.callback(feed.close)
        controls = _open_controls(stack, osc, midi, midi_map, learn or [], panel)

        from ..audio.player import Player
        from ..control.controller import Controller
        from ..control.drops import Drops
        from ..drivers import live
        from ..record.destination import Destination
        from .wiring import window_and_recorder

        setlist = open_setlist()
        destination = None
        if record is not None:
            inputs = [Path(camera or sound), *setlist.files]
            destination = stack.enter_context(closing(Destination(record, inputs, force=force)))
        hear = None
        if model:
            from ..compose.mood.following import following_a_setlist

            hear = following_a_setlist(setlist, model, hold_seconds)

        def watch(status: live.Status) -> None:
            panel.watch(status)
            if hear:
                hear(status.music)

        controller = Controller(setlist, wanted, panel)
        window, recorder = stack.enter_context(
            window_and_recorder(run, projector, fullscreen, destination, feed, panel)
        )
        player = None if band else partial(Player.of, output=output, loop=loop, log=panel)
        drops = Drops(setlist, feed, player, panel)
        stack.callback(drops.close)

        heard = f"the microphone '{feed.name}'" if word == "mic" else feed.name
        say(f"Painting {setlist.loaded.piece.name} to {heard} at {run.size[0]}x{run.size[1]}.")
        panel.notes = lambda: [
            feed.name,
            *(part.news for part in (setlist, band, *controls) if part),
        ]
        panel.pieces = lambda: [entry.name for entry in setlist.entries]
        panel.wants_help = controller.switches["help"].is_on
        panel.start()
        setlist.start()
        stage = live.Stage(window, feed, controller, controls, drops, recorder, panel, watch)
        engine = live.warm_engine(window, controller.request(), run)
        played = live.play(stage, engine, run, seconds)
    if osc is not None:
        say(f"{controls[0].news}.")
    say_painted(played)
    if panel.has_failed:
        raise Exit(1)


def _usual_sound(pieces: list[str]) -> str:
    if len(pieces) != 1 or not Path(pieces[0]).is_file():
        return "mic"
    from ..audio.file import song_with_cover

    return pieces[0] if song_with_cover(pieces[0]) else "mic"


def _open_feed(
    sound: str, channels: list[int], output: str | None, loop: bool, log: "Log"
) -> "Feed":
    from ..audio.device_supervisor import devices
    from ..audio.devices import choose
    from ..audio.feed import Feed
    from ..audio.file import SoundFile
    from ..audio.microphone import Microphone
    from ..audio.player import Player

    path = Path(sound)
    is_path = sound in ("demo", "-") or (path.exists() and not path.is_dir())
    if sound.lower() != "mic" and (is_path or names_a_file(sound)):
        return Feed(Player.of(SoundFile(path, channels), output, loop, log), is_song=True)
    if loop:
        raise LandscapeError("--loop is for playing a file. Name one with --input.")
    if output is not None:  # for songs that are dropped later
        choose(devices()["output"], output, "output")
    return Feed(Microphone(sound, channels, log), is_song=False)


def _composed_feed(name: str, parts: "Iterator[Sound]", output: str | None, log: "Log") -> "Feed":
    from ..audio.feed import Feed
    from ..audio.player import Player
    from ..audio.source import USUAL_RATE
    from ..audio.speakers import Speakers

    speakers = Speakers(output, log, waits=output is None)
    return Feed(Player(name, USUAL_RATE, parts, speakers), is_song=True)


def _open_controls(
    stack: ExitStack,
    osc: str | None,
    midi: str | None,
    midi_map: Path | None,
    learn: list[str],
    log: "Log",
) -> "list[Control]":
    controls: list[Control] = []
    if osc is not None:
        from ..control.osc import Osc

        controls.append(stack.enter_context(closing(Osc(osc, log))))
    if midi is not None:
        from ..control.midi import Midi

        controls.append(stack.enter_context(closing(Midi(midi, midi_map, learn, log))))
    elif midi_map or learn:
        raise LandscapeError("--midi-map and --learn need a MIDI input. Name one with --midi.")
    return controls
