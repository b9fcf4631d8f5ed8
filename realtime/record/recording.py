"""One recording. The painting thread only queues frames; it never waits for a disk or encoder."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from fractions import Fraction
from importlib.metadata import version
from pathlib import Path
from queue import Empty, Full, Queue
from typing import TypeVar

from ..audio.resample import OneRate
from ..audio.source import Sound
from ..child import Child
from ..cue import Cue
from ..engine import Engine
from ..log import Log
from ..output.video import Codec
from ..piece import Run
from .film import Ring, Shot, film, mend
from .format import Header, take_of
from .slots import Slots
from .writer import Painted, TakeWriter

BACKLOG_SECONDS = 20  # that the disk or the encoder may fall behind, or the encoder stay silent
GLANCE_SECONDS = 0.05
VERSION = version("inner-landscapes")  # read now, since it searches the disk

Item = TypeVar("Item")


class Recording:
    """Its encoder opens in the background. Once it `is_ready`, `begin` it and `add` each frame."""

    def __init__(self, path: Path, run: Run, sound_rate: int, log: Log) -> None:
        self.path = path
        self._run, self._rate, self._log = run, sound_rate, log
        self._slots = Slots(run)
        self._shots: Queue[Shot] = Queue(round(BACKLOG_SECONDS * run.fps))
        self._frames: Queue[Painted] = Queue(round(BACKLOG_SECONDS * run.fps))
        self._one_rate = OneRate(sound_rate)
        self._pictures = 0
        self._has_take = self._owns_folder = False
        self._failure: str | None = None
        self._child: Child | None = None
        self._ready, self._begun, self._ending = (threading.Event() for _ in range(3))
        self._keeper = threading.Thread(target=self._keep, daemon=True)
        self._keeper.start()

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
        return not self._keeper.is_alive()

    @property
    def seconds(self) -> float:
        return (self._slots.last + 1) / float(self._run.fps)

    def begin(self, engine: Engine, driver: str) -> None:
        """With the engine as the first frame will find it."""
        self._header = Header.of(self._run, VERSION, driver)
        self._state = engine.save()
        self._begun.set()

    def add(self, engine: Engine, cue: Cue, sound: Sound, work: float) -> None:
        """The frame that has just been painted. If the encoder is behind, the last one repeats."""
        stereo = self._one_rate(sound.stereo, sound.rate)
        is_shown = self._slots.advance(Fraction(len(sound.stereo), sound.rate))
        pixels = self._ring.vacancy() if is_shown else None
        if pixels is not None:
            engine.canvas.read(pixels)
            self._pictures += 1
        slot = self._slots.last
        try:
            self._frames.put_nowait(Painted(cue, work, slot, sound.mono, stereo))
            self._shots.put_nowait(Shot(slot, pixels is not None, cue.brightness, stereo))
        except Full:
            self._fail(f"the disk or the encoder fell {BACKLOG_SECONDS} s behind")

    def end(self) -> None:
        self._ending.set()

    def wait(self) -> None:
        """Until the files are closed."""
        try:
            self._keeper.join()
        finally:  # a second Ctrl-C: the fragments that are on the disk still play
            if self._child is not None:
                self._child.process.kill()

    def _fail(self, cause: str) -> None:
        self._failure = self._failure or cause
        self._ending.set()

    def _keep(self) -> None:
        try:
            self._ring = Ring(self._run.size)
            job = f"{film.__module__}:{film.__name__}"
            self._child = child = Child(job, self.path, self._run, self._rate, self._ring)
            with closing(child.pipe):
                self._see_through(child)
        except Exception as error:  # or it would be lost on this thread
            self._fail(_cause_of(error))
        finally:
            self._ending.set()
            if self._child is not None:
                self._child.end()
            self._report()

    def _see_through(self, child: Child) -> None:
        if not isinstance(codec := self._word_from(child), Codec):
            return
        self._ready.set()
        while not self._begun.wait(GLANCE_SECONDS):
            if self.has_ended:
                return
        self._make_way()
        self._log.say(f"Recording {self.path}, with {codec.name}.")
        writer = threading.Thread(target=self._write_take, daemon=True)
        sender = threading.Thread(target=self._send_shots, args=[child], daemon=True)
        writer.start()
        sender.start()
        has_failed = self._word_from(child) is not None
        child.end()
        sender.join()
        writer.join()
        if has_failed and self.path.exists():
            mend(self.path)

    def _make_way(self) -> None:
        """The last moment at which a recording that is to be replaced can be kept."""
        if take_of(self.path).exists():
            shutil.rmtree(take_of(self.path))
        self.path.unlink(missing_ok=True)
        take_of(self.path).mkdir()
        self._owns_folder = True

    def _word_from(self, child: Child) -> Codec | str | None:
        """The encoder's next message. Text is the cause of a failure."""
        encoded, since = -1, 0.0
        try:
            while not child.pipe.poll(GLANCE_SECONDS):
                is_idle = self.is_rolling and self._shots.empty()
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

    def _send_shots(self, child: Child) -> None:
        with suppress(OSError):  # the encoder has gone, and is reported by its keeper
            for shot in self._drained(self._shots):
                child.pipe.send(shot)
            child.pipe.send(None)

    def _write_take(self) -> None:
        try:
            state = vars(self).pop("_state")  # so that its canvas is not held for hours
            with closing(TakeWriter(take_of(self.path), self._header, state, self._rate)) as take:
                for painted in self._drained(self._frames):
                    take.write(painted)
                    self._has_take = True
        except Exception as error:  # likewise
            self._fail(_cause_of(error))

    def _drained(self, queue: Queue[Item]) -> Iterator[Item]:
        while not (self.has_ended and queue.empty()):
            with suppress(Empty):
                yield queue.get(timeout=GLANCE_SECONDS)

    def _report(self) -> None:
        if self._owns_folder and not self._has_take:
            shutil.rmtree(take_of(self.path), ignore_errors=True)
        if self._failure is None:
            if self._pictures:
                self._log.say(
                    f"Recorded {self.seconds:.1f} s to {self.path}, with its take beside it "
                    f"({self._slots.last + 1 - self._pictures} frames repeated)."
                )
            return
        if self._owns_folder and self.path.exists():
            outcome = f"{self.path} plays up to there"
        elif self._has_take and not take_of(self.path).exists():
            outcome = f"{self.path} has been moved, and holds what came before"
        else:
            outcome = f"No video was written. Check that {self.path.absolute().parent} can take one"
        self._log.warn(f"The recording has stopped: {self._failure}. {outcome}.")


def _cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
