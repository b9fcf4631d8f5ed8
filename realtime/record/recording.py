"""One recording. The painting thread only queues frames; it never waits for a disk or encoder."""

import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from fractions import Fraction
from importlib.metadata import version
from itertools import chain
from queue import Empty, Full, Queue
from typing import Any, TypeVar

from ..audio.resample import OneRate
from ..audio.source import Sound
from ..control.request import FrameRequest
from ..engine import Engine
from ..errors import LandscapeError
from ..output.video import Codec
from ..paint.run import Run
from ..support.logs import log
from ..support.processes import Priority, Supervisor, start_thread
from .destination import Destination
from .encoder import FrameRing, VideoStep, cut_to_whole_fragments
from .format import Header
from .slots import Slots
from .writer import Painted, TakeWriter

BACKLOG_SECONDS = 20  # that the disk or the encoder may fall behind, or the encoder stay silent
POLL_SECONDS = 0.05
SYNC_SECONDS = 0.5
FAT32_BYTES = range(2**32 - 2**27, 2**32)  # a file that fails at such a size has met that limit
VERSION = version("inner-landscapes")  # read now, since it searches the disk
JOB = f"{__package__}.encoder:encode_recording"

Item = TypeVar("Item")


class Recording:
    """Its encoder opens in the background. Once it `is_ready`, `begin` it and `add` each frame."""

    def __init__(self, destination: Callable[[], Destination], run: Run, sound_rate: int) -> None:
        """The `destination` is asked for on another thread, since that touches the disk."""
        self._run, self._rate = run, sound_rate
        self._slots = Slots(run)
        self._steps: Queue[VideoStep] = Queue(round(BACKLOG_SECONDS * run.fps))
        self._frames: Queue[Painted] = Queue(round(BACKLOG_SECONDS * run.fps))
        self._one_rate = OneRate(sound_rate)
        self._pictures = 0
        self._has_take = self.needs_another_file = False
        self._failure: str | None = None
        self._encoder = Supervisor(JOB, Priority.LOW, "its encoder has {}")
        self._ready, self._begun, self._ending, self.closed = (threading.Event() for _ in range(4))
        start_thread(self._keep, destination)

    @property
    def is_ready(self) -> bool:
        return self._ready.is_set() and not self._begun.is_set() and not self.has_ended

    @property
    def is_rolling(self) -> bool:
        return self._begun.is_set() and not self.has_ended

    @property
    def has_ended(self) -> bool:
        return self._ending.is_set()

    @property
    def seconds(self) -> float:
        return (self._slots.last + 1) / float(self._run.fps)

    def begin(self, engine: Engine) -> None:
        """With the engine as the first frame will find it."""
        self._header = Header.of(self._run, VERSION, engine.gl.info["GL_RENDERER"])
        self._state = engine.save()
        self._begun.set()

    def add(self, engine: Engine, request: FrameRequest, sound: Sound) -> None:
        """The frame that has just been painted. If the encoder is behind, the last one repeats."""
        stereo = self._one_rate(sound.stereo, sound.rate)
        is_shown = self._slots.advance(Fraction(len(sound.stereo), sound.rate))
        pixels = self._ring.vacancy() if is_shown else None
        if pixels is not None:
            engine.canvas.read(pixels)
            self._pictures += 1
        slot = self._slots.last
        try:
            self._frames.put_nowait(Painted(request, slot, sound.mono, stereo))
            self._steps.put_nowait(
                VideoStep(slot, pixels is not None, request.light(engine), stereo)
            )
        except Full:
            self._fail(f"the disk or the encoder fell {BACKLOG_SECONDS} s behind")

    def end(self) -> None:
        self._ending.set()

    def wait(self) -> None:
        """Until the files are closed."""
        while not self.closed.wait(POLL_SECONDS):  # Windows interrupts no endless wait
            pass

    def _fail(self, cause: str) -> None:
        self._failure = self._failure or cause
        self._ending.set()

    def _keep(self, destination: Callable[[], Destination]) -> None:
        try:
            with closing(destination()) as self._place:
                self._record()
                self._conclude()
        except Exception as error:  # or it would be lost on this thread
            log.error(f"The recording has stopped: {_cause_of(error)}.")
        finally:
            self._ending.set()
            self.closed.set()

    def _record(self) -> None:
        with closing(self._encoder):
            try:
                self._ring = FrameRing(self._run.size)
                self._encoder.start(self._run, self._rate, self._ring)
                if codec := self._receive():
                    self._write_all(codec)
            except Exception as error:
                self._fail(_cause_of(error))

    def _write_all(self, codec: Codec) -> None:
        self._ready.set()
        while not self._begun.wait(POLL_SECONDS):
            if self.has_ended and not self._begun.is_set():
                return
        (place := self._place).create()
        self._encoder.send(place.path)
        later = f" It becomes {place.target} once it is whole." * (place.path != place.target)
        log.info(f"Recording {place.path}, with {codec.name}.{later}")
        threads = list(map(start_thread, (self._write_take, self._send_steps, self._keep_on_disk)))
        is_whole = self._receive()
        self._encoder.stop()
        for thread in threads:
            thread.join()
        if not is_whole and place.video:
            cut_to_whole_fragments(place.video)
        place.sync()

    def _receive(self) -> Any:
        """The encoder's next message, or None if it has failed or has stopped getting on."""
        encoded, since = -1, 0.0
        with suppress(OSError):
            while since <= BACKLOG_SECONDS and not self._encoder.pipe.poll(POLL_SECONDS):
                is_idle, since = self.is_rolling and self._steps.empty(), since + POLL_SECONDS
                if is_idle or encoded != self._ring.encoded.value:
                    encoded, since = self._ring.encoded.value, 0.0
        try:
            return self._encoder.receive(0)
        except LandscapeError as error:
            self._fail(_cause_of(error))
            return None

    def _send_steps(self) -> None:
        for step in chain(self._drained(self._steps), [None]):
            self._encoder.send(step)

    def _write_take(self) -> None:
        try:
            state = vars(self).pop("_state")  # so that its canvas is not held for hours
            with closing(TakeWriter(self._place.take, self._header, state, self._rate)) as take:
                for painted in self._drained(self._frames):
                    take.write(painted)
                    self._has_take = True
        except Exception as error:  # likewise
            self._fail(_cause_of(error))

    def _keep_on_disk(self) -> None:
        """The system would otherwise hold half a minute in memory, for a power cut to take."""
        try:
            while not self._ending.wait(SYNC_SECONDS):
                self._place.sync()
        except OSError as error:
            self._fail(_cause_of(error))

    def _drained(self, queue: Queue[Item]) -> Iterator[Item]:
        while not (self.has_ended and queue.empty()):
            with suppress(Empty):
                yield queue.get(timeout=POLL_SECONDS)

    def _conclude(self) -> None:
        place = self._place
        if not (self._begun.is_set() or self._failure):  # it was called off
            return
        has_video = place.is_in_place and place.path.stat().st_size > 0
        if place.video and not (self._has_take and self._slots.last >= 0):
            shutil.rmtree(place.take, ignore_errors=True)
        if copy := place.rescue():
            self._fail(f"{place.path} was deleted or replaced")
            outcome = f"It is saved as {copy}"
        elif has_video:
            outcome = f"{place.path} plays up to there"
        elif place.video and not place.is_in_place:
            outcome = f"{place.path} has been moved, and holds what came before"
        else:
            self._fail("it had no frame yet")
            outcome = "No video was written"
        if self._failure is None:
            try:
                place.commit()
            except (LandscapeError, OSError) as error:
                log.error(
                    f"{place.target} is not replaced ({_cause_of(error)}). "
                    f"The recording is whole, as {place.path}."
                )
                return
            log.info(
                f"Recorded {self.seconds:.1f} s to {place.path}, with its take beside it "
                f"({self._slots.last + 1 - self._pictures} frames repeated)."
            )
            return
        self.needs_another_file = has_video and place.largest_file() in FAT32_BYTES
        more = ", and it goes on in a new file" * self.needs_another_file
        log.error(f"The recording has stopped: {self._failure}. {outcome}{more}.")


def _cause_of(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).rstrip(".")
