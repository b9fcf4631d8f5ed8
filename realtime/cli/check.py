"""`show --check`: all that can be tried of a show with no window or device."""

from contextlib import closing
from datetime import datetime
from pathlib import Path

import numpy as np
from typer import Exit

from ..output.panel import Panel
from ..show.file import LIVE, Show
from ..show.playlist import Playlist
from ..support.parsing import names_a_file
from ..support.terminal import progress_bar, say, warn


def check_show(show: Show) -> None:
    playlist = Playlist(show, Panel())
    if not (faults := list(playlist.missing())):  # told of first, since training is slow
        with progress_bar("Training") as progress:
            playlist.check(progress)
        faults = list(playlist.faults.values())
    for fault in faults:
        warn(fault)
    if faults:
        raise Exit(1)
    if show.uses("camera") or show.uses("own"):
        from ..compose.synth import Synth

        Synth(show.soundfont)
    if show.uses("camera"):
        _check_camera(show)
    if show.model:
        from ..compose.mood.following import directions_in

        directions_in(playlist, None)
        say(f"The mood chooses among {', '.join(entry.piece.stem for entry in show.entries)}.")
    for number, entry in enumerate(show.entries, 1):
        sound = entry.sound.name if entry.sound else LIVE[entry.source]
        length = f"for {entry.seconds:g} s" if entry.seconds else "to its end"
        if not show.model:
            say(f"{number}. {entry.piece.stem}, to {sound}, {length}")
        elif not all(entry.listens for entry in show.entries):
            say(f"{number}. {sound}, {length}")
    say(f"Every piece can play. {show.hours.in_words(datetime.now())}")


def _check_camera(show: Show) -> None:
    """All but a camera that is a device, which a show would wait for."""
    from ..compose.detector import Detector
    from ..compose.video import Video

    if show.camera and names_a_file(show.camera):
        Video(Path(show.camera))
    with closing(Detector(show.detector)) as detector:
        detector.find(np.zeros((64, 64, 3), np.uint8))
