"""Train the networks that turn pictures into melodies and back.

    python -m tools.train.synesthete CORPORA WORK

CORPORA holds openscore-lieder.zip and paintings-128.zip, each with its .csv. Progress is saved in
WORK, and a run that was stopped goes on from there. It uses a CUDA card if there is one. The
results replace the package's weights. WORK/shuffled.safetensors holds translators that were trained
in the same way on shuffled pairs, which `tools/measure/synesthete.py` compares them with.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

from inner_landscapes.compose.synesthete.networks import WEIGHTS, Synesthete, Translators
from inner_landscapes.support.saving import replacing
from tools.train import autoencoders, paintings, pairs, songs
from tools.train.loop import fit

STEPS = {"pictures": 8000, "melodies": 10000, "prior": 1000, "map": 2000, "tiles": 8000}
MAP_PAIRS, TILES = 10_000, 300_000
CREDIT = "Trained on OpenScore Lieder (Gotham and Jonas), CC0 1.0, and public-domain paintings."


def teach_translators(
    networks: Synesthete,
    of_map: pairs.Pairs,
    of_tiles: pairs.Pairs,
    tunes: Tensor,
    saved: Path,
    spoil: Callable[[pairs.Pairs], pairs.Pairs] = lambda true: true,
) -> None:
    torch.manual_seed(0)
    networks.translators = translators = Translators().to(tunes.device)
    seen, metric = of_tiles[0], pairs.metric_of(networks, of_tiles[0])
    of_map, of_tiles, (_, back) = spoil(of_map), spoil(of_tiles), spoil((seen, seen))
    losses = partial(pairs.map_losses, networks, of_map)
    fit(translators, losses, Path(f"{saved}-map.pt"), STEPS["map"], 0.002)
    losses = partial(pairs.hearing_losses, networks, of_tiles, tunes, back, metric)
    fit(translators, losses, Path(f"{saved}-hearing.pt"), STEPS["tiles"], 0.002)
    torch.manual_seed(0)
    sung = spoil(pairs.sung_pairs(networks, seen))
    losses = partial(pairs.painting_losses, networks, sung, of_map, metric)
    fit(translators.to_picture, losses, Path(f"{saved}-painting.pt"), STEPS["tiles"], 0.002)


def train(pictures: Tensor, melodies: list[Tensor], work: Path) -> Synesthete:
    torch.manual_seed(0)
    networks = Synesthete().to(pictures.device)
    lines = songs.fragments(melodies).to(pictures.device)
    mapped = songs.anywhere(lines, MAP_PAIRS)

    losses = partial(autoencoders.picture_losses, networks.pictures, pictures, mapped)
    fit(networks.pictures, losses, work / "pictures.pt", STEPS["pictures"], 0.002)
    losses = partial(autoencoders.melody_losses, networks.melodies, lines)
    fit(networks.melodies, losses, work / "melodies.pt", STEPS["melodies"], 0.003, 0.1)
    verses = autoencoders.verses_of(networks.melodies, melodies)
    losses = partial(autoencoders.prior_losses, networks, verses)
    fit(networks.prior, losses, work / "prior.pt", STEPS["prior"], 0.003, 0.1)

    tunes = pairs.tunes_among(lines)
    examples = pairs.map_pairs(networks, mapped), pairs.tile_pairs(networks, pictures, tunes, TILES)
    tunes = networks.melodies.encode(tunes)
    teach_translators(networks, *examples, tunes, work / "shuffled", pairs.shuffled)
    save(networks.translators, work / "shuffled.safetensors")
    teach_translators(networks, *examples, tunes, work / "true")
    return networks


def save(network: nn.Module, path: Path) -> None:
    weights = {name: value.cpu().half() for name, value in network.state_dict().items()}
    with replacing(path) as unfinished:
        unfinished.write_bytes(safetensors.torch.save(weights, {"credits": CREDIT}))


def main(corpora: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    pictures = paintings.read(corpora, "train").to("cuda" if torch.cuda.is_available() else "cpu")
    networks = train(pictures, songs.read(corpora, work, "train"), work)
    for name, network in networks.named_children():
        save(network, WEIGHTS / f"{name}.safetensors")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
