"""The driver that paints a take again, offline and at any size."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import moderngl
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..audio.file import SoundFile
from ..audio.resample import BlockReader
from ..control.request import FrameRequest
from ..engine import Engine
from ..errors import LandscapeError
from ..output.export import exporting
from ..output.video import Quality, sound_rate_for
from ..paint.context import headless
from ..paint.finish import Finish, Light
from ..paint.run import Run
from ..record.format import ANALYSIS_KEYS, CANVAS_KEY, migrated, videos_of
from ..record.reader import Step, Take
from ..support.arrays import Pixels
from ..support.logs import Progress, unwatched
from ..support.state import State

SAME_SHAPE = 0.005  # 1366x768 and 3840x2160 differ by less
DISSOLVE_FRAMES = 5
LEAD_SECONDS = 10  # before an excerpt, in which to paint over an enlarged canvas

Shown = tuple[Pixels, Light]


def replay(
    take: str | Path,
    video: str | Path | None = None,
    *,
    size: tuple[int, int] | None = None,
    start: float = 0,
    end: float | None = None,
    frames: str | Path | None = None,
    quality: Quality = "good",
    force: bool = False,
    progress: Progress = unwatched,
    warn: Callable[[str], None] = warnings.warn,
) -> int:
    """Paint a take into a video, a folder of frames, or both. Returns the number of frames."""
    opened = Take(Path(take))
    sound = SoundFile(opened.sound)
    for fault in opened.faults(sound.rate):
        warn(fault)
    run = replace(opened.run, size=size or opened.run.size)
    first, last = run.frame_span(start, end)
    if (count := int(min(last, opened.slots)) - first) <= 0:
        raise LandscapeError(
            f"{opened.folder} ends at {opened.seconds:.1f} s. Give an earlier --start."
        )
    inputs = [Path(take), *videos_of(opened.folder), *opened.folder.iterdir()]
    rate = sound_rate_for(sound.rate)
    soundtrack = BlockReader(sound.stereo(rate) if video else [])
    claiming = exporting(video, frames, quality, inputs, force=force)
    with claiming as export, headless() as gl, export.writing(run, rate):
        for frame in range(first):
            soundtrack.read_to(run.samples_by(frame + 1, rate))
        finish, seconds = Finish(), 1 / float(run.fps)
        for done, shown in enumerate(islice(_frames_from(gl, opened, run, first), count), 1):
            export.write(
                finish(*shown, seconds), soundtrack.read_to(run.samples_by(first + done, rate))
            )
            progress(done, count)
    return count


def _frames_from(gl: moderngl.Context, take: Take, run: Run, first: int) -> Iterator[Shown]:
    """What comes long before `first` is painted at the take's own size, and not read."""
    steps, state = take.steps(), take.state() | {CANVAS_KEY: take.canvas()}
    step, last_slot, lead = next(steps), -1, first - LEAD_SECONDS * run.fps
    request = step.request
    if step.slot < lead:
        engine = _engine_in(gl, state, request, take.run, take.run)
        while step.slot < lead:
            step.request.perform(engine, step.heard)
            request, last_slot, step = step.request, step.slot, next(steps)
        state = engine.save()
    engine = _engine_in(gl, state, request, take.run, run)
    frames = _painted(engine, chain([step], steps), request, last_slot)
    return islice(frames, first - last_slot - 1, None)


def _painted(
    engine: Engine, steps: Iterator[Step], before: FrameRequest, last_slot: int
) -> Iterator[Shown]:
    """A frame for every slot. Where the recording had to repeat one, the painting moves on."""
    for step in steps:
        missed = max(step.slot - last_slot - 1, 0)
        leading, light = [], before.light(engine)
        if missed > DISSOLVE_FRAMES:
            for number, pixels in enumerate(_through_stall(engine, before, step, missed)):
                if number < missed - DISSOLVE_FRAMES:
                    yield pixels, light
                else:
                    leading.append(pixels)
        elif missed:
            leading = [engine.canvas.read()] * missed
        step.request.perform(engine, step.heard)
        if step.slot > last_slot:
            pixels = engine.canvas.read()
            for number, earlier in enumerate(leading, 1):
                yield _dissolved(earlier, pixels, number / (len(leading) + 1)), light
            yield pixels, step.request.light(engine)
            last_slot = step.slot
        before = step.request


def _dissolved(first: Pixels, second: Pixels, share: float) -> Pixels:
    weight = np.uint16(round(share * 256))
    return np.asarray((first * (256 - weight) + second * weight + 128) >> 8, np.uint8)


def _through_stall(
    engine: Engine, request: FrameRequest, after: Step, frames: int
) -> Iterator[Pixels]:
    """Paint the music that the performance missed, and then undo that, so as to rejoin it."""
    state = engine.save()
    for samples in np.array_split(after.heard, frames + 1)[:-1]:
        replace(request, clear=False, work=1, beat=None).perform(engine, samples)
        yield engine.canvas.read()
    engine.restore(state)


def _engine_in(
    gl: moderngl.Context, saved: State, request: FrameRequest, own: Run, run: Run
) -> Engine:
    """An engine for `run`, in a state that was saved in the take's `own`."""
    recorded, wanted = (width / height for width, height in (own.size, run.size))
    same_shape = abs(wanted / recorded - 1) < SAME_SHAPE
    engine = Engine(gl, request.piece.checkpoint, run, recorded if same_shape else None)
    canvas = saved[CANVAS_KEY]
    kept = {
        key: array for key, array in saved.items() if same_shape or key.startswith(ANALYSIS_KEYS)
    }
    state = migrated(kept, engine.save())
    if same_shape:
        state[CANVAS_KEY] = _resized(canvas, run.size)
    engine.restore(state)
    if not same_shape and canvas.any():
        engine.underpaint(request.piece.settings)
    return engine


def _resized(paint: NDArray[np.uint16], size: tuple[int, int]) -> NDArray[np.uint16]:
    planes = (Image.fromarray(paint[..., channel].astype(np.float32)) for channel in range(4))
    resized = (np.asarray(plane.resize(size, Image.Resampling.LANCZOS)) for plane in planes)
    return np.stack([plane.clip(0, 65_535).astype(np.uint16) for plane in resized], axis=-1)
