"""`show`: run a list of pieces unattended."""

import hashlib
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..support import parsing
from ..support.files import check_readable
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
        return replace(
            read,
            size=options.parse_size(size) or read.size,
            fps=parsing.fps_of("--fps", fps) if fps else read.fps,
            seed=read.seed if seed is None else seed,
            fullscreen=read.fullscreen and not windowed,
        )

    wanted = options.parse_changes(style, changes)
    seconds = options.parse_duration(duration)
    check_readable(path, "show")  # before a folder is made for it
    # To be stopped is how a show ends, even while it loads. A check that is stopped has not passed.
    with nullcontext() if check else suppress(KeyboardInterrupt):
        if check:
            from .check import check_show

            check_show(chosen())
        else:
            from ..drivers import show as gallery

            gallery.run(chosen, wanted, state or _state_folder(path), seconds)


def _state_folder(path: Path) -> Path:
    from platformdirs import user_state_path

    digest = hashlib.sha256(bytes(path.resolve())).hexdigest()[:8]
    return user_state_path("inner-landscapes", appauthor=False) / f"{path.stem[:40]}-{digest}"
