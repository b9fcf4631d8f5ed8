"""DETR, which only ever runs in the detector's process."""

import json
import re
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import torch
from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig

from ..support.arrays import Pixels
from .hub import loaded, standardised
from .primer import Box

SURE = 0.9
# The published weights are for timm's ResNet, which needs torchvision. These make them fit
# transformers' own.
RENAMES: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"model\.conv1\.": "model.embedder.embedder.convolution.",
    r"model\.bn1\.": "model.embedder.embedder.normalization.",
    r"model\.layer(\d)\.": lambda found: f"model.encoder.stages.{int(found[1]) - 1}.layers.",
    r"\.conv(\d)\.": lambda found: f".layer.{int(found[1]) - 1}.convolution.",
    r"\.bn(\d)\.": lambda found: f".layer.{int(found[1]) - 1}.normalization.",
    r"\.downsample\.0\.": ".shortcut.convolution.",
    r"\.downsample\.1\.": ".shortcut.normalization.",
}


def detect(pipe: Connection, *files: Path) -> None:
    """Answers each frame with its boxes."""
    pixels = pipe.recv()
    model = load(*files)
    while True:
        pipe.send(boxes_in(model, pixels))
        pixels = pipe.recv()


def load(*files: Path) -> Any:
    return loaded("DETR ResNet-50", DetrForObjectDetection, list(files), _config, _renamed)


def _config(path: Path) -> Any:
    stored = json.loads(path.read_text(encoding="utf-8"))
    labels = {int(number): label for number, label in stored["id2label"].items()}
    return DetrConfig(backbone_config=ResNetConfig(out_features=["stage4"]), id2label=labels)


def _renamed(name: str) -> str:
    for pattern, new in RENAMES.items() if ".backbone." in name else ():
        name = re.sub(pattern, new, name)
    return name


@torch.inference_mode()
def boxes_in(model: Any, pixels: Pixels) -> list[Box]:
    found = model(standardised(pixels[None]))
    odds, classes = found.logits[0].softmax(-1)[:, :-1].max(-1)  # the last class is "nothing"
    return [
        Box(model.config.id2label[int(classes[index])], *found.pred_boxes[0, index].tolist())
        for index in odds.argsort(descending=True)
        if odds[index] > SURE
    ]
