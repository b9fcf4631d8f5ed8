"""Work in a process of its own, where it cannot hold the GIL or take the picture down with it."""

import atexit
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pkgutil import resolve_name

import psutil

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


class Child:
    """Runs `job`, named as 'module:function', with the other end of `pipe` and the arguments."""

    def __init__(self, job: str, *arguments: object, priority: Priority = Priority.LOW) -> None:
        self.pipe, theirs = PROCESSES.Pipe()
        self.process = PROCESSES.Process(
            target=_run, name=priority.name, args=(job, theirs, priority, arguments)
        )
        with theirs, _deaf_to_signals():
            self.process.start()

    def end(self) -> None:
        self.process.kill()
        self.process.join()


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
        threading.Thread(target=_die_with_parent, daemon=True).start()
    resolve_name(job)(pipe, *arguments)  # imported only now, at its own priority


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
