"""Where an offline painting goes: a video, a folder of frames, or both."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from PIL import Image

from ..errors import LandscapeError
from ..paint.finish import Finished
from ..paint.run import Run
from ..support.arrays import Floats
from ..support.saving import Outputs
from .sink import Frame, Sink
from .video import X264_OPTIONS, Quality, check_video_name, video_writer
from .worker import worker

NUMBERED = "[0-9]" * 6 + ".png"

Name = str | Path | None


def claim_frames(outputs: Outputs, folder: Path) -> Path:
    """All the numbered frames there, or a longer run's last ones would be taken for this one's."""
    if folder.exists() and not folder.is_dir():
        raise LandscapeError(f"{folder} is a file. Give --frames a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    return outputs.claim(folder / "000000.png", lambda: folder.glob(NUMBERED)).parent


@contextmanager
def frame_writer(folder: Path) -> Iterator[Callable[[Finished], None]]:
    numbers = count()
    with worker(threads=2) as submit:

        def write(pixels: Finished) -> None:
            path = folder / f"{next(numbers):06d}.png"
            image = Image.fromarray(pixels).convert("RGB")
            submit(lambda: image.save(path, compress_level=1))

        yield write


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
    video: Name, frames: Name, quality: Quality, inputs: Iterable[Path], *, force: bool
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
