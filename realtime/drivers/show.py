"""A show wired to its window, its sound and its folder."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from typer import Exit

from ..audio.feed import Feed
from ..cli.wiring import window_and_recorder
from ..control.controller import Controller
from ..errors import LandscapeError, describe
from ..output.monitors import projection
from ..output.panel import Panel
from ..paint.run import Run
from ..show.file import Show
from ..show.folder import CANVAS, LOG, STATUS, alone_in
from ..show.log_file import LogFile
from ..show.mood_playlist import MoodPlaylist
from ..show.player import Place, ShowPlayer
from ..show.playlist import Band, OwnMusic, Playlist
from ..show.resume import ResumeFile, ResumeState
from ..show.status import StatusFile, write_status
from ..support.logs import Log, thread_faults_told
from ..support.terminal import progress_bar, say_painted
from . import live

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
            closing(Playlist(show, journal, band, _own_band_for(show, journal))) as playlist,
        ):
            _paint(playlist, wanted, folder, duration, panel, journal)
    if panel.has_failed:
        raise Exit(1)


def _paint(
    playlist: Playlist,
    wanted: dict[str, str],
    folder: Path,
    duration: float | None,
    panel: Panel,
    journal: LogFile,
) -> None:
    show = playlist.show
    resume_file = ResumeFile(folder / CANVAS, show, journal)
    saved = resume_file.read()
    # In a new show a name that leads nowhere is a slip, and its author is there to mend it.
    # In one that has run before, it is a lost file, and the rest must come back after a power cut.
    is_new = not resume_file.has_run(saved)
    if is_new and (slip := next(playlist.missing(), None)):
        raise LandscapeError(slip)
    place = _first_place(playlist, saved, journal)
    projector, shape = projection(show.monitor)
    run = Run(show.size or (shape if show.fullscreen else Run().size), show.fps, show.seed)

    with ExitStack() as stack:
        player = ShowPlayer(playlist, place, journal)
        feed = stack.enter_context(closing(Feed(player, is_song=False)))
        heart = stack.enter_context(closing(StatusFile(folder / STATUS, player, journal)))
        follower, hear = None, None
        if show.model:
            from ..compose.mood.following import following_a_show

            def complain(line: str) -> None:
                journal.warn(line)
                player.other_troubles = {"mood": line}

            painted = saved.mark.painted if saved and not is_new else None
            follower = stack.enter_context(
                closing(MoodPlaylist(show, place.turn, painted, journal))
            )
            hear = following_a_show(playlist, follower, None if is_new else complain)
        controller = Controller(follower or player, wanted, journal)
        window, recorder = stack.enter_context(
            window_and_recorder(run, projector, show.fullscreen, None, feed, journal)
        )
        window.is_locked = show.lock_keys
        if not show.allow_recording:
            recorder.refusal = "This show does not record. Its file needs allow_recording = true."
        engine = live.warm_engine(window, controller.request(), run)
        if saved:
            saved.restore(engine)
        del saved, place  # or they would be kept for weeks

        def now() -> Place:
            return replace(player.place, painted=follower.index if follower else None)

        def watch(status: live.Status) -> None:
            panel.watch(status)
            if hear:
                hear(status.music)
            heart.count_frame(status.request, status.fps, recorder.is_on)
            if player.is_open:
                resume_file.keep(engine, now())

        journal.say(
            f"Painting {controller.request().piece.name} at {run.size[0]}x{run.size[1]}. "
            f"The log and the status are in {folder}."
        )
        if show.lock_keys:
            journal.say("The keys are locked. Ctrl+Shift+Q quits.")
        panel.notes = lambda: [feed.name, player.news, *player.troubles.values()]
        panel.pieces = lambda: [entry.piece.stem for entry in show.entries]
        panel.wants_help = controller.switches["help"].is_on
        stage = live.Stage(window, feed, controller, [player], None, recorder, journal, watch)
        played = live.play(stage, engine, run, duration)
        resume_file.save_now(engine, now())
    say_painted(played, journal.say)


def _first_place(playlist: Playlist, saved: ResumeState | None, journal: LogFile) -> Place:
    with progress_bar("Training") as progress:
        playlist.check(progress)
    faults = playlist.faults
    number, seconds = saved.place_in(playlist) if saved else (0, 0.0)
    if len(faults) == len(playlist.show.entries) or not (turn := playlist.turn_from(number)):
        raise LandscapeError(f"No piece in the show can play. {playlist.faults[0]}")
    for index in faults.keys() & playlist.faults.keys():
        playlist.tell_of(index)
    place = Place(turn, seconds if turn.number == number else 0.0)
    if saved:
        name = "the sound" if playlist.show.model else turn.loaded.piece.name
        journal.say(f"Resuming {name} at {place.seconds:.0f} s.")
    return place


@contextmanager
def _band_for(show: Show, log: Log) -> Iterator[Band | None]:
    if not show.uses("camera"):
        yield None
        return
    from ..compose.camera_input import CameraInput

    with closing(CameraInput(show.camera, show.detector, show.soundfont, show.seed, log)) as band:
        band.watcher.start(lambda: show.hours.is_open(datetime.now()))
        yield band


def _own_band_for(show: Show, log: Log) -> OwnMusic | None:
    if not show.uses("own"):
        return None
    from ..compose.own_input import OwnInput

    return OwnInput(show.soundfont, show.seed, log)


@contextmanager
def _journal_in(folder: Path, panel: Panel) -> Iterator[LogFile]:
    """Every fault reaches the folder: after a start at boot, nobody will look anywhere else."""
    write_status(folder / STATUS, {"state": "starting", "trouble": {}})
    with closing(LogFile(folder / LOG, panel)) as journal, thread_faults_told(journal.warn):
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
