"""Where an offline painting goes: a video, a folder of frames, or both."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..errors import LandscapeError
from ..paint.finish import Finished
from ..paint.run import Run
from ..support.arrays import Floats
from ..support.saving import Outputs
from .frames import claim_frames, frame_writer
from .sink import Frame, Sink
from .video import X264_OPTIONS, Quality, check_video_name, video_writer


class Export(Sink):
    def __init__(self, outputs: Outputs, video: Path | None, frames: Path | None, quality: Quality):
        """The paths are drafts."""
        self.outputs, self.video, self._frames, self._quality = outputs, video, frames, quality

    @contextmanager
    def writing(self, run: Run, sound_rate: int) -> Iterator[None]:
        with ExitStack() as stack:
            self._to_frames = self._frames and stack.enter_context(frame_writer(self._frames))
            self._to_video = self.video and stack.enter_context(
                video_writer(self.video, run, sound_rate, self._quality)
            )
            yield

    def take(self, frame: Frame) -> None:
        self.write(frame.pixels, frame.sound.stereo)

    def write(self, pixels: Finished, stereo: Floats) -> None:
        if self._to_video:
            self._to_video(pixels, stereo)
        if self._to_frames:
            self._to_frames(pixels)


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
