"""Tries what a performance needs of this machine.

Each check returns what it found, or raises a LandscapeError that says what to do.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import moderngl

from ..audio.connection import NO_ANSWER
from ..audio.file import DEMO_TRACK, SoundFile
from ..audio.inputs import InputOptions
from ..audio.microphone import DEAF_REMEDY, Microphone
from ..audio.portaudio import FIRST_SOUND_SECONDS
from ..audio.resample import BlockReader
from ..audio.source import USUAL_RATE, Sound
from ..audio.speakers import Speakers
from ..control.request import FrameRequest
from ..engine import Engine
from ..errors import LandscapeError, describe
from ..output.fullscreen import screen_awake
from ..output.monitors import NoScreenError, monitors
from ..output.window import Window
from ..paint.canvas import Canvas
from ..paint.context import headless
from ..paint.run import Run
from ..pieces.loader import load_piece
from ..record.codecs import live_codec, works
from ..support.logs import LogBuffer, log

LISTEN_SECONDS = 1.0
CLIMAX_SECONDS = 28  # into the demo track
WARMING_FRAMES, TIMED_FRAMES = 10, 45
MOST_NOTES = 20
SIDES = (1080, 720, 480)


def run_checks(
    microphone_name: str, output: str | None, camera_name: str | None, soundfont: Path | None
) -> Iterator[tuple[str, str, str]]:
    """Each one's verdict, its name and what it found."""
    checks: dict[str, Callable[[], str]] = {
        "OpenGL": opengl,
        "Screen": screen,
        "Microphone": lambda: microphone(microphone_name),
        "Speakers": lambda: speakers(output),
        "Encoder": encoder,
        "Camera": lambda: camera(camera_name),
        "FluidSynth": lambda: fluidsynth(soundfont),
        "Speed": speed,
    }
    optional = {"Camera": camera_name is None, "FluidSynth": soundfont is None}
    for name, check in checks.items():
        with closing(LogBuffer(MOST_NOTES)) as logged:
            try:
                verdict, found = "", f"{check()}."
            except Exception as error:  # whatever it is, the other checks are still of use
                verdict, found = "FAIL", describe(error)
                if optional.get(name):
                    verdict, found = "note", f"{found} Only composing needs it."
        notes = [record.msg for record in logged.drain()]
        yield verdict or ("note" if notes else "ok"), name, " ".join([found, *notes])


def opengl() -> str:
    with headless() as gl:
        return f"{gl.info['GL_RENDERER']}, OpenGL {gl.info['GL_VERSION']}"


def screen() -> str:
    if not (present := monitors()):
        raise LandscapeError("No monitor is on. Switch one on, and check its cable.")
    Window((16, 16), 30, None, False).close()
    with screen_awake():
        return ", ".join(f"{m.name} at {m.size[0]}x{m.size[1]}" for m in present)


def microphone(name: str) -> str:
    with closing(Microphone(InputOptions(name))) as source:
        source.read()
        sounds = []
        for _ in range(10):
            time.sleep(LISTEN_SECONDS / 10)
            sounds.append(source.read())
    if not (peak := max(sound.peak for sound in sounds)):
        log.warning(DEAF_REMEDY)
        return f"'{source.name}' opens, but gives no sound at all"
    return f"'{source.name}' at {source.rate} Hz, peaking at {20 * math.log10(peak):.0f} dB"


def speakers(name: str | None) -> str:
    with closing(Speakers(name, waits=False)) as output:
        output.play(Sound.silence(0.1, USUAL_RATE), 0.1)
        if output.began_at(FIRST_SOUND_SECONDS) is None:
            raise LandscapeError(NO_ANSWER)
        return f"'{output.name}' takes sound"


def encoder() -> str:
    if not works(codec := live_codec(Run()), Run()):
        raise LandscapeError("H.264 cannot be written. Install PyAV's own wheel: pip install av.")
    return f"{codec.name} records"


def camera(name: str | None) -> str:
    from ..compose.camera import Camera

    with closing(Camera(name)) as opened:
        opened.check()
    return "It gives a picture"


def fluidsynth(soundfont: Path | None) -> str:
    from ..compose.synth import Synth

    Synth(soundfont)
    return f"It plays a note on {soundfont or 'its own SoundFont'}"


def speed() -> str:
    rates = {}
    for side in SIDES:
        rates[side] = _loud_fps(Run((side, side)))
        if rates[side] >= Run().fps:
            break
    found = f"{rates[SIDES[0]]:.0f} fps in loud music at {SIDES[0]}x{SIDES[0]}"
    if len(rates) == 1:
        return found
    fewer = f" --fps {max(int(rates[side]), 1)}" if rates[side] < Run().fps else ""
    raise LandscapeError(
        f"{found}, short of {Run().fps}. Close other programs, or use --size {side}x{side}{fewer}."
    )


def _loud_fps(run: Run) -> float:
    piece, reader = load_piece("joy"), BlockReader(SoundFile(DEMO_TRACK).mono())
    with _surface(run) as (gl, show):
        engine = Engine(gl, piece.checkpoint, run)
        first = round(CLIMAX_SECONDS * run.fps)
        for frame in range(first + WARMING_FRAMES + TIMED_FRAMES):
            samples = reader.read_to(run.samples_by(frame + 1))
            if frame == first + WARMING_FRAMES:
                began = time.perf_counter()
            FrameRequest(piece, frozen=frame < first).perform(engine, samples)
            if frame >= first:
                show(engine.canvas)
        return TIMED_FRAMES / (time.perf_counter() - began)


@contextmanager
def _surface(run: Run) -> Iterator[tuple[moderngl.Context, Callable[[Canvas], object]]]:
    """A window, as `play` has; or with no screen a canvas that is read, as `render` has."""
    try:
        window = Window(run.size, math.inf, None, False)
    except NoScreenError:
        with headless() as gl:
            yield gl, Canvas.read
    else:
        with closing(window):
            yield window.gl, window.show
