"""Any input gives a usable result or a LandscapeError of one line. All are drawn from seeds."""

import copy
import json
import math
from dataclasses import astuple

import numpy as np
import pytest
import safetensors.numpy

from inner_landscapes import LandscapeError, Settings
from inner_landscapes.analysis.listener import Listener
from inner_landscapes.analysis.mel import RATE
from inner_landscapes.audio.resample import Downmix
from inner_landscapes.network.checkpoint import HEADER_KEY, _digest, load_checkpoint
from inner_landscapes.network.model import colours_at
from inner_landscapes.picture.view import pixel_centres
from inner_landscapes.pieces.presets import BUNDLED_CHECKPOINTS
from inner_landscapes.settings import span
from tests.harness.sounds import drums

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")  # NumPy's overflows and NaNs

NUMBERS = [0, 1, -1, 2, 3, 0.5, 17, 1e-320, 1e-9, 1e5, 1e308, 10**400, math.nan, math.inf]
WORDS = ["", " ", "auto", "on", "classic", "fit", "0.4,0.3", "1,1,1", "[", ",", "1e999", "٣", "nan"]
OTHERS = [None, True, {}, {"a": 1}, [], "a\nb", "\0", "\udcff"]


def pick(random, choices):
    return choices[random.integers(len(choices))]


def any_value(random):
    """Whatever TOML, JSON or OSC can carry."""
    if random.random() < 0.25:
        return [any_value(random) for _ in range(random.integers(1, 4))]
    return pick(random, pick(random, [NUMBERS, NUMBERS, WORDS, OTHERS]))


def any_sound(random, count, channels):
    """Noise, tones, steps and silence at any level, and some bytes that are no sound."""
    passages = []
    for places in np.array_split(np.arange(count), 3):
        wave = np.sin(places * random.uniform(0, np.pi) ** 3)[:, None]
        noise = random.normal(size=(len(places), channels))
        shape = pick(random, [noise, wave, np.sign(wave), wave * 0, wave * 0 + 1, noise > 3])
        gains = pick(random, [np.ones(channels), (-1) ** np.arange(channels), noise[0]])
        passages.append(shape * gains * 10.0 ** pick(random, [-40, -5, -2, -1, 0, 0, 4, 30]))
    sound = np.concatenate(passages).astype(pick(random, [np.float32, np.float64]))
    places = random.integers(sound.size, size=pick(random, [0, 5, 500]))
    sound.flat[places] = np.frombuffer(random.bytes(sound.itemsize * len(places)), sound.dtype)
    return sound


def any_blocks(random, sound):
    return np.split(sound, np.sort(random.integers(len(sound), size=random.integers(1, 40))))


def assert_usable(music):
    assert 0 <= music.mel.min() <= music.mel.max() <= 1
    assert all(0 <= level <= 1.2 for level in astuple(music)[1:7])
    assert music.zoom_level in (0, 1, 2)


def outcome(action, *arguments):
    """The result, or None for an error of our own."""
    try:
        return action(*arguments)
    except LandscapeError as error:
        line = str(error)
    assert "\n" not in line
    return None


@pytest.mark.parametrize("seed", range(24))
def test_any_sound_in_any_blocks_is_heard_in_range(joy, seed):
    random = np.random.default_rng(seed)
    rate = pick(random, [1000, 8000, RATE, 44_100, 47_999, 96_000])
    sound = any_sound(random, 2 * rate, pick(random, [1, 2, 2, 6]))
    gain_db, gate_db = pick(random, ["auto", -40, 60]), pick(random, ["auto", "auto", -120, 0])
    settings = Settings(gain_db=gain_db, gate_db=gate_db)
    downmix, listener = Downmix(rate), Listener(joy.checkpoint.profile)
    for block in any_blocks(random, sound):
        assert_usable(listener.hear(downmix(block), settings))


@pytest.mark.parametrize("seed", range(12))
def test_the_mix_is_the_same_in_any_blocks_and_across_a_save(seed):
    random = np.random.default_rng(seed)
    sound = any_sound(random, 3 * RATE, pick(random, [2, 2, 8]))
    sound[:RATE, 1::2] = -sound[:RATE, ::2]
    downmix, parts = Downmix(RATE), []
    for block in any_blocks(random, sound):
        parts.append(downmix(block))
        state, downmix = downmix.save(), Downmix(RATE)
        downmix.restore(state)
    np.testing.assert_array_equal(np.concatenate(parts), Downmix(RATE)(sound))


