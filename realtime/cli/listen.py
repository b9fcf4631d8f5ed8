"""`listen`: say what the painter hears."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from ..support.terminal import check_printed, progress_bar, say, warn
from . import options
from .options import argument, flag, option

if TYPE_CHECKING:
    from ..drivers.listen import Heard


def listen(
    song: Path = argument("SONG", "A sound file, a video, or demo."),
    as_json: bool = flag("--json", "Print one object, with each event's time in seconds."),
    sheet: Path | None = option("--out -o SHEET.png", "Draw it all over the spectrogram."),
    channels: Sequence[int] | None = options.CHANNELS,
    force: bool = options.FORCE,
) -> None:
    """Say what the painter hears in a song: its tempo, beats, drums, notes and sections."""
    from ..drivers import listen as driver

    with progress_bar("Listening", warn) as bar:
        heard = driver.listen(song, sheet, channels=channels or (), force=force, progress=bar)
    for line in [json.dumps(asdict(heard))] if as_json else _in_words(heard):
        say(line)
    if sheet and not as_json:
        say(f"Wrote {sheet}.")
    check_printed()


def _in_words(heard: "Heard") -> list[str]:
    def times(seconds: Sequence[float]) -> str:
        return ", ".join(f"{int(each) // 60}:{int(each) % 60:02}" for each in seconds) or "none"

    tempo = f"{heard.tempo:g} beats a minute" if heard.tempo else "no steady beat"
    counted = "beats", "bars", "kicks", "snares", "hats", "notes"
    return [
        f"Length:   {times([heard.seconds])}",
        f"Tempo:    {tempo}",
        *(f"{name.capitalize() + ':':<10}{len(getattr(heard, name))}" for name in counted),
        f"Sections: {times(heard.sections)}",
        f"Drops:    {times(heard.drops)}",
    ]
