"""`doctor`: what works on this machine, and what to do about the rest."""

from typing import Annotated

from typer import Exit, Option

from ..support.terminal import say
from . import options


def doctor(
    microphone: Annotated[
        str, Option("--input", "-i", metavar="DEVICE", help="mic, or part of an input's name.")
    ] = "mic",
    output: Annotated[
        str | None, Option(metavar="DEVICE", help="Part of an output's name.")
    ] = None,
    camera: Annotated[
        str | None, Option(metavar="NAME", help="The camera that composing will need.")
    ] = None,
    soundfont: options.SoundFont = None,
) -> None:
    """Check OpenGL, the screen, sound, the encoder, what composing needs, and the speed."""
    from ..drivers.doctor import run_checks

    has_failed = False
    for verdict, name, found in run_checks(microphone, output, camera, soundfont):
        say(f"{verdict:<5}{name:<11} {found}")
        has_failed |= verdict == "FAIL"
    raise Exit(int(has_failed))
