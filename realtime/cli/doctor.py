"""`doctor`: what works on this machine, and what to do about the rest."""

from pathlib import Path

from typer import Exit

from ..support.terminal import say
from . import options
from .options import option


def doctor(
    microphone: str = option("--input -i DEVICE", "mic, or part of an input's name.", "mic"),
    output: str | None = option("DEVICE", "Part of an output's name."),
    camera: str | None = option("NAME", "The camera that composing will need."),
    soundfont: Path | None = options.SOUNDFONT,
) -> None:
    """Check OpenGL, the screen, sound, the encoder, what composing needs, and the speed."""
    from ..drivers.doctor import run_checks

    has_failed = False
    for verdict, name, found in run_checks(microphone, output, camera, soundfont):
        say(f"{verdict:<5}{name:<11} {found}")
        has_failed |= verdict == "FAIL"
    raise Exit(int(has_failed))
