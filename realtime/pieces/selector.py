"""What the actions `next`, `previous` and `piece` act on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from ..errors import LandscapeError, suggestion
from .loader import load_piece
from .piece import Piece
from .presets import bundled, is_preset


class PieceSelector(Protocol):
    @property
    def current(self) -> Piece: ...

    def step(self, by: int) -> None: ...

    def choose(self, wanted: object) -> None: ...


def index_of(wanted: object, names: Sequence[str], kind: str = "piece") -> int:
    """From a name in any case, or else a number from 1."""
    named = [n for n, name in enumerate(names) if name.casefold() == str(wanted).casefold()]
    numbered = [n for n in range(len(names)) if wanted in (n + 1, str(n + 1))]
    if found := named + numbered if isinstance(wanted, str) else numbered:
        return found[0]
    hint = suggestion(str(wanted)[:80], names)
    raise LandscapeError(f"There is no {kind} {wanted!r} among the {len(names)}.{hint}")


class OfflineSetlist:
    """For a driver that can wait: a piece loads as it is chosen, and any file may be named."""

    def __init__(self, first: Piece, load: Callable[[str | Path], Piece] = load_piece) -> None:
        self._entries: dict[str, Piece | Path] = dict(bundled())
        self._load, self.current = load, first
        self.choose(first)

    def step(self, by: int) -> None:
        names = list(self._entries)
        self.choose(names[(names.index(self._name) + by) % len(names)])

    def choose(self, wanted: object) -> None:
        if isinstance(wanted, str) and wanted.casefold() not in self._entries:
            wanted = Path(wanted) if Path(wanted).suffix else wanted
        if isinstance(wanted, Piece | Path):
            self.current = piece = self._loaded(wanted)
            # As live, an edited preset takes the place of its bundled namesake. A picture does not.
            name, is_picture = piece.name.casefold(), not all(map(is_preset, piece.files[:1]))
            self._name = f"{name}-2" if is_picture and name in bundled() else name
            self._entries[self._name] = wanted
        else:
            name = list(self._entries)[index_of(wanted, list(self._entries))]
            self._name, self.current = name, self._loaded(self._entries[name])

    def _loaded(self, entry: Piece | Path) -> Piece:
        if isinstance(entry, Piece):
            return replace(entry, identity=object())  # so it is never taken for an edit
        return self.current if self.current.files[:1] == (entry,) else self._load(entry)
