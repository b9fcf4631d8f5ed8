"""The choice of piece by mood, wired to a set list or to a show."""

from collections.abc import Callable
from pathlib import Path

from ...analysis.features import AudioFeatures
from ...errors import LandscapeError, describe
from ...pieces.setlist import Setlist
from ...show.mood_playlist import MoodPlaylist
from ...show.playlist import Playlist
from ...support.arrays import Floats
from ..sources import picture_at
from .chooser import Chooser, direction_of
from .library import Warn
from .model import Model, load_model

Hear = Callable[[AudioFeatures], None]


def following_a_setlist(setlist: Setlist, path: Path, hold_seconds: float) -> Hear:
    model = load_model(path)
    directions = {o.name: direction_of(model, picture_at(o.path), o.path) for o in setlist.entries}
    chooser = Chooser(model, directions, setlist.choose, hold_seconds)
    return lambda music: chooser.hear(music, setlist.loaded.entry.name)


def following_a_show(
    playlist: Playlist, follower: MoodPlaylist, complain: Warn | None
) -> Hear | None:
    """Given a way to `complain`, the show goes on without whatever is wrong."""
    try:
        model, directions = directions_in(playlist, complain)
    except (LandscapeError, OSError) as error:
        if complain is None:
            raise
        complain(f"{describe(error)} The show stays on one piece.")
        return None
    chooser = Chooser(model, directions, follower.go_to, playlist.show.hold)
    return lambda music: chooser.hear(music, follower.index)


def directions_in(playlist: Playlist, complain: Warn | None) -> tuple[Model, dict[int, Floats]]:
    assert playlist.show.model
    model, directions = load_model(playlist.show.model), {}
    for index, entry in enumerate(playlist.show.entries):
        try:
            directions[index] = direction_of(model, picture_at(entry.piece), entry.piece)
        except (LandscapeError, OSError) as error:
            if complain:
                complain(f"{entry.where}: {describe(error)} It is not chosen until a restart.")
            elif index not in playlist.faults:  # which have been told of
                raise LandscapeError(f"{entry.where}: {describe(error)}") from None
    return model, directions
