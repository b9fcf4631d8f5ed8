"""One recording. The painting thread only queues frames; it never waits for a disk or encoder."""

import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from fractions import Fraction
from importlib.metadata import version
from queue import Empty, Full, Queue
from typing import TypeVar

from ..audio.resample import OneRate
from ..audio.source import Sound
from ..control.request import FrameRequest
from ..engine import Engine
from ..errors import LandscapeError
from ..output.video import Codec
from ..paint.run import Run
from ..support.logs import Log
from ..support.processes import Child
from .destination import Destination
from .encoder import FrameRing, VideoStep, cut_to_whole_fragments, encode_recording
from .format import Header
from .slots import Slots
from .writer import Painted, TakeWriter

BACKLOG_SECONDS = 20  # that the disk or the encoder may fall behind, or the encoder stay silent
GLANCE_SECONDS = 0.05
SYNC_SECONDS = 0.5
FAT32_BYTES = range(2**32 - 2**27, 2**32)  # a file that fails at such a size has met that limit
VERSION = version("inner-landscapes")  # read now, since it searches the disk

Item = TypeVar("Item")


class Recording:
    """Its encoder opens in the background. Once it `is_ready`, `begin` it and `add` each frame."""

    def __init__(
        self, destination: Callable[[], Destination], run: Run, sound_rate: int, log: Log
    ) -> None:
        """The `destination` is asked for on another thread, since that touches the disk."""
        self._run, self._rate, self._log = run, sound_rate, log
        self._slots = Slots(run)
        self._steps: Queue[VideoStep] = Queue(round(BACKLOG_SECONDS * run.fps))
        self._frames: Queue[Painted] = Queue(round(BACKLOG_SECONDS * run.fps))
        self._one_rate = OneRate(sound_rate)
        self._pictures = 0
        self._has_take = self.needs_another_file = False
        self._failure: str | None = None
        self._child: Child | None = None
        self._ready, self._begun, self._ending, self._closed = (threading.Event() for _ in range(4))
        threading.Thread(target=self._keep, args=[destination], daemon=True).start()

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
    def is_closed(self) -> bool:
        return self._closed.is_set()

    @property
    def seconds(self) -> float:
        return (self._slots.last + 1) / float(self._run.fps)

    def begin(self, engine: Engine, driver: str) -> None:
        """With the engine as the first frame will find it."""
        self._header = Header.of(self._run, VERSION, driver)
        self._state = engine.save()
        self._begun.set()

    def add(self, engine: Engine, request: FrameRequest, sound: Sound, work: float) -> None:
        """The frame that has just been painted. If the encoder is behind, the last one repeats."""
        stereo = self._one_rate(sound.stereo, sound.rate)
        is_shown = self._slots.advance(Fraction(len(sound.stereo), sound.rate))
        pixels = self._ring.vacancy() if is_shown else None
        if pixels is not None:
            engine.canvas.read(pixels)
            self._pictures += 1
        slot = self._slots.last
        try:
            self._frames.put_nowait(Painted(request, work, slot, sound.mono, stereo))
            self._steps.put_nowait(VideoStep(slot, pixels is not None, request.light, stereo))
        except Full:
            self._fail(f"the disk or the encoder fell {BACKLOG_SECONDS} s behind")

    def end(self) -> None:
        self._ending.set()

    def wait(self) -> None:
        """Until the files are closed."""
        while not self._closed.wait(GLANCE_SECONDS):  # Windows interrupts no endless wait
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
            self._log.fail(f"The recording has stopped: {_cause_of(error)}.")
        finally:
            self._ending.set()
            self._closed.set()

    def _record(self) -> None:
        try:
            self._ring = FrameRing(self._run.size)
            job = f"{encode_recording.__module__}:{encode_recording.__name__}"
            self._child = child = Child(job, self._run, self._rate, self._ring)
            with closing(child.pipe):
                self._see_through(child)
        except Exception as error:
            self._fail(_cause_of(error))
        finally:
            if self._child is not None:
                self._child.end()

    def _see_through(self, child: Child) -> None:
        if not isinstance(codec := self._word_from(child), Codec):
            return
        self._ready.set()
        while not self._begun.wait(GLANCE_SECONDS):
            if self.has_ended and not self._begun.is_set():
                return
        (place := self._place).create()
        child.pipe.send(place.path)
        later = f" It becomes {place.target} once it is whole." * (place.path != place.target)
        self._log.say(f"Recording {place.path}, with {codec.name}.{later}")
        jobs = self._write_take, lambda: self._send_steps(child), self._keep_on_disk
        threads = [threading.Thread(target=job, daemon=True) for job in jobs]
        for thread in threads:
            thread.start()
        has_failed = self._word_from(child) is not None
        child.end()
        for thread in threads:
            thread.join()
        if has_failed and place.video:
            cut_to_whole_fragments(place.video)
        place.sync()

    def _word_from(self, child: Child) -> Codec | str | None:
        """The encoder's next message. Text is the cause of a failure."""
        encoded, since = -1, 0.0
        try:
            while not child.pipe.poll(GLANCE_SECONDS):
                is_idle = self.is_rolling and self._steps.empty()
                if is_idle or encoded != self._ring.encoded.value:
                    encoded, since = self._ring.encoded.value, 0.0
                elif (since := since + GLANCE_SECONDS) > BACKLOG_SECONDS:
                    raise TimeoutError
            word: Codec | str | None = child.pipe.recv()
        except (EOFError, OSError) as error:
            word = f"the encoder {'froze' if isinstance(error, TimeoutError) else 'died'}"
        if isinstance(word, str):
            self._fail(word)
        return word

    def _send_steps(self, child: Child) -> None:
        with suppress(OSError):  # the encoder has gone, and is reported by its keeper
            for step in self._drained(self._steps):
                child.pipe.send(step)
            child.pipe.send(None)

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
                yield queue.get(timeout=GLANCE_SECONDS)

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
                self._log.fail(
                    f"{place.target} is not replaced ({_cause_of(error)}). "
                    f"The recording is whole, as {place.path}."
                )
                return
            self._log.say(
                f"Recorded {self.seconds:.1f} s to {place.path}, with its take beside it "
                f"({self._slots.last + 1 - self._pictures} frames repeated)."
            )
            return
        self.needs_another_file = has_video and place.largest_file() in FAT32_BYTES
        more = ", and it goes on in a new file" * self.needs_another_file
        self._log.fail(f"The recording has stopped: {self._failure}. {outcome}{more}.")


def _cause_of(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).rstrip(".")
