"""The four things that `compose` makes. Each says what it made."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..paint.run import Run
from ..picture.view import size_for
from ..support.arrays import Floats
from ..support.saving import Outputs
from ..support.terminal import progress_bar
from .roll import piano_roll
from .score import Score
from .sources import files_of_source, picture_at
from .synesthete.images import image_of, mosaic
from .synesthete.morph import FPS, Morph
from .synesthete.networks import Synesthete
from .synesthete.picture_composer import PictureComposer
from .synesthete.topline import top_line
from .synth import TAIL_SECONDS, Synth
from .video import Video
from .video_music import phrases_for
from .writing import write_frames, write_sound, write_video

PICTURE_AREA, MORPH_AREA = 1080 * 1080, 512 * 512
RULE_SECONDS = 8  # between a piano roll's lines

ToVideo = Callable[[Iterable[Floats]], None]  # writes the video, given its sound


@dataclass(frozen=True)
class Job:
    out: Path
    roll: Path | None
    bars: int | None
    size: tuple[int, int] | None
    seed: int
    soundfont: Path | None
    detector: Path | None

    def synth(self) -> Synth | None:
        return None if self.out.suffix.lower() == ".mid" else Synth(self.soundfont)


def compose(kind: str, source: Path, second: Path | None, job: Job, *, force: bool) -> str:
    """`kind` is what `kind_of` says of the sources."""
    inputs = [*files_of_source(source), *files_of_source(second or source), job.soundfont or source]
    with Outputs(inputs, force=force) as outputs:
        job = replace(job, out=outputs.claim(job.out), roll=job.roll and outputs.claim(job.roll))
        if second:
            return morph(source, second, job)
        return {"a melody": paint_melody, "a video": score_video}.get(kind, sing_picture)(
            source, job
        )


def sing_picture(source: Path, job: Job) -> str:
    music = PictureComposer(Synesthete.trained(), picture_at(source), job.seed)
    score = music.theme() if job.bars == 2 else music.verse(0)
    _write([score], TAIL_SECONDS, job.synth(), job)
    return f"{job.bars or 16} bars in {music.key.name} ({score.seconds:.1f} s)"


def morph(first: Path, last: Path, job: Job) -> str:
    start, end, synth = picture_at(first), picture_at(last), job.synth()
    between = Morph(Synesthete.trained(), start, end)
    run = Run(job.size or _sides(MORPH_AREA, start.width / start.height), FPS)
    seconds = between.score.seconds
    with progress_bar("Morphing") as progress:
        to_video = partial(write_frames, job.out, between.frames(run.size), run, seconds, progress)
        _write([between.score], 0, synth, job, to_video)
    return f"a morph of {seconds:.0f} s"


def paint_melody(source: Path, job: Job) -> str:
    lines = top_line(source)[: job.bars and job.bars // 2]
    picture = mosaic(Synesthete.trained().paint(lines))
    size = job.size or _sides(PICTURE_AREA, picture.shape[2] / picture.shape[1])
    image_of(picture, size).save(job.out, compress_level=3)
    return f"a picture of {2 * len(lines)} bars"


def score_video(source: Path, job: Job) -> str:
    video, synth = Video(source), job.synth()
    with progress_bar("Watching") as progress:
        phrases = phrases_for(video, job.seed, job.detector, progress)
    _write(phrases, 0, synth, job, partial(write_video, job.out, video))
    lines = max(len(phrase.parts) for phrase in phrases)
    what = f"music in up to {lines} lines" if lines else "silence, since no object was seen,"
    return f"{video.seconds:.1f} s of {what}"


def _write(
    scores: Sequence[Score],
    tail_seconds: float,
    synth: Synth | None,
    job: Job,
    to_video: ToVideo | None = None,
) -> None:
    whole = Score.joined(scores)
    if synth is None:
        whole.midi().save(job.out)
    elif to_video and job.out.suffix.lower() == ".mp4":
        to_video(synth.stream(scores))
    else:
        rest = Score(60, tail_seconds, [], [])
        write_sound(job.out, synth.stream([*scores, rest]), whole.seconds + tail_seconds)
    if job.roll:
        piano_roll(whole, RULE_SECONDS).save(job.roll)


def _sides(area: int, aspect: float) -> tuple[int, int]:
    """A strip of a picture is cropped to three to one."""
    return size_for(area, min(max(aspect, 1 / 3), 3))
