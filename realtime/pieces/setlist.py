"""The pieces on offer. They load in the background, and the one that plays follows its preset."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from ..errors import LandscapeError, describe, suggestion
from ..picture.background import Colour
from ..picture.reading import open_picture
from ..support.files import check_readable
from ..support.logs import Log
from . import cache
from .loader import checkpoint_of, find_piece
from .piece import Piece
from .presets import Preset, bundled, is_preset, read_preset
from .trainer import Trainer

MOST_PIECES = 128
WATCH_SECONDS = 0.05
STAND_IN = "joy"

Stamp = tuple[int, int, int] | None


@dataclass(eq=False)
class SetlistEntry:
    name: str
    path: Path  # as it was named: a preset or a picture
    preset: Path | None = None  # None until a picture has been learned
    checkpoint: Path | None = None  # the one that the preset last named, whether or not it loaded
    last_good: Preset | None = None
    takes_over: bool = False  # once it is learned, whatever has been chosen since its drop


@dataclass(frozen=True)
class Loaded:
    entry: SetlistEntry
    piece: Piece
    preset: Preset
    # Of the preset and the checkpoint, from before they were read.
    stamps: tuple[Stamp, Stamp] = (None, None)


class Setlist:
    """`loaded` is replaced, whole, by another thread. No method waits, once it is made."""

    def __init__(self, names: Sequence[str], log: Log, background: Colour | None = None) -> None:
        """Several names are the whole list. One joins the bundled pieces."""
        self._log, self._background = log, background
        self.entries: list[SetlistEntry] = []
        named = [find_piece(name) for name in names]
        # An edited copy of a bundled preset takes the original's place.
        usual = bundled() | {path.stem.lower(): path for path in named if is_preset(path)}
        for path in [*(usual.values() if len(named) == 1 else []), *named]:
            entry = self._entry_for(path)
            if is_preset(path):
                entry.preset, entry.last_good = path, _checked(path)
            elif preset := self._cached(path):
                entry.preset = preset
            else:
                open_picture(path)  # a fault is better found before the window opens
        self._cursor = self._entry_for(named[0])
        stand_in = SetlistEntry(STAND_IN, bundled()[STAND_IN], bundled()[STAND_IN])
        ready = [o for o in [*map(self._entry_for, named), *self._named(STAND_IN)] if o.preset]
        self.loaded = self._load((ready or [stand_in])[0])
        self._wanted: list[SetlistEntry] = []
        self._trainer = Trainer(log)
        self._pictures = ThreadPoolExecutor(1)
        self._closing = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    @property
    def news(self) -> str:
        return self._trainer.news

    @property
    def files(self) -> list[Path]:
        checkpoints = [entry.last_good.checkpoint for entry in self.entries if entry.last_good]
        return [*(entry.path for entry in self.entries), *checkpoints]

    def start(self) -> None:
        self._watcher.start()
        for entry in self.entries:
            if entry.preset is None:
                self._pictures.submit(self._learn, entry)

    def choose(self, wanted: object) -> None:
        """By name, or by number from 1. Nothing but a piece on offer can be reached this way."""
        entries = self.entries
        found = self._named(wanted) if isinstance(wanted, str) else []
        numbered = [o for n, o in enumerate(entries, 1) if wanted in (n, str(n))]
        if not (found := found or numbered):
            hint = suggestion(str(wanted)[:80], (entry.name for entry in entries))
            raise LandscapeError(f"There is no piece {wanted!r} among the {len(entries)}.{hint}")
        self._go_to(found[0])

    def step(self, by: int) -> None:
        entries = self.entries
        at = entries.index(self._cursor) if self._cursor in entries else len(entries) - (by > 0)
        self._go_to(entries[(at + by) % len(entries)])

    def add(self, path: Path, *, takes_over: bool) -> None:
        """Offer a preset or a picture. This one reads the disk: call it off the painting thread."""
        if is_preset(path):
            good = _checked(path)
            entry = self._entry_for(path)
            entry.preset, entry.last_good = path, good
            if takes_over:
                self._go_to(entry)
        else:
            entry = self._entry_for(path)
            entry.takes_over = takes_over
            if self._cached(path):  # so it need not wait for another's training
                self._learn(entry)
            else:
                self._pictures.submit(self._learn, entry)

    def close(self) -> None:
        self._closing.set()
        self._trainer.close()
        self._pictures.shutdown(cancel_futures=True)
        if self._watcher.is_alive():
            self._watcher.join()

    def _cached(self, picture: Path) -> Path | None:
        return cache.find(cache.key_of(picture, self._background))

    def _named(self, name: str) -> list[SetlistEntry]:
        return [entry for entry in self.entries if entry.name.casefold() == name.casefold()]

    def _entry_for(self, path: Path) -> SetlistEntry:
        for entry in self.entries:
            if entry.path.resolve() == path.resolve():
                return entry
        if len(self.entries) >= MOST_PIECES:
            raise LandscapeError(f"{path} is left out: {MOST_PIECES} pieces is the most.")
        names = (path.stem + (f"-{n}" if n > 1 else "") for n in count(1))
        entry = SetlistEntry(next(name for name in names if not self._named(name)), path)
        self.entries = [*self.entries, entry]
        return entry

    def _go_to(self, entry: SetlistEntry) -> None:
        is_new, self._cursor = entry is not self._cursor, entry
        if entry.preset is not None:
            self._wanted[:] = [entry]
        elif is_new:
            self._log.say(f"{entry.name} is still being learned.")

    def _learn(self, entry: SetlistEntry) -> None:
        try:
            entry.preset = self._trainer.preset_for(entry.path, self._background)
        except Exception as error:  # or it would be lost on this thread
            if entry.preset is None:
                self.entries = [o for o in self.entries if o is not entry] or [self.loaded.entry]
            if not self._closing.is_set():
                self._log.warn(describe(error))
        else:
            if entry.takes_over or entry is self._cursor:
                self._go_to(entry)
            else:
                self._log.say(f"{entry.name} is ready.")

    def _watch(self) -> None:
        tried = seen = self.loaded.stamps
        while not self._closing.wait(WATCH_SECONDS):
            playing = self.loaded
            entry = self._wanted.pop() if self._wanted else playing.entry
            before, seen = seen, (_stamp(entry.preset), _stamp(entry.checkpoint))
            # An editor saves in steps, so the files must have been still for a moment.
            if entry is playing.entry and (seen == tried or seen != before):
                continue
            if entry.preset and not (is_preset(entry.path) or cache.is_whole(entry.preset)):
                tried = seen if entry is playing.entry else tried
                entry.takes_over = False
                self._pictures.submit(self._learn, entry)
                continue
            try:
                self.loaded = self._load(entry, playing)
            except Exception as error:  # whatever it is, later pieces and edits must still load
                self._log.warn(f"{describe(error)} {playing.piece.name} goes on as it was.")
                if entry is playing.entry:
                    tried = seen[0], _stamp(entry.checkpoint)
            else:
                is_last_good = entry.checkpoint != self.loaded.preset.checkpoint
                stamps = self.loaded.stamps
                tried = (stamps[0], _stamp(entry.checkpoint)) if is_last_good else stamps

    def _load(self, entry: SetlistEntry, playing: Loaded | None = None) -> Loaded:
        assert entry.preset is not None
        stamp = _stamp(entry.preset)
        try:
            preset = read_preset(entry.preset)
            entry.checkpoint = preset.checkpoint
            loaded = _loaded(entry, preset, stamp, playing)
        except (LandscapeError, OSError) as error:
            if playing is None or entry is playing.entry or entry.last_good is None:
                raise
            loaded = _loaded(entry, entry.last_good, stamp, playing)
            self._log.warn(f"{describe(error)} {entry.name} plays as it last was.")
        entry.last_good = loaded.preset
        return loaded


def _checked(path: Path) -> Preset:
    preset = read_preset(path)
    with preset.file.blaming("checkpoint"):
        check_readable(preset.checkpoint, "checkpoint")
    return preset


def _loaded(entry: SetlistEntry, preset: Preset, stamp: Stamp, playing: Loaded | None) -> Loaded:
    stamps = stamp, _stamp(preset.checkpoint)
    if playing and playing.entry is entry and stamps[1] and playing.stamps[1] == stamps[1]:
        return Loaded(entry, replace(playing.piece, settings=preset.settings), preset, stamps)
    checkpoint = checkpoint_of(preset)
    _ = checkpoint.small_picture  # worked out here, not on the painting thread
    return Loaded(entry, Piece(entry.name, checkpoint, preset.settings), preset, stamps)


def _stamp(path: Path | None) -> Stamp:
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return status and (status.st_mtime_ns, status.st_size, status.st_ino)
