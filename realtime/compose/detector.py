"""Finding objects, in a process of low priority."""

from collections.abc import Sequence
from pathlib import Path

from ..arrays import Pixels
from ..child import Child, Priority
from ..errors import LandscapeError
from .primer import Box

MODEL = "facebook/detr-resnet-50"
FILES = "config.json", "model.safetensors"


def model_files(folder: Path | None) -> list[Path]:
    """From `folder`, or else from the hub's cache, which is filled once."""
    if folder is not None:
        for name in FILES:
            if not (folder / name).is_file():
                raise LandscapeError(f"{folder} has no {name}. Name a folder that holds {MODEL}.")
        return [folder / name for name in FILES]
    import huggingface_hub as hub

    cached = [hub.try_to_load_from_cache(MODEL, name) for name in FILES]
    if all(isinstance(path, str) for path in cached):
        return [Path(path) for path in cached]
    hub.logging.set_verbosity_error()  # or each retry is a line
    try:
        # With no network this fails at once, where a download would try for half a minute.
        hub.get_hf_file_metadata(hub.hf_hub_url(MODEL, FILES[0]))
        return [Path(hub.hf_hub_download(MODEL, name)) for name in FILES]
    except Exception:  # the hub's client raises many kinds
        raise LandscapeError(
            f"The detector, {MODEL}, is not on this computer and could not be downloaded. "
            "Connect to the network once, or name a folder that holds it with --detector."
        ) from None


class Detector:
    """Its process starts at the first frame, and again after a failure."""

    def __init__(self, folder: Path | None, priority: Priority = Priority.LOW) -> None:
        self._folder, self._priority = folder, priority
        self._child: Child | None = None

    def find(self, pixels: Pixels) -> Sequence[Box]:
        """The objects in an RGB frame, surest first. It takes a second or more."""
        try:
            child = self._child = self._child or Child(
                f"{__package__}.detr:detect", *model_files(self._folder), priority=self._priority
            )
            child.pipe.send(pixels)
            word: list[Box] | str = child.pipe.recv()
        except (EOFError, OSError):
            word = "The detector has stopped. Check that there is time and 1 GB of memory for it."
        if isinstance(word, str):
            self.close()
            raise LandscapeError(word)
        return word

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.end()
