"""Files dropped on the window: a picture or a preset becomes a piece, and a song plays."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..audio.feed import Feed
from ..audio.file import SoundFile
from ..audio.source import Source
from ..errors import describe
from ..picture.reading import is_picture
from ..pieces.presets import is_preset
from ..pieces.setlist import MOST_PIECES, Setlist
from ..support.files import check_readable
from ..support.logs import Log


class Drops:
    def __init__(
        self, setlist: Setlist, feed: Feed, player: Callable[[SoundFile], Source] | None, log: Log
    ) -> None:
        """With no `player`, songs are left out."""
        self._setlist, self._feed, self._player, self._log = setlist, feed, player, log
        self._opener = ThreadPoolExecutor(1)

    def take(self, paths: Sequence[Path]) -> None:
        """Of several files, the first piece takes over and the first song plays."""
        if paths:
            self._opener.submit(self._open, paths[:MOST_PIECES])

    def close(self) -> None:
        self._opener.shutdown(cancel_futures=True)

    def _open(self, paths: Sequence[Path]) -> None:
        has_piece = has_song = False
        for path in paths:
            try:
                check_readable(path, "picture, preset or sound")
                if is_preset(path) or is_picture(path):
                    self._setlist.add(path, takes_over=not has_piece)
                    has_piece = True
                elif self._player is None:
                    self._log.warn(f"{path} is left out, since the music is being composed.")
                elif has_song:
                    self._log.warn(f"{path} is left out. Drop one song at a time.")
                else:
                    song = SoundFile(path)  # checked before the one that is playing stops
                    self._feed.stop_song()
                    self._feed.play(self._player(song))
                    self._log.say(f"Playing {path.name}.")
                    has_song = True
            except Exception as error:  # or it would be lost on this thread
                self._log.warn(describe(error))
