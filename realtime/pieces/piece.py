"""What is painted."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from ..network.checkpoint import Checkpoint
from ..settings import Settings


@dataclass(frozen=True)
class Look:
    """Settings with no picture."""

    name: str
    about: str = ""
    changes: Mapping[str, object] = field(default_factory=dict)  # to a piece's settings
    path: Path | None = None


@dataclass(frozen=True)
class Piece:
    """A checkpoint, and the settings that its preset paints it with."""

    name: str
    checkpoint: Checkpoint
    settings: Settings
    files: tuple[Path, ...] = ()  # that it was loaded from, which no output may replace
    preset: str = field(default="", repr=False)  # its text, which a take keeps
    # What a changed copy, or the same piece loaded again after an edit, has in common with it.
    identity: object = field(default_factory=object, repr=False, compare=False)
    look: Look | None = field(default=None, repr=False)  # a show's, until a performer chooses one

    def changed(
        self, settings: Settings | Mapping[str, object] | None = None, /, **changes: object
    ) -> Self:
        """The same piece with other settings: `piece.changed(style="classic", zoom=1)`."""
        return replace(self, settings=self.settings.changed(settings or {}).changed(changes))
