"""Work in a process of its own, where it cannot hold the GIL or take the picture down with it."""

import atexit
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pkgutil import resolve_name
from typing import Any

import psutil

from ..errors import LandscapeError, describe

# A forked child would share this process's OpenGL context, sound streams and locks.
PROCESSES = multiprocessing.get_context("spawn")
if sys.platform == "win32":
    LOW_PRIORITY, LOWEST_PRIORITY = psutil.BELOW_NORMAL_PRIORITY_CLASS, psutil.IDLE_PRIORITY_CLASS
else:
    LOW_PRIORITY, LOWEST_PRIORITY = 5, 19


class Priority(Enum):
    NORMAL = auto()  # as the painting's
    LOW = auto()  # and it outlives this process, so it must end by itself when the pipe closes
    IDLE = auto()  # runs only when the processor is idle


class ChildError(LandscapeError):
    """A child has ended, or frozen, without a word."""


class Supervisor:
    """Keeps at most one child for a `job`, named as 'module:function'. Any thread may stop it.

    The job is called with its end of the pipe and the arguments. What it raises is raised here.
    """

    pipe: Connection  # to the latest child

    def __init__(self, job: str, priority: Priority, failure: str = "it has {}") -> None:
        """`failure` is what to say of a child that has 'stopped' or 'frozen'."""
        self._job, self._priority, self._failure = job, priority, failure
        self.process: BaseProcess | None = None
        self.is_enabled = True
        self._starting = threading.Lock()

    def start(self, *arguments: object) -> None:
        with self._starting:
            if not self.is_enabled:
                raise ChildError(self._failure.format("stopped"))
            try:
                self.pipe, theirs = PROCESSES.Pipe()
                given = self._job, theirs, self._priority, arguments
                process = PROCESSES.Process(target=_run, name=self._priority.name, args=given)
                with theirs, _deaf_to_signals():
                    process.start()
            except OSError as error:
                raise LandscapeError(f"No process could be started ({error.strerror}).") from None
            self.process = process

    def send(self, message: object) -> None:
        with suppress(OSError):  # if it has ended, `receive` will tell why
            self.pipe.send(message)

    def receive(self, patience_seconds: float | None = None) -> Any:
        """The next message. A child that gives none, or gives an error, is stopped."""
        message: object = ChildError(self._failure.format("stopped"))
        with suppress(EOFError, OSError):
            has_come = self.pipe.poll(patience_seconds)
            message = self.pipe.recv() if has_come else ChildError(self._failure.format("frozen"))
        if isinstance(message, LandscapeError):
            self.stop()
            raise message
        return message

    def enable(self, is_enabled: bool) -> None:
        """Disabling ends the child, without waiting for it, and lets no other start."""
        with self._starting:
            self.is_enabled = is_enabled
            if not is_enabled and (process := self.process):
                process.kill()

    def stop(self, *, kills: bool = True) -> None:
        """Wait for the child to end."""
        if process := self.process:
            if kills:
                process.kill()
            process.join()
            self.process = None if self.process is process else self.process

    def close(self) -> None:
        self.enable(False)
        self.stop()


class Watcher(threading.Thread):
    """A thread whose job goes on until it finds `closing` set."""

    def __init__(self, job: Callable[[], object]) -> None:
        super().__init__(target=job, daemon=True)
        self.closing = threading.Event()

    def close(self, patience_seconds: float | None = None) -> None:
        self.closing.set()
        if self.is_alive():
            self.join(patience_seconds)


def start_thread(job: Callable[..., object], *arguments: object) -> threading.Thread:
    (thread := threading.Thread(target=job, args=arguments, daemon=True)).start()
    return thread


@atexit.register
def _end_children() -> None:
    """After a second Ctrl-C cuts the tidying short, multiprocessing would wait for ever."""
    for process in multiprocessing.active_children():
        if process.name in (Priority.NORMAL.name, Priority.IDLE.name):
            process.kill()


@contextmanager
def _deaf_to_signals() -> Iterator[None]:
    """Ctrl-C reaches a terminal's every process, and the parent answers it for its children.

    They inherit this thread's mask, so they are deaf from their first instruction.
    """
    if sys.platform == "win32":
        yield
    else:
        resource_tracker.ensure_running()  # whose first start would undo the mask
        ending = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
        before = signal.pthread_sigmask(signal.SIG_BLOCK, ending)
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _run(job: str, pipe: Connection, priority: Priority, arguments: tuple[object, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # for Windows, which has no mask
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    if priority is not Priority.NORMAL:
        with suppress(psutil.AccessDenied):  # it is lower already
            psutil.Process().nice(LOW_PRIORITY if priority is Priority.LOW else LOWEST_PRIORITY)
    if priority is Priority.IDLE and sys.platform == "linux":
        # This moves aside at once, where a nice one ends its slice.
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    if priority is not Priority.LOW:
        start_thread(_die_with_parent)
    try:
        resolve_name(job)(pipe, *arguments)  # imported only now, at its own priority
    except Exception as error:
        with suppress(OSError):  # the parent has gone
            pipe.send(LandscapeError(describe(error)))


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
