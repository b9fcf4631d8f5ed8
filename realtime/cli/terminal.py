"""What the commands print. Names and credits are always plain text, never markup."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ..log import printable
from ..progress import Progress

if TYPE_CHECKING:
    from ..live import Played


def say(line: str) -> None:
    print(printable(line), flush=True)


def warn(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def say_written(frames: int, outputs: Iterable[Path | None], seconds: float) -> None:
    written = " and ".join(str(path) for path in outputs if path)
    say(f"Wrote {frames} frames to {written} in {seconds:.1f} s.")


def say_painted(played: "Played", tell: Callable[[str], None] = say) -> None:
    pace = played.pace
    if played.shed_frames:
        tell(
            f"Shed paint in {played.shed_frames} frames: they had fewer strokes, so as to keep up. "
            "A smaller --size would keep them all."
        )
    tell(f"The longest frame took {pace.longest_seconds * 1000:.0f} ms.")
    tell(
        f"Painted {pace.frames} frames in {pace.seconds:.1f} s "
        f"({pace.frames / max(pace.seconds, 1e-9):.1f} fps, {pace.late_frames} late), "
        f"and heard {played.music_seconds:.1f} s of music."
    )


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None)
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    Console(markup=False, emoji=False).print(table)


@contextmanager
def progress_bar(label: str, tell: Callable[[str], None] = say) -> Iterator[Progress]:
    """A bar that appears at the first progress. In a log it is a line at each tenth."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    bar = progress.Progress(label, *columns, console=console)
    task = bar.add_task(label, total=None)

    def advance(done: int, total: int | None) -> None:
        if console.is_terminal:
            bar.start()
            bar.update(task, completed=done, total=total)
        elif total and 10 * done // total > 10 * (done - 1) // total and done < total:
            tell(f"{label} {done}/{total}")

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
