"""`match`: learn moods, rank songs for a picture, and blend two of them."""

import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import LandscapeError, check_range
from ..support import parsing
from ..support.terminal import check_printed, progress_bar, say, warn
from . import options

if TYPE_CHECKING:
    from ..compose.video import Video

USUAL_SECONDS, LENGTHS = 10, (1, 3600)  # of a blend

# Standard output is kept for the names, so that it can be piped.
_bar = partial(progress_bar, tell=warn)


def match(
    source: Annotated[
        Path, Argument(metavar="SOURCE", help="A picture, a piece or a video; or the word learn.")
    ],
    library: Annotated[
        Path | None,
        Argument(metavar="LIBRARY", help="To learn from: a folder that has one for each mood."),
    ] = None,
    songs: Annotated[Path | None, Option(metavar="DIR", help="The songs to rank.")] = None,
    model: options.Model = None,
    out: Annotated[
        Path | None,
        Option(
            "--out",
            "-o",
            metavar="OUT",
            help="The model that is learned; or a blend, .wav or .mp4.",
        ),
    ] = None,
    duration: Annotated[
        str | None, Option(metavar="S", help="A blend's length.", show_default="the video's, or 10")
    ] = None,
    encoder: Annotated[
        Path | None, Option(metavar="DIR", help="A folder that holds facebook/dinov2-small.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Another seed draws the two songs again.")] = 0,
    force: options.Force = False,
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
    model, seconds = options.needed_model(model), parsing.seconds_of("--duration", duration or 0)
    if duration:
        check_range("--duration", seconds, LENGTHS)
    from ..compose.mood.library import files_in, is_visual, read_each
    from ..compose.mood.model import load_model
    from ..compose.mood.songs import song_features
    from ..compose.sources import files_of_source, kind_of, picture_at
    from ..compose.video import Video
    from ..paint.run import SEEDS
    from ..support.saving import Outputs

    check_range("The seed", seed, SEEDS)
    moods = load_model(model)
    paths = [path for path in files_in(songs, warn) if not is_visual(path)]
    video = None if kind_of(source) == "a picture" else Video(source)
    if out:
        _check_blend(out, video, seconds)
    with Outputs([*files_of_source(source), model, *paths], force=force) as outputs:
        draft = out and outputs.claim(out)
        images = [] if video else [picture_at(source)]
        paths = [path for path in paths if path.resolve() != source.resolve()]
        _check_enough(len(paths), songs, out)
        from ..compose.mood import ranking
        from ..compose.mood.picture_features import PictureEncoder

        picture_encoder = PictureEncoder(encoder)
        outputs.protect(picture_encoder.files)
        with _bar("Listening") as progress:
            heard = read_each(paths, song_features, warn, progress)
        _check_enough(len(heard), songs, out)
        scores = ranking.ranked(
            moods, picture_encoder, ranking.frames_of(video) if video else images, heard
        )
        began = time.perf_counter()
        if draft:
            seconds = _blend(scores, video, seconds, draft, seed)
    if out:
        warn(f"Wrote {seconds:.1f} s to {out} in {time.perf_counter() - began:.0f} s.")
    for path in scores:
        say(str(path.relative_to(songs)))
    check_printed()


def _check_enough(count: int, songs: Path, out: Path | None) -> None:
    if count < (2 if out else 1):
        found = "one song, and a blend needs two" if count else "no songs"
        raise LandscapeError(f"{songs} has {found}. Name a folder of music.")


def _learn(library: Path, out: Path, encoder: Path | None, force: bool) -> None:
    began = time.perf_counter()
    from ..compose.mood.library import mood_folders_in
    from ..support.saving import Outputs

    folders = mood_folders_in(library, warn, out)
    inputs = [path for shelf in folders for path in (*shelf.pictures, *shelf.songs)]
    with Outputs(inputs, force=force) as outputs:
        draft = outputs.claim(out)
        from ..compose.mood.learning import learn
        from ..compose.mood.model import model_bytes
        from ..compose.mood.picture_features import PictureEncoder
        from ..compose.mood.recognition import LEAST_TO_MEASURE

        picture_encoder = PictureEncoder(encoder)
        outputs.protect(picture_encoder.files)
        learned = learn(library, folders, picture_encoder, warn, _bar)
        draft.write_bytes(model_bytes(learned.model))
    for shelf in learned.folders:
        name = shelf.folder.name
        pieces = ", ".join(piece for piece, mood in learned.moods_of_pieces.items() if mood == name)
        suited = f" It suits {pieces}." if pieces else ""
        say(f"{name}: pictures {len(shelf.pictures)}, songs {len(shelf.songs)}.{suited}")
    say(
        "There are too few examples to measure its accuracy. "
        f"That takes {LEAST_TO_MEASURE} pictures and {LEAST_TO_MEASURE} songs in each mood."
        if learned.recognition is None
        else "A held-out picture picks the song of its mood from four "
        f"in about {learned.recognition:.0%} of trials. Chance is 25%."
    )
    say(f"Wrote {out} in {time.perf_counter() - began:.0f} s.")


def _check_blend(out: Path, video: "Video | None", seconds: float) -> None:
    if video and seconds and out.suffix.lower() == ".mp4":
        raise LandscapeError("--duration is not for an .mp4, which lasts as the video does.")
    options.check_ending("--out", out, (".wav", ".mp4") if video else (".wav",))
    if video and not seconds and (video.stated_seconds or 0) > LENGTHS[1]:
        raise LandscapeError(f"{video.path} is over an hour long. Give a shorter --duration.")


def _blend(
    scores: Mapping[Path, float], video: "Video | None", seconds: float, draft: Path, seed: int
) -> float:
    """Returns its length."""
    from ..compose.mood.blend import blend
    from ..compose.mood.ranking import two_of
    from ..compose.writing import write_sound, write_video

    first, second = two_of(scores, seed)
    seconds = seconds or (video.seconds if video else USUAL_SECONDS)
    warn(f"Blending the notes of {first.name} with the timbre of {second.name}.")
    with _bar("Blending") as progress:
        blocks = blend(first, second, seconds, seed, progress)
        if video and draft.suffix.lower() == ".mp4":
            write_video(draft, video, blocks)
        else:
            write_sound(draft, blocks, seconds)
    return seconds
