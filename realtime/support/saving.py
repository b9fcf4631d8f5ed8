"""The one way to write a file.

A job claims each name before it starts, and writes into a hidden folder beside it. What was there
stays until the new file is whole. If it has changed by then, both are kept.
"""

import hashlib
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import Self
from uuid import uuid4

from filelock import FileLock, Timeout

from ..errors import LandscapeError
from .files import free_name

UNFINISHED = ".unfinished-"
LOCK, DRAFTS = "lock", "new"
LOCK_SECONDS = 0.5  # another job may hold the lock for a moment, to see whether it is in use
TRIES = 20
ABANDONED_SECONDS = 24 * 3600  # for a folder that has no lock

Listing = Callable[[], Iterable[Path]]


class Outputs:
    """The files of one job. They take their places only if the `with` block succeeds."""

    def __init__(self, inputs: Iterable[Path] = (), *, force: bool = False) -> None:
        self._inputs, self._force = list(inputs), force
        self._claims: list[Claim] = []

    def claim(self, path: Path, others: Listing = tuple) -> Path:
        """Where to write `path`. See `Claim` for the `others`."""
        self._claims.append(Claim(path, others, self._inputs, force=self._force))
        return self._claims[-1].draft

    def protect(self, inputs: Iterable[Path]) -> None:
        """For inputs that come to light after the claims."""
        self._inputs += inputs
        for claim in self._claims:
            claim.check_spares(self._inputs)

    @property
    def replaced(self) -> list[Path]:
        return [path for claim in self._claims for path in claim.old_files]

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, _traceback: TracebackType | None
    ) -> None:
        with ExitStack() as stack:
            for claim in self._claims:
                stack.callback(claim.close)
            if error is None:
                for claim in self._claims:
                    sync(*claim.draft.parent.iterdir())  # a full disk may show only now
                if faults := [fault for claim in self._claims if (fault := claim.commit())]:
                    raise LandscapeError(" ".join(faults))
            elif isinstance(error, OSError) and self._is_in_writing(error):
                names = " and ".join(str(claim.path) for claim in self._claims)
                raise _unwritten(names, error) from None

    def _is_in_writing(self, error: OSError) -> bool:
        return bool(self._claims) and (not error.filename or UNFINISHED in str(error.filename))


class Claim:
    """A name that no other job can take until this is closed, or its process has gone."""

    def __init__(
        self, path: Path, others: Listing = tuple, inputs: Iterable[Path] = (), *, force: bool
    ) -> None:
        """`others` lists files that go with `path`, and give way to what lies beside `draft`."""
        self.path, self._others = path, others
        if path.is_dir():
            raise LandscapeError(f"{path} is a folder. Name a file to write.")
        if not path.parent.is_dir():
            raise LandscapeError(f"There is no folder {path.parent}. Make it, or write elsewhere.")
        if path.exists() and not path.is_file():
            raise LandscapeError(f"{path} is a pipe or a device. Name a file to write.")
        # Without its case, which most disks ignore.
        key = hashlib.sha256(os.fsencode(path.name.casefold())).hexdigest()[:16]
        try:
            self._staging = _Staging(path.parent, key)
        except Timeout:
            raise LandscapeError(
                f"{path} is being written already. Wait for that to end, or choose another name."
            ) from None
        except OSError as error:
            raise _unwritten(path, error) from None
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            self.draft = self._staging.drafts / path.name
            self.old_files = self._present()
            self.check_spares(inputs)
            if folder := next(filter(Path.is_dir, self.old_files), None):
                raise LandscapeError(f"{folder} is a folder, and is in the way. Write elsewhere.")
            if self.old_files and not force:
                raise LandscapeError(
                    f"{next(iter(self.old_files))} exists. "
                    "Choose another name, or add --force to replace it."
                )
            on_failure.pop_all()

    def check_spares(self, inputs: Iterable[Path]) -> None:
        """Not even --force may replace what a job reads, under whatever name or link."""
        read = {_identity(path) for path in inputs if path.exists()} if self.old_files else set()
        for path in self.old_files:
            if path.exists() and _identity(path) in read:
                raise LandscapeError(f"{path} is also an input. Write to another name.")

    def newcomer(self) -> Path | None:
        """A file that has appeared or changed since the claim. Nobody has agreed to lose it."""
        changed = (path for path, now in self._present().items() if now != self.old_files.get(path))
        return next(changed, None)

    def commit(self) -> str | None:
        """Put the drafts in place. If they cannot go there, this says why, and where they are."""
        names = [draft.name for draft in self.draft.parent.iterdir()]
        is_alone = names == [self.path.name] and self.old_files.keys() <= {self.path}
        kept = self.draft if is_alone else self.draft.parent
        try:
            # First out of hiding, so that whatever happens from here on, the work is still there.
            kept = kept.rename(free_name(self._spare_name(is_alone)))
            if newcomer := self.newcomer():
                return f"{newcomer} was written by something else meanwhile. Ours is {kept}."
            if is_alone:
                _keep_mode(self.path, kept)
                kept.replace(self.path)
            else:
                arrivals = [(kept / name, self.path.with_name(name)) for name in names]
                for new, path in arrivals:
                    _keep_mode(path, new)
                self.replace(self._present(), arrivals)
                with suppress(OSError):
                    kept.rmdir()
        except OSError as error:
            self._staging.holds_work = kept.is_relative_to(self.draft.parent)
            path = next((p for p in self.old_files if str(p) == error.filename), self.path)
            return f"{path} could not be replaced ({error.strerror}). The new work is {kept}."
        sync(self.path.parent)
        return None

    def replace(self, old: Iterable[Path], arrivals: Iterable[tuple[Path, Path]]) -> None:
        """Remove `old`, and rename each of `arrivals`: all of that, or none of it."""
        self.draft.parent.mkdir(exist_ok=True)
        rename_all([*((path, self.draft.with_name(path.name)) for path in old), *arrivals])

    def close(self) -> None:
        self._staging.close()

    def _spare_name(self, is_alone: bool) -> Path:
        return self.path.with_name(f"{self.path.stem[:60]}-new{self.path.suffix * is_alone}")

    def _present(self) -> dict[Path, tuple[int, int]]:
        """Not by inode, which on a FAT drive may change by itself."""
        found = {}
        for path in (self.path, *self._others()):
            with suppress(FileNotFoundError, NotADirectoryError):
                status = path.lstat()
                found[path] = status.st_size, status.st_mtime_ns
        return found


