"""`show`: run a list of pieces unattended."""

from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from ..support import parsing
from ..support.files import check_readable
from ..support.terminal import say, warn
from . import options

if TYPE_CHECKING:
    from ..show.file import Show


def show(
    path: Annotated[Path, Argument(metavar="SHOW.toml", help="The show's file.")],
    duration: options.Duration = None,
    check: Annotated[
        bool, Option("--check", help="Only check the show and its files, and learn its pictures.")
    ] = False,
    state: Annotated[
        Path | None,
        Option(metavar="DIR", help="The folder for the log, the status and the saved place."),
    ] = None,
    osc: options.Osc = None,
    midi: options.Midi = None,
    midi_map: options.MidiMap = None,
    learn: options.Learn = None,
    windowed: Annotated[bool, Option("--windowed", help="Do not fill the monitor.")] = False,
    size: Annotated[str | None, Option(metavar="WxH", help="Overrides the show's size.")] = None,
    fps: Annotated[str | None, Option(metavar="N", help="Overrides the show's fps.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Overrides the show's seed.")] = None,
    style: options.Style = None,
    changes: options.Changes = None,
) -> None:
    """Run a list of pieces unattended, for as long as it is left. It resumes where it stopped."""

    def chosen() -> "Show":
        from ..show.file import read_show

        read = read_show(path)
        given: dict[str, object] = {"size": options.parse_size(size), "seed": seed}
        given["fps"] = parsing.fps_of("--fps", fps) if fps else None
        given["fullscreen"] = read.fullscreen and not windowed
        return read.model_copy(update={key: v for key, v in given.items() if v is not None})

    wanted = options.parse_changes(style, changes)
    seconds = options.parse_seconds("--duration", duration)
    check_readable(path, "show")  # before a folder is made for it
    # To be stopped is how a show ends, even while it loads. A check that is stopped has not passed.
    with nullcontext() if check else suppress(KeyboardInterrupt):
        from ..control.remote import Remotes
        from ..drivers.show import check_show, run_show
        from ..show.folder import usual_folder

        if check:
            faults, plan = check_show(chosen())
            for line in faults or plan:
                (warn if faults else say)(line)
            raise Exit(int(bool(faults)))
        remotes = Remotes(osc, midi, midi_map, learn or ())
        if not run_show(chosen, state or usual_folder(path), remotes, wanted, seconds):
            raise Exit(1)
