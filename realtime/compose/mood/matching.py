"""What `match` does: ranking songs for a picture or a video, and blending two."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image

from ...errors import LandscapeError
from ...support.arrays import Floats
from ...support.files import check_ending
from ...support.saving import Outputs
from ...support.terminal import progress_bar, warn
from ..sources import files_of_source, kind_of, picture_at
from ..video import Video
from ..writing import write_sound, write_video
from .blend import blend
from .library import files_in, is_visual, read_each
from .model import Model, load_model
from .picture_features import PictureEncoder
from .songs import song_features

USUAL_SECONDS, LENGTHS = 10, (1, 3600)  # of a blend
FRAMES = 12  # of a video, that are looked at
UNSTATED_SECONDS = 60  # for one that states no length
TEMPERATURE = 0.25  # of the scores' deviation, so that an unsure model still draws from its best


def frames_of(video: Video) -> list[Image.Image]:
    every_seconds = (video.stated_seconds or UNSTATED_SECONDS) / FRAMES
    frames = [Image.fromarray(pixels) for pixels in video.samples(every_seconds)]
    return frames[1:] or frames  # many open on black


def ranked(
    model: Model, encoder: PictureEncoder, images: list[Image.Image], songs: Mapping[Path, Floats]
) -> dict[Path, float]:
    """Each song's score, best first."""
    seen = model.encoders.picture.embed(
        np.array([encoder.features(image) for image in images])
    ).mean(0)
    scores = {path: float(seen @ model.encoders.song(windows)) for path, windows in songs.items()}
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


def two_of(scores: Mapping[Path, float], seed: int) -> list[Path]:
    """Drawn by the softmax of their scores, and then put in their order."""
    values = np.array(list(scores.values()))
    luck = np.random.default_rng(seed).gumbel(0, TEMPERATURE * values.std(), len(values))
    drawn = np.argsort(values + luck)[-2:]
    return [list(scores)[index] for index in sorted(drawn)]


def match_songs(
    source: Path,
    songs: Path,
    model: Path,
    weights: Path | None,
    out: Path | None,
    seconds: float,
    seed: int,
    force: bool,
) -> tuple[list[Path], float]:
    """The songs, best first, and the length of any blend. Standard output is kept for them."""
    moods = load_model(model)
    paths = [path for path in files_in(songs) if not is_visual(path)]
    video = None if kind_of(source) == "a picture" else Video(source)
    if out:
        if video and seconds and out.suffix.lower() == ".mp4":
            raise LandscapeError("--duration is not for an .mp4, which lasts as the video does.")
        check_ending("--out", out, (".wav", ".mp4") if video else (".wav",))
        if video and not seconds and (video.stated_seconds or 0) > LENGTHS[1]:
            raise LandscapeError(f"{video.path} is over an hour long. Give a shorter --duration.")
    with Outputs([*files_of_source(source), model, *paths], force=force) as outputs:
        draft = out and outputs.claim(out)
        images = [] if video else [picture_at(source)]
        paths = [path for path in paths if path.resolve() != source.resolve()]
        _check_enough(len(paths), songs, out)
        encoder = PictureEncoder(weights)
        outputs.protect(encoder.files)
        with progress_bar("Listening", warn) as progress:
            heard = read_each(paths, song_features, progress)
        _check_enough(len(heard), songs, out)
        scores = ranked(moods, encoder, frames_of(video) if video else images, heard)
        if draft:
            seconds = _blend(scores, video, seconds, draft, seed)
    return list(scores), seconds


def _check_enough(count: int, songs: Path, out: Path | None) -> None:
    if count < (2 if out else 1):
        found = "one song, and a blend needs two" if count else "no songs"
        raise LandscapeError(f"{songs} has {found}. Name a folder of music.")


def _blend(
    scores: Mapping[Path, float], video: Video | None, seconds: float, draft: Path, seed: int
) -> float:
    """Returns its length."""
    first, second = two_of(scores, seed)
    seconds = seconds or (video.seconds if video else USUAL_SECONDS)
    warn(f"Blending the notes of {first.name} with the timbre of {second.name}.")
    with progress_bar("Blending", warn) as progress:
        blocks = blend(first, second, seconds, seed, progress)
        if video and draft.suffix.lower() == ".mp4":
            write_video(draft, video, blocks)
        else:
            write_sound(draft, blocks, seconds)
    return seconds
