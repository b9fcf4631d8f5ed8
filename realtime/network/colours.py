"""Asking a network for colours, in NumPy's terms."""

import numpy as np
import torch

from ..support.arrays import Floats
from .model import ColourNetwork

CHUNK = 4096  # points at a time, so that the layers stay in the processor's cache


@torch.inference_mode()
def colours_at(network: ColourNetwork, points: Floats, mel: Floats) -> Floats:
    """Points [..., 2] in shares of the picture, and one Mel frame -> colours [..., 3]"""
    flat = torch.from_numpy((points * 2 - 1).astype(np.float32)).reshape(1, -1, 2)
    mels = torch.from_numpy(mel.astype(np.float32))[None]
    # A second thread would wait on the renderer's, and make a query several times slower.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        chunks = [network(chunk, mels) for chunk in torch.split(flat, CHUNK, 1)]
    finally:
        torch.set_num_threads(threads)
    return torch.cat(chunks, 1).reshape(*points.shape[:-1], 3).numpy()
