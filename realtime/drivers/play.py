"""A performance: a live session with a set list and one input."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from ..audio.inputs import MIC, InputOptions, open_named
from ..control.remote import Remotes
from ..output.monitors import Screen
from ..picture.background import colour_of
from ..support.logs import log, thread_faults_logged
from .panel import Panel


def play(
    names: Sequence[str],
    sound: InputOptions,
    remotes: Remotes,
    screen: Screen,
    changes: Mapping[str, object],
    look: str | None,
    background: str | None,
    mood: tuple[Path, float] | None,
    record: Path | None,
    force: bool,
    seconds: float | None,
) -> bool:
    """Whether all that was asked for was done. `mood` is a model, and the seconds of a hold."""
    with closing(Panel()) as panel, thread_faults_logged(logging.ERROR), ExitStack() as stack:
        (source := stack.enter_context(closing(open_named(sound)))).check()
        controls = [stack.enter_context(closing(control)) for control in remotes.open()]

        # Only now, since these wait for torch, and a wrong device or port should not.
        from ..control.controller import Controller
        from ..control.drops import Drops
        from ..pieces.looks import Looks
        from ..pieces.setlist import Setlist
        from ..record.destination import Destination
        from .live import Session

        looks = Looks(look, is_live=True)
        setlist = stack.enter_context(closing(Setlist(names or ["joy"], colour_of(background))))
        feed = stack.enter_context(closing(source.feed(lambda: setlist.current)))
        destination, inputs = None, [*source.files, *setlist.files]
        if record:
            destination = Destination(record, inputs, force=force)
            stack.callback(destination.close)
        controller = Controller(setlist, changes, looks, waits_for="bar")
        session = stack.enter_context(Session(controller, feed, screen))
        if mood:
            from ..compose.mood.chooser import chooser_for

            session.add(chooser_for(setlist, *mood))
        session.open(destination)
        session.add(Drops(session.window.dropped, setlist, feed, source))
        session.notes = lambda: [setlist.news, source.news]
        session.piece_names = lambda: [entry.name for entry in setlist.entries]

        heard = f"the microphone '{feed.name}'" if sound.name.lower() == MIC else feed.name
        width, height = screen.run.size
        log.info(f"Painting {setlist.current.name} to {heard} at {width}x{height}.")
        setlist.start()
        session.paint(panel, controls, seconds)
    return not panel.records.has_error
