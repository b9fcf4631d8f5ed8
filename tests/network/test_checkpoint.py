import numpy as np
import pytest
import safetensors.numpy
import torch

from inner_landscapes import LandscapeError, load_piece
from inner_landscapes.control.presets import BUNDLED_CHECKPOINTS, bundled
from inner_landscapes.network.checkpoint import load_checkpoint, save_checkpoint

JOY = BUNDLED_CHECKPOINTS / "joy.safetensors"


def test_a_checkpoint_saves_back_to_the_same_bytes(joy, tmp_path):
    save_checkpoint(joy.checkpoint, tmp_path / "again.safetensors")
    assert (tmp_path / "again.safetensors").read_bytes() == JOY.read_bytes()


@pytest.mark.parametrize("name", bundled())
def test_bundled_checkpoints_are_under_4_mb_and_carry_credits(name):
    assert (BUNDLED_CHECKPOINTS / f"{name}.safetensors").stat().st_size < 4_000_000
    assert "Music: " in load_piece(name).checkpoint.header.credits


@pytest.mark.parametrize("seed", range(12))
def test_any_flipped_bit_or_lost_tail_is_noticed(tmp_path, seed):
    random = np.random.default_rng(seed)
    data = bytearray(JOY.read_bytes())
    at = int(random.integers(1, 1200 if seed % 2 else len(data)))
    if seed % 3:
        data[at] ^= 0x10
    else:
        del data[at:]
    (tmp_path / "bad.safetensors").write_bytes(data)
    with pytest.raises(LandscapeError, match="damaged"):
        load_checkpoint(tmp_path / "bad.safetensors")


def test_pickles_and_other_programs_weights_are_refused(tmp_path):
    torch.save({"weights": torch.zeros(3)}, tmp_path / "pickle")
    safetensors.numpy.save_file({"weights": np.zeros(3)}, tmp_path / "other")
    for name in ("pickle", "other"):
        with pytest.raises(LandscapeError, match="not a checkpoint"):
            load_checkpoint(tmp_path / name)


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    later = JOY.read_bytes().replace(b'format\\": 1', b'format\\": 2')
    (tmp_path / "later.safetensors").write_bytes(later)
    with pytest.raises(LandscapeError, match=r"format 2.*Upgrade"):
        load_checkpoint(tmp_path / "later.safetensors")
