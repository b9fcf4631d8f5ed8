"""Checks on the files that users name, and writing that never leaves half a file."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import LandscapeError

UNFINISHED = ".unfinished-"


def check_readable(path: Path, kind: str) -> None:
    if path.is_dir():
        raise LandscapeError(f"{path} is a folder. Name a {kind} file.")
    if not path.exists():
        # A name that differs only in case was right on the computer that it came from.
        twins = [p.name for p in path.parent.glob("*") if p.name.casefold() == path.name.casefold()]
        twins = [twin for twin in twins if twin != path.name]  # which is a link to nothing
        hint = f"Did you mean '{twins[0]}'?" if twins else "Check the path."
        raise LandscapeError(f"There is no {kind} at {path}. {hint}")
    if path.stat().st_size == 0:
        raise LandscapeError(f"{path} is empty. Name another {kind} file.")


def check_writable(path: Path, *, force: bool) -> None:
    if path.is_dir():
        raise LandscapeError(f"{path} is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise LandscapeError(f"There is no folder {path.parent}. Make it, or write elsewhere.")
    if not os.access(path.parent, os.W_OK):
        raise LandscapeError(f"You may not write in {path.parent}. Write elsewhere.")
    if path.exists() and not force:
        raise LandscapeError(f"{path} exists. Choose another name, or add --force to replace it.")


def check_spares(output: Path, *inputs: Path) -> None:
    """Not even --force may write over what a command reads."""
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise LandscapeError(f"{output} is also an input. Write to another name.")


def dated_name(folder: Path, *suffixes: str) -> Path:
    """A name by the date and time that is free with each of `suffixes`, and ends in the first."""
    now = f"inner-landscapes-{datetime.now():%Y-%m-%d-%H%M%S}"
    stems = (now + (f"-{n}" if n > 1 else "") for n in count(1))
    stem = next(s for s in stems if not any((folder / (s + end)).exists() for end in suffixes))
    return folder / (stem + suffixes[0])


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Yield an empty folder whose files move into `folder` only if the block succeeds."""
    with TemporaryDirectory(dir=folder, prefix=UNFINISHED) as name:
        stage = Path(name)
        yield stage
        finished = sorted(stage.iterdir())
        for path in finished:
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        for path in finished:
            path.replace(folder / path.name)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write, which takes the place of `path` only if the block succeeds."""
    with staging(path.parent) as stage:
        yield stage / path.name


def clear_unfinished(folder: Path) -> None:
    """Remove what `staging` had in hand at a power cut."""
    for path in folder.glob(f"{UNFINISHED}*"):
        shutil.rmtree(path, ignore_errors=True)