@pytest.mark.parametrize("name", Settings.model_fields)
def test_any_value_of_a_setting_is_taken_in_range_or_refused(name):
    random = np.random.default_rng(list(name.encode()))
    for _ in range(200):
        value = any_value(random)
        changes = {name: pick(random, [value, value, str(value)])}
        if settings := outcome(Settings().changed, changes):
            text = json.dumps(settings.model_dump(), allow_nan=False)
            assert Settings().changed(json.loads(text)) == settings
            if span(name) and (taken := getattr(settings, name)) != "auto":
                assert span(name)[0] <= taken <= span(name)[1]


@pytest.fixture(scope="module")
def parts():
    """The metadata and the arrays of a real checkpoint, with its grids and maps cut down."""
    with safetensors.safe_open(BUNDLED_CHECKPOINTS / "joy.safetensors", "numpy") as file:
        stored = json.loads(file.metadata()[HEADER_KEY])
        arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    for index, grid in enumerate(stored["header"]["shape"]["grids"]):
        grid[1:] = 6, 8
        arrays[f"network.grids.{index}"] = arrays[f"network.grids.{index}"][..., :6, :8].copy()
    return stored, arrays | {name: arrays[name][:6, :8].copy() for name in arrays if "maps" in name}


def spoil_value(random, holder):
    """Drop or replace one value, at any depth."""
    key = pick(random, list(holder) if isinstance(holder, dict) else range(len(holder)))
    if holder[key] and isinstance(holder[key], dict | list) and random.random() < 0.8:
        spoil_value(random, holder[key])
    elif random.random() < 0.1:
        del holder[key]
    else:
        holder[key] = any_value(random)


@np.errstate(all="ignore")
def spoil_array(random, arrays):
    name = pick(random, sorted(arrays))
    array = arrays.pop(name)
    number = pick(random, [0, 1, -1, 99, -199, 6e4, 1e300, math.nan, -math.inf])
    ways = [
        lambda: array.T,
        lambda: array[:0],
        lambda: array[..., :1],
        lambda: array[None],
        lambda: array[::-1],
        lambda: array.astype(pick(random, ["?", "u1", "i8", "f2", "f4", "f8", "c8"])),
        lambda: np.full(array.shape, number).astype(array.dtype),
        lambda: np.where(random.random(array.shape) < 0.3, number, array).astype(array.dtype),
    ]
    if random.random() < 0.95:
        arrays[name] = np.ascontiguousarray(pick(random, ways)())


@pytest.mark.parametrize("seed", range(4))
def test_any_checkpoint_with_a_true_checksum_works_or_is_refused(parts, tmp_path, seed):
    random, path = np.random.default_rng(seed), tmp_path / "spoiled.safetensors"
    sound, loaded = drums(0.2), 0
    for _ in range(120):
        stored, arrays = copy.deepcopy(parts[0]), dict(parts[1])
        if random.random() < 0.5:
            spoil_array(random, arrays)
        else:
            spoil_value(random, stored if random.random() < 0.2 else stored["header"])
        stored["sha256"] = _digest(stored.get("header"), arrays)
        safetensors.numpy.save_file(arrays, path, {HEADER_KEY: json.dumps(stored)})
        if checkpoint := outcome(load_checkpoint, path):
            loaded += 1
            music = Listener(checkpoint.profile).hear(sound, Settings(flash_limit=False))
            assert_usable(music)
            assert np.isfinite(colours_at(checkpoint.network, pixel_centres(2, 2), music.mel)).all()
            height, width, _ = checkpoint.small_picture.shape
            for pixels in astuple(checkpoint.maps):
                assert (pixels.shape, pixels.dtype) == ((height, width, 4), np.uint8)
    assert 10 < loaded < 110  # so both outcomes were tried


@pytest.mark.parametrize("kind", ["BF16", "F8_E4M3", "F8_E5M2", "F8_E8M0", "I16", "BOOL", "X"])
def test_an_array_of_any_declared_type_is_refused(parts, tmp_path, kind):
    shape = [1] if kind.endswith("16") else [2]
    metadata = {HEADER_KEY: json.dumps(parts[0])}
    array = {"dtype": kind, "shape": shape, "data_offsets": [0, 2]}
    index = json.dumps({"__metadata__": metadata, "losses": array}).encode()
    (tmp_path / "a").write_bytes(len(index).to_bytes(8, "little") + index + bytes(2))
    assert outcome(load_checkpoint, tmp_path / "a") is None
