"""The choice of piece by mood, wired to a set list or to a show."""

from collections.abc import Callable
from pathlib import Path

from ..arrays import Floats
from ..audio.listener import Music
from ..compose.mood.chooser import Chooser, direction_of
from ..compose.mood.model import Model, load_model
from ..compose.sources import picture_at
from ..control.setlist import Setlist
from ..errors import LandscapeError, describe
from ..log import Log
from ..show.follower import Follower
from ..show.programme import Programme

Hear = Callable[[Music], None]


def following_a_setlist(setlist: Setlist, path: Path, hold_seconds: float) -> Hear:
    model = load_model(path)
    directions = {o.name: direction_of(model, picture_at(o.path), o.path) for o in setlist.offers}
    chooser = Chooser(model, directions, setlist.choose, hold_seconds)
    return lambda music: chooser.hear(music, setlist.loaded.offer.name)


def following_a_show(programme: Programme, follower: Follower, log: Log | None) -> Hear | None:
    """With a `log`, whatever is wrong is told there, and the show goes on without it."""
    try:
        model, directions = directions_in(programme, log)
    except (LandscapeError, OSError) as error:
        if log is None:
            raise
        log.warn(f"{describe(error)} The show stays on one piece.")
        return None
    chooser = Chooser(model, directions, follower.go_to, programme.show.hold)
    return lambda music: chooser.hear(music, follower.index)


def directions_in(programme: Programme, log: Log | None = None) -> tuple[Model, dict[int, Floats]]:
    assert programme.show.model
    model, directions = load_model(programme.show.model), {}
    for index, entry in enumerate(programme.show.entries):
        if index not in programme.faults:
            try:
                directions[index] = direction_of(model, picture_at(entry.piece), entry.piece)
            except LandscapeError as error:
                if log is None:
                    raise LandscapeError(f"{entry.where}: {error}") from None
                log.warn(f"{entry.where}: {error} Until then it is not chosen.")
    return model, directions
