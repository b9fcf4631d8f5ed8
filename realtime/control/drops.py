"""Files dropped on the window: pictures and presets become pieces, and a song plays."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..actions import Apply, Control
from ..audio.feed import Feed
from ..audio.file import SoundFile
from ..audio.inputs import Input
from ..audio.player import Player
from ..errors import describe
from ..picture.reading import is_picture
from ..pieces.folders import MOST_PIECES, pieces_in
from ..pieces.presets import is_preset
from ..pieces.setlist import Setlist
from ..support.files import check_readable
from ..support.logs import log


class Drops(Control):
    """Of several files, the first piece takes over and the first song plays."""

    def __init__(self, dropped: deque[Path], setlist: Setlist, feed: Feed, source: Input) -> None:
        self._dropped, self._setlist, self._feed, self._source = dropped, setlist, feed, source
        self._opener = ThreadPoolExecutor(1)

    def poll(self, apply: Apply) -> None:
        if self._dropped:
            self._opener.submit(self._open, list(self._dropped)[:MOST_PIECES])
            self._dropped.clear()

    def close(self) -> None:
        self._opener.shutdown(cancel_futures=True)

    def _open(self, paths: Sequence[Path], has_piece: bool = False) -> None:
        has_song = False
        for path in paths:
            try:
                if path.is_dir():
                    self._open(pieces_in(path), has_piece)
                    has_piece = True
                    continue
                check_readable(path, "picture, preset or sound")
                if is_preset(path) or is_picture(path):
                    self._setlist.add(path, takes_over=not has_piece)
                    has_piece = True
                elif not self._source.takes_drops:
                    log.warning(f"{path} is left out, since the music is being composed.")
                elif has_song:
                    log.warning(f"{path} is left out. Drop one song at a time.")
                else:
                    song = SoundFile(path)  # checked before the one that is playing stops
                    self._feed.stop_song()
                    options = self._source.options
                    self._feed.play(Player.of(song, options.output, options.loop))
                    log.info(f"Playing {path.name}.")
                    has_song = True
            except Exception as error:  # or it would be lost on this thread
                log.warning(describe(error))
