"""Other people's networks, from the Hugging Face hub."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

from ..errors import LandscapeError
from ..support.arrays import Pixels

FILES = "config.json", "model.safetensors"
# A new upload would see otherwise, and so spoil every mood model that users have saved.
REVISIONS = {
    "facebook/detr-resnet-50": "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    "facebook/dinov2-small": "ed25f3a31f01632728cabb09d1542f84ab7b0056",
}
MEAN, DEVIATION = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])  # ImageNet's


def fetched(model: str, folder: Path | None, role: str, option: str) -> list[Path]:
    """FILES from `folder`, or else from the hub's cache, which is filled once."""
    if folder is not None:
        for name in FILES:
            if not (folder / name).is_file():
                raise LandscapeError(f"{folder} has no {name}. Name a folder that holds {model}.")
        return [folder / name for name in FILES]
    import huggingface_hub as hub

    pinned = {"revision": REVISIONS[model]}
    cached = [hub.try_to_load_from_cache(model, name, **pinned) for name in FILES]
    if all(isinstance(path, str) for path in cached):
        return [Path(path) for path in cached]
    hub.logging.set_verbosity_error()  # or each retry is a line
    try:
        # With no network this fails at once, where a download would try for half a minute.
        hub.get_hf_file_metadata(hub.hf_hub_url(model, FILES[0], **pinned))
        return [Path(hub.hf_hub_download(model, name, **pinned)) for name in FILES]
    except Exception:  # the hub's client raises many kinds
        raise LandscapeError(
            f"{role}, {model}, is not on this computer and could not be downloaded. "
            f"Connect to the network once, or name a folder that holds it with {option}."
        ) from None


def loaded(
    model: str,
    kind: Any,
    files: list[Path],
    config_of: Callable[[Path], Any],
    rename: Callable[[str], str] = str,
) -> Any:
    """`kind` is transformers' class for the model. Every one of its weights must be in `files`."""
    from transformers import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    with suppress(Exception):  # transformers and safetensors raise many kinds
        tensors = {rename(name): tensor for name, tensor in load_file(files[1]).items()}
        network, report = kind.from_pretrained(
            None, config=config_of(files[0]), state_dict=tensors, output_loading_info=True
        )
        if not report["missing_keys"]:
            return network
    raise LandscapeError(f"{files[1].parent} is damaged, or is not {model}. Fetch it again.")


def standardised(pixels: Pixels) -> torch.Tensor:
    """[pictures, height, width, 3] as these networks take them."""
    return torch.div(torch.from_numpy(pixels) / 255 - MEAN, DEVIATION).permute(0, 3, 1, 2)