@contextmanager
def replacing(path: Path, is_ours: Callable[[Path], bool] | None = None) -> Iterator[Path]:
    """For the program's own files, which it writes again and again, and where the last one wins.

    Yields a path to write. Someone else's file at `path` is moved to a numbered name.
    """
    with closing(_Staging(path.parent, uuid4().hex[:16])) as staging:
        yield (draft := staging.drafts / path.name)
        sync(draft)
        if is_ours and os.path.lexists(path) and not is_ours(path):
            path.rename(free_name(path))
        _keep_mode(path, draft)
        draft.replace(path)


def rename_all(moves: Iterable[tuple[Path, Path]]) -> None:
    """If one fails, as for a file that is open on Windows, those before it are undone."""
    with ExitStack() as undoing:
        for source, target in moves:
            undoing.callback(source.rename(target).rename, source)
        undoing.pop_all()


def sync(*paths: Path) -> None:
    """Wait until these files, and these folders' lists of names, would survive a power cut."""
    for path in paths:
        is_folder = path.is_dir()
        with suppress(*[OSError] * is_folder), ExitStack() as stack:  # Windows syncs no folder
            descriptor = os.open(path, os.O_RDONLY if is_folder else os.O_RDWR)
            stack.callback(os.close, descriptor)
            os.fsync(descriptor)
            if sys.platform == "darwin":  # where fsync stops at the drive's own cache
                import fcntl

                with suppress(OSError):  # a network drive has no such thing
                    fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


class _Staging:
    """A hidden folder, which is locked while in use. Those of jobs that were killed are removed.

    It is not `tempfile`'s, whose private permissions would stay with the files on Windows.
    """

    def __init__(self, parent: Path, key: str) -> None:
        self._folder = parent / (UNFINISHED + key)
        self.drafts, self.holds_work = self._folder / DRAFTS, False
        for other in parent.glob(f"{UNFINISHED}*"):
            with suppress(OSError):
                _remove_if_abandoned(other)
        if self.drafts.exists() and not (self._folder / LOCK).exists():  # it still holds work
            with suppress(FileNotFoundError):
                self.drafts.rename(free_name(parent / "unfinished-work"))
        self._lock = FileLock(self._folder / LOCK, LOCK_SECONDS, thread_local=False)
        try:
            self._take()
            shutil.rmtree(self.drafts, ignore_errors=True)
            self.drafts.mkdir()
        except OSError:
            self.close()
            with suppress(OSError):
                self._folder.rmdir()
            raise

    def _take(self) -> None:
        """Until it is locked, another job may take the folder for abandoned, and remove it."""
        for tries_left in reversed(range(TRIES)):
            try:
                self._folder.mkdir(exist_ok=True)
                self._lock.acquire()
                return
            except (FileNotFoundError, FileExistsError):
                if not tries_left:
                    raise

    def close(self) -> None:
        if not self._lock.is_locked:
            return
        if not self.holds_work:
            shutil.rmtree(self.drafts, ignore_errors=True)
        _let_go(self._lock)


def _remove_if_abandoned(folder: Path) -> None:
    if (folder / LOCK).exists():
        (lock := FileLock(folder / LOCK)).acquire(blocking=False)
        shutil.rmtree(folder / DRAFTS, ignore_errors=True)
        _let_go(lock)
    elif (
        time.time() - folder.stat().st_mtime > ABANDONED_SECONDS and not (folder / DRAFTS).exists()
    ):
        shutil.rmtree(folder)


def _let_go(lock: FileLock) -> None:
    """Windows removes no open file. Elsewhere it goes first, while it is still ours."""
    path = Path(lock.lock_file)
    if sys.platform != "win32":
        with suppress(OSError):
            path.unlink()
    lock.release()
    with suppress(OSError):
        if sys.platform == "win32":
            path.unlink(missing_ok=True)
        path.parent.rmdir()


def _keep_mode(old: Path, new: Path) -> None:
    with suppress(OSError):  # a private file stays private
        shutil.copymode(old, new)


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _unwritten(what: object, error: OSError) -> LandscapeError:
    return LandscapeError(
        f"{what} could not be written ({error.strerror or error}). "
        "Check the room on the disk and its permissions, or write elsewhere."
    )
