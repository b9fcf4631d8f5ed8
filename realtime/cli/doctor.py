"""`doctor`: what works on this machine, and what to do about the rest."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ..errors import describe
from ..support.terminal import say
from . import options


class _Notes:
    """A log that keeps its lines for the report."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def say(self, line: str) -> None:
        self.lines.append(line)

    warn = fail = say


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
    from ..drivers import doctor as checkup

    notes = _Notes()
    checks: dict[str, Callable[[], str]] = {
        "OpenGL": checkup.opengl,
        "Screen": lambda: checkup.screen(notes),
        "Microphone": lambda: checkup.microphone(microphone, notes),
        "Speakers": lambda: checkup.speakers(output, notes),
        "Encoder": checkup.encoder,
        "Camera": lambda: _camera(camera, notes),
        "FluidSynth": lambda: _fluidsynth(soundfont),
        "Speed": lambda: checkup.speed(notes),
    }
    optional = {"Camera": camera is None, "FluidSynth": soundfont is None}
    has_failed = False
    for name, check in checks.items():
        try:
            found = f"{check()}."
            verdict = "note" if notes.lines else "ok"
        except Exception as error:  # whatever it is, the other checks are still of use
            verdict, found = "FAIL", describe(error)
            if optional.get(name):
                verdict, found = "note", f"{found} Only composing needs it."
        has_failed |= verdict == "FAIL"
        say(" ".join([f"{verdict:<5}{name:<11}", found, *notes.lines]))
        notes.lines.clear()
    raise Exit(int(has_failed))


def _camera(name: str | None, notes: _Notes) -> str:
    from ..compose.camera import Camera

    with closing(Camera(name, notes)) as camera:
        camera.check()
    return "It gives a picture"


def _fluidsynth(soundfont: Path | None) -> str:
    from ..compose.synth import Synth

    Synth(soundfont)
    return f"It plays a note on {soundfont or 'its own SoundFont'}"
