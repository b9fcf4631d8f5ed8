"""The pieces on offer. They load in the background, and the one that plays follows its preset."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from ..errors import LandscapeError, describe, suggestion
from ..files import check_readable
from ..log import Log
from ..network.background import Colour
from ..network.picture import open_picture
from ..piece import Piece
from . import cache
from .pieces import checkpoint_of, find_piece
from .presets import Preset, bundled, is_preset, read_preset
from .trainer import Trainer

MOST_PIECES = 128
WATCH_SECONDS = 0.05
STAND_IN = "joy"

Stamp = tuple[int, int, int] | None


@dataclass(eq=False)
class Offer:
    name: str
    path: Path  # as it was named: a preset or a picture
    preset: Path | None = None  # None until a picture has been learned
    checkpoint: Path | None = None  # the one that the preset last named, whether or not it loaded
    last_good: Preset | None = None
    takes_over: bool = False  # once it is learned, whatever has been chosen since its drop


@dataclass(frozen=True)
class Loaded:
    offer: Offer
    piece: Piece
    preset: Preset
    # Of the preset and the checkpoint, from before they were read.
    stamps: tuple[Stamp, Stamp] = (None, None)


class Setlist:
    """`loaded` is replaced, whole, by another thread. No method waits, once it is made."""

    def __init__(self, names: Sequence[str], log: Log, background: Colour | None = None) -> None:
        """Several names are the whole list. One joins the bundled pieces."""
        self._log, self._background = log, background
        self.offers: list[Offer] = []
        named = [find_piece(name) for name in names]
        # An edited copy of a bundled preset takes the original's place.
        usual = bundled() | {path.stem.lower(): path for path in named if is_preset(path)}
        for path in [*(usual.values() if len(named) == 1 else []), *named]:
            offer = self._offer(path)
            if is_preset(path):
                offer.preset, offer.last_good = path, _checked(path)
            elif preset := self._cached(path):
                offer.preset = preset
            else:
                open_picture(path)  # a fault is better found before the window opens
        self._cursor = self._offer(named[0])
        stand_in = Offer(STAND_IN, bundled()[STAND_IN], bundled()[STAND_IN])
        ready = [o for o in [*map(self._offer, named), *self._named(STAND_IN)] if o.preset]
        self.loaded = self._load((ready or [stand_in])[0])
        self._wanted: list[Offer] = []
        self._trainer = Trainer(log)
        self._pictures = ThreadPoolExecutor(1)
        self._closing = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    @property
    def news(self) -> str:
        return self._trainer.news

    @property
    def files(self) -> list[Path]:
        checkpoints = [offer.last_good.checkpoint for offer in self.offers if offer.last_good]
        return [*(offer.path for offer in self.offers), *checkpoints]

    def start(self) -> None:
        self._watcher.start()
        for offer in self.offers:
            if offer.preset is None:
                self._pictures.submit(self._learn, offer)

    def choose(self, wanted: object) -> None:
        """By name, or by number from 1. Nothing but a piece on offer can be reached this way."""
        offers = self.offers
        found = self._named(wanted) if isinstance(wanted, str) else []
        numbered = [o for n, o in enumerate(offers, 1) if wanted in (n, str(n))]
        if not (found := found or numbered):
            hint = suggestion(str(wanted)[:80], (offer.name for offer in offers))
            raise LandscapeError(f"There is no piece {wanted!r} among the {len(offers)}.{hint}")
        self._go_to(found[0])

    def step(self, by: int) -> None:
        offers = self.offers
        at = offers.index(self._cursor) if self._cursor in offers else len(offers) - (by > 0)
        self._go_to(offers[(at + by) % len(offers)])

    def add(self, path: Path, *, takes_over: bool) -> None:
        """Offer a preset or a picture. This one reads the disk: call it off the painting thread."""
        if is_preset(path):
            good = _checked(path)
            offer = self._offer(path)
            offer.preset, offer.last_good = path, good
            if takes_over:
                self._go_to(offer)
        else:
            offer = self._offer(path)
            offer.takes_over = takes_over
            if self._cached(path):  # so it need not wait for another's training
                self._learn(offer)
            else:
                self._pictures.submit(self._learn, offer)

    def close(self) -> None:
        self._closing.set()
        self._trainer.close()
        self._pictures.shutdown(cancel_futures=True)
        if self._watcher.is_alive():
            self._watcher.join()

    def _cached(self, picture: Path) -> Path | None:
        return cache.find(cache.key_of(picture, self._background))

    def _named(self, name: str) -> list[Offer]:
        return [offer for offer in self.offers if offer.name.casefold() == name.casefold()]

    def _offer(self, path: Path) -> Offer:
        for offer in self.offers:
            if offer.path.resolve() == path.resolve():
                return offer
        if len(self.offers) >= MOST_PIECES:
            raise LandscapeError(f"{path} is left out: {MOST_PIECES} pieces is the most.")
        names = (path.stem + (f"-{n}" if n > 1 else "") for n in count(1))
        offer = Offer(next(name for name in names if not self._named(name)), path)
        self.offers = [*self.offers, offer]
        return offer

    def _go_to(self, offer: Offer) -> None:
        is_new, self._cursor = offer is not self._cursor, offer
        if offer.preset is not None:
            self._wanted[:] = [offer]
        elif is_new:
            self._log.say(f"{offer.name} is still being learned.")

    def _learn(self, offer: Offer) -> None:
        try:
            offer.preset = self._trainer.preset_for(offer.path, self._background)
        except Exception as error:  # or it would be lost on this thread
            if offer.preset is None:
                self.offers = [o for o in self.offers if o is not offer] or [self.loaded.offer]
            if not self._closing.is_set():
                self._log.warn(describe(error))
        else:
            if offer.takes_over or offer is self._cursor:
                self._go_to(offer)
            else:
                self._log.say(f"{offer.name} is ready.")

    def _watch(self) -> None:
        tried = seen = self.loaded.stamps
        while not self._closing.wait(WATCH_SECONDS):
            playing = self.loaded
            offer = self._wanted.pop() if self._wanted else playing.offer
            before, seen = seen, (_stamp(offer.preset), _stamp(offer.checkpoint))
            # An editor saves in steps, so the files must have been still for a moment.
            if offer is playing.offer and (seen == tried or seen != before):
                continue
            if offer.preset and not (is_preset(offer.path) or cache.is_whole(offer.preset)):
                tried = seen if offer is playing.offer else tried
                offer.takes_over = False
                self._pictures.submit(self._learn, offer)
                continue
            try:
                self.loaded = self._load(offer, playing)
            except Exception as error:  # whatever it is, later pieces and edits must still load
                self._log.warn(f"{describe(error)} {playing.piece.name} goes on as it was.")
                if offer is playing.offer:
                    tried = seen[0], _stamp(offer.checkpoint)
            else:
                is_last_good = offer.checkpoint != self.loaded.preset.checkpoint
                stamps = self.loaded.stamps
                tried = (stamps[0], _stamp(offer.checkpoint)) if is_last_good else stamps

    def _load(self, offer: Offer, playing: Loaded | None = None) -> Loaded:
        assert offer.preset is not None
        stamp = _stamp(offer.preset)
        try:
            preset = read_preset(offer.preset)
            offer.checkpoint = preset.checkpoint
            loaded = _loaded(offer, preset, stamp, playing)
        except (LandscapeError, OSError) as error:
            if playing is None or offer is playing.offer or offer.last_good is None:
                raise
            loaded = _loaded(offer, offer.last_good, stamp, playing)
            self._log.warn(f"{describe(error)} {offer.name} plays as it last was.")
        offer.last_good = loaded.preset
        return loaded


def _checked(path: Path) -> Preset:
    preset = read_preset(path)
    with preset.file.blaming("checkpoint"):
        check_readable(preset.checkpoint, "checkpoint")
    return preset


def _loaded(offer: Offer, preset: Preset, stamp: Stamp, playing: Loaded | None) -> Loaded:
    stamps = stamp, _stamp(preset.checkpoint)
    if playing and playing.offer is offer and stamps[1] and playing.stamps[1] == stamps[1]:
        return Loaded(offer, replace(playing.piece, settings=preset.settings), preset, stamps)
    checkpoint = checkpoint_of(preset)
    _ = checkpoint.small_picture  # worked out here, not on the painting thread
    return Loaded(offer, Piece(offer.name, checkpoint, preset.settings), preset, stamps)


def _stamp(path: Path | None) -> Stamp:
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return status and (status.st_mtime_ns, status.st_size, status.st_ino)
