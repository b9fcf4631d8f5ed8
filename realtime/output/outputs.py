"""Where an offline painting goes: a video, a folder of frames, or both."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..arrays import Floats, Pixels
from ..errors import LandscapeError
from ..files import check_spares, check_writable
from ..piece import Run
from .frames import check_frames_folder, frame_writer
from .video import X264_OPTIONS, Quality, check_video_name, video_writer


@dataclass(frozen=True)
class Outputs:
    video: Path | None
    frames: Path | None
    quality: Quality
    force: bool
    inputs: tuple[Path, ...]  # which not even `force` may replace

    def __post_init__(self) -> None:
        self._check()

    @contextmanager
    def writing(self, run: Run, sound_rate: int) -> Iterator[Callable[[Pixels, Floats], None]]:
        """Yield a function that takes an RGBA frame and its stereo sound."""
        with ExitStack() as stack:
            # In this order the video, which can still fail as it closes, is finished first.
            to_frames = self.frames and stack.enter_context(frame_writer(self.frames))
            to_video = self.video and stack.enter_context(
                video_writer(self.video, run, sound_rate, self.quality)
            )

            def write(pixels: Pixels, stereo: Floats) -> None:
                if to_video:
                    to_video(pixels, stereo)
                if to_frames:
                    to_frames(pixels)

            yield write
            self._check()  # again: painting can take hours

    def _check(self) -> None:
        if self.video is None and self.frames is None:
            raise LandscapeError("There is nothing to write. Add -o OUT.mp4 or --frames DIR.")
        if self.quality not in X264_OPTIONS:
            qualities = " or ".join(X264_OPTIONS)
            raise LandscapeError(f"There is no quality '{self.quality}'. Use {qualities}.")
        if self.video is not None:
            check_spares(self.video, *self.inputs)
            check_writable(self.video, force=self.force)
            check_video_name(self.video)
        if self.frames is not None:
            check_frames_folder(self.frames, force=self.force)


def optional_path(name: str | Path | None) -> Path | None:
    return None if name is None else Path(name)
