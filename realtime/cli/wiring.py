"""What `play` and `show` both open."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from ..audio.feed import Feed
from ..output.awake import screen_awake
from ..output.monitors import Projector
from ..output.window import Window
from ..paint.run import Run
from ..record.destination import Destination
from ..record.recorder import Recorder
from ..support.logs import Log


@contextmanager
def window_and_recorder(
    run: Run,
    projector: Projector | None,
    fullscreen: bool,
    record: Destination | None,
    feed: Feed,
    log: Log,
) -> Iterator[tuple[Window, Recorder]]:
    """The window closes first, so that the audience does not watch a recording being finished."""
    with (
        ExitStack() as after_the_window,
        closing(Window(run.size, float(run.fps), projector, fullscreen, log)) as window,
        screen_awake(log),
    ):
        recorder = Recorder(record, run, lambda: feed.rate, window.gl.info["GL_RENDERER"], log)
        after_the_window.callback(recorder.close)
        yield window, recorder
