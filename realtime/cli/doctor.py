"""`doctor`: what works on this machine, and what to do about the rest."""

from collections.abc import Callable
from typing import Annotated

from typer import Exit, Option

from ..errors import describe
from .terminal import say


class _Notes:
    """A log that keeps its lines for the report."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def say(self, line: str) -> None:
        self.lines.append(line)

    warn = say


def doctor(
    microphone: Annotated[
        str, Option("--input", "-i", metavar="DEVICE", help="mic, or part of an input's name.")
    ] = "mic",
    output: Annotated[
        str | None, Option(metavar="DEVICE", help="Part of an output's name.")
    ] = None,
) -> None:
    """Check OpenGL, the screen, sound, the encoder and the speed of this machine."""
    from .. import checkup

    notes = _Notes()
    checks: dict[str, Callable[[], str]] = {
        "OpenGL": checkup.opengl,
        "Screen": lambda: checkup.screen(notes),
        "Microphone": lambda: checkup.microphone(microphone, notes),
        "Speakers": lambda: checkup.speakers(output, notes),
        "Encoder": checkup.encoder,
        "Speed": lambda: checkup.speed(notes),
    }
    has_failed = False
    for name, check in checks.items():
        try:
            found = f"{check()}."
            verdict = "note" if notes.lines else "ok"
        except Exception as error:  # whatever it is, the other checks are still of use
            verdict, found, has_failed = "FAIL", describe(error), True
        say(" ".join([f"{verdict:<5}{name:<11}", found, *notes.lines]))
        notes.lines.clear()
    raise Exit(int(has_failed))
