"""Checks on the files that users name, and names for new ones."""

import os
import re
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from pathlib import Path

from ..errors import LandscapeError


def is_url(name: str | Path) -> bool:
    """A Path has dropped one of the slashes, and on Windows has turned the other."""
    return re.match(r"[A-Za-z][A-Za-z0-9+]+:[/\\]", str(name)) is not None


def check_readable(path: Path, kind: str) -> None:
    if is_url(path) and not os.path.lexists(path):
        raise LandscapeError(
            f"The {kind} is a URL, and only files are read. Download it, and name the file."
        )
    if path.is_dir():
        raise LandscapeError(f"{path} is a folder. Name a {kind} file.")
    if not path.is_file() and (path.exists() or str(path) == "-"):
        raise LandscapeError(
            f"{path} is a pipe or a device, which cannot be read twice. Save the {kind} as a file."
        )
    if not path.exists():
        # A name that differs only in case was right on the computer that it came from.
        twins = [p.name for p in path.parent.glob("*") if p.name.casefold() == path.name.casefold()]
        twins = [twin for twin in twins if twin != path.name]  # which is a link to nothing
        hint = f"Did you mean '{twins[0]}'?" if twins else "Check the path."
        raise LandscapeError(f"There is no {kind} at {path}. {hint}")
    if path.stat().st_size == 0:
        raise LandscapeError(f"{path} is empty. Name another {kind} file.")


def numbered(path: Path) -> Iterator[Path]:
    """a.mp4, a-2.mp4, a-3.mp4 and so on."""
    yield path
    yield from (path.with_name(f"{path.stem}-{number}{path.suffix}") for number in count(2))


def free_name(path: Path, *suffixes: str) -> Path:
    """The first numbered name that nothing has, as it is or with any of `suffixes`."""
    return next(
        name
        for name in numbered(path)
        if not any(map(os.path.lexists, [name, *map(name.with_suffix, suffixes)]))
    )


def dated_name(folder: Path, suffix: str, *others: str) -> Path:
    now = f"inner-landscapes-{datetime.now():%Y-%m-%d-%H%M%S}"
    return free_name(folder / (now + suffix), *others)


def check_ending(option: str, path: Path, endings: tuple[str, ...], reason: str = "") -> None:
    if path.suffix.lower() not in endings:
        raise LandscapeError(
            f"{option} cannot be {path}{reason}. End it in {' or '.join(endings)}."
        )
