"""The `inner-landscapes` command: its subcommands, the demo, and one line for whatever fails."""

import atexit
import gc
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from ..errors import LandscapeError, describe
from ..support.files import free_name
from ..support.terminal import open_streams, say, stop_on_signals, warn
from . import compose, doctor, listen, lists, match, play, render, replay, show, train

PROGRAM = "inner-landscapes"


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of an option that is given twice, typer would drop the first without a word."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                raise LandscapeError(f"{option.opts[0]} is given more than once. Keep one.")
        return super().parse_args(ctx, args)


app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
PAINTING = play.play, render.render, replay.replay, train.train, show.show
LISTS = lists.pieces, lists.looks, lists.devices, lists.settings
for command in (*PAINTING, listen.listen, compose.compose, match.match, *LISTS, doctor.doctor):
    app.command(cls=_Command)(command)


@app.callback(invoke_without_command=True)
def demo(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Repaint a picture in brush strokes to whatever music is playing.

    With no command, paint the piece joy to the demo track.
    """
    if version:
        from importlib import metadata

        say(f"{PROGRAM} {metadata.version(PROGRAM)}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from ..output.monitors import NoScreenError

        try:
            raise typer.Exit(app(["play", "--input", "demo"], standalone_mode=False) or 0)
        except NoScreenError:
            video = free_name(Path(f"{PROGRAM}-demo.mp4"))
            say(f"There is no screen, so the demo is painted into {video}.")
            raise typer.Exit(
                app(["render", "-o", str(video)], standalone_mode=False) or 0
            ) from None


def main() -> None:
    # One collection as it ends, and no more. Python's several spend most of a second on torch.
    atexit.register(gc.freeze)
    atexit.register(gc.collect)
    stop_on_signals()
    open_streams()
    try:
        sys.exit(app(prog_name=PROGRAM, standalone_mode=False))
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        command = context.command_path if context else PROGRAM
        warn(f"{' '.join(error.format_message().split()).rstrip('.')}. See `{command} --help`.")
        sys.exit(2)
    except (LandscapeError, OSError) as error:
        warn(describe(error))
    sys.exit(1)
