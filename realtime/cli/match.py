"""`match`: learn moods, rank songs for a picture, and blend two of them."""

import time
from pathlib import Path

from ..errors import LandscapeError, check_range
from ..support import parsing
from ..support.terminal import check_printed, say, warn
from . import options
from .options import argument, option


def match(
    source: Path = argument("SOURCE", "A picture, a piece or a video; or the word learn."),
    library: Path | None = argument(
        "LIBRARY", "To learn from: a folder that has one for each mood.", None
    ),
    songs: Path | None = option("DIR", "The songs to rank."),
    model: Path | None = options.MODEL,
    out: Path | None = option(
        "--out -o OUT", "The model that is learned; or a blend, .wav or .mp4."
    ),
    duration: str | None = option("S", "A blend's length.", shown="the video's, or 10"),
    encoder: Path | None = option("DIR", "A folder that holds facebook/dinov2-small."),
    seed: int = option("N", "Another seed draws the two songs again.", 0),
    force: bool = options.FORCE,
) -> None:
    """Rank songs by a picture's mood, and blend two. It needs the compose extra.

    First make a model, with `match learn LIBRARY -o MODEL`.
    """
    if str(source) == "learn":
        if not (library and out) or songs or model or duration:
            raise LandscapeError("To learn, write `match learn LIBRARY -o MODEL`, and no more.")
        _learn(library, out, encoder, force)
        return
    if library or not songs:
        raise LandscapeError(
            "Write `match PICTURE --songs DIR`, or `match learn LIBRARY -o MODEL`."
        )
    if duration and not out:
        raise LandscapeError("--duration is for a blend. Name one with -o OUT.wav.")
    model = options.needed_model(model)
    from ..compose.mood.matching import LENGTHS, match_songs
    from ..paint.run import SEEDS

    seconds = parsing.seconds_of("--duration", duration, LENGTHS) if duration else 0
    check_range("The seed", seed, SEEDS)
    began = time.perf_counter()
    ranked, seconds = match_songs(source, songs, model, encoder, out, seconds, seed, force)
    if out:
        warn(f"Wrote {seconds:.1f} s to {out} in {time.perf_counter() - began:.0f} s.")
    for path in ranked:
        say(str(path.relative_to(songs)))
    check_printed()


def _learn(library: Path, out: Path, encoder: Path | None, force: bool) -> None:
    began = time.perf_counter()
    from ..compose.mood.learning import learn_into
    from ..compose.mood.recognition import LEAST_TO_MEASURE

    learned = learn_into(library, out, encoder, force)
    for folder in learned.folders:
        name = folder.folder.name
        pieces = ", ".join(piece for piece, mood in learned.moods_of_pieces.items() if mood == name)
        suited = f" It suits {pieces}." if pieces else ""
        say(f"{name}: pictures {len(folder.pictures)}, songs {len(folder.songs)}.{suited}")
    say(
        "There are too few examples to measure its accuracy. "
        f"That takes {LEAST_TO_MEASURE} pictures and {LEAST_TO_MEASURE} songs in each mood."
        if learned.recognition is None
        else "A held-out picture picks the song of its mood from four "
        f"in about {learned.recognition:.0%} of trials. Chance is 25%."
    )
    say(f"Wrote {out} in {time.perf_counter() - began:.0f} s.")
