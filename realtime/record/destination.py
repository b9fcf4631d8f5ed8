"""Where a recording's video and take go.

They are written in plain sight, so that a crash leaves them to be found. If their name is taken,
they are written under another, and take its place only once they are whole.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import LandscapeError
from ..output.video import check_video_name
from ..support.files import free_name
from ..support.saving import Claim, rename_all, sync
from .format import HEADER, SUFFIX, own_files, take_of, videos_of


class Destination:
    def __init__(self, target: Path, inputs: Iterable[Path] = (), *, force: bool = False) -> None:
        """Claims the name, and touches nothing yet."""
        check_video_name(target)
        _check_take(target, force)
        self._claim = Claim(target, lambda: own_files(take_of(target)), inputs, force=force)
        self.target = self.path = target
        self.video: BinaryIO | None = None  # kept open, since its name may be given to another

    @property
    def take(self) -> Path:
        return take_of(self.path)

    @property
    def is_in_place(self) -> bool:
        with suppress(OSError):
            if self.video:
                return os.path.samestat(os.fstat(self.video.fileno()), self.path.stat())
        return False

    def create(self) -> None:
        if free_name(self.target, SUFFIX) != self.target:
            self.path = free_name(self.target.with_stem(f"{self.target.stem}-new"), SUFFIX)
        self.video = self.path.open("x+b", buffering=0)
        self.take.mkdir()

    def sync(self) -> None:
        with suppress(FileNotFoundError):
            sync(*self.take.iterdir(), self.take, self.path, self.path.parent)

    def largest_file(self) -> int:
        """In bytes."""
        paths = [path for path in (self.path, *own_files(self.take)) if path.exists()]
        return max((path.stat().st_size for path in paths), default=0)

    def rescue(self) -> Path | None:
        """Copy out a video that was deleted or replaced while it was being written."""
        if self.video is None or os.fstat(self.video.fileno()).st_nlink:
            return None
        with (path := free_name(self.path)).open("xb") as copy:
            self.video.seek(0)
            shutil.copyfileobj(self.video, copy)
        return path

    def commit(self) -> None:
        """Give a whole recording the name that was asked for."""
        self._close_video()
        if self.path == self.target:
            return
        if newcomer := self._claim.newcomer():
            raise LandscapeError(f"{newcomer} was written by something else meanwhile")
        old, new = take_of(self.target), self.take
        theirs = set(old.glob("*")) - set(own_files(old))
        rename_all(carried := [(path, new / path.name) for path in theirs])
        try:
            going = filter(os.path.lexists, (old, self.target))
            self._claim.replace(going, [(new, old), (self.path, self.target)])
        except OSError:
            rename_all((now, before) for before, now in carried)
            raise
        self.path = self.target

    def close(self) -> None:
        """Whatever holds nothing is removed."""
        is_empty = self.is_in_place and not self.path.stat().st_size
        self._close_video()
        with suppress(OSError):
            if is_empty:
                self.path.unlink()
        self._claim.close()

    def _close_video(self) -> None:
        if self.video:
            self.video.close()
        self.video = None


def _check_take(video: Path, force: bool) -> None:
    if not os.path.lexists(take := take_of(video)):
        return
    if not force:
        raise LandscapeError(f"{take} exists. Choose another name, or add --force to replace it.")
    for other in videos_of(take):
        if not (video.exists() and other.samefile(video)):
            raise LandscapeError(f"{take} belongs to {other}. Record to another name.")
    if take.is_symlink() or not (take / HEADER).exists():
        raise LandscapeError(f"{take} is in the way, and is not a take. Choose another name.")
