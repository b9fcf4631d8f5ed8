"""A show wired to its window, its sound and its folder."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from typer import Exit

from .. import live
from ..audio.feed import Feed
from ..control.desk import Desk
from ..errors import LandscapeError, describe
from ..log import Log, thread_faults_told
from ..output.monitors import projection
from ..piece import Run
from ..show.bookmark import Bookmark, Saved
from ..show.conductor import Conductor, Place
from ..show.file import Show
from ..show.folder import CANVAS, LOG, STATUS, alone_in
from ..show.follower import Follower
from ..show.heartbeat import Heartbeat, write_status
from ..show.journal import Journal
from ..show.programme import Band, OwnMusic, Programme
from .panel import Panel
from .terminal import progress_bar, say_painted
from .wiring import window_and_recorder

LOG_SECONDS = 600.0


def run(
    read: Callable[[], Show], wanted: dict[str, str], folder: Path, duration: float | None
) -> None:
    """The show is `read` once the log is open, so that a fault in it is logged."""
    with closing(Panel(LOG_SECONDS)) as panel:
        panel.start()
        with (
            alone_in(folder),
            _journal_in(folder, panel) as journal,
            _band_for(show := read(), journal) as band,
            closing(Programme(show, journal, band, _own_band_for(show, journal))) as programme,
        ):
            _paint(programme, wanted, folder, duration, panel, journal)
    if panel.has_failed:
        raise Exit(1)


def _paint(
    programme: Programme,
    wanted: dict[str, str],
    folder: Path,
    duration: float | None,
    panel: Panel,
    journal: Journal,
) -> None:
    show = programme.show
    bookmark = Bookmark(folder / CANVAS, show, journal)
    saved = bookmark.read()
    # In a new show a name that leads nowhere is a slip, and its author is there to mend it.
    # In one that has run before, it is a lost file, and the rest must come back after a power cut.
    is_new = not bookmark.has_run(saved)
    if is_new and (slip := next(programme.missing(), None)):
        raise LandscapeError(slip)
    place = _first_place(programme, saved, journal)
    projector, shape = projection(show.monitor)
    run = Run(show.size or (shape if show.fullscreen else Run().size), show.fps, show.seed)

    with ExitStack() as stack:
        conductor = Conductor(programme, place, journal)
        feed = stack.enter_context(closing(Feed(conductor, is_song=False)))
        heart = stack.enter_context(closing(Heartbeat(folder / STATUS, conductor, journal)))
        follower, hear = None, None
        if show.model:
            from .moods import following_a_show

            def complain(line: str) -> None:
                journal.warn(line)
                conductor.other_troubles = {"mood": line}

            painted = saved.mark.painted if saved and not is_new else None
            follower = stack.enter_context(closing(Follower(show, place.turn, painted, journal)))
            hear = following_a_show(programme, follower, None if is_new else complain)
        desk = Desk(follower or conductor, wanted, journal)
        window, recorder = stack.enter_context(
            window_and_recorder(run, projector, show.fullscreen, None, feed, journal)
        )
        window.is_locked = show.lock_keys
        if not show.allow_recording:
            recorder.refusal = "This show does not record. Its file needs allow_recording = true."
        engine = live.warm_engine(window, desk.cue(), run)
        if saved:
            saved.restore(engine)
        del saved, place  # or they would be kept for weeks

        def now() -> Place:
            return replace(conductor.place, painted=follower.index if follower else None)

        def watch(status: live.Status) -> None:
            panel.watch(status)
            if hear:
                hear(status.music)
            heart.count_frame(status.cue, status.fps, recorder.is_on)
            if conductor.is_open:
                bookmark.keep(engine, now())

        journal.say(
            f"Painting {desk.cue().piece.name} at {run.size[0]}x{run.size[1]}. "
            f"The log and the status are in {folder}."
        )
        if show.lock_keys:
            journal.say("The keys are locked. Ctrl+Shift+Q quits.")
        panel.notes = lambda: [feed.name, conductor.news, *conductor.troubles.values()]
        panel.pieces = lambda: [entry.piece.stem for entry in show.entries]
        panel.wants_help = desk.switches["help"].is_on
        stage = live.Stage(window, feed, desk, [conductor], None, recorder, journal, watch)
        played = live.play(stage, engine, run, duration)
        bookmark.save_now(engine, now())
    say_painted(played, journal.say)


def _first_place(programme: Programme, saved: Saved | None, journal: Journal) -> Place:
    with progress_bar("Training") as progress:
        programme.check(progress)
    faults = programme.faults
    number, seconds = saved.place_in(programme) if saved else (0, 0.0)
    if len(faults) == len(programme.show.entries) or not (turn := programme.turn_from(number)):
        raise LandscapeError(f"No piece in the show can play. {programme.faults[0]}")
    for index in faults.keys() & programme.faults.keys():
        programme.tell_of(index)
    place = Place(turn, seconds if turn.number == number else 0.0)
    if saved:
        name = "the sound" if programme.show.model else turn.loaded.piece.name
        journal.say(f"Resuming {name} at {place.seconds:.0f} s.")
    return place


@contextmanager
def _band_for(show: Show, log: Log) -> Iterator[Band | None]:
    if not show.uses("camera"):
        yield None
        return
    from ..compose.band import CameraBand

    with closing(CameraBand(show.camera, show.detector, show.soundfont, show.seed, log)) as band:
        band.lookout.start(lambda: show.hours.is_open(datetime.now()))
        yield band


def _own_band_for(show: Show, log: Log) -> OwnMusic | None:
    if not show.uses("own"):
        return None
    from ..compose.own import OwnBand

    return OwnBand(show.soundfont, show.seed, log)


@contextmanager
def _journal_in(folder: Path, panel: Panel) -> Iterator[Journal]:
    """Every fault reaches the folder: after a start at boot, nobody will look anywhere else."""
    write_status(folder / STATUS, {"state": "starting", "trouble": {}})
    with closing(Journal(folder / LOG, panel)) as journal, thread_faults_told(journal.warn):
        try:
            yield journal
        except KeyboardInterrupt:
            write_status(folder / STATUS, {"state": "stopped", "trouble": {}})
            raise
        except Exception as error:
            journal.note("ERROR", describe(error))
            write_status(
                folder / STATUS, {"state": "stopped", "trouble": {"show": describe(error)}}
            )
            raise
