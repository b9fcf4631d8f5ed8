"""The choice of piece by mood, wired to a set list or to a show."""

from collections.abc import Callable
from pathlib import Path

from ..arrays import Floats
from ..audio.listener import Music
from ..compose.mood.chooser import Chooser, direction_of
from ..compose.mood.library import Warn
from ..compose.mood.model import Model, load_model
from ..compose.sources import picture_at
from ..control.setlist import Setlist
from ..errors import LandscapeError, describe
from ..show.follower import Follower
from ..show.programme import Programme

Hear = Callable[[Music], None]


def following_a_setlist(setlist: Setlist, path: Path, hold_seconds: float) -> Hear:
    model = load_model(path)
    directions = {o.name: direction_of(model, picture_at(o.path), o.path) for o in setlist.offers}
    chooser = Chooser(model, directions, setlist.choose, hold_seconds)
    return lambda music: chooser.hear(music, setlist.loaded.offer.name)


def following_a_show(
    programme: Programme, follower: Follower, complain: Warn | None
) -> Hear | None:
    """Given a way to `complain`, the show goes on without whatever is wrong."""
    try:
        model, directions = directions_in(programme, complain)
    except (LandscapeError, OSError) as error:
        if complain is None:
            raise
        complain(f"{describe(error)} The show stays on one piece.")
        return None
    chooser = Chooser(model, directions, follower.go_to, programme.show.hold)
    return lambda music: chooser.hear(music, follower.index)


def directions_in(programme: Programme, complain: Warn | None) -> tuple[Model, dict[int, Floats]]:
    assert programme.show.model
    model, directions = load_model(programme.show.model), {}
    for index, entry in enumerate(programme.show.entries):
        try:
            directions[index] = direction_of(model, picture_at(entry.piece), entry.piece)
        except (LandscapeError, OSError) as error:
            if complain:
                complain(f"{entry.where}: {describe(error)} It is not chosen until a restart.")
            elif index not in programme.faults:  # which have been told of
                raise LandscapeError(f"{entry.where}: {describe(error)}") from None
    return model, directions
