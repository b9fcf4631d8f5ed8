"""A picture's features, from DINOv2. Nothing that runs live imports this."""

from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors.torch import load_file

from ...errors import LandscapeError
from ...support.arrays import Floats
from ..hub import fetched, standardised

MODEL = "facebook/dinov2-small"
SIDE, LAYERS = 224, (10, 12)


class PictureEncoder:
    def __init__(self, folder: Path | None) -> None:
        config, weights = self.files = fetched(MODEL, folder, "The picture encoder", "--encoder")
        from transformers import Dinov2Config, Dinov2Model, logging  # which takes seconds

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            self._network, report = Dinov2Model.from_pretrained(
                None,
                config=Dinov2Config.from_json_file(config),
                state_dict=load_file(weights),
                output_loading_info=True,
            )
            if report["missing_keys"] or self._network.config.hidden_size != 384:
                raise ValueError(report)
        except Exception:  # transformers and safetensors raise many kinds
            raise LandscapeError(
                f"{weights.parent} is damaged, or is not {MODEL}. Fetch it again."
            ) from None

    @torch.inference_mode()
    def features(self, image: Image.Image) -> Floats:
        """At each of LAYERS, the summary token and the mean patch. Any shape is made square."""
        pixels = np.array(image.resize((SIDE, SIDE), Image.Resampling.BICUBIC))
        states = self._network(standardised(pixels[None]), output_hidden_states=True).hidden_states
        tokens = self._network.layernorm(torch.cat([states[layer] for layer in LAYERS]))
        return torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)]).flatten().numpy()
