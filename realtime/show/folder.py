"""A show's folder, which may be one that holds other things."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_state_path

from ..errors import LandscapeError

CANVAS, STATUS, LOG, LOCK = "canvas.png", "status.json", "show.log", "show.lock"
PLACE_KEY = "inner_landscapes"  # of the text chunk in CANVAS


def usual_folder(show: Path) -> Path:
    digest = hashlib.sha256(bytes(show.resolve())).hexdigest()[:8]
    return user_state_path("inner-landscapes", appauthor=False) / f"{show.stem[:40]}-{digest}"


def is_our_canvas(path: Path) -> bool:
    return b"tEXt" + PLACE_KEY.encode() in _start_of(path)


def is_our_status(path: Path) -> bool:
    try:
        return {"state", "trouble", "pid", "updated"} <= dict(json.loads(_start_of(path))).keys()
    except (TypeError, ValueError):
        return False


def _is_our_log(path: Path) -> bool:
    return re.match(rb"[\d-]{10} [\d:,]{12} (INFO|WARNING|ERROR) ", _start_of(path)) is not None


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """The system lets go of the lock however the program ends."""
    _check_names(folder)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folder / LOCK, blocking=False))
        except Timeout:
            raise LandscapeError(
                f"A show is already running in {folder}. Stop it, or give this one another --state."
            ) from None
        except OSError:  # a full disk is no reason for a blank wall
            pass
        yield


def _check_names(folder: Path) -> None:
    """Where a show has run, a strange file may be ours and damaged, and must not stop this one."""
    tests: dict[str, Callable[[Path], bool]] = {CANVAS: is_our_canvas, STATUS: is_our_status}
    tests |= {LOG + end: _is_our_log for end in ("", ".1", ".2", ".3", ".4")}
    tests[LOCK] = lambda _: False  # ours is empty
    ours = {name: test(folder / name) for name, test in tests.items() if _start_of(folder / name)}
    if ours and not any(ours.values()):
        raise LandscapeError(
            f"{folder / next(iter(ours))} is not a show's, and a show needs that name. "
            "Give --state a folder of its own."
        )


def _start_of(path: Path) -> bytes:
    """Nothing for a file that is absent, or that a power cut has left as zeros."""
    try:
        with path.open("rb") as file:
            return file.read(65_536).strip(b"\0")
    except OSError:
        return b""
