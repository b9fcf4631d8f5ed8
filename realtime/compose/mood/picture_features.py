"""A picture's features, from DINOv2. Nothing that runs live imports this."""

from pathlib import Path

import numpy as np
import torch
from PIL import Image

from ...errors import LandscapeError
from ...support.arrays import Floats
from ..hub import fetched, loaded, standardised

MODEL = "facebook/dinov2-small"
SIDE, LAYERS = 224, (10, 12)


class PictureEncoder:
    def __init__(self, folder: Path | None) -> None:
        self.files = fetched(MODEL, folder, "The picture encoder", "--encoder")
        from transformers import Dinov2Config, Dinov2Model  # which takes seconds

        self._network = loaded(MODEL, Dinov2Model, self.files, Dinov2Config.from_json_file)
        if self._network.config.hidden_size != 384:
            raise LandscapeError(f"{self.files[1].parent} is not {MODEL}, but another size of it.")

    @torch.inference_mode()
    def features(self, image: Image.Image) -> Floats:
        """At each of LAYERS, the summary token and the mean patch. Any shape is made square."""
        pixels = np.array(image.resize((SIDE, SIDE), Image.Resampling.BICUBIC))
        states = self._network(standardised(pixels[None]), output_hidden_states=True).hidden_states
        tokens = self._network.layernorm(torch.cat([states[layer] for layer in LAYERS]))
        return torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)]).flatten().numpy()
