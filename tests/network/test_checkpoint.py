from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
import torch

from inner_landscapes import LandscapeError, Recipe, load_piece
from inner_landscapes.network.checkpoint import checkpoint_bytes, load_checkpoint
from inner_landscapes.network.maps import Maps
from inner_landscapes.pieces.presets import BUNDLED_CHECKPOINTS, bundled

JOY = BUNDLED_CHECKPOINTS / "joy.safetensors"


def save_checkpoint(checkpoint, path):
    path.write_bytes(checkpoint_bytes(checkpoint))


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
    later = JOY.read_bytes().replace(b'format\\": 2', b'format\\": 3')
    (tmp_path / "later.safetensors").write_bytes(later)
    with pytest.raises(LandscapeError, match=r"format 3.*Upgrade"):
        load_checkpoint(tmp_path / "later.safetensors")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.safetensors").open("wb") as file:
        file.truncate(64_000_001)
    with pytest.raises(LandscapeError, match="over 64 MB"):
        load_checkpoint(tmp_path / "huge.safetensors")


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ({"hidden": 10**9}, "hidden is over 1,024"),
        ({"layers": 17}, "layers is over 16"),
        ({"grids": ((4, 10**9, 2),)}, "is over 1,000,000"),
        ({"grids": ((4, 2, 2),) * 9}, "grids is over 8"),
        ({"frequencies": (1,) * 33}, "frequencies is over 32"),
        ({"grids": ((4, 28, 36), (4, 113, 144), (2, 10**6, 10**6))}, "damaged"),
    ],
)
def test_a_network_that_is_only_declared_is_never_built(joy, tmp_path, shape, cause):
    header = joy.checkpoint.header
    header = header.model_copy(update={"shape": header.shape.model_copy(update=shape)})
    save_checkpoint(replace(joy.checkpoint, header=header), tmp_path / "vast.safetensors")
    with pytest.raises(LandscapeError, match=cause):
        load_checkpoint(tmp_path / "vast.safetensors")


@pytest.mark.parametrize("size", [(1, 16_385), (708, 708)])
def test_maps_past_the_limit_are_refused(joy, tmp_path, size):
    pixels = np.zeros((*size, 4), np.uint8)
    save_checkpoint(replace(joy.checkpoint, maps=Maps(pixels, pixels)), tmp_path / "a.safetensors")
    with pytest.raises(LandscapeError, match="maps are over"):
        load_checkpoint(tmp_path / "a.safetensors")


@pytest.mark.parametrize("frequencies", [(), (0,), (4097,), (1,) * 33])
def test_no_recipe_trains_what_could_not_be_loaded(frequencies):
    with pytest.raises(LandscapeError, match="frequenc"):
        Recipe("classic", frequencies=frequencies)
