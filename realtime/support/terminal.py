"""The terminal: its streams, its signals, lines, tables and bars. Names are never markup."""

import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import LandscapeError
from .logs import Progress, printable

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


_bars: list[Any] = []  # the one that is showing, if any


class _Forgiving(io.FileIO):
    """A stream whose reader may leave, or whose disk may fill, with no harm to the job."""

    fault: OSError | None = None

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            self.fault = error
            return memoryview(data).nbytes


def open_streams() -> None:
    """Printing never fails from here on, though there be no streams at all, as under pythonw."""
    # A file that took a closed stream's number would be sent whatever libraries print.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    for number, name in enumerate(("stdout", "stderr"), 1):
        if (stream := getattr(sys, name)) is not getattr(sys, f"__{name}__"):
            continue  # it is a caller's own
        if stream is None:  # Windows keeps its number, but with nothing behind it
            os.dup2(descriptor, number)
        if stream and sys.platform == "win32" and stream.isatty():
            stream.reconfigure(errors="backslashreplace")  # a console is no file there
            continue
        # Windows would give a file or a pipe a code page, which has few of the letters in names.
        is_own = stream and (sys.platform != "win32" or "PYTHONIOENCODING" in os.environ)
        buffer = io.BufferedWriter(_Forgiving(number, "w", closefd=False))
        encoding = stream.encoding if is_own else "utf-8"
        text = io.TextIOWrapper(buffer, encoding, "backslashreplace", line_buffering=True)
        setattr(sys, name, text)
    os.close(descriptor)


def stop_on_signals() -> None:
    """As on Ctrl-C. A closing terminal sends two, and the second must not cut files short."""

    def interrupt_once(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    signal.signal(signal.SIGTERM, interrupt_once)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, interrupt_once)
    elif signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # not nohup
        signal.signal(signal.SIGHUP, interrupt_once)


@contextmanager
def signals_asking(stop: Callable[[], None]) -> Iterator[None]:
    """Meanwhile a first signal only calls `stop`. An interrupt would land anywhere at all."""

    def ask(number: int, _frame: object) -> None:
        signal.signal(number, before[number] if number == signal.SIGINT else signal.SIG_IGN)
        stop()

    is_main = threading.current_thread() is threading.main_thread()
    names = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if is_main else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {n: signal.signal(n, ask) for n in numbers if callable(signal.getsignal(n))}
    try:
        yield
    finally:
        for number, handler in before.items():
            if signal.getsignal(number) is ask:
                signal.signal(number, handler)


def check_printed() -> None:
    """For a command whose job is what it prints. A reader that has seen enough is no failure."""
    sys.stdout.flush()
    fault = getattr(getattr(getattr(sys.stdout, "buffer", None), "raw", None), "fault", None)
    if fault and fault.errno not in (errno.EPIPE, errno.EINVAL):  # the latter is Windows' word
        raise LandscapeError(f"The list could not be printed ({fault.strerror}).")


def say(line: str) -> None:
    print(printable(line), flush=True)


def warn(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def say_written(frames: int, outputs: Iterable[Path | None], seconds: float) -> None:
    written = " and ".join(str(path) for path in outputs if path)
    say(f"Wrote {frames} frames to {written} in {seconds:.1f} s.")


def show_table(
    headings: Sequence[str], rows: Sequence[Sequence[object]], if_empty: str = ""
) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None)
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    Console(markup=False, emoji=False).print(table if rows else if_empty)
    check_printed()


@contextmanager
def progress_bar(
    label: str, tell: Callable[[str], None] = say, note: str = ""
) -> Iterator[Progress]:
    """It appears, under any `note`, at the first progress. In a log it is a line each tenth."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    bar = progress.Progress(label, *columns, console=console)
    task = bar.add_task(label, total=None)

    def advance(done: int, total: int | None) -> None:
        if _bars[-1:] != [bar]:  # a terminal shows one at a time
            _stop_bar()
            _bars.append(bar)
            if note:
                tell(note)
        if console.is_terminal:
            bar.start()
            bar.update(task, completed=done, total=total)
        elif total and 10 * done // total > 10 * (done - 1) // total and done < total:
            tell(f"{label} {done}/{total}")

    try:
        yield advance
    finally:
        _stop_bar()


def _stop_bar() -> None:
    if _bars and (bar := _bars.pop()).live.is_started:
        bar.stop()
