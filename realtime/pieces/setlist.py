"""The pieces on offer. They load in the background, and the one that plays follows its preset."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

from ..errors import LandscapeError, describe
from ..picture.background import Colour
from ..picture.reading import open_picture
from ..support.files import check_readable
from ..support.logs import log
from ..support.processes import Watcher
from . import cache
from .loader import find_piece, known_preset, piece_of
from .piece import Piece
from .presets import Preset, bundled, is_preset, read_preset
from .selector import index_of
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
class _Loaded:
    entry: SetlistEntry
    piece: Piece
    stamps: tuple[Stamp, Stamp]  # of the preset and the checkpoint, from before they were read


class Setlist:
    """`current` is replaced, whole, by another thread. No method waits, once it is made."""

    def __init__(self, names: Sequence[str], background: Colour | None = None) -> None:
        """Several names are the whole list. One joins the bundled pieces."""
        self._background = background
        self.entries: list[SetlistEntry] = []
        named = [find_piece(name) for name in names]
        # An edited copy of a bundled preset takes the original's place.
        usual = bundled() | {path.stem.lower(): path for path in named if is_preset(path)}
        for path in [*(usual.values() if len(named) == 1 else []), *named]:
            entry = self._entry_for(path)
            entry.preset = known_preset(path, background)
            if is_preset(path):
                entry.last_good = _checked(path)
            elif not entry.preset:
                open_picture(path)  # a fault is better found before the window opens
        self._cursor = self._entry_for(named[0])
        stand_in = SetlistEntry(STAND_IN, bundled()[STAND_IN], bundled()[STAND_IN])
        ready = [e for e in [*map(self._entry_for, named), *self._named(STAND_IN)] if e.preset]
        self._loaded = self._load((ready or [stand_in])[0])
        self._wanted: list[SetlistEntry] = []
        self._trainer, self._watcher = Trainer(), Watcher(self._watch)

    @property
    def current(self) -> Piece:
        return self._loaded.piece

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
                self._learn(entry)

    def choose(self, wanted: object) -> None:
        """By name, or by number from 1. Nothing but a piece on offer can be reached this way."""
        entries = self.entries
        self._go_to(entries[index_of(wanted, [entry.name for entry in entries])])

    def step(self, by: int) -> None:
        entries = self.entries
        at = entries.index(self._cursor) if self._cursor in entries else len(entries) - (by > 0)
        self._go_to(entries[(at + by) % len(entries)])

    def add(self, path: Path, *, takes_over: bool) -> None:
        """Offer a preset or a picture. This one reads the disk: call it off the painting thread."""
        good = _checked(path) if is_preset(path) else None
        entry = self._entry_for(path)
        entry.takes_over, entry.last_good = takes_over, good or entry.last_good
        if preset := known_preset(path, self._background):  # it need not wait for another
            self._learned(entry, preset)
        else:
            self._learn(entry)

    def close(self) -> None:
        self._watcher.close()
        self._trainer.close()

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
            log.info(f"{entry.name} is still being learned.")

    def _learn(self, entry: SetlistEntry) -> None:
        self._trainer.submit(entry.path, self._background, partial(self._learned, entry))

    def _learned(self, entry: SetlistEntry, preset: Path | None) -> None:
        entry.preset = preset or entry.preset
        if preset and (entry.takes_over or entry is self._cursor):
            self._go_to(entry)
        elif preset:
            log.info(f"{entry.name} is ready.")
        elif not entry.preset:
            self.entries = [e for e in self.entries if e is not entry] or [self._loaded.entry]

    def _watch(self) -> None:
        tried = seen = self._loaded.stamps
        while not self._watcher.closing.wait(WATCH_SECONDS):
            playing = self._loaded
            entry = self._wanted.pop() if self._wanted else playing.entry
            before, seen = seen, (_stamp(entry.preset), _stamp(entry.checkpoint))
            # An editor saves in steps, so the files must have been still for a moment.
            if entry is playing.entry and (seen == tried or seen != before):
                continue
            if entry.preset and not (is_preset(entry.path) or cache.is_whole(entry.preset)):
                tried = seen if entry is playing.entry else tried
                entry.takes_over = False
                self._learn(entry)
                continue
            try:
                self._loaded = self._load(entry, playing)
            except Exception as error:  # whatever it is, later pieces and edits must still load
                log.warning(f"{describe(error)} {playing.piece.name} goes on as it was.")
                if entry is playing.entry:
                    tried = seen[0], _stamp(entry.checkpoint)
            else:
                is_last_good = entry.last_good and entry.checkpoint != entry.last_good.checkpoint
                stamps = self._loaded.stamps
                tried = (stamps[0], _stamp(entry.checkpoint)) if is_last_good else stamps
                if entry is playing.entry:
                    log.info(f"Applied {entry.preset}.")

    def _load(self, entry: SetlistEntry, playing: _Loaded | None = None) -> _Loaded:
        assert entry.preset is not None
        stamp = _stamp(entry.preset)
        try:
            preset = read_preset(entry.preset)
            entry.checkpoint = preset.checkpoint
            return _loaded(entry, preset, stamp, playing)
        except (LandscapeError, OSError) as error:
            if playing is None or entry is playing.entry or entry.last_good is None:
                raise
            loaded = _loaded(entry, entry.last_good, stamp, playing)
            log.warning(f"{describe(error)} {entry.name} plays as it last was.")
            return loaded


def _checked(path: Path) -> Preset:
    preset = read_preset(path)
    with preset.file.blaming("checkpoint"):
        check_readable(preset.checkpoint, "checkpoint")
    return preset


def _loaded(entry: SetlistEntry, preset: Preset, stamp: Stamp, playing: _Loaded | None) -> _Loaded:
    stamps, kept = (stamp, _stamp(preset.checkpoint)), None
    if playing and playing.entry is entry and stamps[1] and playing.stamps[1] == stamps[1]:
        kept = playing.piece.checkpoint
    piece = replace(piece_of(entry.path, preset, kept), name=entry.name, identity=entry)
    entry.last_good = preset
    return _Loaded(entry, piece, stamps)


def _stamp(path: Path | None) -> Stamp:
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return status and (status.st_mtime_ns, status.st_size, status.st_ino)
