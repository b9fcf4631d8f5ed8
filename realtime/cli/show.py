"""`show`: run a list of pieces unattended."""

from contextlib import nullcontext, suppress
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from typer import Exit

from ..support.files import check_readable
from ..support.parsing import fps_of
from ..support.terminal import say, warn
from . import options
from .options import argument, flag, option


def show(
    path: Path = argument("SHOW.toml", "The show's file."),
    duration: float | None = options.DURATION,
    check: bool = flag("--check", "Only check the show and its files, and learn its pictures."),
    state: Path | None = option("DIR", "The folder for the log, the status and the saved place."),
    osc: str | None = options.OSC,
    midi: str | None = options.MIDI,
    midi_map: Path | None = options.MIDI_MAP,
    learn: list[str] | None = options.LEARN,
    no_clock: bool = options.NO_CLOCK,
    windowed: bool = flag("--windowed", "Do not fill the monitor."),
    size: Any = options.size("Overrides the show's size."),
    fps: Fraction | None = options.parsed(
        "--fps", fps_of, option("N", "Overrides the show's fps.")
    ),
    seed: int | None = option("N", "Overrides the show's seed."),
    look: str | None = options.LOOK,
    style: str | None = options.STYLE,
    changes: list[str] | None = options.CHANGES,
) -> None:
    """Run a list of pieces unattended, for as long as it is left. It resumes where it stopped."""
    given = {"size": size, "fps": fps, "seed": seed, "fullscreen": False if windowed else None}
    wanted = options.parse_changes(style, changes)
    check_readable(path, "show")  # before a folder is made for it
    # To be stopped is how a show ends, even while it loads. A check that is stopped has not passed.
    with nullcontext() if check else suppress(KeyboardInterrupt):
        from ..control.remote import Remotes
        from ..drivers.show import check_show, run_show
        from ..pieces.looks import Looks
        from ..show.file import read_show
        from ..show.folder import usual_folder

        chosen = partial(read_show, path, {k: v for k, v in given.items() if v is not None})
        remotes = Remotes(osc, midi, midi_map, learn or (), no_clock)
        if check:
            remotes.check()
            Looks(look)
            faults, plan = check_show(chosen())
            for line in faults or plan:
                (warn if faults else say)(line)
            raise Exit(int(bool(faults)))
        if not run_show(chosen, state or usual_folder(path), remotes, wanted, look, duration):
            raise Exit(1)
