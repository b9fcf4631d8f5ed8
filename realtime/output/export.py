"""Where an offline painting goes: a video, a folder of frames, or both."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..errors import LandscapeError
from ..paint.finish import Finish, Light
from ..paint.run import Run
from ..support.arrays import Floats, Pixels
from ..support.saving import Outputs
from .frames import claim_frames, frame_writer
from .video import X264_OPTIONS, Quality, check_video_name, video_writer

Write = Callable[[Pixels, Light, Floats], None]  # an RGBA frame, its light and its stereo sound


@dataclass(frozen=True)
class Export:
    outputs: Outputs
    video: Path | None  # both are drafts
    frames: Path | None
    quality: Quality

    @contextmanager
    def writing(self, run: Run, sound_rate: int) -> Iterator[Write]:
        with ExitStack() as stack:
            to_frames = self.frames and stack.enter_context(frame_writer(self.frames))
            to_video = self.video and stack.enter_context(
                video_writer(self.video, run, sound_rate, self.quality)
            )
            finish = Finish()

            def write(pixels: Pixels, light: Light, stereo: Floats) -> None:
                finished = finish(pixels, light, 1 / float(run.fps))
                if to_video:
                    to_video(finished, stereo)
                if to_frames:
                    to_frames(finished)

            yield write


@contextmanager
def exporting(
    video: str | Path | None,
    frames: str | Path | None,
    quality: Quality,
    inputs: Iterable[Path],
    *,
    force: bool,
) -> Iterator[Export]:
    if video is None and frames is None:
        raise LandscapeError("There is nothing to write. Add -o OUT.mp4 or --frames DIR.")
    if quality not in X264_OPTIONS:
        raise LandscapeError(f"There is no quality '{quality}'. Use {' or '.join(X264_OPTIONS)}.")
    with Outputs(inputs, force=force) as outputs:
        draft = None
        if video is not None:
            draft = outputs.claim(Path(video))
            check_video_name(Path(video))
        folder = None if frames is None else claim_frames(outputs, Path(frames))
        yield Export(outputs, draft, folder, quality)
