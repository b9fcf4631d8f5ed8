"""The picture composer's training."""

import pytest
import torch

from inner_landscapes.compose.synesthete.images import tile_of
from tests.harness.painting import landscape
from tools.train import autoencoders, loop, pairs
from tools.train import synesthete as train_synesthete


def test_training_that_was_stopped_ends_as_if_it_had_not_been(tmp_path, monkeypatch):
    def trained(saved, stop_at=None):
        torch.manual_seed(0)
        network, calls = torch.nn.Linear(3, 1), []

        def losses():
            if len(calls) == stop_at:
                raise KeyboardInterrupt
            calls.append(1)
            return {"error": (network(torch.randn(4, 3)) - 1).square().mean()}

        loop.fit(network, losses, tmp_path / saved, 12, 0.1)
        return network.weight.tolist(), len(calls)

    monkeypatch.setattr(loop, "ROUND", 5)
    with pytest.raises(KeyboardInterrupt):
        trained("stopped.pt", 7)
    assert trained("stopped.pt") == (trained("whole.pt")[0], 7)


def test_every_network_learns_from_a_picture_and_a_song(tmp_path, monkeypatch):
    for module, names in {
        autoencoders: ("TILES", "STRIPES", "LINES", "VERSES"),
        pairs: ("BATCH", "MAP_BATCH"),
        train_synesthete: ("MAP_PAIRS", "TILES"),
    }.items():
        for name in names:
            monkeypatch.setattr(module, name, 8)
    monkeypatch.setattr(train_synesthete, "STEPS", dict.fromkeys(train_synesthete.STEPS, 2))
    torch.manual_seed(0)
    before = train_synesthete.Synesthete().state_dict()
    pictures, song = (255 * tile_of(landscape())[None]).byte(), torch.randint(60, 72, [160])
    after = train_synesthete.train(pictures, [song], tmp_path).state_dict()
    assert all(new.isfinite().all() and not new.equal(before[name]) for name, new in after.items())
