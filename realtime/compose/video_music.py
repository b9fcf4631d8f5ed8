"""A video's music: a phrase for each group of frames."""

import math
from collections.abc import Iterator
from contextlib import closing
from itertools import count, islice
from pathlib import Path

from ..support.logs import Progress, unwatched
from .composer import BAR_SECONDS, BARS, Composer
from .detector import Detector
from .primer import key_frame
from .score import Score
from .video import Video


def phrases_for(
    video: Video, seed: int, model: Path | None = None, progress: Progress = unwatched
) -> list[Score]:
    """A frame is looked at for each bar. The last phrase is cut to the video's end."""
    composer, done = Composer(seed), count(1)
    expected = video.stated_seconds and math.ceil(video.stated_seconds / BAR_SECONDS)
    with closing(Detector(model)) as detector:

        def phrases() -> Iterator[Score]:
            scenes = map(detector.find, video.samples(BAR_SECONDS))
            for number in count():
                group = []
                for boxes in islice(scenes, BARS):
                    group.append(boxes)
                    progress(looked := next(done), max(int(expected), looked) if expected else None)
                if not group:
                    return
                yield composer.phrase(number, key_frame(group))

        *whole, last = phrases()
    return [*whole, last.cut(video.seconds - sum(phrase.seconds for phrase in whole))]
