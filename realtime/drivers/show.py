"""A show: a live session with a playlist, opening hours and a folder. And its check."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from ..audio.feed import Feed
from ..audio.inputs import KINDS, MIC, SONG, Input, InputOptions, open_input
from ..control.controller import Changes, Controller
from ..control.remote import Remotes
from ..errors import LandscapeError, describe
from ..output.monitors import Screen
from ..output.sink import Sink
from ..pieces.looks import Looks
from ..show.file import Show
from ..show.folder import CANVAS, LOG, STATUS, alone_in
from ..show.hours import HoursControl
from ..show.log_file import LogFile
from ..show.player import Place, ShowPlayer
from ..show.playlist import Playlist
from ..show.resume import ResumeFile, ResumeState, read_state
from ..show.selectors import MoodSelector, SoundSelector
from ..show.status import StatusFile, write_status
from ..support.logs import log, thread_faults_logged
from ..support.terminal import progress_bar
from .live import Session
from .panel import Panel

LOG_SECONDS = 600.0


def run_show(
    read: Callable[[], Show],
    folder: Path,
    remotes: Remotes,
    changes: Changes,
    look: str | None,
    seconds: float | None,
) -> bool:
    """Whether all that was asked for was done. The show is `read` once its log is open."""
    with closing(Panel(LOG_SECONDS)) as panel, alone_in(folder), ExitStack() as stack:
        log_file = stack.enter_context(_logged_in(folder))
        panel.start_printing()
        looks = Looks(look, is_live=True)
        playlist = stack.enter_context(closing(Playlist(show := read())))
        controls = [stack.enter_context(closing(part)) for part in remotes.open(waits=True)]
        saved = read_state(folder / CANVAS)
        # In a new show a name that leads nowhere is a slip, and its author is there to mend it.
        # In one that has run, it is a lost file, and the rest must come back after a power cut.
        is_new = not (saved.is_of(show) if saved else (folder / CANVAS).is_file())
        if is_new and (slip := next(playlist.missing(), None)):
            raise LandscapeError(slip)
        place = _first_place(playlist, saved)
        screen = Screen(show.monitor, show.fullscreen, show.size, show.fps, show.seed)
        player = ShowPlayer(playlist, place, _inputs_of(show, stack, not show.hours.is_open()))
        feed, by_mood = stack.enter_context(closing(Feed(player, is_song=False))), None
        if show.model:
            painted = saved.mark.painted if saved and not is_new else None
            by_mood = MoodSelector(Playlist(show), place.turn, painted)
            stack.callback(by_mood.close)
        del place  # or its piece would be kept for weeks

        selector = by_mood or SoundSelector(playlist, player)
        controller = Controller(selector, changes, looks, waits_for="bar" if by_mood else "now")
        after_the_session = stack.enter_context(ExitStack())  # "stopped" waits for a recording
        session = stack.enter_context(Session(controller, feed, screen))
        if by_mood:
            session.add(_chooser(playlist, by_mood, None if is_new else player.other_troubles))
        session.open()
        recorder, session.window.is_locked = session.recorder, show.lock_keys
        if not show.allow_recording:
            recorder.refusal = "This show does not record. Its file needs allow_recording = true."
        status = StatusFile(folder / STATUS, player, log_file, recorder, session.pacer.recent_fps)
        session.sinks.append(after_the_session.enter_context(closing(status)))
        session.add(ResumeFile(folder / CANVAS, saved, player, by_mood))
        session.add(HoursControl(show.hours))
        session.notes = lambda: list(player.troubles.values())
        session.piece_names, (width, height) = lambda: playlist.names, screen.run.size
        log.info(
            f"Painting {controller.pieces.current.name} at {width}x{height}. "
            f"The log and the status are in {folder}."
        )
        if show.lock_keys:
            log.info("The keys are locked. Ctrl+Shift+Q quits.")
        session.paint(panel, controls, seconds)
    return not panel.records.has_error


def check_show(show: Show) -> tuple[list[str], list[str]]:
    """All that can be tried with no window or device. Returns its faults, or else its plan."""
    with closing(Playlist(show)) as playlist, ExitStack() as stack:
        if faults := list(playlist.missing()):  # told of first, since training is slow
            return faults, []
        with progress_bar("Training") as progress:
            playlist.check(progress)
        if playlist.faults:
            return list(playlist.faults.values()), []
        for source in _inputs_of(show, stack, paused=True).values():
            source.check()
    plan = []
    if show.model:
        _chooser(playlist, None, None)
        plan.append(f"The mood chooses among {', '.join(playlist.names)}.")
    for number, entry in enumerate(playlist.entries, 1):
        sound = entry.sound.name if entry.sound else KINDS[entry.source].title
        length = f"for {entry.duration:g} s" if entry.duration else "to its end"
        if not show.model:
            plan.append(f"{number}. {entry.piece.stem}, to {sound}, {length}")
        elif any(other.source != MIC for other in show.entries):
            plan.append(f"{number}. {sound}, {length}")
    return [], [*plan, f"Every piece can play. {show.hours.in_words()}"]


def _inputs_of(show: Show, stack: ExitStack, paused: bool) -> dict[str, Input]:
    inputs, named = {}, dict(show)
    for kind in {entry.source for entry in show.entries} - {SONG}:
        own = {option: named[option] for option in KINDS[kind].options if option in named}
        name = show.input if kind == MIC else kind
        options = InputOptions(name, seed=show.seed, waits=True, paused=paused, **own)
        inputs[kind] = stack.enter_context(closing(open_input(kind, options)))
    return inputs


def _first_place(playlist: Playlist, saved: ResumeState | None) -> Place:
    playlist.check()
    faults = playlist.faults
    number, seconds = saved.place_in(playlist) if saved else (0, 0.0)
    if len(faults) == len(playlist.entries) or not (turn := playlist.turn_from(number)):
        raise LandscapeError(f"No piece in the show can play. {playlist.faults[0]}")
    for index in faults.keys() & playlist.faults.keys():
        playlist.tell_of(index)
    place = Place(turn, seconds if turn.number == number else 0.0)
    if saved:
        name = "the sound" if playlist.show.model else turn.piece.name
        log.info(f"Resuming {name} at {place.seconds:.0f} s.")
    return place


def _chooser(
    playlist: Playlist, selector: MoodSelector | None, troubles: dict[str, str] | None
) -> Sink:
    """Given `troubles` to add to, the show goes on without whatever is wrong.

    With no `selector` this only checks the model and the pieces.
    """

    @contextmanager
    def tolerating(where: str, outcome: str) -> Iterator[None]:
        try:
            yield
        except (LandscapeError, OSError) as error:
            if troubles is None:
                raise LandscapeError(f"{where}{describe(error)}") from None
            troubles["mood"] = f"{where}{describe(error)} {outcome}"
            log.warning(troubles["mood"])

    with tolerating("", "The show stays on one piece."):
        from ..compose.mood.chooser import Chooser, direction_of
        from ..compose.mood.model import load_model

        show, directions = playlist.show, {}
        model = load_model(Path(show.model or ""))
        for index, entry in enumerate(playlist.entries):
            if troubles is not None or index not in playlist.faults:  # which have been told of
                with tolerating(f"{entry.where}: ", "It is not chosen until a restart."):
                    directions[index] = direction_of(model, entry.piece)
        if selector:
            return Chooser(model, directions, selector.go_to, selector.index, show.hold)
    return Sink()


@contextmanager
def _logged_in(folder: Path) -> Iterator[LogFile]:
    """Every fault reaches the folder: after a start at boot, nobody will look anywhere else."""
    write_status(folder / STATUS, {"state": "starting", "trouble": {}})
    with closing(LogFile(folder / LOG)) as log_file, thread_faults_logged(logging.WARNING):
        try:
            yield log_file
        except (KeyboardInterrupt, Exception) as error:
            trouble = {"show": describe(error)} if isinstance(error, Exception) else {}
            for line in trouble.values():
                log_file.note(logging.ERROR, line)
            write_status(folder / STATUS, {"state": "stopped", "trouble": trouble})
            raise
