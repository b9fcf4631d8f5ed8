"""The pieces on offer. They load in the background, and the one that plays follows its files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from ..errors import LandscapeError, describe
from ..picture.background import Colour
from ..picture.reading import open_picture
from ..support.files import check_readable
from ..support.logs import log
from ..support.processes import Watcher
from .folders import MOST_PIECES, pieces_in
from .loader import find_piece, piece_of
from .masks import mask_of
from .piece import Piece
from .presets import Preset, bundled, is_preset, read_preset
from .selector import index_of
from .trainer import Trainer

WATCH_SECONDS = 0.05
CHECKED_PIXELS = 10_000

Stamp = tuple[int, int, int] | None
Stamps = tuple[Stamp, Stamp, Stamp]  # of the preset or the picture, the checkpoint and the mask


@dataclass(eq=False)
class SetlistEntry:
    name: str
    path: Path  # as it was named: a preset or a picture
    checkpoint: Path | None = None  # the one that the preset last named, whether or not it loaded
    last_good: Preset | None = None

    def stamps(self) -> Stamps:
        return _stamp(self.path), _stamp(self.checkpoint), _stamp(mask_of(self.path))


@dataclass(frozen=True)
class _Loaded:
    entry: SetlistEntry
    piece: Piece
    stamps: Stamps  # from before its files were read


class Setlist:
    """`current` is replaced, whole, by another thread. No method waits, once it is made."""

    def __init__(self, names: Sequence[str], background: Colour | None = None) -> None:
        """Several names, or a folder, are the whole list. One piece joins the bundled ones."""
        self._background, self._trainer = background, Trainer()
        self.entries: list[SetlistEntry] = []
        self._by_file: dict[Path, SetlistEntry] = {}
        self._names: set[str] = set()  # casefolded
        self._opened: list[_Loaded] = []  # a picture that has just been dropped
        named = [find_piece(name) for name in names]
        paths = [
            piece for path in named for piece in (pieces_in(path) if path.is_dir() else [path])
        ]
        # An edited copy of a bundled preset takes the original's place.
        usual = bundled() | {path.stem.lower(): path for path in named if is_preset(path)}
        for path in [*(usual.values() if named == paths and len(named) == 1 else []), *paths]:
            self._entry_for(path)
        for path in named:  # a fault is better found before the window opens
            if path in paths and path != paths[0]:
                self._check(self._entry_for(path))
        self._loaded = self._first_of(paths, named)
        self._cursor = self._loaded.entry
        self._wanted: list[SetlistEntry] = []
        self._watcher = Watcher(self._watch)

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

    def choose(self, wanted: object) -> None:
        """By name, or by number from 1. Nothing but a piece on offer can be reached this way."""
        entries = self.entries
        self._go_to(entries[index_of(wanted, [entry.name for entry in entries])])

    def step(self, by: int) -> None:
        entries = self.entries
        self._go_to(entries[(entries.index(self._cursor) + by) % len(entries)])

    def add(self, path: Path, *, takes_over: bool) -> None:
        """Offer a preset or a picture. This one reads the disk: call it off the painting thread."""
        checked = SetlistEntry(path.stem, path)
        if takes_over and not is_preset(path):  # it is read only once, to check it and to paint it
            loaded = self._load(checked)
            self._opened[:] = [_named(self._entry_for(path), loaded.piece, loaded.stamps)]
        else:
            self._check(checked)
        entry = self._entry_for(path)
        entry.last_good = checked.last_good
        if takes_over:
            self._go_to(entry)
        else:
            log.info(f"{entry.name} is ready.")

    def close(self) -> None:
        self._watcher.close()
        self._trainer.close()

    def _check(self, entry: SetlistEntry) -> None:
        if is_preset(entry.path):
            entry.last_good = preset = read_preset(entry.path)
            with preset.file.blaming("checkpoint"):
                check_readable(preset.checkpoint, "checkpoint")
        else:
            open_picture(entry.path, self._background, CHECKED_PIXELS)

    def _first_of(self, paths: list[Path], named: list[Path]) -> _Loaded:
        """One of a folder's that will not open is passed over."""
        for path in paths[:-1]:
            try:
                return self._load(self._entry_for(path))
            except LandscapeError as error:
                if path in named:
                    raise
                log.warning(f"{error} It is skipped.")
        return self._load(self._entry_for(paths[-1]))

    def _entry_for(self, path: Path) -> SetlistEntry:
        if entry := self._by_file.get(path.resolve()):
            return entry
        if len(self.entries) >= MOST_PIECES:
            raise LandscapeError(f"{path} is left out: {MOST_PIECES:,} pieces is the most.")
        names = (path.stem + (f"-{n}" if n > 1 else "") for n in count(1))
        entry = SetlistEntry(next(n for n in names if n.casefold() not in self._names), path)
        self._by_file[path.resolve()] = entry
        self._names.add(entry.name.casefold())
        self.entries = [*self.entries, entry]
        return entry

    def _go_to(self, entry: SetlistEntry) -> None:
        self._cursor, self._wanted[:] = entry, [entry]

    def _watch(self) -> None:
        tried = seen = self._loaded.stamps
        outgrown = None  # the last draft whose trained network was looked for
        while not self._watcher.closing.wait(WATCH_SECONDS):
            playing = self._loaded
            entry = self._wanted.pop() if (is_chosen := bool(self._wanted)) else playing.entry
            before, seen = seen, entry.stamps()
            is_edited = entry is playing.entry and seen != tried
            if entry is playing.entry and not is_edited:
                if playing is outgrown or not self._trainer.has_outgrown(playing.piece):
                    continue
                outgrown = playing
            # An editor saves in steps, so the files must have been still for a moment.
            elif is_edited and seen != before:
                continue
            try:
                opened = self._opened.pop() if self._opened and is_chosen else None
                self._loaded = (
                    opened if opened and opened.entry is entry else self._load(entry, playing)
                )
            except Exception as error:  # whatever it is, later pieces and edits must still load
                log.warning(f"{describe(error)} {playing.piece.name} goes on as it was.")
                if entry is playing.entry:
                    tried = seen[0], _stamp(entry.checkpoint), seen[2]
            else:
                tried, outgrown = self._loaded.stamps, None
                if entry.last_good and entry.checkpoint != entry.last_good.checkpoint:
                    tried = tried[0], _stamp(entry.checkpoint), tried[2]
                if is_edited:
                    log.info(f"Applied {entry.path}.")

    def _load(self, entry: SetlistEntry, playing: _Loaded | None = None) -> _Loaded:
        stamps = entry.stamps()
        if not is_preset(entry.path):
            return _named(entry, self._trainer.piece_for(entry.path, self._background), stamps)
        try:
            preset = read_preset(entry.path)
            entry.checkpoint = preset.checkpoint
            return _loaded(entry, preset, stamps, playing)
        except (LandscapeError, OSError) as error:
            if playing is None or entry is playing.entry or entry.last_good is None:
                raise
            loaded = _loaded(entry, entry.last_good, stamps, playing)
            log.warning(f"{describe(error)} {entry.name} plays as it last was.")
            return loaded


def _loaded(entry: SetlistEntry, preset: Preset, read: Stamps, playing: _Loaded | None) -> _Loaded:
    stamps, kept = (read[0], _stamp(preset.checkpoint), read[2]), None
    if playing and playing.entry is entry and stamps[1] and playing.stamps[1:] == stamps[1:]:
        kept = playing.piece.checkpoint
    loaded, entry.last_good = _named(entry, piece_of(entry.path, preset, kept), stamps), preset
    return loaded


def _named(entry: SetlistEntry, piece: Piece, stamps: Stamps) -> _Loaded:
    return _Loaded(entry, replace(piece, name=entry.name, identity=entry), stamps)


def _stamp(path: Path | None) -> Stamp:
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return status and (status.st_mtime_ns, status.st_size, status.st_ino)
