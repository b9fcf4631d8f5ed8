"""`compose`: make music from a video."""

import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import LandscapeError, check_range
from ..files import check_spares, check_writable, replacing
from . import options
from .terminal import progress_bar, say

SUFFIXES = {"--out": (".mid", ".wav", ".mp4"), "--roll": (".png",)}


def compose(
    source: Annotated[Path, Argument(metavar="VIDEO", help="The video to compose from.")],
    out: Annotated[
        Path,
        Option(
            "--out", "-o", metavar="OUT", help=".mid, .wav, or .mp4 for the video and its score."
        ),
    ],
    roll: Annotated[Path | None, Option(metavar="ROLL.png", help="Draw a piano roll too.")] = None,
    detector: options.Detector = None,
    soundfont: options.SoundFont = None,
    seed: Annotated[int, Option(metavar="N", help="Another seed gives other melodies.")] = 0,
    force: options.Force = False,
) -> None:
    """Compose music from the objects in a video. It needs the compose extra."""
    began = time.monotonic()
    outputs = {option: path for option, path in {"--out": out, "--roll": roll}.items() if path}
    for option, path in outputs.items():
        if path.suffix.lower() not in SUFFIXES[option]:
            endings = " or ".join(SUFFIXES[option])
            raise LandscapeError(f"{option} cannot be {path}. End it in {endings}.")
        check_spares(path, source)
        check_writable(path, force=force)
    from ..compose.video import Video
    from ..piece import SEEDS

    check_range("The seed", seed, SEEDS)
    video, kind = Video(source), out.suffix.lower()
    from ..compose.composer import PHRASE_SECONDS
    from ..compose.roll import piano_roll
    from ..compose.score import Score
    from ..compose.scoring import phrases_for
    from ..compose.synth import Synth
    from ..compose.writing import write_sound, write_video

    synth = None if kind == ".mid" else Synth(soundfont)
    with progress_bar("Watching") as progress:
        phrases = phrases_for(video, seed, detector, progress)
    score = Score.joined(phrases)
    if synth is None:
        with replacing(out) as unfinished:
            score.midi().save(unfinished)
    elif kind == ".wav":
        write_sound(out, synth.stream(phrases), score.seconds)
    else:
        write_video(out, video, synth.stream(phrases))
    if roll:
        with replacing(roll) as unfinished:
            piano_roll(score, PHRASE_SECONDS).save(unfinished)
    lines = max(len(phrase.parts) for phrase in phrases)
    what = f"music in up to {lines} lines" if lines else "silence, since no object was seen,"
    written = " and ".join(map(str, outputs.values()))
    say(f"Wrote {score.seconds:.1f} s of {what} to {written} in {time.monotonic() - began:.0f} s.")
