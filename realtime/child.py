"""Work in a process of its own, where it cannot hold the GIL or take the picture down with it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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


class Child:
    """Runs `job`, named as 'module:function', with the other end of `pipe` and the arguments.

    Every child gives way to the painting. A `humble` one runs only when the processor is idle, and
    dies with this process; any other must end by itself when the pipe closes.
    """

    def __init__(self, job: str, *arguments: object, humble: bool = False) -> None:
        self.pipe, theirs = PROCESSES.Pipe()
        self.process = PROCESSES.Process(target=_run, args=(job, theirs, humble, arguments))
        with theirs, _deaf_to_signals():
            self.process.start()

    def end(self) -> None:
        self.process.kill()
        self.process.join()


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


def _run(job: str, pipe: Connection, humble: bool, arguments: tuple[object, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # for Windows, which has no mask
    with suppress(psutil.AccessDenied):  # it is lower already
        psutil.Process().nice(LOWEST_PRIORITY if humble else LOW_PRIORITY)
    if humble:
        if sys.platform == "linux":  # which moves aside at once, where a nice one ends its slice
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
        threading.Thread(target=_die_with_parent, daemon=True).start()
    resolve_name(job)(pipe, *arguments)  # imported only now, at its own priority


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
