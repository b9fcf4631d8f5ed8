"""What `match` does: learning a model into a file, and ranking songs and blending two."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from ...errors import LandscapeError
from ...support.files import check_ending
from ...support.saving import Outputs
from ...support.terminal import progress_bar, warn
from ..sources import files_of_source, kind_of, picture_at
from ..video import Video
from ..writing import write_sound, write_video
from . import ranking
from .blend import blend
from .learning import Learned, learn
from .library import files_in, is_visual, mood_folders_in, read_each
from .model import load_model, model_bytes
from .picture_features import PictureEncoder
from .songs import song_features

USUAL_SECONDS, LENGTHS = 10, (1, 3600)  # of a blend

# Standard output is kept for the names, so that it can be piped.
_bar = partial(progress_bar, tell=warn)


def learn_into(library: Path, out: Path, encoder: Path | None, force: bool) -> Learned:
    folders = mood_folders_in(library, warn, out)
    inputs = [path for folder in folders for path in (*folder.pictures, *folder.songs)]
    with Outputs(inputs, force=force) as outputs:
        draft = outputs.claim(out)
        picture_encoder = PictureEncoder(encoder)
        outputs.protect(picture_encoder.files)
        learned = learn(library, folders, picture_encoder, warn, _bar)
        draft.write_bytes(model_bytes(learned.model))
    return learned


def match_songs(
    source: Path,
    songs: Path,
    model: Path,
    encoder: Path | None,
    out: Path | None,
    seconds: float,
    seed: int,
    force: bool,
) -> tuple[list[Path], float]:
    """The songs, best first, and the length of any blend."""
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
        picture_encoder = PictureEncoder(encoder)
        outputs.protect(picture_encoder.files)
        with _bar("Listening") as progress:
            heard = read_each(paths, song_features, warn, progress)
        _check_enough(len(heard), songs, out)
        scores = ranking.ranked(
            moods, picture_encoder, ranking.frames_of(video) if video else images, heard
        )
        if draft:
            seconds = _blend(scores, video, seconds, draft, seed)
    return list(scores), seconds


def _check_enough(count: int, songs: Path, out: Path | None) -> None:
    if count < (2 if out else 1):
        found = "one song, and a blend needs two" if count else "no songs"
        raise LandscapeError(f"{songs} has {found}. Name a folder of music.")


def _check_blend(out: Path, video: Video | None, seconds: float) -> None:
    if video and seconds and out.suffix.lower() == ".mp4":
        raise LandscapeError("--duration is not for an .mp4, which lasts as the video does.")
    check_ending("--out", out, (".wav", ".mp4") if video else (".wav",))
    if video and not seconds and (video.stated_seconds or 0) > LENGTHS[1]:
        raise LandscapeError(f"{video.path} is over an hour long. Give a shorter --duration.")


def _blend(
    scores: Mapping[Path, float], video: Video | None, seconds: float, draft: Path, seed: int
) -> float:
    """Returns its length."""
    first, second = ranking.two_of(scores, seed)
    seconds = seconds or (video.seconds if video else USUAL_SECONDS)
    warn(f"Blending the notes of {first.name} with the timbre of {second.name}.")
    with _bar("Blending") as progress:
        blocks = blend(first, second, seconds, seed, progress)
        if video and draft.suffix.lower() == ".mp4":
            write_video(draft, video, blocks)
        else:
            write_sound(draft, blocks, seconds)
    return seconds
